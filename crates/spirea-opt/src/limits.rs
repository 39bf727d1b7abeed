//! How much passes may make a module grow.

/// How many instructions one decision may add.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// By inlining every call of one function.
    pub inlining: usize,
    /// By unrolling one loop.
    pub unrolling: usize,
}

impl Limits {
    pub(crate) const FOR_SPEED: Self = Self { inlining: 128, unrolling: 16 };
    pub(crate) const FOR_SIZE: Self = Self { inlining: 4, unrolling: 0 };

    /// For a function that is marked `Inline`, and a loop that is marked `Unroll`.
    pub(crate) const GROWTH_ON_REQUEST: usize = 1 << 15;
}

/// How many instructions all passes together may still make. It keeps time, memory and output linear in the input.
#[derive(Debug, Default)]
pub(crate) struct Budget(usize);

impl Budget {
    /// Even a small module may unroll this much.
    const BASE: usize = 1 << 17;
    const FOR_EACH_INSTRUCTION: usize = 8;
    /// Devices need take no more than 4,194,303 ids.
    const MOST_IDS: usize = 3 << 20;
    /// An instruction has at most 65,535 words.
    const MOST_PHI_SOURCES: usize = 1 << 14;

    pub(crate) fn new(instructions: usize) -> Self {
        Self((Self::BASE + Self::FOR_EACH_INSTRUCTION * instructions).min(Self::MOST_IDS.saturating_sub(instructions)))
    }

    /// Takes `instructions` from what is left, if that is enough.
    pub(crate) fn spend(&mut self, instructions: usize) -> bool {
        self.0.checked_sub(instructions).map(|rest| self.0 = rest).is_some()
    }

    /// A phi counts as an instruction for every two of its values.
    pub(crate) fn spend_on_phis(&mut self, count: usize, sources: usize) -> bool {
        sources <= Self::MOST_PHI_SOURCES && self.spend(count * sources.div_ceil(2))
    }
}
