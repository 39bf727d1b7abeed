//! The usual form of each instruction, in which it is read at a glance.
//!
//! Walking the grammar takes a branch for each operand that the processor cannot foresee. Most instructions are short
//! and have one word for each operand, so a table can say what each word is, and one test whether all of them fit.
//! That saves 40% of the machine instructions of decoding, and 15% of those of validation.

use crate::grammar::{Category, Class, Op, OperandInfo, OperandKind, Quantifier};
use crate::inst::has_zero_byte;
use crate::module::IdWords;

/// The most words that an outline covers, after the opcode's.
pub(crate) const WINDOW: usize = 8;

/// Each has one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Outline {
    pub op: Op,
    pub kinds: [Option<OperandKind>; WINDOW],
    /// How many words come before the first operand, the opcode's included.
    pub prefix: u8,
    /// For each number of words, how many of them there are up to the last id.
    up_to_last_id: [u8; WINDOW + 1],
    /// Those of the longest instruction that it covers.
    pub id_words: IdWords,
    /// The fewest and the most words that it covers.
    least: u8,
    most: u8,
    /// Where its one enumerant is, and a bit for each usual value of that: alone, and with a number after it.
    /// The last bit stands for all higher values. Where it has no enumerant, the place is past the window.
    enumerant: u8,
    values: [u64; 2],
    /// Where the string starts, if it ends in one, and otherwise 0.
    string: u8,
}

/// By the opcode's number. Those of SPIR-V 1.0 are lower than this table is long.
static OUTLINES: [Outline; 321] = {
    let mut table = [Outline { least: 1, most: 0, ..Outline::derive(Op::Nop) }; _];
    let mut number = 0;
    while number < table.len() {
        if let Some(op) = Op::from_word(number as u32) {
            table[number] = Outline::derive(op);
        }
        number += 1;
    }
    table
};

static ZEROS_THEN_ONES: [u32; 2 * WINDOW] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1];

impl Outline {
    #[inline]
    pub(crate) fn of(opcode: u16) -> Option<&'static Self> {
        OUTLINES.get(usize::from(opcode))
    }

    /// If the first `count` of `words` fit, how many of them there are up to the last id. Such an instruction is
    /// [basic](crate::Inst::is_basic).
    #[inline]
    pub(crate) fn fit(&self, words: &[u32], count: usize) -> Option<u8> {
        if count < self.least.into() || count > self.most.into() {
            return None;
        }
        if self.string != 0 {
            let string = words.get(self.string.into()..count)?;
            string.iter().position(|&word| has_zero_byte(word)).filter(|last| last + 1 == string.len())?;
        }
        let words: &[u32; WINDOW] = words.first_chunk()?;
        let up_to_last_id = self.up_to_last_id[count.min(WINDOW)];
        // No id may be 0. The few instructions with another 0 before their last id are left to the grammar too.
        let exempt: &[u32; WINDOW] = ZEROS_THEN_ONES.get(WINDOW - usize::from(up_to_last_id)..)?.first_chunk()?;
        let has_zero = (0..WINDOW).fold(false, |found, index| found | (words[index] | exempt[index] == 0));
        let place = usize::from(self.enumerant);
        let is_usual = |value: &u32| self.values[usize::from(count > place + 1)] >> value.min(&63) & 1 != 0;
        (!has_zero && words.get(place).is_none_or(is_usual)).then_some(up_to_last_id)
    }

    const fn derive(op: Op) -> Self {
        use {OperandKind::*, Quantifier::*};
        let info = op.info();
        let results = info.has_type() as u8 + info.has_result() as u8;
        let mut outline = Self {
            op,
            kinds: [None; WINDOW],
            prefix: 1 + results,
            up_to_last_id: [results; WINDOW + 1],
            id_words: IdWords::NONE,
            least: results,
            most: results,
            enumerant: WINDOW as u8,
            values: [0; 2],
            string: 0,
        };
        let mut operands = info.operands();
        while let [OperandInfo { kind, quantifier, .. }, rest @ ..] = operands {
            let is_enum = matches!(kind.info().category, Category::ValueEnum | Category::BitEnum);
            let is_first_enum = is_enum && outline.enumerant == WINDOW as u8 && matches!(quantifier, One);
            // The reader checks that the type of a constant takes one word.
            let is_plain =
                matches!(kind, IdRef | IdScope | IdMemorySemantics | LiteralInteger) || matches!(op, Op::Constant);
            if outline.most == WINDOW as u8 || !is_plain && !is_first_enum {
                break;
            }
            outline.least += matches!(quantifier, One) as u8;
            if is_enum {
                outline.enumerant = outline.most;
                outline.values = [usual_values(*kind, 0); 2];
            }
            outline.add(*kind);
            if is_enum && rest.is_empty() && outline.most < WINDOW as u8 {
                outline.values[1] = usual_values(*kind, 1);
                outline.add(LiteralInteger);
            }
            while matches!(quantifier, Any) && outline.most < WINDOW as u8 {
                outline.add(*kind);
            }
            operands = rest;
        }
        if let [OperandInfo { kind: LiteralString, quantifier: One, .. }] = operands
            && matches!(info.class(), Class::Debug)
            && outline.most > 0
        {
            outline.string = outline.most;
            outline.add(LiteralString);
            outline.least = outline.most;
            outline.most = u8::MAX;
            operands = &[];
        }
        if matches!(operands, [OperandInfo { quantifier: One, .. }, ..]) || !info.requires().are_basic() {
            outline.least = 1;
            outline.most = 0;
        }
        outline
    }

    const fn add(&mut self, kind: OperandKind) {
        self.kinds[self.most as usize] = Some(kind);
        self.most += 1;
        let mut count = self.most as usize;
        if matches!(kind.info().category, Category::Id) {
            self.id_words = self.id_words.with(count);
        }
        while count <= WINDOW && matches!(kind.info().category, Category::Id) {
            self.up_to_last_id[count] = self.most;
            count += 1;
        }
    }
}

