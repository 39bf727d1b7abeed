//! The block of memory that a job works on: where things are in it, what they start as, and which are results.

use crate::format::Number;
use crate::job::Span;

/// No device wants a buffer's offset aligned to more.
const ALIGNMENT: usize = 256;

/// Numbers of one type, end to end.
#[derive(Clone, Copy)]
pub struct Run {
    pub offset: usize,
    pub count: usize,
    pub number: Number,
}

impl Run {
    pub fn over(span: Span, number: Number) -> Self {
        Self { offset: span.offset, count: span.size / number.size(), number }
    }

    pub fn offsets(self) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |index| self.offset + index * self.number.size())
    }
}

#[derive(Clone, Copy)]
pub enum Fill {
    /// Within the [`Ranges`] of the seed.
    Small,
    Between(f64, f64),
    Exactly(f64),
}

/// The ranges of [`Fill::Small`], each without its upper end.
#[derive(Clone, Copy)]
pub struct Ranges {
    integers: (f64, f64),
    floats: (f64, f64),
}

/// For each seed in turn. The first has no zero to divide by and no negative number to take a root of; the later ones
/// reach other branches.
pub const VARIED: &[Ranges] = &[
    Ranges { integers: (1.0, 3.0), floats: (0.1, 0.9) },
    Ranges { integers: (0.0, 2.0), floats: (-0.9, 1.1) },
    Ranges { integers: (0.0, 4.0), floats: (0.0, 2.0) },
];
/// For a module that those make index out of bounds, or loop with a negative step.
pub const CAUTIOUS: &[Ranges] = &[Ranges { integers: (0.0, 2.0), floats: (0.1, 0.9) }];

pub struct Output {
    pub name: String,
    pub span: Span,
    /// The bytes that these leave out are padding, which must not change.
    pub runs: Vec<Run>,
}

#[derive(Default)]
pub struct Memory {
    pub size: usize,
    /// Later ones overwrite earlier ones.
    fills: Vec<(Run, Fill)>,
    pub outputs: Vec<Output>,
}

impl Memory {
    pub fn allocate(&mut self, size: usize) -> Span {
        let offset = self.size;
        self.size += size.next_multiple_of(ALIGNMENT);
        Span { offset, size }
    }

    pub fn fill(&mut self, run: Run, fill: Fill) {
        self.fills.push((run, fill));
    }

    /// A block for each seed, end to end.
    pub fn seeded(&self, seeds: usize, ranges: &[Ranges]) -> Vec<u8> {
        (0..seeds).map(|seed| self.block(seed, ranges[seed % ranges.len()])).collect::<Vec<_>>().concat()
    }

    /// `blocks` with each random 32-bit float moved by up to two units in its last place.
    pub fn nudged(&self, blocks: &[u8], seed: u64) -> Vec<u8> {
        let (mut blocks, mut random) = (blocks.to_vec(), Random(!seed));
        let mut is_random = vec![false; self.size];
        for &(run, fill) in &self.fills {
            run.offsets().for_each(|at| is_random[at] = run.number == Number::F32 && !matches!(fill, Fill::Exactly(_)));
        }
        for (word, _) in blocks.as_chunks_mut().0.iter_mut().zip(is_random.iter().step_by(4).cycle()).filter(|it| *it.1)
        {
            let step = (random.fraction() * 5.0) as i32 - 2;
            *word = u32::from_le_bytes(*word).saturating_add_signed(step).to_le_bytes();
        }
        blocks
    }

    fn block(&self, seed: usize, Ranges { integers, floats }: Ranges) -> Vec<u8> {
        let mut bytes = vec![0; self.size];
        let mut random = Random(seed as u64);
        for &(run, fill) in &self.fills {
            let is_integer = run.number.is_integer();
            let (low, high) = match fill {
                Fill::Small if is_integer => integers,
                Fill::Small => floats,
                Fill::Between(low, high) => (low, high),
                Fill::Exactly(value) => (value, value),
            };
            for offset in run.offsets() {
                let value = low + (high - low) * random.fraction();
                run.number.write(if is_integer { value.floor() } else { value }, &mut bytes[offset..]);
            }
        }
        bytes
    }
}

/// SplitMix64. The docs cite results by seed, so the sequence must not change with a dependency's version.
struct Random(u64);

impl Random {
    fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 32) as f64 / (1u64 << 32) as f64
    }
}
