//! Control flow in Graphviz's language: a box for each block, inside a frame for each construct.

use std::io;

use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::analysis::{Cfg, Dominators, Function, Predecessors};
use spirea_spirv::grammar::{Op, OperandKind};
use spirea_spirv::{Id, Inst, Module, Program};

use crate::excerpt::printable;
use crate::names::Names;
use crate::number::NumberType;
use crate::pieces::{self, Sink};
use crate::print::Printer;

codes! {
    /// The module has no function of the name that `spirea cfg --function` gives.
    ///
    /// A function goes by its name in the source, by its id in the disassembly, or by the name of its entry point.
    CFG_FUNCTION = "cfg-function";
}

const PREAMBLE: &str = r##"digraph {
graph [fontname="Helvetica", fontsize=11, labeljust=l, style="filled,rounded", color="#00000040"]
node [fontname="Courier", fontsize=11, shape=box, style=filled, fillcolor=white]
edge [fontname="Helvetica", fontsize=10]
"##;

/// The functions to draw. Their text is made only as it is written.
pub struct Graph {
    program: Program<'static>,
    names: Names,
    /// Indices into the program's functions.
    chosen: Vec<usize>,
}

impl Graph {
    /// Chooses the functions called `name`, or all of them. The module need not be valid.
    pub fn new(bytes: &[u8], name: Option<&str>) -> Result<Self, Diagnostic> {
        let program = Program::new(Module::from_bytes(bytes)?.into_owned());
        let names = Names::friendly(&program);
        let functions = program.functions.all();
        let is_chosen = |&index: &usize| name.is_none_or(|name| is_called(&program, &names, &functions[index], name));
        let chosen: Vec<_> = (0..functions.len()).filter(is_chosen).collect();
        if let Some(name) = name.filter(|_| chosen.is_empty()) {
            let error = Diagnostic::invalid(CFG_FUNCTION, format_args!("no function is called `{}`", printable(name)));
            return Err(error.help("leave out `--function` to draw them all"));
        }
        Ok(Self { program, names, chosen })
    }

    /// Gives `sink` the text. The only errors are its own.
    pub fn write(&self, sink: Sink) -> io::Result<()> {
        let mut drawing = Drawing {
            module: &self.program,
            printer: Printer { names: &self.names, color: false, out: pieces::buffer() },
            cfg: Cfg::default(),
            dominators: Dominators::default(),
            frames: 0,
        };
        drawing.printer.text(PREAMBLE);
        self.chosen.iter().try_for_each(|&index| drawing.function(&self.program.functions.all()[index], sink))?;
        drawing.printer.text("}\n");
        sink(&drawing.printer.out)
    }
}

