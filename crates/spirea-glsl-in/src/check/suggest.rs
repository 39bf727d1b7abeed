//! Errors for unknown names, with the name that was probably meant.

use super::Checker;
use super::scope::Meaning;
use crate::parse::keyword_needs;
use crate::source::Report;
use crate::syntax::Name;
use crate::{builtins, codes};

/// OpenGL's names, and what Vulkan has in their place.
const REPLACED: &[(&str, &str)] = &[
    ("gl_VertexID", "`gl_VertexIndex`"),
    ("gl_InstanceID", "`gl_InstanceIndex`"),
    ("gl_FragColor", "an output such as `layout(location = 0) out vec4 color;`"),
    ("gl_FragData", "outputs such as `layout(location = 0) out vec4 color;`"),
];

#[rustfmt::skip]
const COMMON_TYPES: &[&str] = &[
    "bool", "double", "float", "int", "uint", "void", "vec2", "vec3", "vec4", "ivec2", "ivec3", "ivec4", "uvec2",
    "uvec3", "uvec4", "mat2", "mat3", "mat4", "sampler", "sampler2D", "sampler3D", "samplerCube", "image2D",
];

/// Longer names than this are not compared.
const LONGEST_NAME: usize = 64;
/// One suggestion compares no more pairs of letters than this.
const MOST_COMPARED: usize = 1 << 19;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Value,
    Function,
    Type,
}

impl Checker<'_> {
    /// Reports a name that has no meaning, once for each scope.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Name, wanted: Wanted) {
        if self.is_damaged || self.context.has_given_up() {
            return;
        }
        self.scopes.set(name, Meaning::Error);
        let text = self.text(name.symbol);
        if let Some(needs) = keyword_needs(text) {
            return self.report(needs.report(self.version, name.span, &format_args!("`{text}`")));
        }
        let is_wanted = |&(symbol, _): &(_, &str)| match self.scopes.get(symbol) {
            Meaning::Variable(_) | Meaning::Member(..) | Meaning::Constant(_) => wanted == Wanted::Value,
            Meaning::Function(_) => wanted == Wanted::Function,
            Meaning::Type(_) => wanted != Wanted::Value,
            _ => false,
        };
        let (noun, built_in): (_, Vec<&str>) = match wanted {
            Wanted::Value => ("variable", builtins::variable_names().collect()),
            Wanted::Function => ("function", builtins::function_names().chain(COMMON_TYPES.iter().copied()).collect()),
            Wanted::Type => ("type", COMMON_TYPES.to_vec()),
        };
        let own = self.source.symbols.iter().filter(is_wanted).map(|(_, name)| name);
        let report = Report::invalid(codes::UNDECLARED, name.span, format!("there is no {noun} named `{text}`"));
        self.report(match REPLACED.iter().find(|row| row.0 == text) {
            Some((_, instead)) => report.help(format!("Vulkan has {instead} instead")),
            None => suggest(report, text, own.chain(built_in)),
        });
    }
}

/// Adds the name that is nearest to `misspelt`, if one is near.
pub(super) fn suggest<'n>(report: Report, misspelt: &str, names: impl Iterator<Item = &'n str>) -> Report {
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
