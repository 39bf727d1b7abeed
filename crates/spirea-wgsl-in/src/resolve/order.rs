//! Sorts the declarations so that each follows those that it uses.

use spirea_arena::Arena;

use super::{Resolution, Use};
use crate::codes;
use crate::source::{Report, Reports};
use crate::syntax::{DeclarationId, Syntax};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Waiting,
    Open,
    Done,
}

/// A declaration on the path of the search, and how many of its uses have been followed.
type Visit = (DeclarationId, usize);

pub(super) fn by_use(syntax: &Syntax, resolution: &Resolution, reports: &mut Reports) -> Option<Vec<DeclarationId>> {
    let mut order = Vec::with_capacity(syntax.declarations.len());
    let mut states: Arena<_, State> = syntax.declarations.side_table();
    let mut path: Vec<Visit> = Vec::new();
    for root in syntax.declarations.handles() {
        if states[root] == State::Waiting {
            path.push((root, 0));
        }
        while let Some((current, followed)) = path.last_mut() {
            states[*current] = State::Open;
            let Some(&Use { of, .. }) = resolution.uses(*current).get(*followed) else {
                states[*current] = State::Done;
                order.push(*current);
                path.pop();
                continue;
            };
            *followed += 1;
            match states[of] {
                State::Waiting => path.push((of, 0)),
                State::Open => {
                    let start = path.iter().position(|visit| visit.0 == of)?;
                    reports.add(cycle(syntax, resolution, &path[start..])?);
                    return None;
                }
                State::Done => {}
            }
        }
    }
    Some(order)
}

#[cold]
fn cycle(syntax: &Syntax, resolution: &Resolution, path: &[Visit]) -> Option<Report> {
    const LONGEST_SHOWN: usize = 8;
    let first = syntax.name_of(path[0].0)?;
    let mut report = Report::invalid(codes::CYCLE, first.span, format!("`{}` depends on itself", syntax.text(first)));
    for &(user, followed) in path.iter().take(LONGEST_SHOWN) {
        let Use { of, span } = resolution.uses(user)[followed - 1];
        let (user, used) = (syntax.text(syntax.name_of(user)?), syntax.text(syntax.name_of(of)?));
        report = report.related(span, format!("`{user}` uses `{used}` here"));
    }
    Some(report)
}
