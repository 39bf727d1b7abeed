//! The list of every diagnostic code.

/// The name of a rule, with its explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(&'static spirea_diagnostic::Explained);

impl Code {
    /// What [`Diagnostic::code`](crate::Diagnostic::code) returns. It never changes.
    pub fn name(self) -> &'static str {
        self.0.code.name
    }

    /// The rule in one sentence of Markdown.
    pub fn summary(self) -> String {
        self.explanation().lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// The rule in Markdown, starting with its summary.
    pub fn explanation(self) -> String {
        self.0.explanation()
    }
}

const BY_CRATE: &[&[&[spirea_diagnostic::Explained]]] = &[
    &[crate::tool::CODES],
    spirea_spirv::CODES,
    spirea_text::CODES,
    #[cfg(any(feature = "validate", feature = "_wgsl"))]
    spirea_val::CODES,
    #[cfg(feature = "glsl")]
    spirea_glsl_in::CODES,
    #[cfg(feature = "glsl")]
    &[crate::compile::CODES],
    #[cfg(feature = "wgsl-in")]
    spirea_wgsl_in::CODES,
    #[cfg(feature = "wgsl-in")]
    &[crate::wgsl::reading::CODES],
    #[cfg(feature = "optimize")]
    spirea_opt::CODES,
    #[cfg(feature = "_back")]
    spirea_ir::CODES,
    #[cfg(feature = "_back")]
    spirea_back::CODES,
    #[cfg(feature = "_wgsl")]
    spirea_wgsl_out::CODES,
    #[cfg(feature = "msl")]
    spirea_msl_out::CODES,
    #[cfg(feature = "hlsl")]
    spirea_hlsl_out::CODES,
    #[cfg(feature = "glsl-out")]
    spirea_glsl_out::CODES,
    #[cfg(all(feature = "reflect", feature = "wgsl"))]
    &[crate::unused::CODES],
];

/// Every code that the enabled features can report, in order of name.
///
/// ```
/// let header = spirea::codes().find(|code| code.name() == "header").unwrap();
/// assert_eq!(header.summary(), "The input is not a SPIR-V module.");
/// ```
pub fn codes() -> impl Iterator<Item = Code> {
    let mut codes: Vec<_> = BY_CRATE.iter().copied().flatten().copied().flatten().map(Code).collect();
    codes.sort_by_key(|code| code.name());
    codes.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_rules_share_a_code() {
        let names: Vec<_> = codes().map(Code::name).collect();
        let repeated: Vec<_> = names.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
        assert!(repeated.is_empty(), "declared more than once: {repeated:?}");
    }

    #[test]
    fn a_code_is_lowercase_words_joined_by_hyphens() {
        let is_word = |word: &str| !word.is_empty() && word.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9'));
        let misspelt: Vec<_> = codes().map(Code::name).filter(|name| !name.split('-').all(is_word)).collect();
        assert!(misspelt.is_empty(), "{misspelt:?}");
    }
}
