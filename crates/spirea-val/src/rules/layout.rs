//! The header, the order of a module's sections, and the nesting of functions, blocks and graphs.

use std::fmt;

use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::grammar::{Capability, Class, ExtSet, Op};
use spirea_spirv::{Inst as Raw, by_opcode};

use crate::rules::prelude::*;

codes! {
    /// The module's version of SPIR-V is newer than the environment reads.
    MODULE_VERSION = "module-version";
    /// An id is not below the bound in the module's header, or that bound is above the limit.
    ID_BOUND = "id-bound";
    /// An instruction is outside its section of the module.
    ///
    /// The sections come in this order: capabilities, extensions, imports, the memory model, entry points, execution
    /// modes, strings and sources, names, `OpModuleProcessed`, decorations, then types, constants and global variables,
    /// then functions without a body, functions with one, and graphs.
    SECTION_ORDER = "section-order";
    /// The module does not have exactly one `OpMemoryModel`.
    ///
    /// With the `BindlessTextureNV` capability, it also needs exactly one `OpSamplerImageAddressingModeNV`.
    MEMORY_MODEL_COUNT = "memory-model-count";
    /// A function is not made of `OpFunction`, its parameters, its blocks and `OpFunctionEnd`, in that order.
    ///
    /// A block starts with `OpLabel` and ends with one branch, return or other terminator. Every instruction that does
    /// work belongs in a block.
    FUNCTION_STRUCTURE = "function-structure";
    /// An instruction is in the wrong place in its block.
    ///
    /// A function's variables come first in its first block, and phis come first in any other. `OpSelectionMerge` is
    /// directly before `OpBranchConditional` or `OpSwitch`, and `OpLoopMerge` before `OpBranch` or
    /// `OpBranchConditional`.
    BLOCK_ORDER = "block-order";
    /// A graph is not made of `OpGraphARM`, its inputs, its operations, its outputs and `OpGraphEndARM`, in that order.
    ///
    /// A graph sets at least one output. Its operations are extended instructions and `OpCompositeExtract`.
    GRAPH_STRUCTURE = "graph-structure";
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    HandleAddressing,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Decorations,
    Globals,
    Declarations,
    Definitions,
    Graphs,
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Capabilities => "the capabilities",
            Self::Extensions => "the extensions",
            Self::Imports => "the imports",
            Self::MemoryModel => "the memory model",
            Self::HandleAddressing => "the addressing mode of handles",
            Self::EntryPoints => "the entry points",
            Self::ExecutionModes => "the execution modes",
            Self::Sources => "the strings and sources",
            Self::Names => "the names",
            Self::Processes => "the `OpModuleProcessed` instructions",
            Self::Decorations => "the decorations",
            Self::Globals => "the types, constants and global variables",
            Self::Declarations | Self::Definitions => "the functions",
            Self::Graphs => "the graphs",
        })
    }
}

/// Where an opcode may stand.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    /// Anywhere in a block, and with no effect on the layout. Most instructions are.
    Block,
    Section(Section),
    GlobalsOrBlock,
    /// It starts or ends something, or has a set place.
    Special,
}

static HOMES: [Home; Op::ALL.len()] = by_opcode!(home);

/// Instructions come in runs that leave the layout as it is. Each opcode has the bit of one kind of run.
static LANES: [u32; Op::ALL.len()] = by_opcode!(lane);
const IN_BLOCK: u32 = 1 << 16;
const VARIABLE: u32 = 1 << 17;
const EXTENDED: u32 = 1 << 18;

const fn lane(op: Op) -> u32 {
    match (home(op), op) {
        (Home::Section(section), _) => 1 << section as u32,
        (Home::Block, _) => IN_BLOCK,
        (_, Op::Variable) => VARIABLE,
        (_, Op::ExtInst) => EXTENDED,
        _ => 0,
    }
}

