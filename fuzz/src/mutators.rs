//! Mutators that know the form of their input.

use std::ops::Range;

use fastrand::Rng;
use spirea::ValidateOptions;

use crate::mutate::{Draft, mutant};

/// How many mutants are tried in search of a valid one.
const TRIES: usize = 12;

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "2", "3", "4", "5", "-1", "16", "31", "32", "33", "64", "255", "256", "65535", "65536", "1u", "0.0", "1.5",
    "2147483647", "-2147483648", "4294967295", "4294967296", "0xffffffffu", "0xffffffffffffffff", "1e39", "1e-46",
    "0x1p128", "0x1.8p-1074", "1.0hf", "1.0lf", "1l", "1s", "true",
];

/// A module that follows the grammar, most of the time.
pub fn any_module(input: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    (rng.u8(..5) != 0).then_some(())?;
    Some(mutant(&Draft::read(input)?, &Draft::read(donor)?, rng).bytes())
}

/// A valid module. The input stays as it is if none is found.
pub fn valid_module(input: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let draft = Draft::read(input)?;
    let (donor, rules) = (Draft::read(donor).unwrap_or_else(|| draft.clone()), ValidateOptions::permissive_vulkan());
    let is_valid =
        |bytes: &Vec<u8>| std::panic::catch_unwind(|| spirea::validate(bytes, &rules).is_ok()).unwrap_or(true);
    let found = (0..TRIES).map(|_| mutant(&draft, &donor, rng).bytes()).find(is_valid);
    Some(found.unwrap_or_else(|| input.to_vec()))
}

/// Text with other tokens or lines, which come from itself or from the donor.
pub fn text(input: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let source = if rng.bool() { input } else { donor };
    let (own, others) = (tokens(input), tokens(source));
    let (at, from) = (rng.choice(0..own.len())?, rng.choice(0..others.len())?);
    let token = own[at].clone();
    let run = |tokens: &[Range<usize>], first: usize, rng: &mut Rng| {
        tokens[first].start..tokens[(first + rng.usize(..8)).min(tokens.len() - 1)].end
    };
    let (old, new): (_, &[u8]) = match rng.u8(..16) {
        0..=3 => (token.clone(), &source[like(&input[token], source, &others, rng)?]),
        4..=5 => {
            // What follows the same token elsewhere is likely to fit here.
            let is_same = |pair: &&[Range<usize>]| source[pair[0].clone()] == input[token.clone()];
            let next = rng.choice(others.windows(2).filter(is_same).collect::<Vec<_>>())?[1].clone();
            (own.get(at + 1)?.clone(), &source[next])
        }
        6..=7 => {
            let numbers: Vec<_> = own.iter().filter(|it| input[it.start].is_ascii_digit()).collect();
            (rng.choice(numbers)?.clone(), rng.choice(NUMBERS)?.as_bytes())
        }
        8 => (run(&own, at, rng), &source[run(&others, from, rng)]),
        9 => (token.start..token.start, &source[others[from].start..others.get(from + 1)?.start]),
        10 => (if rng.bool() { token } else { line_around(input, token.start) }, &[]),
        11..=13 => {
            let start = line_around(input, token.start).start;
            (start..start, &source[line_around(source, others[from].start)])
        }
        _ => return None,
    };
    Some([&input[..old.start], new, &input[old.end..]].concat())
}

/// A token of `source` that is probably of the same kind as `old`.
fn like(old: &[u8], source: &[u8], tokens: &[Range<usize>], rng: &mut Rng) -> Option<Range<usize>> {
    let shared = rng.usize(..3).min(old.len() - 1);
    let is_alike = |it: &[u8]| it.starts_with(&old[..shared]) && is_in_word(it[0]) == is_in_word(old[0]) && it != old;
    rng.choice(tokens.iter().filter(|&it| is_alike(&source[it.clone()])).collect::<Vec<_>>()).cloned()
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_%".contains(&byte)
}

fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let mut end = 0;
    let pieces = text.chunk_by(|&a, &b| is_in_word(a) && is_in_word(b)).map(|piece| {
        end += piece.len();
        end - piece.len()..end
    });
    pieces.filter(|piece| !text[piece.start].is_ascii_whitespace()).collect()
}

fn line_around(text: &[u8], at: usize) -> Range<usize> {
    let is_end = |&byte: &u8| byte == b'\n';
    let start = text[..at].iter().rposition(is_end).map_or(0, |end| end + 1);
    start..text[at..].iter().position(is_end).map_or(text.len(), |end| at + end + 1)
}
