//! Structured control flow.
//!
//! A construct is a subtree of the structural dominator tree, less the subtree of its merge block. So each block's
//! innermost construct follows from its immediate dominator's, and each branch is judged by the constructs at its two
//! ends, with no walk over any construct's blocks.

use super::switches::{self, FallThrough};
use super::*;
use crate::rules::limits::check_limit;

#[derive(Default)]
pub(super) struct Buffers {
    nodes: Vec<Node>,
    constructs: Vec<Construct>,
}

/// What is known of a block. Constructs are indices into `constructs`, where 0 is the function itself.
#[derive(Clone, Copy, Default)]
struct Node {
    role: Role,
    /// The innermost construct at the block's start, and at its end. They differ for a header.
    outer: usize,
    inner: usize,
    /// The header that declares this as its merge block, reachable or not.
    merged_by: Option<usize>,
    /// For a loop's header, the block that branches back to it.
    latch: Option<usize>,
    /// Whether a header or a branch with several ways has named it yet.
    is_named: bool,
}

/// What a block is to the construct of its immediate dominator.
#[derive(Clone, Copy, Default)]
enum Role {
    #[default]
    Plain,
    Merge(usize),
    ContinueTarget(usize),
    Case(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Function,
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

#[derive(Clone, Copy, Default)]
struct Construct {
    kind: Kind,
    /// Its first block.
    start: usize,
    parent: usize,
    depth: u32,
    /// The innermost loop, and the innermost switch inside that.
    in_loop: Option<usize>,
    in_switch: Option<usize>,
    /// The innermost loop whose continue construct this is in.
    continuing: Option<usize>,
}

pub(super) fn check(graph: Graph<'_>, tree: &Dominators, buffers: &mut Buffers) -> Result {
    let Buffers { nodes, constructs } = buffers;
    nodes.clear();
    nodes.resize(graph.cfg.blocks().len(), Node::default());
    constructs.clear();
    constructs.reserve(nodes.len());
    constructs.push(Construct::default());
    let mut structure = Structure { graph, tree, nodes, constructs, fall_throughs: Vec::new() };
    structure.check_merges_are_distinct()?;
    if !graph.cx.has(Capability::Shader) {
        return Ok(());
    }
    let blocks = tree.reverse_postorder();
    blocks.clone().try_for_each(|block| structure.find_back_edges(block))?;
    blocks.clone().try_for_each(|block| structure.place(block))?;
    blocks.clone().try_for_each(|block| structure.check_branches(block))?;
    switches::check_fall_throughs(graph, &mut structure.fall_throughs)?;
    if blocks.count() < graph.cfg.blocks().len() { check_unreachable(graph, tree) } else { Ok(()) }
}

/// Blocks that nothing reaches are in no construct. Still, their cycles must be loops, and those loops their own.
#[cold]
fn check_unreachable(graph: Graph<'_>, reachable: &Dominators) -> Result {
    let count = graph.cfg.blocks().len();
    let unreachable = (0..count).filter(|&block| !reachable.is_reachable(block));
    let mut is_entered = vec![false; count];
    for &target in unreachable.clone().flat_map(|block| graph.cfg.structural_successors(block)) {
        is_entered[target] = true;
    }
    let mut roots: Vec<_> = unreachable.clone().collect();
    roots.sort_by_key(|&block| is_entered[block]);
    let mut tree = Dominators::default();
    tree.rebuild(count, |block| match block {
        0 => &roots,
        _ if reachable.is_reachable(block) => &[],
        _ => graph.cfg.structural_successors(block),
    });
    for block in unreachable {
        if let Some(target) = graph.block(block).continue_target {
            ensure!(
                !reachable.is_reachable(target),
                graph.merge_instruction(block).place_of(1),
                CONTINUE_CONSTRUCT,
                "nothing reaches this loop, so nothing may reach its continue target, {}",
                graph.label(target)
            );
        }
        let mut back_edges = graph.cfg.successors(block).iter().filter(|&&target| tree.closes_cycle(block, target));
        back_edges.try_for_each(|&target| check_is_loop(graph, block, target))?;
    }
    Ok(())
}

fn check_is_loop(graph: Graph<'_>, latch: usize, header: usize) -> Result {
    ensure!(graph.block(header).continue_target.is_some(), graph.branch(latch, header), BACK_EDGE,
        "this branches back to {}, which has no `OpLoopMerge`", graph.label(header);
        .related(graph.start(header), "not a loop's header"));
    Ok(())
}

struct Structure<'a> {
    graph: Graph<'a>,
    tree: &'a Dominators,
    nodes: &'a mut [Node],
    constructs: &'a mut Vec<Construct>,
    fall_throughs: Vec<FallThrough>,
}

impl Structure<'_> {
    fn check_merges_are_distinct(&mut self) -> Result {
        let graph = self.graph;
        for (header, block) in graph.cfg.blocks().iter().enumerate() {
            if let Some(merge) = block.merge
                && let Some(first) = self.nodes[merge].merged_by.replace(header)
            {
                let message =
                    format_args!("{} is already the merge block of {}", graph.label(merge), graph.label(first));
                return Err(error(graph.merge_instruction(header).place_of(0), MERGE_BLOCK, message)
                    .related(graph.merge_instruction(first).place_of(0), "declared here first"));
            }
            ensure!(
                block.merge != Some(header) || block.continue_target.is_none(),
                graph.merge_instruction(header).place_of(0),
                MERGE_BLOCK,
                "a loop cannot merge at its own header"
            );
        }
        Ok(())
    }

