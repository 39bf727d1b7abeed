//! Structured control flow.
//!
//! A construct is a subtree of the structural dominator tree, less the subtree of its merge block. So each block's
//! innermost construct follows from its immediate dominator's, and each branch is judged by the constructs at its two
//! ends, with no walk over any construct's blocks.

use smallvec::{SmallVec, smallvec};
use spirea_diagnostic::{Code, Diagnostic};
use spirea_spirv::analysis::{Blocks, Dominators};
use spirea_spirv::grammar::{Capability, Op};

use super::switches::{self, FallThrough};
use super::{BACK_EDGE, CONTINUE_CONSTRUCT, Graph, MERGE_BLOCK, MISSING_MERGE, SWITCH_CASE, UNSTRUCTURED_BRANCH};
use crate::rules::limits::check_limit;
use crate::rules::prelude::*;

#[derive(Default)]
pub(super) struct Buffers {
    nodes: Vec<Node>,
    constructs: Vec<Construct>,
    exits: Vec<Exits>,
}

/// An index into `constructs`.
type ConstructId = u32;

/// The function itself. It also stands for no loop and for no switch.
const FUNCTION: ConstructId = 0;

/// What is known of a block.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The innermost construct at the block's end. For a header, that is one that it opens.
    inner: ConstructId,
    role: Role,
    /// Whether a block branches back to it.
    has_latch: bool,
    /// Whether a header or a branch with several ways has named it yet.
    is_named: bool,
}

/// What a block is to the construct that its immediate dominator is the header of.
#[derive(Clone, Copy, Default)]
enum Role {
    #[default]
    Plain,
    Merge,
    ContinueTarget,
    Case,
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
    start: u32,
    parent: ConstructId,
    depth: u32,
    /// An index into `exits`.
    exits: u32,
}

/// What a branch may leave. Selections and cases share this with the construct around them.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// The innermost loop, and the innermost switch inside that.
    in_loop: ConstructId,
    in_switch: ConstructId,
    /// The innermost loop whose continue construct this is in.
    continuing: ConstructId,
}

/// For each block, the first one that has claimed it for something that only one may.
struct Claims(SmallVec<[u32; 32]>);

impl Claims {
    const NOBODY: u32 = u32::MAX;

    fn new(graph: Graph<'_>) -> Self {
        Self(smallvec![Self::NOBODY; graph.cfg.block_count()])
    }

    /// Returns the rival that came first, if there is one.
    fn claim(&mut self, block: usize, claimant: usize) -> Option<usize> {
        let first = std::mem::replace(&mut self.0[block], claimant as u32);
        (first != Self::NOBODY && first as usize != claimant).then_some(first as usize)
    }
}

pub(super) fn check(graph: Graph<'_>, tree: &Dominators, buffers: &mut Buffers) -> Result {
    let headers = count_distinct_merges(graph)?;
    if !graph.cx.has(Capability::Shader) {
        return Ok(());
    }
    let Buffers { nodes, constructs, exits } = buffers;
    nodes.clear();
    nodes.resize(graph.cfg.block_count(), Node::default());
    find_back_edges(graph, tree, nodes)?;
    constructs.clear();
    constructs.reserve(headers + 8);
    constructs.push(Construct::default());
    exits.clear();
    exits.push(Exits::default());
    let mut structure = Structure { graph, tree, nodes, constructs, exits, fall_throughs: Vec::new() };
    tree.reverse_postorder().try_for_each(|block| structure.place(block))?;
    tree.reverse_postorder().try_for_each(|block| structure.check_branches(block))?;
    switches::check_fall_throughs(graph, &mut structure.fall_throughs)?;
    if tree.reaches_all() { Ok(()) } else { check_unreachable(graph, tree) }
}

