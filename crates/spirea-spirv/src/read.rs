//! Makes a module of bytes or words: checks the header, mends the byte order, and decodes the rest.

use std::borrow::Cow;

use spirea_diagnostic::Diagnostic;

use crate::decode::{self, Tolerance};
use crate::mistaken;
use crate::module::{HEADER, Header, MAGIC, Module};
use crate::version::Version;

impl<'w> Module<'w> {
    /// Reads a module in either byte order. Aligned bytes in this machine's order are borrowed, not copied.
    pub fn from_bytes(bytes: &'w [u8]) -> Result<Self, Diagnostic> {
        Self::from_bytes_tolerating(bytes, Tolerance::Strict)
    }

    /// Reads a module that is only to be shown, and so need not follow the grammar in full.
    pub fn from_bytes_tolerating(bytes: &'w [u8], tolerance: Tolerance) -> Result<Self, Diagnostic> {
        let (chunks, rest) = bytes.as_chunks();
        if !rest.is_empty() {
            check_magic(bytes)?;
            return Err(mistaken::not_whole_words(bytes));
        }
        let words = match bytemuck::try_cast_slice(bytes) {
            Ok(words) => Cow::Borrowed(words),
            Err(_) => Cow::Owned(chunks.iter().map(|&word| u32::from_ne_bytes(word)).collect()),
        };
        decode::decode(native_words(words)?, tolerance).map_err(|error| mistaken::with_cause(bytes, error))
    }

    /// Reads a module in either byte order.
    pub fn from_words(words: impl Into<Cow<'w, [u32]>>) -> Result<Self, Diagnostic> {
        decode::decode(native_words(words.into())?, Tolerance::Strict)
    }
}

fn check_magic(bytes: &[u8]) -> Result<(), Diagnostic> {
    let has_magic = bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes());
    if has_magic { Ok(()) } else { Err(mistaken::not_a_module(bytes)) }
}

/// Checks the header, and swaps the bytes of a module from a machine of the other order.
fn native_words(mut words: Cow<'_, [u32]>) -> Result<Cow<'_, [u32]>, Diagnostic> {
    check_magic(bytemuck::cast_slice(&words))?;
    if words[0] != MAGIC {
        words.to_mut().iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    let message = if words.len() < Header::WORDS {
        format!("the module is cut off after {} of its header's {} words", words.len(), Header::WORDS)
    } else if u32::try_from(words.len()).is_err() {
        "the module has more than four billion words".to_owned()
    } else if !Version::ALL.contains(&Version(words[1])) {
        format!("the version word is {:#010x}, which is none of SPIR-V 1.0 to 1.6", words[1])
    } else {
        return Ok(words);
    };
    Err(Diagnostic::invalid(HEADER, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `%1 = OpTypeInt 32 0` and `OpName %1 "ab"`.
    const WORDS: [u32; 12] = [MAGIC, 0x1_0300, 0, 2, 0, 4 << 16 | 21, 1, 32, 0, 3 << 16 | 5, 1, 0x6261];

    #[test]
    fn aligned_bytes_are_borrowed() {
        let module = Module::from_bytes(bytemuck::cast_slice(&WORDS)).unwrap();
        assert!(matches!(module.words, Cow::Borrowed(_)));
    }

    #[test]
    fn any_byte_order_and_alignment_reads_alike() {
        for to_bytes in [u32::to_le_bytes, u32::to_be_bytes] {
            for padding in 0..4 {
                let bytes: Vec<u8> = vec![0; padding].into_iter().chain(WORDS.into_iter().flat_map(to_bytes)).collect();
                let module = Module::from_bytes(&bytes[padding..]).unwrap();
                assert_eq!(module.words(), WORDS);
                assert_eq!(module.inst(1).string(1), "ab");
            }
        }
    }

    #[test]
    fn a_cut_off_module_is_an_error_wherever_it_ends() {
        let bytes: &[u8] = bytemuck::cast_slice(&WORDS);
        let readable: Vec<_> = (0..bytes.len()).filter(|&end| Module::from_bytes(&bytes[..end]).is_ok()).collect();
        assert_eq!(readable, [20, 36]);
    }

    #[test]
    fn the_ids_of_an_instruction_are_found_however_long_it_is() {
        use crate::Id;
        use crate::grammar::Op;

        for pairs in 0..20 {
            // A group, and then each struct with the number of a member.
            let operands = std::iter::once(1).chain((0..pairs).flat_map(|pair| [2 + pair, 7]));
            let first = (2 + 2 * pairs) << 16 | Op::GroupMemberDecorate.word();
            let words: Vec<u32> = [MAGIC, 0x1_0000, 0, 100, 0, first].into_iter().chain(operands).collect();
            let module = Module::from_words(words).unwrap();
            let structs = (0..pairs).map(|pair| (1 + 2 * pair as usize, Id(2 + pair)));
            assert!(module.inst(0).id_operands().eq([(0, Id(1))].into_iter().chain(structs)));
        }
    }

    #[test]
    fn a_huge_bound_allocates_nothing() {
        let module = Module::from_words(vec![MAGIC, 0x1_0000, 0, u32::MAX, 0]).unwrap();
        assert!(module.id_map::<u8>().dense_ids() <= Header::WORDS);
    }
}
