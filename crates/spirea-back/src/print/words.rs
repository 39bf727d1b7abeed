//! A fixed set of words, such as the keywords of a target.

const INDEX_BITS: u32 = 6;
const FILTER_LENGTH: usize = 1 << INDEX_BITS;

/// Few names are reserved, so one look at a filter turns nearly all others away before any search.
pub struct Words {
    sorted: &'static [&'static str],
    /// Has the bits of each word's [`digest`].
    filter: [u64; FILTER_LENGTH],
}

impl Words {
    pub const fn new(sorted: &'static [&'static str]) -> Self {
        let mut filter = [0; FILTER_LENGTH];
        let mut rest = sorted;
        while let [word, later @ ..] = rest {
            let (index, bits) = digest(word.as_bytes());
            filter[index] |= bits;
            if let [next, ..] = later {
                assert!(is_before(word.as_bytes(), next.as_bytes()), "the words must be in the order of their bytes");
            }
            rest = later;
        }
        Self { sorted, filter }
    }

    #[inline]
    pub fn contains(&self, name: &[u8]) -> bool {
        self.may_contain(name) && self.search(name)
    }

    #[inline]
    pub fn contains_in_any_case(&self, name: &[u8]) -> bool {
        self.may_contain(name) && self.sorted.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(name))
    }

    #[inline]
    fn may_contain(&self, name: &[u8]) -> bool {
        let (index, bits) = digest(name);
        self.filter[index] & bits == bits
    }

    #[cold]
    fn search(&self, name: &[u8]) -> bool {
        self.sorted.binary_search_by(|word| word.bytes().cmp(name.iter().copied())).is_ok()
    }
}

/// A place in the filter, and two bits there. It is a hash with no loop: of the length, and the first, middle and last bytes.
#[inline]
const fn digest(word: &[u8]) -> (usize, u64) {
    const ODD: u32 = 0x9e37_79b9;
    const LOWER_CASE: u32 = 0x20_2020;
    let word = if word.is_empty() { b"_" } else { word };
    let sample =
        u32::from_le_bytes([word[0], word[word.len() / 2], word[word.len() - 1], word.len() as u8]) | LOWER_CASE;
    let hash = sample.wrapping_mul(ODD);
    ((hash >> (u32::BITS - INDEX_BITS)) as usize, 1 << ((hash >> 20) % 64) | 1 << ((hash >> 14) % 64))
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

    #[test]
    fn case_counts_unless_it_is_waived() {
        let words = Words::new(&["pass"]);
        assert_eq!([words.contains(b"PaSS"), words.contains_in_any_case(b"PaSS")], [false, true]);
    }
}