/// Checks that each header, reachable or not, has a merge block of its own.
fn count_distinct_merges(graph: Graph<'_>) -> Result<usize> {
    let mut claims = Claims::new(graph);
    let mut count = 0;
    for header in 0..graph.cfg.block_count() {
        let Some(merge) = graph.cfg.merge(header) else { continue };
        if let Some(first) = claims.claim(merge, header) {
            let message = format_args!("{} is already the merge block of {}", graph.label(merge), graph.label(first));
            return Err(error(graph.merge_instruction(header).place_of(0), MERGE_BLOCK, message)
                .related(graph.merge_instruction(first).place_of(0), "declared here first"));
        }
        ensure!(
            merge != header || graph.cfg.continue_target(header).is_none(),
            graph.merge_instruction(header).place_of(0),
            MERGE_BLOCK,
            "a loop cannot merge at its own header"
        );
        count += 1;
    }
    Ok(count)
}

fn find_back_edges(graph: Graph<'_>, tree: &Dominators, nodes: &mut [Node]) -> Result {
    let mut claims = Claims::new(graph);
    for source in tree.reverse_postorder() {
        for target in graph.cfg.successors(source).filter(|&target| tree.closes_cycle(source, target)) {
            check_is_loop(graph, source, target)?;
            if let Some(other) = claims.claim(target, source) {
                let message = format_args!("two blocks branch back to {}, but only one may", graph.label(target));
                return Err(error(graph.start(target), BACK_EDGE, message)
                    .related(graph.branch(other, target), "one")
                    .related(graph.branch(source, target), "the other")
                    .help("branch to the loop's continue target instead"));
            }
            nodes[target].has_latch = true;
        }
    }
    Ok(())
}

/// Blocks that nothing reaches are in no construct. Still, their cycles must be loops, and those loops their own.
#[cold]
fn check_unreachable(graph: Graph<'_>, reachable: &Dominators) -> Result {
    let count = graph.cfg.block_count();
    let unreachable = (0..count).filter(|&block| !reachable.is_reachable(block));
    let mut is_entered = vec![false; count];
    for target in unreachable.clone().flat_map(|block| graph.cfg.structural_successors(block)) {
        is_entered[target] = true;
    }
    let (mut roots, entered): (Vec<_>, Vec<_>) =
        unreachable.clone().map(|block| block as u32).partition(|&block| !is_entered[block as usize]);
    roots.extend(entered);
    let mut tree = Dominators::default();
    tree.rebuild(count, |block| match block {
        0 => Blocks(&roots),
        _ if reachable.is_reachable(block) => Blocks::default(),
        _ => graph.cfg.structural_successors(block),
    });
    for block in unreachable {
        if let Some(target) = graph.cfg.continue_target(block) {
            ensure!(
                !reachable.is_reachable(target),
                graph.merge_instruction(block).place_of(1),
                CONTINUE_CONSTRUCT,
                "nothing reaches this loop, so nothing may reach its continue target, {}",
                graph.label(target)
            );
        }
        let mut back_edges = graph.cfg.successors(block).filter(|&target| tree.closes_cycle(block, target));
        back_edges.try_for_each(|target| check_is_loop(graph, block, target))?;
    }
    Ok(())
}

fn check_is_loop(graph: Graph<'_>, latch: usize, header: usize) -> Result {
    ensure!(graph.cfg.continue_target(header).is_some(), graph.branch(latch, header), BACK_EDGE,
        "this branches back to {}, which has no `OpLoopMerge`", graph.label(header);
        .related(graph.start(header), "not a loop's header"));
    Ok(())
}

struct Structure<'a> {
    graph: Graph<'a>,
    tree: &'a Dominators,
    nodes: &'a mut [Node],
    constructs: &'a mut Vec<Construct>,
    exits: &'a mut Vec<Exits>,
    fall_throughs: Vec<FallThrough>,
}

