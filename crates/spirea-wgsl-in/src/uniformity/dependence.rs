//! Which of the things that a function is given its results depend on.
//!
//! A function may have hundreds of results, one behind each pointer. So all are found in one search, by Tarjan's
//! algorithm for the graph's cycles.

use spirea_arena::Arena;

use super::graph::{Cause, EdgeId, Graph, Node};

/// Something that a function is given.
#[derive(Clone, Copy)]
pub(super) enum Given {
    ControlFlow,
    Argument(u8),
    Contents(u8),
}

impl Given {
    pub(super) fn of(cause: Cause) -> Option<Self> {
        match cause {
            Cause::Start => Some(Self::ControlFlow),
            Cause::Parameter(index) => Some(Self::Argument(index)),
            Cause::Contents(index) => Some(Self::Contents(index)),
            _ => None,
        }
    }
}

/// What a result depends on, besides the control flow of its call.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Dependence {
    pub varies: bool,
    arguments: Indices,
    contents: Indices,
}

/// A set of the indices of parameters.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Indices([u64; 4]);

impl Indices {
    fn only(index: u8) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == usize::from(index / 64)) << (index % 64)))
    }

    fn combine(&mut self, other: Self, op: impl Fn(u64, u64) -> u64) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = op(*own, other));
    }

    fn iter(self) -> impl Iterator<Item = u8> {
        let in_word = |(first, word): (u8, u64)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| first + rest.trailing_zeros() as u8)
        };
        [0, 64, 128, 192].into_iter().zip(self.0).flat_map(in_word)
    }
}

impl Dependence {
    fn own(cause: Cause) -> Self {
        match cause {
            Cause::Parameter(index) => Self { arguments: Indices::only(index), ..Self::default() },
            Cause::Contents(index) => Self { contents: Indices::only(index), ..Self::default() },
            _ => Self { varies: matches!(cause, Cause::Varies(..)), ..Self::default() },
        }
    }

    fn add(&mut self, other: Self) {
        self.varies |= other.varies;
        self.arguments.combine(other.arguments, |own, other| own | other);
        self.contents.combine(other.contents, |own, other| own | other);
    }

    /// What is stored through a pointer depends on that pointer anyway. Without it, outputs are often alike.
    pub(super) fn without_argument(mut self, index: u8) -> Self {
        self.arguments.combine(Indices::only(index), |own, other| own & !other);
        self
    }

    pub(super) fn sources(self) -> impl Iterator<Item = Given> {
        self.arguments.iter().map(Given::Argument).chain(self.contents.iter().map(Given::Contents))
    }
}

struct Visit {
    dependence: Dependence,
    /// The earliest visit that it reaches, while its cycle is open.
    low: Option<usize>,
}

pub(super) struct Dependences<'g> {
    graph: &'g Graph,
    visit_of: Arena<Node, Option<u32>>,
    visits: Vec<Visit>,
    /// The visits whose cycles are open.
    open: Vec<usize>,
    /// The visits that are under way, each with the edge that it follows next.
    path: Vec<(usize, Option<EdgeId>)>,
}

impl<'g> Dependences<'g> {
    pub(super) fn new(graph: &'g Graph) -> Self {
        Self { graph, visit_of: graph.side_table(), visits: Vec::new(), open: Vec::new(), path: Vec::new() }
    }

    /// `root` is a node that no other depends on.
    pub(super) fn of(&mut self, root: Node) -> Dependence {
        let first = self.enter(root);
        while let Some(&(current, edge)) = self.path.last() {
            let Some((to, rest)) = edge.map(|it| self.graph.follow(it)) else {
                self.leave(current);
                continue;
            };
            // An edge is followed again once the visit that it led to is over.
            let Some(reached) = self.visit_of[to] else {
                self.enter(to);
                continue;
            };
            let Visit { dependence, low } = self.visits[reached as usize];
            let visit = &mut self.visits[current];
            visit.dependence.add(dependence);
            visit.low = visit.low.min(low.or(visit.low));
            self.path.last_mut().into_iter().for_each(|top| top.1 = rest);
        }
        self.visits[first].dependence
    }

    fn enter(&mut self, node: Node) -> usize {
        let index = self.visits.len();
        self.visit_of[node] = Some(index as u32);
        self.visits.push(Visit { dependence: Dependence::own(self.graph.cause(node)), low: Some(index) });
        self.open.push(index);
        self.path.push((index, self.graph.first_edge(node)));
        index
    }

    fn leave(&mut self, index: usize) {
        self.path.pop();
        let Visit { dependence, low } = self.visits[index];
        while let Some(member) = self.open.pop_if(|&mut member| low == Some(index) && member >= index) {
            self.visits[member] = Visit { dependence, low: None };
        }
    }
}
