//! The graph of one function: an edge leads from something to what its uniformity depends on.

use spirea_arena::Arena;

use crate::source::Span;
use crate::syntax::{FunctionId, VariableId};

spirea_arena::handles! {
    Node,
    EdgeId,
}

/// What a node stands for, where that matters to a caller or to a diagnostic.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    Nothing,
    /// The control flow in which the function is called.
    Start,
    /// The value of the parameter at an index.
    Parameter(u8),
    /// What the pointer at an index points to when the function is called.
    Contents(u8),
    /// Something that may differ between invocations.
    Varies(Span, Source),
    Condition(Span),
    Assignment(Span, VariableId),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Input(VariableId),
    Memory(VariableId),
    Builtin(&'static str),
    Result(FunctionId),
    /// What a function leaves behind a pointer.
    Output(FunctionId),
}

struct Details {
    cause: Cause,
    last_edge: Option<EdgeId>,
    /// The search that last came here, and the node that it came from.
    search: u32,
    parent: Node,
}

struct Edge {
    to: Node,
    previous: Option<EdgeId>,
}

#[derive(Default)]
pub(super) struct Graph {
    nodes: Arena<Node, Details>,
    edges: Arena<EdgeId, Edge>,
    search: u32,
    pending: Vec<Node>,
}

impl Graph {
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
    }

    #[inline]
    pub(super) fn node(&mut self, cause: Cause, sources: &[Node]) -> Node {
        let node = self.nodes.push(Details { cause, last_edge: None, search: 0, parent: Node::default() });
        sources.iter().for_each(|&to| self.edge(node, to));
        node
    }

    #[inline]
    pub(super) fn edge(&mut self, from: Node, to: Node) {
        let previous = self.nodes[from].last_edge;
        self.nodes[from].last_edge = Some(self.edges.push(Edge { to, previous }));
    }

    pub(super) fn cause(&self, node: Node) -> Cause {
        self.nodes[node].cause
    }

    pub(super) fn first_edge(&self, node: Node) -> Option<EdgeId> {
        self.nodes[node].last_edge
    }

    /// Where an edge leads, and the next from the same node.
    pub(super) fn follow(&self, edge: EdgeId) -> (Node, Option<EdgeId>) {
        (self.edges[edge].to, self.edges[edge].previous)
    }

    pub(super) fn side_table<T: Clone + Default>(&self) -> Arena<Node, T> {
        self.nodes.side_table()
    }

    /// Forgets which nodes have been reached.
    pub(super) fn begin_search(&mut self) {
        self.search += 1;
    }

    /// Shows `visit` each node that `root` depends on and the search has not reached yet, nearest first.
    pub(super) fn reach(&mut self, root: Node, mut visit: impl FnMut(Node, Cause)) {
        self.pending.clear();
        self.arrive(root, root);
        let mut next = 0;
        while let Some(&node) = self.pending.get(next) {
            visit(node, self.nodes[node].cause);
            let mut edge = self.first_edge(node);
            while let Some((to, previous)) = edge.map(|it| self.follow(it)) {
                self.arrive(to, node);
                edge = previous;
            }
            next += 1;
        }
    }

    fn arrive(&mut self, node: Node, parent: Node) {
        let details = &mut self.nodes[node];
        if details.search != self.search {
            details.search = self.search;
            details.parent = parent;
            self.pending.push(node);
        }
    }

    /// From a node that has been reached back to the root of that search.
    pub(super) fn path(&self, from: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(from), |&node| Some(self.nodes[node].parent).filter(|&it| it != node))
    }
}
