//! Counts verdicts and prints them.

use std::collections::BTreeMap;

use crate::compare::Evidence;
use crate::tester::Verdict;

#[derive(Default)]
pub struct Report {
    /// By heading, then by the reason under it.
    counts: BTreeMap<&'static str, BTreeMap<String, usize>>,
}

/// A word for the verdict, and its detail. The first line of a reason to skip is what such cases have in common.
pub fn describe(verdict: &Verdict) -> (&'static str, &str) {
    match verdict {
        Verdict::Same(Evidence::DependsOnData) => ("same", "output that depends on the data"),
        Verdict::Same(Evidence::Constant) => ("same", "constant output"),
        Verdict::Same(Evidence::Blank) => ("same", "no finite output"),
        Verdict::SameIfDefined => ("same", "only once the undefined values that it uses are chosen"),
        Verdict::SameButForRounding => ("same", "within what the last bits of the inputs change"),
        Verdict::Skipped(reason) => ("skipped", reason),
        Verdict::Differs(how) => ("differs", how),
        Verdict::Failed(why) => ("failed", why),
    }
}

impl Report {
    pub fn add(&mut self, verdict: &Verdict) {
        let (heading, detail) = describe(verdict);
        let is_grouped = matches!(
            verdict,
            Verdict::Same(_) | Verdict::SameButForRounding | Verdict::SameIfDefined | Verdict::Skipped(_)
        );
        let reason = detail.lines().next().filter(|_| is_grouped).unwrap_or_default();
        *self.counts.entry(heading).or_default().entry(reason.into()).or_default() += 1;
    }

    pub fn print(&self) {
        for heading in ["same", "differs", "failed", "skipped"] {
            let reasons = self.counts.get(heading).into_iter().flatten();
            println!("{:6} {heading}", reasons.clone().map(|(_, count)| count).sum::<usize>());
            for (reason, count) in reasons.filter(|(reason, _)| !reason.is_empty()) {
                println!("{count:12} {reason}");
            }
        }
    }
}
