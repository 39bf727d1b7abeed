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

const QUALIFIERS: &str = "const in out inout uniform buffer shared flat noperspective centroid sample patch invariant \
    precise highp mediump coherent volatile restrict readonly writeonly nonuniformEXT perprimitiveEXT pervertexEXT \
    taskPayloadSharedEXT rayPayloadEXT hitAttributeEXT devicecoherent nonprivate - ! ~ ++";
const LAYOUTS: &str = "component=1 component=2 xfb_offset=2 xfb_offset=4 xfb_stride=8 xfb_buffer=1 offset=3 offset=16 \
    align=4 index=1 stream=1 constant_id=1 location=1 set=1 binding=1 input_attachment_index=0 push_constant std140 \
    std430 scalar row_major buffer_reference shaderRecordEXT r32f rgba8ui r64i";
const SUFFIXES: &str = "[2] [] [2][3] [][2] [1] [0] .x .length() ++ ()";
const TYPES: &str = "float double int uint bool vec2 vec3 vec4 ivec2 uvec4 dvec3 bvec2 mat2 mat3x4 dmat2 float16_t int8_t \
    uint8_t int16_t uint64_t int64_t f16vec4 bfloat16_t sampler2D texture2D sampler image2D";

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

/// Two valid modules, one after the other.
pub fn valid_pair(input: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let ((first, second), (donor, _)) = (halves(input), halves(donor));
    let Some(second) = second.filter(|_| rng.u8(..8) != 0) else { return Some([first, donor].concat()) };
    let (kept, changed) = if rng.bool() { (first, second) } else { (second, first) };
    Some([kept, &valid_module(changed, if rng.bool() { kept } else { donor }, rng)?].concat())
}

/// The bytes before the second magic number, and the rest.
pub(crate) fn halves(bytes: &[u8]) -> (&[u8], Option<&[u8]>) {
    let words = bytes.as_chunks::<4>().0;
    let second = (1..words.len()).find(|&index| words[index] == words[0]);
    second.map_or((bytes, None), |index| (&bytes[..index * 4], Some(&bytes[index * 4..])))
}

/// GLSL with a declaration or an operand that is unusual but likely to parse, since that is what a checker overlooks.
pub fn glsl(input: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    if rng.bool() {
        return text(input, donor, rng);
    }
    let pick = |table: &'static str, rng: &mut Rng| rng.choice(table.split(' ').collect::<Vec<_>>());
    let words: Vec<_> = tokens(input).into_iter().filter(|it| input[it.start].is_ascii_alphabetic()).collect();
    let among = |table: &str, rng: &mut Rng| {
        let is_listed = |it: &&Range<usize>| table.split(' ').any(|word| word.as_bytes() == &input[(*it).clone()]);
        rng.choice(words.iter().filter(is_listed).collect::<Vec<_>>()).cloned()
    };
    let word = rng.choice(&words)?.clone();
    let start = if rng.bool() { word.start } else { among(TYPES, rng)?.start };
    let (old, new) = match rng.u8(..6) {
        0 => (word.end..word.end, pick(SUFFIXES, rng)?.to_owned()),
        1 => (start..start, format!("{} ", pick(QUALIFIERS, rng)?)),
        2 => (among(QUALIFIERS, rng)?, pick(QUALIFIERS, rng)?.to_owned()),
        3 => (start..start, format!("layout({}) ", pick(LAYOUTS, rng)?)),
        4 => (among(TYPES, rng)?, pick(TYPES, rng)?.to_owned()),
        _ => {
            let layout = among("layout", rng)?;
            (layout, format!("layout({}) layout", pick(LAYOUTS, rng)?))
        }
    };
    Some([&input[..old.start], new.as_bytes(), &input[old.end..]].concat())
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
