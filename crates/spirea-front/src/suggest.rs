//! The name that was probably meant.

use crate::report::Report;

/// Longer names than this are not compared.
const LONGEST_NAME: usize = 64;
/// One suggestion compares no more pairs of letters than this.
const MOST_COMPARED: usize = 1 << 19;

/// Adds the name that is nearest to `misspelt`, if one is near.
pub fn suggest<'n, S: Copy>(report: Report<S>, misspelt: &str, names: impl Iterator<Item = &'n str>) -> Report<S> {
    let most = misspelt.len().div_ceil(4);
    let is_comparable =
        |name: &&str| *name != misspelt && name.len() <= LONGEST_NAME && name.len().abs_diff(misspelt.len()) <= most;
    let scored = names
        .filter(is_comparable)
        .take(MOST_COMPARED / misspelt.len().max(8).pow(2))
        .map(|name| (distance(misspelt.as_bytes(), name.as_bytes()), name));
    match scored.min_by_key(|&(distance, _)| distance) {
        Some((distance, name)) if distance <= most && distance < misspelt.len() => {
            report.help(format!("did you mean `{name}`?"))
        }
        _ => report,
    }
}

/// How many insertions, deletions, changes and swaps turn `a` into `b`, ignoring case.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let same = |i: usize, j: usize| a[i].eq_ignore_ascii_case(&b[j]);
    let mut rows: [Vec<usize>; 3] = std::array::from_fn(|_| (0..=b.len()).collect());
    for i in 0..a.len() {
        rows.rotate_left(1);
        let [older, last, row] = &mut rows;
        row[0] = i + 1;
        for j in 0..b.len() {
            row[j + 1] = (last[j] + usize::from(!same(i, j))).min(last[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j) {
                row[j + 1] = row[j + 1].min(older[j - 1] + 1);
            }
        }
    }
    rows[2][b.len()]
}

#[cfg(test)]
mod tests {
    use super::distance;

    #[test]
    fn a_swap_is_one_edit_and_case_is_none() {
        assert_eq!(distance(b"lihgt", b"light"), 1);
        assert_eq!(distance(b"inUv", b"inUV"), 0);
        assert_eq!(distance(b"kitten", b"sitting"), 3);
    }
}
