//! Dominators, by the algorithm of Lengauer and Tarjan with path compression: O(m log n), and with no recursion.

/// The dominator tree of a graph whose root is node 0. Its buffers serve one graph after another.
#[derive(Debug, Default)]
pub struct Dominators {
    /// For each node, its index in `vertices`, or `NONE` if the root does not reach it.
    numbers: Vec<u32>,
    /// In the order that a depth-first search first meets them.
    vertices: Vec<Vertex>,
    /// The lists of predecessors: a vertex, and the next link.
    links: Vec<(u32, u32)>,
    postorder: Vec<usize>,
    stack: Vec<(u32, u32)>,
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Vertex {
    node: u32,
    parent: u32,
    first_link: u32,
    /// Its index in `postorder`.
    finish: u32,
    semidominator: u32,
    dominator: u32,
    /// In the forest of the vertices done so far: an ancestor, and the vertex with the least semidominator below that.
    ancestor: u32,
    least: u32,
    /// The list of the vertices whose semidominator this is.
    bucket: u32,
    next_in_bucket: u32,
    /// Its subtree takes `size` numbers from `enter` on, in a preorder of the dominator tree.
    enter: u32,
    size: u32,
}

impl Dominators {
    /// Becomes the tree of a graph of `nodes` nodes.
    pub fn rebuild<'g>(&mut self, nodes: usize, successors: impl Fn(usize) -> &'g [usize]) {
        self.search(nodes, successors);
        self.find_dominators();
        self.number_tree();
    }

    #[inline]
    pub fn is_reachable(&self, node: usize) -> bool {
        self.numbers[node] != NONE
    }

    /// Whether every path from the root to `node` passes `dominator`. It is false unless the root reaches both.
    #[inline]
    pub fn dominates(&self, dominator: usize, node: usize) -> bool {
        let both = self.vertex(dominator).zip(self.vertex(node));
        both.is_some_and(|(above, below)| below.enter.wrapping_sub(above.enter) < above.size)
    }

    /// The nearest dominator of `node` other than itself.
    #[inline]
    pub fn immediate(&self, node: usize) -> Option<usize> {
        Some(self.vertices.get(self.vertex(node)?.dominator as usize)?.node as usize)
    }

    /// The reachable nodes, each before all that it has an edge to, but for the edges that close a cycle.
    #[inline]
    pub fn reverse_postorder(&self) -> impl Iterator<Item = usize> + Clone {
        self.postorder.iter().rev().copied()
    }

    /// Whether the edge from `source` to `target` goes against [`Self::reverse_postorder`].
    #[inline]
    pub fn closes_cycle(&self, source: usize, target: usize) -> bool {
        self.vertex(source).zip(self.vertex(target)).is_some_and(|(source, target)| source.finish <= target.finish)
    }

    #[inline]
    fn vertex(&self, node: usize) -> Option<&Vertex> {
        self.vertices.get(self.numbers[node] as usize)
    }

    #[inline]
    fn at(&mut self, number: u32) -> &mut Vertex {
        &mut self.vertices[number as usize]
    }

