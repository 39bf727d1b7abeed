//! Orders functions so that each comes soon after those that it has most in common with.

use std::collections::{HashMap, VecDeque};

/// Functions are compared by their runs of this many bytes.
const RUN: usize = 7;
/// How far back a repeat counts, which is a little less than gzip's window.
const WINDOW: usize = 28_000;
/// A run in more functions than this is in every window anyway.
const COMMON: usize = 300;

/// Takes next, each time, the function whose runs the window has the greatest share of, but those of `first` first.
pub(super) fn by_likeness(bodies: &[Vec<u8>], first: &[usize]) -> Vec<usize> {
    let mut likeness = Likeness::new(bodies);
    let (mut left, mut order): (Vec<_>, _) =
        ((0..bodies.len()).map(|it| (first.contains(&it), it)).collect(), Vec::new());
    let (mut window, mut bytes) = (VecDeque::new(), 0);
    // Positive floats are in the order of their bits.
    while let Some(best) = (0..left.len()).max_by_key(|&at| (left[at].0, likeness.share(left[at].1).max(0.0).to_bits()))
    {
        let (_, next) = left.swap_remove(best);
        order.push(next);
        window.push_back(next);
        bytes += bodies[next].len();
        likeness.count(next, 1);
        while bytes > WINDOW && window.len() > 1 {
            let oldest = window.pop_front().expect("it has two");
            bytes -= bodies[oldest].len();
            likeness.count(oldest, -1);
        }
    }
    order
}

#[derive(Default)]
struct Run {
    functions: Vec<usize>,
    /// How many of them are in the window.
    in_window: i32,
}

impl Run {
    /// The rarer a run, the more it matters that its functions are together.
    fn weight(&self) -> f64 {
        (self.functions.len() as f64).sqrt().recip()
    }
}

#[derive(Clone, Default)]
struct Function {
    runs: Vec<usize>,
    weight: f64,
    weight_in_window: f64,
}

struct Likeness {
    runs: Vec<Run>,
    functions: Vec<Function>,
}

impl Likeness {
    fn new(bodies: &[Vec<u8>]) -> Self {
        // The runs are kept in order of appearance, since the order of a hash map would change the sums' rounding.
        let (mut indices, mut runs) = (HashMap::new(), Vec::<Run>::new());
        for (function, body) in bodies.iter().enumerate() {
            for bytes in body.windows(RUN) {
                let index = *indices.entry(bytes).or_insert(runs.len());
                runs.resize_with(indices.len(), Run::default);
                if runs[index].functions.last() != Some(&function) {
                    runs[index].functions.push(function);
                }
            }
        }
        runs.retain(|run| (2..=COMMON).contains(&run.functions.len()));
        let mut functions = vec![Function { weight: 0.01, ..Function::default() }; bodies.len()];
        for (index, run) in runs.iter().enumerate() {
            for &function in &run.functions {
                functions[function].runs.push(index);
                functions[function].weight += run.weight();
            }
        }
        Self { runs, functions }
    }

    fn share(&self, function: usize) -> f64 {
        self.functions[function].weight_in_window / self.functions[function].weight
    }

    /// Counts a function into the window with a `change` of 1, and out of it with -1.
    fn count(&mut self, function: usize, change: i32) {
        for index in self.functions[function].runs.clone() {
            let run = &mut self.runs[index];
            let was_absent = run.in_window == 0;
            run.in_window += change;
            if was_absent || run.in_window == 0 {
                let weight = run.weight() * f64::from(change);
                run.functions.iter().for_each(|&other| self.functions[other].weight_in_window += weight);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_functions_come_together() {
        let bodies = ["the first kind, 1", "another sort: 2", "the first kind, 3", "another sort: 4"];
        assert_eq!(by_likeness(&bodies.map(Vec::from), &[]), [3, 1, 2, 0]);
        assert_eq!(by_likeness(&bodies.map(Vec::from), &[0])[..2], [0, 2]);
    }
}
