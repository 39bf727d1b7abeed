//! Dominators, by the algorithm of Lengauer and Tarjan with path compression: O(m log n), and with no recursion.

use smallvec::SmallVec;

use super::cfg::{Blocks, SPARE};

/// The dominator tree of a graph whose root is node 0. Its buffers serve one graph after another.
#[derive(Debug, Default)]
pub struct Dominators {
    nodes: Vec<Node>,
    postorder: Vec<u32>,

    // These are needed only to build the tree.
    /// The reachable nodes, numbered in the order that a depth-first search first meets them.
    vertices: Vec<Vertex>,
    /// The lists of predecessors: a vertex, and the rest of its list. A list of one, as most are, takes no link and is
    /// just that vertex, so links are numbered from the count of nodes on.
    links: Vec<(u32, u32)>,
    path: SmallVec<[u32; 32]>,
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    dominator: u32,
    /// Its rank in `postorder`. While the search is in it, how many of its edges that has followed.
    finish: u32,
    /// Its subtree takes `size` numbers from `number` on, in a preorder of the dominator tree. Until there is a tree,
    /// this is the number of its vertex.
    number: u32,
    size: u32,
}

const UNREACHED: Node = Node { dominator: NONE, finish: 0, number: NONE, size: 0 };

#[derive(Clone, Copy, Debug)]
struct Vertex {
    node: u32,
    /// The list of those with higher numbers. The others count towards the semidominator as soon as they are met.
    predecessors: u32,
    semidominator: u32,
    /// At first its parent. Once it is done, an ancestor, and the vertex with the least semidominator below that.
    ancestor: u32,
    least: u32,
    /// The list of the vertices whose semidominator this is. Once it is done, the rest of the list that it is in.
    waiting: u32,
}

