//! A fixed set of words, such as the keywords of a target.

const FILTER_BITS: usize = 4096;

/// Few names are reserved, so one bit turns most of them away before any search.
pub struct Words {
    sorted: &'static [&'static str],
    /// Has the bit of each word's [`digest`].
    filter: [u8; FILTER_BITS / 8],
}

impl Words {
    pub const fn new(sorted: &'static [&'static str]) -> Self {
        let mut filter = [0; FILTER_BITS / 8];
        let mut rest = sorted;
        while let [word, later @ ..] = rest {
            let bit = digest(word.as_bytes());
            filter[bit / 8] |= 1 << (bit % 8);
            if let [next, ..] = later {
                assert!(is_before(word.as_bytes(), next.as_bytes()), "the words must be in the order of their bytes");
            }
            rest = later;
        }
        Self { sorted, filter }
    }

    #[inline]
    pub fn contains(&self, name: &[u8]) -> bool {
        let bit = digest(name);
        self.filter[bit / 8] & 1 << (bit % 8) != 0 && self.search(name)
    }

    fn search(&self, name: &[u8]) -> bool {
        self.sorted.binary_search_by(|word| word.bytes().cmp(name.iter().copied())).is_ok()
    }
}

/// A hash below [`FILTER_BITS`] that takes no loop: of the length, and the first, middle and last bytes.
#[inline]
const fn digest(word: &[u8]) -> usize {
    const ODD: u32 = 0x9e37_79b9;
    let (Some(&first), Some(&last)) = (word.first(), word.last()) else { return 0 };
    let sample = u32::from_le_bytes([first, word[word.len() / 2], last, word.len() as u8]);
    (sample.wrapping_mul(ODD) >> (u32::BITS - FILTER_BITS.ilog2())) as usize
}

const fn is_before(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) => *a < *b || *a == *b && is_before(left, right),
        _ => !right.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::Words;

    #[test]
    fn a_name_with_the_digest_of_a_word_is_not_that_word() {
        let words = Words::new(&["do", "loop", "loops"]);
        let names = ["do", "loop", "loops", "leop", "d", ""];
        assert_eq!(names.map(|name| words.contains(name.as_bytes())), [true, true, true, false, false, false]);
    }
}