    fn search<'g>(&mut self, nodes: usize, successors: impl Fn(usize) -> &'g [usize]) {
        self.numbers.clear();
        self.numbers.resize(nodes, NONE);
        self.vertices.clear();
        self.vertices.reserve(nodes);
        self.links.clear();
        self.links.reserve(2 * nodes);
        self.postorder.clear();
        self.postorder.reserve(nodes);
        self.stack.reserve(nodes);
        if nodes > 0 {
            self.discover(0, NONE);
        }
        while let Some((source, edge)) = self.stack.last_mut() {
            let (source, node) = (*source, self.vertices[*source as usize].node as usize);
            let Some(&target) = successors(node).get(*edge as usize) else {
                self.at(source).finish = self.postorder.len() as u32;
                self.postorder.push(node);
                self.stack.pop();
                continue;
            };
            *edge += 1;
            if !self.is_reachable(target) {
                self.discover(target, source);
            }
            let link = self.links.len() as u32;
            let next = std::mem::replace(&mut self.at(self.numbers[target]).first_link, link);
            self.links.push((source, next));
        }
    }

    fn discover(&mut self, node: usize, parent: u32) {
        let number = self.vertices.len() as u32;
        self.numbers[node] = number;
        self.stack.push((number, 0));
        self.vertices.push(Vertex {
            node: node as u32,
            parent,
            first_link: NONE,
            finish: 0,
            semidominator: number,
            dominator: NONE,
            ancestor: NONE,
            least: number,
            bucket: NONE,
            next_in_bucket: NONE,
            enter: 0,
            size: 1,
        });
    }

    fn find_dominators(&mut self) {
        let count = self.vertices.len() as u32;
        for number in (1..count).rev() {
            let Vertex { parent, first_link: mut link, mut semidominator, .. } = *self.at(number);
            while let Some(&(predecessor, next)) = self.links.get(link as usize) {
                let least = self.least_above(predecessor);
                semidominator = semidominator.min(self.at(least).semidominator);
                link = next;
            }
            let next_in_bucket = std::mem::replace(&mut self.at(semidominator).bucket, number);
            *self.at(number) = Vertex { semidominator, next_in_bucket, ancestor: parent, ..*self.at(number) };

            let mut waiting = std::mem::replace(&mut self.at(parent).bucket, NONE);
            while waiting != NONE {
                let least = self.least_above(waiting);
                // Where this is not the parent, it is a vertex with the same dominator, which the last loop looks up.
                self.at(waiting).dominator = if self.at(least).semidominator < parent { least } else { parent };
                waiting = self.at(waiting).next_in_bucket;
            }
        }
        for number in 1..count {
            let Vertex { dominator, semidominator, .. } = *self.at(number);
            if dominator != semidominator {
                self.at(number).dominator = self.at(dominator).dominator;
            }
        }
    }

    /// The vertex with the least semidominator on the forest's path up from `start`, which this shortens.
    fn least_above(&mut self, start: u32) -> u32 {
        let mut number = start;
        loop {
            let ancestor = self.at(number).ancestor;
            if self.vertices.get(ancestor as usize).is_none_or(|above| above.ancestor == NONE) {
                break;
            }
            self.stack.push((number, ancestor));
            number = ancestor;
        }
        while let Some((number, above)) = self.stack.pop() {
            let (Vertex { ancestor, least, .. }, own) = (*self.at(above), self.at(number).least);
            if self.at(least).semidominator < self.at(own).semidominator {
                self.at(number).least = least;
            }
            self.at(number).ancestor = ancestor;
        }
        self.at(start).least
    }

    /// A dominator comes before all that it dominates, so two sweeps do the work of a walk of the tree.
    fn number_tree(&mut self) {
        let count = self.vertices.len() as u32;
        for number in (1..count).rev() {
            let Vertex { dominator, size, .. } = *self.at(number);
            self.at(number).enter = self.at(dominator).size;
            self.at(dominator).size += size;
        }
        for number in 1..count {
            let dominator = self.at(number).dominator;
            self.at(number).enter += self.at(dominator).enter;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches(graph: &[Vec<usize>], goal: usize, avoided: Option<usize>) -> bool {
        let (mut seen, mut pending) = (vec![false; graph.len()], vec![0]);
        while let Some(node) = pending.pop() {
            if Some(node) != avoided && !std::mem::replace(&mut seen[node], true) {
                pending.extend(&graph[node]);
            }
        }
        seen[goal]
    }

    #[test]
    fn random_graphs_agree_with_the_definition() {
        let (mut state, mut tree) = (1u64, Dominators::default());
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % limit
        };
        for _ in 0..1000 {
            let nodes = 1 + below(14);
            let graph: Vec<Vec<_>> = (0..nodes).map(|_| (0..=below(3)).map(|_| below(nodes)).collect()).collect();
            tree.rebuild(nodes, |node| &graph[node]);
            for (above, node) in (0..nodes * nodes).map(|pair| (pair / nodes, pair % nodes)) {
                let expected = reaches(&graph, node, None) && !reaches(&graph, node, Some(above));
                assert_eq!(tree.dominates(above, node), expected, "{above} over {node} in {graph:?}");
            }
        }
    }

    #[test]
    fn a_long_cycle_needs_no_deep_stack() {
        let (next, mut tree) = ((1..200_000).chain([1]).collect::<Vec<_>>(), Dominators::default());
        tree.rebuild(next.len(), |node| &next[node..=node]);
        assert_eq!(tree.immediate(199_999), Some(199_998));
        assert!(tree.closes_cycle(199_999, 1) && !tree.closes_cycle(1, 2));
    }
}