impl Structure<'_> {
    #[inline]
    fn construct(&self, id: ConstructId) -> Construct {
        self.constructs[id as usize]
    }

    #[inline]
    fn start(&self, construct: ConstructId) -> usize {
        self.construct(construct).start as usize
    }

    /// The selection, switch or loop of `header`. A loop that is its own continue target opens two constructs.
    #[inline]
    fn opened_by(&self, header: usize) -> ConstructId {
        let inner = self.nodes[header].inner;
        if self.construct(inner).kind == Kind::Continue { self.construct(inner).parent } else { inner }
    }

    /// The construct in which `block` has its role.
    #[inline]
    fn owner(&self, block: usize) -> ConstructId {
        self.tree.immediate(block).map_or(FUNCTION, |header| self.opened_by(header))
    }

    /// The innermost construct at the start of `block`.
    #[inline]
    fn outer(&self, block: usize) -> ConstructId {
        match self.graph.cfg.merge(block) {
            Some(_) => self.construct(self.opened_by(block)).parent,
            None => self.nodes[block].inner,
        }
    }

    /// Finds the constructs of `block`, whose dominators have theirs.
    fn place(&mut self, block: usize) -> Result {
        let graph = self.graph;
        let outer = match self.nodes[block].role {
            Role::Plain => self.tree.immediate(block).map_or(FUNCTION, |dominator| self.nodes[dominator].inner),
            Role::Merge => self.construct(self.owner(block)).parent,
            Role::ContinueTarget => self.open(Kind::Continue, block, self.owner(block)),
            Role::Case => self.open(Kind::Case, block, self.owner(block)),
        };
        let depth = self.construct(outer).depth;
        let limit = graph.cx.options.limits.control_flow_nesting_depth;
        let what = "levels of control flow around one block";
        check_limit(|| graph.start(block), depth as usize, limit, what, "control-flow-nesting-depth")?;
        self.nodes[block].inner = match graph.cfg.merge(block) {
            Some(merge) => self.place_header(block, merge, outer)?,
            None => outer,
        };
        Ok(())
    }

    /// Opens the construct of `header`, and gives the blocks that it names their roles.
    fn place_header(&mut self, header: usize, merge: usize, outer: ConstructId) -> Result<ConstructId> {
        let graph = self.graph;
        ensure!(merge != header, graph.start(header), MERGE_BLOCK,
            "{} cannot be its own merge block", graph.label(header);
            .related(graph.merge_instruction(header).place_of(0), "declared here"));
        self.check_owns(header, merge, MERGE_BLOCK, "merge block")?;
        let continue_target = graph.cfg.continue_target(header);
        let kind = match continue_target {
            Some(_) => Kind::Loop,
            None if graph.terminator(header).op() == Op::Switch => Kind::Switch,
            None => Kind::Selection,
        };
        let construct = self.open(kind, header, outer);
        if kind == Kind::Switch {
            for case in graph.cfg.successors(header) {
                self.check_owns(header, case, SWITCH_CASE, "case")?;
                self.nodes[case].role = Role::Case;
            }
        }
        self.nodes[merge].role = Role::Merge;
        let Some(target) = continue_target else { return Ok(construct) };

        ensure!(self.nodes[header].has_latch, graph.start(header), BACK_EDGE,
            "{} is a loop's header, but nothing branches back to it", graph.label(header);
            .help("end the continue construct with that branch, even if it never runs"));
        if target == header {
            return Ok(self.open(Kind::Continue, header, construct));
        }
        self.check_owns(header, target, CONTINUE_CONSTRUCT, "continue target")?;
        self.nodes[target].role = Role::ContinueTarget;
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

    fn open(&mut self, kind: Kind, start: usize, parent: ConstructId) -> ConstructId {
        let id = self.constructs.len() as ConstructId;
        let mut construct = Construct { kind, start: start as u32, parent, ..self.construct(parent) };
        construct.depth += u32::from(!matches!(kind, Kind::Case | Kind::Continue));
        let around = self.exits[construct.exits as usize];
        let own = match kind {
            Kind::Loop => Some(Exits { in_loop: id, in_switch: FUNCTION, ..around }),
            Kind::Switch => Some(Exits { in_switch: id, ..around }),
            Kind::Continue => Some(Exits { continuing: parent, ..around }),
            _ => None,
        };
        if let Some(own) = own {
            construct.exits = self.exits.len() as u32;
            self.exits.push(own);
        }
        self.constructs.push(construct);
        id
    }

    fn check_branches(&mut self, source: usize) -> Result {
        let graph = self.graph;
        let mut targets = self.graph.cfg.successors(source);
        self.check_has_merge(source)?;
        let exits = self.exits[self.construct(self.nodes[source].inner).exits as usize];
        let mut is_latch = false;
        if exits.continuing != FUNCTION {
            let header = self.start(exits.continuing);
            ensure!(
                targets.clone().next().is_some(),
                graph.terminator(source),
                CONTINUE_CONSTRUCT,
                "`{}` ends a path through the continue construct of {} before its back edge",
                graph.terminator(source).op(),
                graph.label(header)
            );
            is_latch = targets.clone().any(|target| target == header);
        }
        targets.try_for_each(|target| match self.tree.closes_cycle(source, target) {
            true => self.check_back_edge(source, target),
            false => self.check_forward_edge(source, target, exits, is_latch),
        })
    }

    /// A branch needs no merge of its own if all its ways but one lead to blocks that an earlier choice has named.
    fn check_has_merge(&mut self, source: usize) -> Result {
        let graph = self.graph;
        let terminator = self.graph.terminator(source);
        let merge = graph.cfg.merge(source);
        let continue_target = graph.cfg.continue_target(source);
        let mut name = |block: usize| !std::mem::replace(&mut self.nodes[block].is_named, true);
        merge.into_iter().chain(continue_target).for_each(|block| _ = name(block));
        if terminator.op() != Op::Branch {
            let new_ways = graph.cfg.successors(source).filter(|&target| name(target)).count();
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
        let graph = self.graph;
        let from = self.construct(self.nodes[latch].inner);
        let is_continuing = from.kind == Kind::Continue && self.start(from.parent) == header;
        let label = graph.label(header);
        let declaration = graph.merge_instruction(header);
        ensure!(is_continuing, graph.start(latch), CONTINUE_CONSTRUCT,
            "{} branches back to {label}, but is not the end of that loop's continue construct", graph.label(latch);
            .related(declaration.place_of(1), "the continue construct starts at this block"));
        ensure!(from.start as usize != header || latch == header, graph.start(latch), CONTINUE_CONSTRUCT,
            "{label} is its own continue target, so no other block may branch back to it";
            .related(declaration.place_of(1), "declared here"));
        Ok(())
    }

    /// `is_latch` says whether `source` also branches back from the continue construct that it is in.
    fn check_forward_edge(&mut self, source: usize, target: usize, exits: Exits, is_latch: bool) -> Result {
        let graph = self.graph;
        let here = self.nodes[source].inner;
        let from = self.construct(here);
        let owner = || self.owner(target);
        let is_allowed = match self.nodes[target].role {
            Role::Merge if exits.continuing == owner() => {
                ensure!(
                    is_latch,
                    graph.branch(source, target),
                    CONTINUE_CONSTRUCT,
                    "only the block that branches back to {} may leave its continue construct",
                    graph.label(self.start(exits.continuing))
                );
                true
            }
            Role::Merge => [here, exits.in_loop, exits.in_switch].contains(&owner()),
            Role::ContinueTarget => exits.in_loop == owner(),
            Role::Case if from.kind == Kind::Case && from.parent == owner() => {
                let (header, from) = (self.start(from.parent), self.start(here));
                self.fall_throughs.push(FallThrough { header, from, to: target });
                true
            }
            Role::Case => here == owner(),
            Role::Plain => here == self.outer(target) && !(from.kind == Kind::Continue && is_latch),
        };
        if is_allowed { Ok(()) } else { Err(self.unstructured(source, target)) }
    }

    #[cold]
    fn unstructured(&self, source: usize, target: usize) -> Diagnostic {
        let graph = self.graph;
        let here = self.nodes[source].inner;
        let there = self.outer(target);
        let around =
            |start| std::iter::successors(Some(start), |&it| (it != FUNCTION).then(|| self.construct(it).parent));
        let is_entering = here != there && around(there).any(|construct| construct == here);
        let (construct, verb, help) = match is_entering {
            true => (there, "enters", "a construct can be entered only through its header"),
            false => (here, "leaves", self.construct(here).kind.exits()),
        };
        let kind = self.construct(construct).kind.name();
        let start = self.start(construct);
        let label = graph.label(target);
        let message = format_args!("the branch to {label} {verb} the {kind} that starts at {}", graph.label(start));
        let error = error(graph.branch(source, target), UNSTRUCTURED_BRANCH, message);
        error.related(graph.start(start), format_args!("the {kind} starts here")).help(help)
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