    fn find_back_edges(&mut self, source: usize) -> Result {
        let graph = self.graph;
        for &target in graph.cfg.successors(source).iter().filter(|&&target| self.tree.closes_cycle(source, target)) {
            let label = graph.label(target);
            check_is_loop(graph, source, target)?;
            let other = self.nodes[target].latch.replace(source).unwrap_or(source);
            ensure!(other == source, graph.start(target), BACK_EDGE, "two blocks branch back to {label}, but only one may";
                .related(graph.branch(other, target), "one").related(graph.branch(source, target), "the other")
                .help("branch to the loop's continue target instead"));
        }
        Ok(())
    }

    /// Finds the constructs of `block`, whose dominators have theirs.
    fn place(&mut self, block: usize) -> Result {
        let graph = self.graph;
        let outer = match self.nodes[block].role {
            Role::Plain => self.tree.immediate(block).map_or(0, |dominator| self.nodes[dominator].inner),
            Role::Merge(construct) => self.constructs[construct].parent,
            Role::ContinueTarget(construct) => self.open(Kind::Continue, block, construct),
            Role::Case(construct) => self.open(Kind::Case, block, construct),
        };
        let (depth, limit) = (self.constructs[outer].depth, graph.cx.options.limits.control_flow_nesting_depth);
        let what = "levels of control flow around one block";
        check_limit(|| graph.start(block), depth as usize, limit, what, "control-flow-nesting-depth")?;
        self.nodes[block].outer = outer;
        self.nodes[block].inner = match graph.block(block).merge {
            Some(merge) => self.place_header(block, merge, outer)?,
            None => outer,
        };
        Ok(())
    }

    /// Opens the construct of `header`, and gives the blocks that it names their roles.
    fn place_header(&mut self, header: usize, merge: usize, outer: usize) -> Result<usize> {
        let (graph, label) = (self.graph, self.graph.label(header));
        ensure!(merge != header, graph.start(header), MERGE_BLOCK, "{label} cannot be its own merge block";
            .related(graph.merge_instruction(header).place_of(0), "declared here"));
        self.check_owns(header, merge, MERGE_BLOCK, "merge block")?;
        let continue_target = graph.block(header).continue_target;
        let kind = match continue_target {
            Some(_) => Kind::Loop,
            None if graph.terminator(header).op() == Op::Switch => Kind::Switch,
            None => Kind::Selection,
        };
        let construct = self.open(kind, header, outer);
        if kind == Kind::Switch {
            for &case in graph.cfg.successors(header) {
                self.check_owns(header, case, SWITCH_CASE, "case")?;
                self.nodes[case].role = Role::Case(construct);
            }
        }
        self.nodes[merge].role = Role::Merge(construct);
        let Some(target) = continue_target else { return Ok(construct) };

        ensure!(self.nodes[header].latch.is_some(), graph.start(header), BACK_EDGE,
            "{label} is a loop's header, but nothing branches back to it";
            .help("end the continue construct with that branch, even if it never runs"));
        if target == header {
            return Ok(self.open(Kind::Continue, header, construct));
        }
        self.check_owns(header, target, CONTINUE_CONSTRUCT, "continue target")?;
        self.nodes[target].role = Role::ContinueTarget(construct);
        Ok(construct)
    }

    #[inline]
    fn check_owns(&self, header: usize, block: usize, code: &'static Code, role: &str) -> Result {
        let graph = self.graph;
        ensure!(self.tree.dominates(header, block), graph.start(block), code,
            "{} is a {role} of {}, but can be reached without passing it", graph.label(block), graph.label(header);
            .related(graph.merge_instruction(header), "the header's merge instruction"));
        Ok(())
    }

    fn open(&mut self, kind: Kind, start: usize, parent: usize) -> usize {
        let index = self.constructs.len();
        let mut construct = Construct { kind, start, parent, ..self.constructs[parent] };
        construct.depth += u32::from(!matches!(kind, Kind::Case | Kind::Continue));
        match kind {
            Kind::Loop => (construct.in_loop, construct.in_switch) = (Some(index), None),
            Kind::Switch => construct.in_switch = Some(index),
            Kind::Continue => construct.continuing = Some(parent),
            _ => {}
        }
        self.constructs.push(construct);
        index
    }

    fn check_branches(&mut self, source: usize) -> Result {
        let (graph, targets) = (self.graph, self.graph.cfg.successors(source));
        self.check_has_merge(source)?;
        if let Some(construct) = self.constructs[self.nodes[source].inner].continuing {
            ensure!(
                !targets.is_empty(),
                graph.terminator(source),
                CONTINUE_CONSTRUCT,
                "`{}` ends a path through the continue construct of {} before its back edge",
                graph.terminator(source).op(),
                graph.label(self.constructs[construct].start)
            );
        }
        targets.iter().try_for_each(|&target| match self.tree.closes_cycle(source, target) {
            true => self.check_back_edge(source, target),
            false => self.check_forward_edge(source, target),
        })
    }

