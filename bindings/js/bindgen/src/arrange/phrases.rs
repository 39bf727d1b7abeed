//! Counts short runs of instructions, as a cheap guess at what gzip will find again.

use wasm_encoder::{Encode, Instruction};

/// The instructions in a phrase.
pub(super) const PHRASE: usize = 3;
const HASH_BITS: u32 = 22;

/// The hash of an instruction.
pub(super) type Token = u64;

pub(super) fn token(instruction: &Instruction<'_>) -> Token {
    match *instruction {
        // These change all the time, so they are spared the encoding.
        Instruction::LocalGet(local) => hash([0x20, local.into()].into_iter()),
        Instruction::LocalSet(local) => hash([0x21, local.into()].into_iter()),
        Instruction::LocalTee(local) => hash([0x22, local.into()].into_iter()),
        _ => {
            let mut bytes = Vec::new();
            instruction.encode(&mut bytes);
            hash(bytes.into_iter().map(u64::from))
        }
    }
}

fn hash(parts: impl Iterator<Item = u64>) -> u64 {
    parts.fold(1, |hash: u64, part| (hash.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// How often each phrase occurs, by its hash.
pub(super) struct Phrases(Vec<i32>);

impl Phrases {
    pub(super) fn new() -> Self {
        Self(vec![0; 1 << HASH_BITS])
    }

    fn index(phrase: &[Token]) -> usize {
        (hash(phrase.iter().copied()) >> (u64::BITS - HASH_BITS)) as usize
    }

    /// Counts the phrases of `tokens` in with a `change` of 1, and out with -1.
    pub(super) fn count(&mut self, tokens: &[Token], change: i32) {
        tokens.windows(PHRASE).for_each(|phrase| self.0[Self::index(phrase)] += change);
    }

    /// One other occurrence makes a repeat, and more make it likely to be a near one.
    pub(super) fn worth(&self, phrase: &[Token]) -> f32 {
        match self.0[Self::index(phrase)] {
            0 => 0.0,
            count => 2.0 + (count as f32).ln_1p(),
        }
    }
}