/// A bit for each low value of `kind` that is basic, and that takes this many one-word numbers and nothing else.
const fn usual_values(kind: OperandKind, numbers: usize) -> u64 {
    let mut index = 0;
    let mut values = 0;
    while let Some(enumerant) = kind.info().enumerants.get(index)
        && enumerant.word() < 63
    {
        let parameters = enumerant.operands();
        let takes_numbers = matches!(
            parameters,
            [] | [OperandInfo { kind: OperandKind::LiteralInteger, quantifier: Quantifier::One, .. }]
        );
        if takes_numbers && parameters.len() == numbers && enumerant.requires().are_basic() {
            values |= 1 << enumerant.word();
        }
        index += 1;
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(op: Op, words: &[u32]) -> Option<u8> {
        Outline::of(op.word() as u16)?.fit(&[words, &[0; WINDOW]].concat(), words.len())
    }

    #[test]
    fn usual_instructions_fit() {
        assert_eq!(fit(Op::Load, &[1, 2, 3]), Some(3));
        assert_eq!(fit(Op::CompositeExtract, &[1, 2, 3, 0, 0]), Some(3));
        assert_eq!(fit(Op::TypePointer, &[1, 1, 2]), Some(3));
        assert_eq!(fit(Op::MemberName, &[1, 0, 0x6161_6161, 0]), Some(1));
        // `Location 0`, and `Block`.
        assert_eq!(fit(Op::Decorate, &[1, 30, 0]), Some(1));
        assert_eq!(fit(Op::Decorate, &[1, 2]), Some(1));
    }

    #[test]
    fn the_rest_are_left_to_the_grammar() {
        assert_eq!(fit(Op::Load, &[1, 2]), None);
        assert_eq!(fit(Op::Load, &[1, 2, 0]), None);
        assert_eq!(fit(Op::Load, &[1, 2, 3, 1]), None);
        assert_eq!(fit(Op::Name, &[1, 0x61, 0x62]), None);
        assert_eq!(fit(Op::Name, &[1, 0x6161_6161]), None);
        // `Location` without its number, and `Block` with one.
        assert_eq!(fit(Op::Decorate, &[1, 30]), None);
        assert_eq!(fit(Op::Decorate, &[1, 2, 0]), None);
    }
}
