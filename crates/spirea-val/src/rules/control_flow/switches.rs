//! The order of cases that fall through.

use super::{Graph, SWITCH_CASE};
use crate::rules::prelude::*;

/// A branch from one case of the switch in `header` to another. Cases are known by their first blocks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FallThrough {
    pub header: usize,
    pub from: usize,
    pub to: usize,
}

pub(super) fn check_fall_throughs(graph: Graph<'_>, all: &mut Vec<FallThrough>) -> Result {
    all.sort_unstable_by_key(|it| (it.to, it.from));
    all.dedup();
    if let Some([one, other]) = all.array_windows().find(|[one, other]| one.to == other.to) {
        let [first, second, to] = [one.from, other.from, one.to].map(|block| graph.label(block));
        let message = format_args!("the cases {first} and {second} both fall into {to}, but only one may");
        return Err(error(graph.start(one.to), SWITCH_CASE, message));
    }
    all.sort_unstable();
    if let Some([one, other]) = all.array_windows().find(|[one, other]| one.from == other.from) {
        let [from, first, second] = [one.from, one.to, other.to].map(|block| graph.label(block));
        let message = format_args!("the case {from} falls into both {first} and {second}, but may fall into only one");
        return Err(error(graph.start(one.from), SWITCH_CASE, message));
    }
    all.chunk_by(|one, other| one.header == other.header).try_for_each(|of_switch| check_order(graph, of_switch))
}

/// `falls` is those of one switch, in order of `from`.
fn check_order(graph: Graph<'_>, falls: &[FallThrough]) -> Result {
    let header = falls[0].header;
    let Some((&default, cases)) = graph.cfg.successors(header).0.split_first() else { return Ok(()) };
    let next_of = |case| falls.binary_search_by_key(&case, |it| it.from).ok().map(|found| falls[found].to);
    // A default that no value shares has no place in the list, so it stands wherever a case falls into it.
    let is_default_listed = cases.contains(&default);
    let default = default as usize;
    let mut listed = cases.chunk_by(|one, other| one == other).map(|run| run[0] as usize).peekable();
    while let Some(case) = listed.next() {
        let next =
            next_of(case).and_then(|it| if it == default && !is_default_listed { next_of(it) } else { Some(it) });
        if let Some(next) = next {
            ensure!(
                listed.peek() == Some(&next),
                graph.branch(header, case),
                SWITCH_CASE,
                "the case {} falls into {}, so it must be listed directly before that",
                graph.label(case),
                graph.label(next)
            );
        }
    }
    Ok(())
}
