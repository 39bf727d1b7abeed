//! Columns, which count characters.

use std::cell::OnceCell;

/// The bytes in each block of [`Columns::counts`].
const BLOCK: usize = 256;

/// Finds the columns of one text, each in constant time however long its line is.
#[derive(Debug, Default)]
pub struct Columns {
    /// How many characters come before each block of the text. Only very long lines need it.
    counts: OnceCell<Vec<usize>>,
}

impl Columns {
    /// The column of the byte `at`, from 1. `text` must be the same in every call.
    pub fn of(&self, text: &str, line_start: usize, at: usize) -> u32 {
        let bytes = text.as_bytes();
        if at - line_start <= BLOCK {
            return characters(&bytes[line_start..at]) as u32 + 1;
        }
        let counts = self.counts.get_or_init(|| {
            let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
                *total += characters(block);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let before = |at: usize| counts[at / BLOCK] + characters(&bytes[at - at % BLOCK..at]);
        (before(at) - before(line_start)) as u32 + 1
    }
}

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| !(0x80..0xc0).contains(&byte)).count()
}

#[cfg(test)]
mod tests {
    use super::{BLOCK, Columns};

    #[test]
    fn a_column_counts_characters_up_to_the_end_of_a_long_text() {
        let text = "é".repeat(BLOCK);
        let columns = Columns::default();
        assert_eq!([4, text.len()].map(|at| columns.of(&text, 0, at)), [3, BLOCK as u32 + 1]);
    }
}