    /// A branch needs no merge of its own if all its ways but one lead to blocks that an earlier choice has named.
    fn check_has_merge(&mut self, source: usize) -> Result {
        let (graph, terminator) = (self.graph, self.graph.terminator(source));
        let Block { merge, continue_target, .. } = *graph.block(source);
        let mut name = |block: usize| !std::mem::replace(&mut self.nodes[block].is_named, true);
        merge.into_iter().chain(continue_target).for_each(|block| _ = name(block));
        if terminator.op() != Op::Branch {
            let new_ways = graph.cfg.successors(source).iter().filter(|&&target| name(target)).count();
            let is_selection = merge.is_some() && continue_target.is_none();
            ensure!(
                is_selection || new_ways < 2 && terminator.op() != Op::Switch,
                terminator,
                MISSING_MERGE,
                "`{}` starts a selection, so it needs an `OpSelectionMerge` before it",
                terminator.op()
            );
        }
        Ok(())
    }

    fn check_back_edge(&self, latch: usize, header: usize) -> Result {
        let (graph, from) = (self.graph, self.constructs[self.nodes[latch].inner]);
        let is_continuing = from.kind == Kind::Continue && self.constructs[from.parent].start == header;
        let (label, declaration) = (graph.label(header), graph.merge_instruction(header));
        ensure!(is_continuing, graph.start(latch), CONTINUE_CONSTRUCT,
            "{} branches back to {label}, but is not the end of that loop's continue construct", graph.label(latch);
            .related(declaration.place_of(1), "the continue construct starts at this block"));
        ensure!(from.start != header || latch == header, graph.start(latch), CONTINUE_CONSTRUCT,
            "{label} is its own continue target, so no other block may branch back to it";
            .related(declaration.place_of(1), "declared here"));
        Ok(())
    }

    fn check_forward_edge(&mut self, source: usize, target: usize) -> Result {
        let (graph, here) = (self.graph, self.nodes[source].inner);
        let (from, to) = (self.constructs[here], self.nodes[target]);
        let is_latch_of = |construct: usize| self.nodes[self.constructs[construct].start].latch == Some(source);
        let is_allowed = match to.role {
            Role::Merge(construct) if from.continuing == Some(construct) => {
                ensure!(
                    is_latch_of(construct),
                    graph.branch(source, target),
                    CONTINUE_CONSTRUCT,
                    "only the block that branches back to {} may leave its continue construct",
                    graph.label(self.constructs[construct].start)
                );
                true
            }
            Role::Merge(construct) => [Some(here), from.in_loop, from.in_switch].contains(&Some(construct)),
            Role::ContinueTarget(construct) => from.in_loop == Some(construct),
            Role::Case(switch) if from.kind == Kind::Case && from.parent == switch => {
                self.fall_throughs.push(FallThrough {
                    header: self.constructs[switch].start,
                    from: from.start,
                    to: target,
                });
                true
            }
            Role::Case(switch) => here == switch,
            Role::Plain => here == to.outer && !(from.kind == Kind::Continue && is_latch_of(from.parent)),
        };
        if is_allowed { Ok(()) } else { Err(self.unstructured(source, target)) }
    }

    #[cold]
    fn unstructured(&self, source: usize, target: usize) -> Diagnostic {
        let (graph, here, there) = (self.graph, self.nodes[source].inner, self.nodes[target].outer);
        let around =
            |start: usize| std::iter::successors(Some(start), |&it| (it != 0).then(|| self.constructs[it].parent));
        let is_entering = here != there && around(there).any(|construct| construct == here);
        let (construct, verb, help) = match is_entering {
            true => (self.constructs[there], "enters", "a construct can be entered only through its header"),
            false => (self.constructs[here], "leaves", self.constructs[here].kind.exits()),
        };
        let (kind, start, label) = (construct.kind.name(), graph.label(construct.start), graph.label(target));
        let message = format_args!("the branch to {label} {verb} the {kind} that starts at {start}");
        let error = error(graph.branch(source, target), UNSTRUCTURED_BRANCH, message);
        error.related(graph.start(construct.start), format_args!("the {kind} starts here")).help(help)
    }
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Selection => "selection",
            Self::Switch => "switch",
            Self::Case => "case",
            Self::Loop => "loop",
            Self::Continue => "continue construct",
        }
    }

    fn exits(self) -> &'static str {
        match self {
            Self::Loop => "a loop's body can branch only to its own merge block or continue target",
            Self::Continue => "a continue construct can branch only to its loop's header or merge block",
            Self::Case => {
                "a case can fall into the next, break from its switch, or break or continue the innermost loop"
            }
            _ => "branch to its merge block, break from the innermost switch, or break or continue the innermost loop",
        }
    }
}
