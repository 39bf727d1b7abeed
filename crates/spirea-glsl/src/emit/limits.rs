//! How large a module may grow. A short source can ask for any size, by comparing large structs for one.

use std::fmt;

use super::Emitter;

/// The most words in a module besides its source text, where a constant counts each time that it is looked up.
const MAX_WORDS: usize = 1 << 24;

// SPIR-V's own limits.
const MAX_IDS: u32 = 0x3f_ffff;
const MAX_GLOBALS: u32 = 65_535;
const MAX_LOCALS: u32 = 524_287;

/// What a module has too much of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Excess {
    Words,
    Ids,
    Globals,
    Locals,
    Operands,
}

/// What the builder does not count.
#[derive(Default)]
pub(super) struct Counts {
    /// The words of strings, and of the constants that were looked up.
    pub words: usize,
    pub globals: u32,
    /// In the current function, and in the one that had most.
    pub locals: u32,
    pub most_locals: u32,
}

impl Emitter<'_> {
    /// Whether the module will be refused. From then on, whatever could take long does nothing.
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        let module = &self.module;
        let sections = module.names.len() + module.decorations.len() + module.globals.len() + module.functions.len();
        sections + self.counts.words > MAX_WORDS || module.bound() > MAX_IDS
    }

    pub(super) fn check_limits(&self) -> Result<(), Excess> {
        match () {
            () if self.module.bound() > MAX_IDS => Err(Excess::Ids),
            () if self.is_full() => Err(Excess::Words),
            () if self.counts.globals > MAX_GLOBALS => Err(Excess::Globals),
            () if self.counts.most_locals > MAX_LOCALS => Err(Excess::Locals),
            () => Ok(()),
        }
    }
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (limit, what) = match self {
            Self::Words => (MAX_WORDS, "words"),
            Self::Ids => (MAX_IDS as usize, "ids"),
            Self::Globals => (MAX_GLOBALS as usize, "global variables"),
            Self::Locals => (MAX_LOCALS as usize, "variables in one function"),
            Self::Operands => (u16::MAX.into(), "words in one instruction"),
        };
        write!(f, "the module would have more than {limit} {what}")
    }
}
