//! Judges the results of two runs.

use std::ops::Range;

use crate::format::Number;
use crate::memory::{Memory, Output};

/// How much a comparison shows, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The shader wrote nothing finite.
    Blank,
    /// What it wrote is the same for every seed.
    Constant,
    DependsOnData,
}

fn agree(number: Number, a: f64, b: f64) -> bool {
    let (absolute, relative) = match number {
        Number::F32 => (1e-5, 1e-4),
        Number::F16 => (1e-3, 4e-3),
        _ if number.is_integer() => (0.0, 0.0),
        _ => (1.5 / number.scale(), 0.0),
    };
    let is_near = a.is_finite() && b.is_finite() && (a - b).abs() <= absolute + relative * a.abs().max(b.abs());
    a == b || a.is_nan() && b.is_nan() || is_near
}

/// Says how the first output that differs does so. Both sides hold a block for each seed.
pub fn difference(memory: &Memory, expected: &[u8], actual: &[u8]) -> Option<String> {
    let mut blocks = expected.chunks(memory.size).zip(actual.chunks(memory.size)).enumerate();
    blocks.find_map(|(seed, (expected, actual))| {
        let how = memory.outputs.iter().find_map(|output| output_difference(output, expected, actual))?;
        Some(format!("seed {seed}, {how}"))
    })
}

/// Puts the expected value in place of each float that is no further from it than rounding explains.
///
/// `nudged` are the results for inputs that differ only in their last bits.
pub fn forgive_rounding(memory: &Memory, expected: &[u8], nudged: &[Vec<u8>], actual: &mut [u8]) {
    const MARGIN: f64 = 4.0;
    for run in memory.outputs.iter().flat_map(|output| &output.runs).filter(|run| !run.number.is_integer()) {
        for at in run.offsets().flat_map(|offset| (offset..expected.len()).step_by(memory.size)) {
            let distance = |bytes: &[u8]| (run.number.read(&bytes[at..]) - run.number.read(&expected[at..])).abs();
            if distance(actual) <= MARGIN * nudged.iter().map(|it| distance(it)).fold(0.0, f64::max) {
                let bytes = at..at + run.number.size();
                actual[bytes.clone()].copy_from_slice(&expected[bytes]);
            }
        }
    }
}

fn output_difference(output: &Output, expected: &[u8], actual: &[u8]) -> Option<String> {
    let Output { name, span, runs } = output;
    if expected[span.range()] == actual[span.range()] {
        return None;
    }
    let mut is_padding = vec![true; span.size];
    let mut wrong = Vec::new();
    for run in runs {
        for offset in run.offsets() {
            is_padding[offset - span.offset..][..run.number.size()].fill(false);
            let [a, b] = [expected, actual].map(|bytes| run.number.read(&bytes[offset..]));
            if !agree(run.number, a, b) {
                wrong.push((offset - span.offset, run.number, a, b));
            }
        }
    }
    if let Some(&(offset, number, a, b)) = wrong.first() {
        let show = |value: f64| if number.is_integer() { format!("{value}") } else { format!("{:?}", value as f32) };
        let total: usize = runs.iter().map(|run| run.count).sum();
        let (count, a, b) = (wrong.len(), show(a), show(b));
        return Some(format!("{name}: {count} of {total} numbers differ, first at byte {offset}: {a} became {b}"));
    }
    let changed = span.range().position(|at| is_padding[at - span.offset] && expected[at] != actual[at])?;
    Some(format!("{name}: the padding at byte {changed} differs"))
}

pub fn evidence(memory: &Memory, input: &[u8], result: &[u8]) -> Evidence {
    let mut evidence = Evidence::Blank;
    for run in memory.outputs.iter().flat_map(|output| &output.runs) {
        for offset in run.offsets() {
            let places = (offset..input.len()).step_by(memory.size).map(|at| at..at + run.number.size());
            let mut finite = places.map(|at| (run.number.read(&result[at.clone()]), at)).filter(|it| it.0.is_finite());
            let is_written = |at: &Range<usize>| input[at.clone()] != result[at.clone()];
            let Some((written, _)) = finite.clone().find(|it| is_written(&it.1)) else { continue };
            if finite.any(|(value, _)| !agree(run.number, written, value)) {
                return Evidence::DependsOnData;
            }
            evidence = Evidence::Constant;
        }
    }
    evidence
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::Run;

    /// A float, an integer and four bytes of padding.
    fn memory() -> Memory {
        let mut memory = Memory::default();
        let span = memory.allocate(12);
        let runs = [(0, Number::F32), (4, Number::U32)].map(|(offset, number)| Run { offset, count: 1, number });
        memory.outputs.push(Output { name: "buffer".into(), span, runs: runs.into() });
        memory
    }

    fn block(float: f32, integer: u32, padding: u32) -> Vec<u8> {
        let mut bytes = [float.to_bits(), integer, padding].map(u32::to_le_bytes).concat();
        bytes.resize(memory().size, 0);
        bytes
    }

    #[test]
    fn only_floats_have_a_tolerance() {
        let differs = |actual: Vec<u8>| difference(&memory(), &block(2.0, 100_000, 0), &actual).is_some();
        assert!(!differs(block(2.0001, 100_000, 0)));
        assert!(differs(block(2.001, 100_000, 0)));
        assert!(differs(block(f32::NAN, 100_000, 0)));
        assert!(differs(block(f32::INFINITY, 100_000, 0)));
        assert!(differs(block(2.0, 100_001, 0)));
        assert!(differs(block(2.0, 100_000, 1)));
    }

    #[test]
    fn evidence_needs_finite_results_that_follow_the_seed() {
        let input = [block(0.5, 0, 0), block(0.25, 0, 0)].concat();
        let of = |first, second| evidence(&memory(), &input, &[block(first, 0, 0), block(second, 0, 0)].concat());
        assert_eq!(of(0.5, 0.25), Evidence::Blank);
        assert_eq!(of(f32::NAN, f32::INFINITY), Evidence::Blank);
        assert_eq!(of(3.0, 3.0), Evidence::Constant);
        assert_eq!(of(3.0, 4.0), Evidence::DependsOnData);
    }
}