const fn home(op: Op) -> Home {
    use Op::*;
    Home::Section(match op {
        Capability | ConditionalCapabilityINTEL => Section::Capabilities,
        Extension | ConditionalExtensionINTEL => Section::Extensions,
        ExtInstImport => Section::Imports,
        MemoryModel => Section::MemoryModel,
        SamplerImageAddressingModeNV => Section::HandleAddressing,
        EntryPoint | ConditionalEntryPointINTEL => Section::EntryPoints,
        ExecutionMode | ExecutionModeId => Section::ExecutionModes,
        String | Source | SourceContinued | SourceExtension => Section::Sources,
        Name | MemberName => Section::Names,
        ModuleProcessed => Section::Processes,
        GraphConstantARM => Section::Globals,
        Undef | PoisonKHR | ConstantPipeStorage | AsmTargetINTEL | AsmINTEL => return Home::GlobalsOrBlock,
        AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL => return Home::GlobalsOrBlock,
        Function | FunctionParameter | FunctionEnd | Label | Phi | SelectionMerge | LoopMerge => return Home::Special,
        Line | NoLine | ExtInst | ExtInstWithForwardRefsKHR => return Home::Special,
        _ if op.is_terminator() || op.is_variable() => return Home::Special,
        _ if op.is_constant() => Section::Globals,
        _ => match op.info().class() {
            Class::Annotation => Section::Decorations,
            Class::TypeDeclaration | Class::ConstantCreation => Section::Globals,
            Class::Graph => Section::Graphs,
            _ => return Home::Block,
        },
    })
}

/// What the previous instruction left open.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Module,
    Parameters,
    /// The start of a function's first block.
    Variables,
    /// The start of any other block.
    Phis,
    Block,
    BetweenBlocks,
    GraphInputs,
    Graph,
    GraphOutputs,
}

/// What an extended instruction is, as far as its place goes.
#[derive(PartialEq)]
enum Extended {
    Operation,
    NonSemantic,
    GlobalDebugInfo,
    LocalDebugInfo,
}

impl Extended {
    fn of(inst: Raw<'_>) -> Self {
        match inst.extended() {
            Some((set, _)) if set.is_debug_info() => match inst.name() {
                "DebugScope" | "DebugNoScope" | "DebugDeclare" | "DebugValue" => Self::LocalDebugInfo,
                "DebugLine" | "DebugNoLine" | "DebugFunctionDefinition" => Self::LocalDebugInfo,
                _ => Self::GlobalDebugInfo,
            },
            Some((set, _)) if set.is_non_semantic() => Self::NonSemantic,
            _ => Self::Operation,
        }
    }
}

/// Fails on a fault that leaves the module's structure unknown. Lesser faults go to `errors`.
pub(crate) fn check_layout<'v>(cx: &'v Context<'v>, errors: &mut Errors<'v>) -> Result {
    check_header(cx)?;
    let mut layout = Layout { cx, section: Section::Capabilities, section_start: 0, within: Within::Module, errors };
    // The lanes of the instructions that would change nothing here.
    let mut open_lanes = 0;
    let mut block_lanes = IN_BLOCK | EXTENDED;
    let mut rest = cx.instructions();
    while let Some(inst) = rest.find(|inst| open_lanes & LANES[inst.op() as usize] == 0) {
        let op = inst.op();
        layout.step(inst, HOMES[op as usize])?;
        if op == Op::ExtInstImport && cx.ext_set(inst.result()).is_some_and(ExtSet::is_debug_info) {
            block_lanes = IN_BLOCK;
        }
        open_lanes = match (layout.within, layout.section) {
            (Within::Block, _) => block_lanes,
            (Within::Variables, _) => VARIABLE,
            (Within::Module, Section::Globals) => 1 << Section::Globals as u32 | VARIABLE,
            (_, section) if REPEATING.contains(&section) => 1 << section as u32,
            _ => 0,
        };
    }
    layout.finish()
}

/// The sections that hold any number of instructions, in any order.
const REPEATING: std::ops::RangeInclusive<Section> = Section::EntryPoints..=Section::Globals;

fn check_header(cx: &Context<'_>) -> Result {
    let version = cx.version();
    let env = cx.env();
    if version > env.spirv_version() {
        let message = format!("the module is SPIR-V {version}, but {env} reads only up to {}", env.spirv_version());
        let help = "choose a newer `--target-env`, or compile for an older version";
        return Err(Diagnostic::invalid(MODULE_VERSION, message).help(help));
    }
    let bound = cx.header().bound;
    let limit = cx.options.limits.id_bound;
    if bound > limit {
        let message = format!("the header's id bound is {bound}, but the limit is {limit}");
        return Err(Diagnostic::invalid(ID_BOUND, message).help("renumber the ids, or raise `--max-id-bound`"));
    }
    Ok(())
}

struct Layout<'v, 'e> {
    cx: &'v Context<'v>,
    section: Section,
    section_start: u32,
    within: Within,
    errors: &'e mut Errors<'v>,
}

