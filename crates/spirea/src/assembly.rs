//! Assembly given in place of a module, and the SPIR-V version that it gets.

use std::borrow::Cow;

use spirea_spirv::{Module, Version};
use spirea_text::{AssembleOptions, Assembled};

use crate::{Error, TargetEnv};

/// The index of the version in a module's header.
const VERSION_WORD: usize = 1;

/// Assembled text, kept so that diagnostics can point into it.
pub(crate) struct Assembly<'a> {
    text: Cow<'a, str>,
    assembled: Assembled,
    has_stated_version: bool,
}

impl<'a> Assembly<'a> {
    /// Assembles for the version of `env`, else of the text's comment, else for the newest.
    pub(crate) fn new(text: &'a str, env: Option<TargetEnv>) -> Result<Self, Error> {
        let stated = env.map(TargetEnv::spirv_version).or_else(|| commented_version(text));
        let options = AssembleOptions { version: stated.unwrap_or(Version::V1_6), preserve_numeric_ids: false };
        let assembled = spirea_text::assemble(text, &options).map_err(Error::one)?;
        Ok(Self { text: text.into(), assembled, has_stated_version: stated.is_some() })
    }

    pub(crate) fn into_owned(self) -> Assembly<'static> {
        let Self { text, assembled, has_stated_version } = self;
        Assembly { text: text.into_owned().into(), assembled, has_stated_version }
    }

    /// Where no version was stated, takes the lowest under which the module is valid. If there is none, it takes the
    /// one whose errors start latest and then are fewest, as those are the least likely to be about the version.
    #[cfg(any(feature = "validate", feature = "_wgsl"))]
    pub(crate) fn with_valid_version(mut self, options: &crate::ValidateOptions) -> Self {
        use std::cmp::Reverse;

        if self.has_stated_version {
            return self;
        }
        let mut rejections = Vec::new();
        for version in Version::ALL.into_iter().filter(|&version| version <= options.target_env.spirv_version()) {
            self.assembled.words[VERSION_WORD] = version.0;
            let Ok(module) = Module::from_words(self.words()) else { return self };
            let Some(errors) = spirea_val::validate(module, options).err().map(|rejected| rejected.errors) else {
                return self;
            };
            let first = errors.iter().filter_map(|error| error.instruction()).min().unwrap_or(u32::MAX);
            rejections.push((Reverse(first), errors.len(), version));
        }
        if let Some((.., version)) = rejections.into_iter().min() {
            self.assembled.words[VERSION_WORD] = version.0;
        }
        self
    }

    pub(crate) fn words(&self) -> &[u32] {
        &self.assembled.words
    }

    pub(crate) fn read(&self) -> Result<Module<'_>, Error> {
        Module::from_words(self.words()).map_err(|error| self.unreadable(error))
    }

    /// The error of reading these words, at its line of the text.
    pub(crate) fn unreadable(&self, mut error: spirea_diagnostic::Diagnostic) -> Error {
        spirea_text::locate_unreadable(self.origin(), &mut error);
        Error::one(error)
    }

    pub(crate) fn origin(&self) -> (&str, &Assembled) {
        (&self.text, &self.assembled)
    }
}

/// The version in a `; Version: 1.3` line among the comments that open the text, where a disassembler writes it.
fn commented_version(text: &str) -> Option<Version> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
    let mut comments = lines.map_while(|line| line.strip_prefix(';'));
    let stated = comments.find_map(|comment| comment.trim_start().strip_prefix("Version:"))?.trim();
    Version::ALL.into_iter().find(|version| version.to_string() == stated)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_opening_comments_state_a_version() {
        assert_eq!(commented_version("; SPIR-V\r\n\r\n  ;Version: 1.3 \r\nOpNop"), Some(Version::V1_3));
        assert_eq!(commented_version("OpNop\n; Version: 1.3"), None);
        assert_eq!(commented_version("; Version: 2 of my shader"), None);
    }
}