fn is_called(program: &Program<'_>, names: &Names, function: &Function, name: &str) -> bool {
    let name = name.strip_prefix('%').unwrap_or(name);
    let mut in_disassembly = Vec::new();
    names.write(function.id, &mut in_disassembly);
    // GLSL compilers follow a name with the types of the parameters.
    let is_in_source = |given: Inst<'_>| given.string(1).split('(').next() == Some(name);
    let mut entry_points = function.entry_points.iter().map(|&index| &program.entry_points[index as usize]);
    in_disassembly == name.as_bytes()
        || name.parse() == Ok(function.id.0)
        || program.name_of(function.id).is_some_and(is_in_source)
        || entry_points.any(|it| it.function == function.id && it.name(program) == name)
}

#[derive(Clone, Copy)]
enum Kind {
    Function(Id),
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

impl Kind {
    fn title_and_color(self) -> (&'static str, &'static str) {
        match self {
            Self::Function(_) => ("function ", "#fafafa"),
            Self::Selection => ("selection", "#dcebfa"),
            Self::Switch => ("switch", "#e9e0f7"),
            Self::Case => ("case", "#f6f1fc"),
            Self::Loop => ("loop", "#ddf2dc"),
            Self::Continue => ("continue", "#fcf0cf"),
        }
    }
}

struct Construct {
    kind: Kind,
    contents: Vec<Part>,
}

#[derive(Clone, Copy)]
enum Part {
    Block(usize),
    /// An index into the function's constructs.
    Construct(usize),
}

struct Drawing<'a> {
    module: &'a Module<'a>,
    printer: Printer<'a>,
    cfg: Cfg,
    dominators: Dominators,
    /// How many have been opened. Each needs a name of its own.
    frames: usize,
}

impl<'a> Drawing<'a> {
    fn function(&mut self, function: &Function, sink: Sink) -> io::Result<()> {
        self.cfg.rebuild(self.module, function);
        self.dominators.rebuild(self.cfg.block_count(), |block| self.cfg.structural_successors(block));
        let constructs = self.constructs(function.id);
        // `None` closes a frame.
        let mut due = vec![Some(Part::Construct(0))];
        while let Some(part) = due.pop() {
            match part {
                Some(Part::Construct(index)) => {
                    self.open_frame(constructs[index].kind);
                    due.push(None);
                    due.extend(constructs[index].contents.iter().rev().copied().map(Some));
                }
                Some(Part::Block(block)) => self.block(block),
                None => self.printer.text("}\n"),
            }
            pieces::pass_on_if_full(&mut self.printer.out, sink)?;
        }
        (0..self.cfg.block_count()).try_for_each(|block| self.edges(block, sink))
    }

    /// A tree whose root, the function, comes first. A block belongs where its immediate dominator puts it.
    fn constructs(&self, function: Id) -> Vec<Construct> {
        let mut constructs = vec![Construct { kind: Kind::Function(function), contents: Vec::new() }];
        let mut open = |kind, parent: usize| {
            let index = constructs.len();
            constructs.push(Construct { kind, contents: Vec::new() });
            constructs[parent].contents.push(Part::Construct(index));
            index
        };
        let cfg = &self.cfg;
        let predecessors = Predecessors::new(&self.cfg);
        let is_switch = |block: usize| self.module.op_at(cfg.terminator(block)) == Op::Switch;
        // For each block, the construct that holds it, and the one around that if the block heads its own.
        let mut inner = vec![0; cfg.block_count()];
        let mut outer = vec![0; cfg.block_count()];
        for block in self.dominators.reverse_postorder() {
            outer[block] = match self.dominators.immediate(block) {
                None => 0,
                Some(above) if cfg.merge(above) == Some(block) => outer[above],
                Some(above) if cfg.continue_target(above) == Some(block) => open(Kind::Continue, inner[above]),
                Some(above) if is_switch(above) && predecessors.position(block, above).is_some() => {
                    open(Kind::Case, inner[above])
                }
                Some(above) => inner[above],
            };
            inner[block] = match (cfg.merge(block), cfg.continue_target(block)) {
                (_, Some(_)) => open(Kind::Loop, outer[block]),
                (Some(_), None) => open(if is_switch(block) { Kind::Switch } else { Kind::Selection }, outer[block]),
                (None, None) => outer[block],
            };
        }
        (0..cfg.block_count()).for_each(|block| constructs[inner[block]].contents.push(Part::Block(block)));
        constructs
    }

    fn open_frame(&mut self, kind: Kind) {
        let (title, color) = kind.title_and_color();
        self.frames += 1;
        self.printer.text(&format!("subgraph cluster_{} {{\nfillcolor=\"{color}\" label=\"{title}", self.frames));
        if let Kind::Function(id) = kind {
            self.printer.id(id);
        }
        self.printer.text("\"\n");
    }

    /// Its label, and how it ends. Names of ids are letters, digits and underscores, so nothing needs an escape.
    fn block(&mut self, block: usize) {
        let label = self.cfg.label(self.module, block);
        let terminator = self.terminator(block);
        self.printer.text(&format!("{} [label=\"", label.0));
        self.printer.id(label);
        if terminator.op() != Op::Branch {
            self.printer.text(&format!("\\n{}", terminator.op()));
        }
        if matches!(terminator.op(), Op::BranchConditional | Op::Switch | Op::ReturnValue) {
            self.printer.text(" ");
            self.printer.id(terminator.id(0));
        }
        self.printer.text(if self.dominators.is_reachable(block) { "\"]\n" } else { "\", style=dashed]\n" });
    }

    fn edges(&mut self, block: usize, sink: Sink) -> io::Result<()> {
        let cfg = &self.cfg;
        let terminator = self.terminator(block);
        let source = cfg.label(self.module, block);
        let mut edge = |from: Id, to: Id, attributes: &str| {
            self.printer.text(&format!("{} -> {} [{attributes}]\n", from.0, to.0));
            pieces::pass_on_if_full(&mut self.printer.out, sink)
        };
        for (target, label) in branches(terminator) {
            let Some(target) = self.cfg.labelled(self.module, target) else { continue };
            if self.dominators.closes_cycle(block, target) {
                // Laid out as if it went forward, a back edge leaves its loop's header on top.
                edge(cfg.label(self.module, target), source, &format!("label=\"{label}\", dir=back, penwidth=2"))?;
            } else {
                edge(source, cfg.label(self.module, target), &format!("label=\"{label}\""))?;
            }
        }
        for (declared, label) in [(cfg.merge(block), "merge"), (cfg.continue_target(block), "continue")] {
            if let Some(target) = declared {
                edge(
                    source,
                    cfg.label(self.module, target),
                    &format!("label=\" {label}\", style=dashed, color=gray50, fontcolor=gray40"),
                )?;
            }
        }
        Ok(())
    }

    fn terminator(&self, block: usize) -> Inst<'a> {
        self.module.inst(self.cfg.terminator(block))
    }
}

/// The labels that a terminator branches to, each with when it does.
fn branches(terminator: Inst<'_>) -> Vec<(Id, String)> {
    let conditions: Vec<String> = match terminator.op() {
        Op::BranchConditional => vec![" true".into(), " false".into()],
        Op::Switch => {
            let literals = terminator.operands().filter(|it| it.kind == OperandKind::LiteralContextDependentNumber);
            let values = literals.map(|literal| {
                let mut text = vec![b' '];
                NumberType::of_literals_in(terminator).write(literal.words, &mut text);
                String::from_utf8_lossy(&text).into_owned()
            });
            [" default".into()].into_iter().chain(values).collect()
        }
        _ => vec![String::new()],
    };
    terminator.branch_targets().map(|(_, target)| target).zip(conditions).collect()
}