impl Layout<'_, '_> {
    fn step(&mut self, inst: Raw<'_>, home: Home) -> Result {
        use Within::*;
        if matches!(inst.op(), Op::Line | Op::NoLine) {
            return self.enter(inst, self.section.max(Section::Globals));
        }
        if let Home::Section(section) = home
            && section < Section::Graphs
        {
            return self.enter(inst, section);
        }
        self.within = match self.within {
            Module => self.in_module(inst, home)?,
            Parameters | BetweenBlocks => self.in_function(inst)?,
            Variables | Phis | Block => self.in_block(inst, home)?,
            GraphInputs | Graph | GraphOutputs => self.in_graph(inst)?,
        };
        Ok(())
    }

    #[inline]
    fn enter(&mut self, inst: Raw<'_>, section: Section) -> Result {
        let name = fmt::from_fn(|f| f.write_str(inst.name()));
        let current = self.section;
        ensure!(section >= current, inst, SECTION_ORDER, "`{name}` belongs with {section}, which come before {current}";
            .related(self.cx.inst(self.section_start), "the later section starts here"));
        if section == current {
            let is_single = matches!(section, Section::MemoryModel | Section::HandleAddressing);
            ensure!(!is_single, inst, MEMORY_MODEL_COUNT, "a module has only one `{name}`";
                .related(self.cx.inst(self.section_start), "the first one"));
            return Ok(());
        }
        let skips_model = current < Section::MemoryModel && section > Section::MemoryModel;
        ensure!(!skips_model, inst, MEMORY_MODEL_COUNT, "there must be an `OpMemoryModel` before `{name}`");
        self.section = section;
        self.section_start = inst.index();
        Ok(())
    }

