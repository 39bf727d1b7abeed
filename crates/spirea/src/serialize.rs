//! The serialized form of a diagnostic.

use serde::{Serialize, Serializer};

use crate::{Diagnostic, Severity};

#[derive(Serialize)]
struct Fields<'a> {
    severity: Severity,
    code: &'a str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vuid: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instruction: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
}

/// The fields of a diagnostic. A line of the input itself has `input_name` as its file.
pub fn fields<'a>(diagnostic: &'a Diagnostic, input_name: Option<&'a str>) -> impl Serialize + 'a {
    Fields {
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
