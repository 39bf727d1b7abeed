//! Splits a function's locals into webs, which can be numbered apart from each other.

use std::collections::HashMap;

use wasm_encoder::Instruction::{self, *};

/// Some reads of a local, with every write that can reach them.
pub(super) struct Web {
    pub local: u32,
    /// The positions of its instructions, in order.
    pub mentions: Vec<usize>,
    /// The webs that are written while it is live, or the other way round. They need another local.
    pub conflicts: Vec<usize>,
    /// Whether it can read the value that the local starts with: an argument, or zero.
    pub is_from_entry: bool,
}

pub(super) fn webs(code: &[Instruction<'_>]) -> Vec<Web> {
    let (predecessors, mut sets) = (predecessors(code), Sets((0..code.len()).collect()));
    let mut reads: Vec<_> = (0..)
        .zip(code)
        .filter_map(|(at, it)| if let LocalGet(local) = *it { Some((local, at)) } else { None })
        .collect();
    reads.sort_unstable();

    // Walk back from each read to the writes that reach it. A walk that meets another of its local joins it.
    let (mut walked, mut overlaps, mut from_entry) = (vec![None; code.len()], Vec::new(), Vec::new());
    for (local, read) in reads {
        let mut pending = vec![read];
        while let Some(at) = pending.pop() {
            if let Some((_, other)) = walked[at].filter(|&(of, _)| of == local) {
                sets.join(other, read);
                continue;
            }
            walked[at] = Some((local, read));
            from_entry.extend((at == 0).then_some(read));
            for &before in &predecessors[at] {
                match code[before] {
                    LocalSet(written) | LocalTee(written) if written == local => sets.join(before, read),
                    LocalSet(_) | LocalTee(_) => {
                        overlaps.push((before, read));
                        pending.push(before);
                    }
                    _ => pending.push(before),
                }
            }
        }
    }

    let (mut webs, mut indices, mut web_at) = (Vec::new(), HashMap::new(), vec![0; code.len()]);
    for (at, instruction) in code.iter().enumerate() {
        let (LocalGet(local) | LocalSet(local) | LocalTee(local)) = *instruction else { continue };
        web_at[at] = *indices.entry(sets.root(at)).or_insert_with(|| {
            webs.push(Web { local, mentions: Vec::new(), conflicts: Vec::new(), is_from_entry: false });
            webs.len() - 1
        });
        webs[web_at[at]].mentions.push(at);
    }
    from_entry.into_iter().for_each(|read| webs[web_at[read]].is_from_entry = true);
    for (write, read) in overlaps {
        webs[web_at[write]].conflicts.push(web_at[read]);
        webs[web_at[read]].conflicts.push(web_at[write]);
    }
    webs
}

/// For each instruction, those that can run just before it. It knows the control flow of WebAssembly 2.0.
fn predecessors(code: &[Instruction<'_>]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); code.len() + 1];
    // Each open block: where it starts, and what jumps to its end.
    let mut open: Vec<(usize, Vec<usize>)> = Vec::new();
    for (at, instruction) in code.iter().enumerate() {
        let depths = match instruction {
            Br(depth) | BrIf(depth) => vec![*depth],
            BrTable(cases, default) => [cases, &[*default][..]].concat(),
            Else => vec![0],
            _ => Vec::new(),
        };
        for depth in depths {
            match open.iter_mut().rev().nth(depth as usize) {
                Some((start, _)) if matches!(code[*start], Loop(_)) => predecessors[*start].push(at),
                Some((_, exits)) => exits.push(at),
                None => {}
            }
        }
        match instruction {
            Block(_) | Loop(_) => open.push((at, Vec::new())),
            If(_) => open.push((at, vec![at])),
            // A false condition comes here, and no longer to the end.
            Else => predecessors[at + 1].extend(open.last_mut().map(|(_, exits)| exits.remove(0))),
            End => predecessors[at].extend(open.pop().into_iter().flat_map(|(_, exits)| exits)),
            _ => {}
        }
        if !matches!(instruction, Br(_) | BrTable(..) | Else | Return | Unreachable) {
            predecessors[at + 1].push(at);
        }
    }
    predecessors
}

/// Disjoint sets, as each member's parent.
struct Sets(Vec<usize>);

impl Sets {
    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, left: usize, right: usize) {
        let root = self.root(left);
        self.0[root] = self.root(right);
    }
}

#[cfg(test)]
mod tests {
    use wasm_encoder::BlockType::Empty;

    use super::*;

    fn mentions(code: &[Instruction<'_>]) -> Vec<Vec<usize>> {
        webs(code).into_iter().map(|web| web.mentions).collect()
    }

    #[test]
    fn a_write_starts_a_new_web() {
        let code = [LocalGet(0), LocalSet(0), LocalGet(0), End];
        assert_eq!(mentions(&code), [vec![0], vec![1, 2]]);
        assert_eq!(webs(&code).iter().map(|web| web.is_from_entry).collect::<Vec<_>>(), [true, false]);
    }

    #[test]
    fn a_write_on_one_side_leaves_the_earlier_one_live() {
        let one_side = [LocalSet(0), If(Empty), LocalSet(0), End, LocalGet(0), End];
        assert_eq!(mentions(&one_side), [[0, 2, 4]]);
        let both = [LocalSet(0), If(Empty), LocalSet(0), Else, LocalSet(0), End, LocalGet(0), End];
        assert_eq!(mentions(&both), [vec![0], vec![2, 4, 6]]);
    }

    #[test]
    fn a_value_stays_live_round_a_loop() {
        let looped = |last| [LocalSet(0), Loop(Empty), LocalGet(0), LocalSet(1), LocalGet(1), last, End, End];
        assert_eq!(webs(&looped(BrIf(0)))[0].conflicts, [1]);
        assert!(webs(&looped(BrIf(1)))[0].conflicts.is_empty());
    }
}