impl Dominators {
    /// Becomes the tree of a graph of `nodes` nodes.
    pub fn rebuild<'g>(&mut self, nodes: usize, successors: impl Fn(usize) -> Blocks<'g>) {
        self.nodes.clear();
        self.nodes.resize(nodes, UNREACHED);
        self.vertices.reserve(nodes);
        if nodes > 0 {
            self.search(successors);
        }
        self.find_dominators();
        number_tree(&mut self.nodes, self.vertices.iter().skip(1).map(|vertex| vertex.node as usize));
        self.finish();
    }

    /// The same, but faster if each edge leads to a higher node or back to a dominator, as in structured order. The
    /// reverse postorder may then be that of the nodes.
    pub fn rebuild_in_order<'g>(&mut self, nodes: usize, successors: impl Fn(usize) -> Blocks<'g>) {
        if nodes == 0 || self.sweep(nodes, &successors).is_none() {
            self.rebuild(nodes, successors);
        }
    }

    /// One round of the algorithm of Cooper, Harvey and Kennedy. It gives up if that is too few, or takes too long.
    fn sweep<'g>(&mut self, count: usize, successors: impl Fn(usize) -> Blocks<'g>) -> Option<()> {
        const STEPS_FOR_EACH_NODE: usize = 16;
        let mut steps = STEPS_FOR_EACH_NODE * count;
        let mut back_edges = SmallVec::<[(usize, usize); 16]>::new();
        let Self { nodes, postorder, .. } = self;
        nodes.clear();
        nodes.resize(count, UNREACHED);
        postorder.clear();
        postorder.reserve(count);
        for source in 0..count {
            if source > 0 && nodes[source].dominator == NONE {
                continue;
            }
            nodes[source] = Node { finish: (count - source) as u32, number: 0, size: 1, ..nodes[source] };
            postorder.push(source as u32);
            for target in successors(source) {
                if target <= source {
                    back_edges.push((source, target));
                    continue;
                }
                let mut pair = [source as u32, nodes[target].dominator.min(source as u32)];
                while pair[0] != pair[1] {
                    steps = steps.checked_sub(1)?;
                    pair = [nodes[pair[0].max(pair[1]) as usize].dominator, pair[0].min(pair[1])];
                }
                nodes[target].dominator = pair[0];
            }
        }
        number_tree(nodes, postorder[1..].iter().map(|&node| node as usize));
        postorder.reverse();
        back_edges.iter().all(|&(source, target)| self.dominates(target, source)).then_some(())
    }

    #[inline]
    pub fn is_reachable(&self, node: usize) -> bool {
        self.nodes[node].number != NONE
    }

    #[inline]
    pub fn reaches_all(&self) -> bool {
        self.postorder.len() == self.nodes.len()
    }

    /// Whether every path from the root to `node` passes `dominator`. It is false unless the root reaches both.
    #[inline]
    pub fn dominates(&self, dominator: usize, node: usize) -> bool {
        let (above, below) = (&self.nodes[dominator], &self.nodes[node]);
        below.number.wrapping_sub(above.number) < above.size
    }

    /// The nearest dominator of `node` other than itself.
    #[inline]
    pub fn immediate(&self, node: usize) -> Option<usize> {
        Some(self.nodes[node].dominator).filter(|&it| it != NONE).map(|it| it as usize)
    }

    /// The reachable nodes, each before all that it has an edge to, but for the edges that close a cycle.
    #[inline]
    pub fn reverse_postorder(&self) -> impl Iterator<Item = usize> + Clone {
        self.postorder.iter().rev().map(|&node| node as usize)
    }

    /// The reachable nodes, each directly followed by those that it dominates.
    pub fn preorder(&self) -> Vec<usize> {
        let mut order = vec![0; self.postorder.len()];
        self.postorder.iter().for_each(|&node| order[self.nodes[node as usize].number as usize] = node as usize);
        order
    }

    /// Whether the edge from `source` to `target` goes against [`Self::reverse_postorder`].
    #[inline]
    pub fn closes_cycle(&self, source: usize, target: usize) -> bool {
        self.nodes[source].finish <= self.nodes[target].finish && self.is_reachable(source) && self.is_reachable(target)
    }

    #[inline]
    fn at(&mut self, number: u32) -> &mut Vertex {
        &mut self.vertices[number as usize]
    }

    #[inline]
    fn node(&mut self, node: u32) -> &mut Node {
        &mut self.nodes[node as usize]
    }

    /// Goes back up through the parents, and so needs no stack.
    fn search<'g>(&mut self, successors: impl Fn(usize) -> Blocks<'g>) {
        let mut source = self.discover(0, NONE);
        let mut finished = 0;
        'vertices: while let Some(&Vertex { node, ancestor: parent, .. }) = self.vertices.get(source as usize) {
            let edges = successors(node as usize).0;
            while let Some(&target) = edges.get(self.node(node).finish as usize) {
                self.node(node).finish += 1;
                match self.node(target).number {
                    NONE => {
                        source = self.discover(target, source);
                        continue 'vertices;
                    }
                    target => self.add_edge(source, target),
                }
            }
            self.node(node).finish = finished;
            source = parent;
            finished += 1;
        }
    }

    #[inline]
    fn discover(&mut self, node: u32, parent: u32) -> u32 {
        let number = self.vertices.len() as u32;
        *self.node(node) = Node { number, size: 1, ..UNREACHED };
        let (predecessors, waiting) = (NONE, NONE);
        self.vertices.push(Vertex {
            node,
            predecessors,
            semidominator: parent,
            ancestor: parent,
            least: number,
            waiting,
        });
        number
    }

    #[inline]
    fn add_edge(&mut self, source: u32, target: u32) {
        let vertex = &mut self.vertices[target as usize];
        if source < target {
            vertex.semidominator = vertex.semidominator.min(source);
        } else if vertex.predecessors == NONE {
            vertex.predecessors = source;
        } else {
            self.links.push((source, vertex.predecessors));
            vertex.predecessors = (self.nodes.len() + self.links.len() - 1) as u32;
        }
    }

    fn find_dominators(&mut self) {
        let count = self.vertices.len() as u32;
        for number in (0..count).rev() {
            self.settle_waiting(number);
            if number > 0 {
                self.find_semidominator(number);
            }
        }
        for number in 1..count {
            let Vertex { node, semidominator, .. } = *self.at(number);
            let dominator = self.node(node).dominator;
            if dominator != self.at(semidominator).node {
                self.node(node).dominator = self.node(dominator).dominator;
            }
        }
    }

    /// Gives each vertex whose semidominator this is its dominator, or else a node that has the same dominator.
    #[inline]
    fn settle_waiting(&mut self, semidominator: u32) {
        let mut next = self.at(semidominator).waiting;
        while let Some(&Vertex { node, waiting, .. }) = self.vertices.get(next as usize) {
            let least = self.least_above(next, semidominator);
            let found = if self.at(least).semidominator < semidominator { least } else { semidominator };
            self.node(node).dominator = self.at(found).node;
            next = waiting;
        }
    }

    #[inline]
    fn find_semidominator(&mut self, number: u32) {
        let Vertex { node, predecessors: mut list, mut semidominator, ancestor: parent, .. } = *self.at(number);
        while list != NONE {
            let link = (list as usize).checked_sub(self.nodes.len());
            let (predecessor, rest) = link.map_or((list, NONE), |link| self.links[link]);
            let least = self.least_above(predecessor, number);
            semidominator = semidominator.min(self.at(least).semidominator);
            list = rest;
        }
        if semidominator == parent {
            self.node(node).dominator = self.at(parent).node;
        } else {
            let waiting = std::mem::replace(&mut self.at(semidominator).waiting, number);
            *self.at(number) = Vertex { semidominator, waiting, ..*self.at(number) };
        }
    }

    /// The vertex with the least semidominator on the path up from `start` through those after `current`, which are
    /// done. This shortens the path.
    fn least_above(&mut self, start: u32, current: u32) -> u32 {
        let mut number = start;
        while self.at(number).ancestor > current {
            self.path.push(number);
            number = self.at(number).ancestor;
        }
        while let Some(below) = self.path.pop() {
            let (Vertex { ancestor, least, .. }, own) = (*self.at(number), self.at(below).least);
            if self.at(least).semidominator < self.at(own).semidominator {
                self.at(below).least = least;
            }
            (self.at(below).ancestor, number) = (ancestor, below);
        }
        self.at(start).least
    }

    /// Frees the scratch of a large graph before it takes more memory for the postorder.
    fn finish(&mut self) {
        let reachable = self.vertices.len();
        if reachable > SPARE {
            (self.vertices, self.links, self.path) = Default::default();
        }
        self.vertices.clear();
        self.links.clear();
        self.postorder.resize(reachable, 0);
        for (node, &Node { finish, .. }) in (0..).zip(&self.nodes).filter(|it| it.1.number != NONE) {
            self.postorder[finish as usize] = node;
        }
    }
}

