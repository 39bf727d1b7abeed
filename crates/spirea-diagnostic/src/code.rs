//! The stable names of rules.

/// Names one rule. A code never changes once it is released.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    pub name: &'static str,
}

/// A code with its explanation. They are apart so that a program which never lists the codes does not carry the texts.
#[derive(Debug, PartialEq, Eq)]
pub struct Explained {
    pub code: &'static Code,
    #[doc(hidden)]
    pub doc: &'static str,
}

impl Explained {
    /// The rule in Markdown. Its first paragraph is a one-sentence summary.
    pub fn explanation(&self) -> String {
        let lines = self.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    }
}

/// Declares codes, and `CODES`, the list of them. Each doc comment is the text that `spirea explain` prints. After `pub:`
/// they are for other crates too.
///
/// ```
/// spirea_diagnostic::codes! {
///     /// A function calls itself.
///     RECURSION = "recursion";
/// }
/// assert_eq!(CODES[0].explanation(), "A function calls itself.");
/// ```
#[macro_export]
macro_rules! codes {
    (@visible $visibility:vis, $($(#[doc = $doc:literal])+ $constant:ident = $name:literal;)+) => {
        $(
            $(#[doc = $doc])+
            $visibility const $constant: &$crate::Code = &$crate::Code { name: $name };
        )+
        pub(crate) const CODES: &[$crate::Explained] =
            &[$($crate::Explained { code: $constant, doc: concat!($($doc, "\n"),+) }),+];
    };
    (pub: $($codes:tt)+) => {
        $crate::codes! { @visible pub, $($codes)+ }
    };
    ($($codes:tt)+) => {
        $crate::codes! { @visible pub(crate), $($codes)+ }
    };
}