    fn in_module(&mut self, inst: Raw<'_>, home: Home) -> Result<Within> {
        let (section, within) = match inst.op() {
            Op::Function => (self.section.clamp(Section::Declarations, Section::Definitions), Within::Parameters),
            Op::GraphARM => (Section::Graphs, Within::GraphInputs),
            Op::GraphEntryPointARM => (Section::Graphs, Within::Module),
            // Decorations name these, and so may follow them.
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                (self.section.clamp(Section::Decorations, Section::Globals), Within::Module)
            }
            op if op.is_variable() || home == Home::GlobalsOrBlock => (Section::Globals, Within::Module),
            _ if inst.extended().is_some() => match Extended::of(inst) {
                Extended::GlobalDebugInfo => (Section::Globals, Within::Module),
                Extended::NonSemantic => (self.section.max(Section::Globals), Within::Module),
                Extended::Operation | Extended::LocalDebugInfo => return Err(outside(inst, home)),
            },
            _ => return Err(outside(inst, home)),
        };
        self.enter(inst, section).map(|()| within)
    }

    fn in_function(&mut self, inst: Raw<'_>) -> Result<Within> {
        let has_blocks = self.within == Within::BetweenBlocks;
        match inst.op() {
            Op::Label if has_blocks => Ok(Within::Phis),
            Op::Label => {
                self.section = Section::Definitions;
                Ok(Within::Variables)
            }
            Op::FunctionParameter if !has_blocks => Ok(Within::Parameters),
            Op::FunctionEnd => {
                let is_in_order = has_blocks || self.section == Section::Declarations;
                ensure!(is_in_order, inst, SECTION_ORDER, "a function with no body must come before all that have one");
                Ok(Within::Module)
            }
            _ if Extended::of(inst) == Extended::LocalDebugInfo => Ok(self.within),
            _ => Err(misplaced_in_function(inst).unwrap_or_else(|| {
                let message = format_args!("`{}` must be in a block, but none is open", inst.name());
                error(inst, FUNCTION_STRUCTURE, message).help("start a block with `OpLabel`")
            })),
        }
    }

    fn in_block(&mut self, inst: Raw<'_>, home: Home) -> Result<Within> {
        match inst.op() {
            _ if matches!(home, Home::Block | Home::GlobalsOrBlock) => Ok(Within::Block),
            op if op.is_terminator() => Ok(Within::BetweenBlocks),
            Op::Phi => Ok(self.leading(inst, Within::Phis, "a block other than the function's first")),
            op if op.is_variable() => Ok(self.leading(inst, Within::Variables, "the function's first block")),
            Op::SelectionMerge => precedes(inst, &[Op::BranchConditional, Op::Switch]),
            Op::LoopMerge => precedes(inst, &[Op::Branch, Op::BranchConditional]),
            _ => match (inst.extended(), Extended::of(inst)) {
                (Some((set, _)), Extended::LocalDebugInfo) if !set.is_non_semantic() => Ok(self.within),
                (Some(_), kind) if kind != Extended::GlobalDebugInfo => Ok(Within::Block),
                _ => Err(misplaced_in_function(inst).unwrap_or_else(|| {
                    let message = format_args!("`{}` comes before the block above it has ended", inst.name());
                    error(inst, FUNCTION_STRUCTURE, message).help("end that block with a branch or a return")
                })),
            },
        }
    }

    /// Checks an instruction that only its own kind may precede in a block.
    fn leading(&mut self, inst: Raw<'_>, start: Within, block: &str) -> Within {
        if self.within != start {
            self.errors.push(error(inst, BLOCK_ORDER, format_args!("`{}` must be at the start of {block}", inst.op())));
        }
        self.within
    }

    #[cold]
    fn in_graph(&self, inst: Raw<'_>) -> Result<Within> {
        let fault = match (inst.op(), self.within) {
            _ if Extended::of(inst) == Extended::NonSemantic => return Ok(self.within),
            (Op::GraphSetOutputARM, _) => return Ok(Within::GraphOutputs),
            (Op::GraphEndARM, Within::GraphOutputs) => return Ok(Within::Module),
            (Op::GraphEndARM, _) => "ends a graph that sets no output",
            (_, Within::GraphOutputs) => "cannot follow a graph's outputs",
            (Op::GraphInputARM, Within::GraphInputs) => return Ok(Within::GraphInputs),
            (Op::GraphInputARM, _) => "must come before the graph's operations",
            (Op::ExtInst | Op::CompositeExtract, _) => return Ok(Within::Graph),
            _ => "cannot be in a graph",
        };
        Err(error(inst, GRAPH_STRUCTURE, format_args!("`{}` {fault}", inst.name())))
    }

    fn finish(self) -> Result {
        let cx = self.cx;
        let lacks = |op| !cx.ops().any(|it| it == op);
        let (code, missing) = match self.within {
            Within::Module if self.section < Section::MemoryModel => (MEMORY_MODEL_COUNT, Op::MemoryModel),
            Within::Module if cx.has(Capability::BindlessTextureNV) && lacks(Op::SamplerImageAddressingModeNV) => {
                (MEMORY_MODEL_COUNT, Op::SamplerImageAddressingModeNV)
            }
            Within::Module => return Ok(()),
            Within::GraphInputs | Within::Graph | Within::GraphOutputs => (GRAPH_STRUCTURE, Op::GraphEndARM),
            _ => (FUNCTION_STRUCTURE, Op::FunctionEnd),
        };
        Err(Diagnostic::invalid(code, format_args!("the module ends without the `{missing}` that it needs")))
    }
}

fn precedes(merge: Raw<'_>, branches: &[Op]) -> Result<Within> {
    let holds = merge.next().is_some_and(|next| branches.contains(&next.op()));
    ensure!(holds, merge, BLOCK_ORDER, "`{}` must be directly before {}", merge.op(), any_of(branches));
    Ok(Within::Block)
}

#[cold]
fn outside(inst: Raw<'_>, home: Home) -> Diagnostic {
    let is_for_graphs = home == Home::Section(Section::Graphs);
    let (code, owner) = if is_for_graphs { (GRAPH_STRUCTURE, "graph") } else { (FUNCTION_STRUCTURE, "function") };
    error(inst, code, format_args!("`{}` must be in a {owner}, but none is open", inst.name()))
}

/// The error of an instruction that no place in a function's body would suit.
#[cold]
fn misplaced_in_function(inst: Raw<'_>) -> Option<Diagnostic> {
    let (code, fault) = match inst.op() {
        Op::Function => (FUNCTION_STRUCTURE, "comes before the function above it has ended"),
        Op::FunctionParameter => (FUNCTION_STRUCTURE, "must come before the function's first block"),
        op if op.info().class() == Class::Graph => (GRAPH_STRUCTURE, "cannot be in a function"),
        _ if Extended::of(inst) == Extended::GlobalDebugInfo => (SECTION_ORDER, "must come before the functions"),
        _ => return None,
    };
    Some(error(inst, code, format_args!("`{}` {fault}", inst.name())))
}