/// In `below_root` a dominator comes before all that it dominates, so two sweeps do the work of a walk of the tree.
fn number_tree(nodes: &mut [Node], below_root: impl DoubleEndedIterator<Item = usize> + Clone) {
    for node in below_root.clone().rev() {
        let Node { dominator, size, .. } = nodes[node];
        nodes[node].number = nodes[dominator as usize].size;
        nodes[dominator as usize].size += size;
    }
    for node in below_root {
        nodes[node].number += nodes[nodes[node].dominator as usize].number;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches(graph: &[Vec<u32>], goal: usize, avoided: Option<usize>) -> bool {
        let mut seen = vec![false; graph.len()];
        let mut pending = vec![0];
        while let Some(node) = pending.pop() {
            if Some(node) != avoided && !std::mem::replace(&mut seen[node], true) {
                pending.extend(Blocks(&graph[node]));
            }
        }
        seen[goal]
    }

    #[test]
    fn random_graphs_agree_with_the_definition() {
        let mut state = 1u64;
        let mut tree = Dominators::default();
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % limit
        };
        for round in 0..3000 {
            let nodes = 1 + below(14);
            let mut graph: Vec<Vec<_>> =
                (0..nodes).map(|_| (0..=below(3)).map(|_| below(nodes) as u32).collect()).collect();
            if round % 3 == 2 {
                (0..).zip(&mut graph).for_each(|(node, targets)| targets.retain(|&it| it >= node || below(8) == 0));
            }
            match round % 3 {
                0 => tree.rebuild(nodes, |node| Blocks(&graph[node])),
                _ => tree.rebuild_in_order(nodes, |node| Blocks(&graph[node])),
            }
            for (above, node) in (0..nodes * nodes).map(|pair| (pair / nodes, pair % nodes)) {
                let expected = reaches(&graph, node, None) && !reaches(&graph, node, Some(above));
                assert_eq!(tree.dominates(above, node), expected, "{above} over {node} in {graph:?}");
            }
        }
    }

    #[test]
    fn a_long_cycle_needs_no_deep_stack() {
        let next = (1..200_000).chain([1]).collect::<Vec<_>>();
        let mut tree = Dominators::default();
        tree.rebuild(next.len(), |node| Blocks(&next[node..=node]));
        assert_eq!(tree.immediate(199_999), Some(199_998));
        assert!(tree.closes_cycle(199_999, 1) && !tree.closes_cycle(1, 2));
    }
}
