//! The serialized form of a diagnostic.

use serde::{Serialize, Serializer};

use crate::{Diagnostic, Severity};

/// What a diagnostic serializes as. Fields that do not apply are left out.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct DiagnosticFields<'a> {
    severity: Severity,
    /// The name of the rule, such as `access-chain-index`. It never changes.
    code: &'a str,
    /// What is wrong, for a person. The wording may change in any release.
    message: &'a str,
    /// What would mend it.
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "_typescript", ts(as = "Option<Vec<String>>", optional))]
    notes: Vec<&'a str>,
    /// Vulkan's name for the rule, such as `VUID-StandaloneSpirv-None-04633`.
    #[serde(skip_serializing_if = "Option::is_none")]
    vuid: Option<&'a str>,
    /// The index of the instruction at fault, counted from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    instruction: Option<u32>,
    /// The included file, or the file of the debug information, that `line` is in. With none, it is in the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    /// Counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    /// In Unicode code points, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
}

/// The fields of a diagnostic. A line of the input itself has `input_name` as its file.
pub fn fields<'a>(diagnostic: &'a Diagnostic, input_name: Option<&'a str>) -> DiagnosticFields<'a> {
    DiagnosticFields {
        severity: diagnostic.severity(),
        code: diagnostic.code(),
        message: diagnostic.message(),
        help: diagnostic.help(),
        notes: diagnostic.notes().collect(),
        vuid: diagnostic.vuid(),
        instruction: diagnostic.instruction(),
        file: diagnostic.line().and(diagnostic.file().or(input_name)),
        line: diagnostic.line(),
        column: diagnostic.column(),
    }
}

/// It has a field for each accessor, left out where that gives nothing.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fields(self, None).serialize(serializer)
    }
}
