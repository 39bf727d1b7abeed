//! What can be chosen about a disassembly.

/// The form of a disassembly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "kebab-case"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "DisassembleStyle"))]
#[non_exhaustive]
pub enum Style {
    /// Assembly that can be assembled again.
    #[default]
    Standard,
    /// The listing that `glslang -H` prints. No other option applies to it.
    Glslang,
}

/// How to disassemble. The defaults are those of spirv-dis.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(default, deny_unknown_fields, rename_all = "camelCase")
)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DisassembleOptions {
    /// Colours the text with ANSI escapes.
    pub color: bool,
    /// Lines the opcodes up.
    pub indent: bool,
    /// Starts with the header, as comments.
    pub header: bool,
    /// Shows ids by number, not by name.
    pub raw_id: bool,
    /// Indents each block by the depth of its structured control flow.
    pub nested_indent: bool,
    /// Puts blocks in the order of their structured control flow.
    pub reorder_blocks: bool,
    /// Ends each line with the instruction's offset in bytes.
    pub offsets: bool,
    /// Adds headings, and each id's decorations beside its definition.
    pub comment: bool,
    /// Shows an instruction that the grammar lacks as `OpUnknown` instead of failing.
    pub handle_unknown_opcodes: bool,
    /// The form of the text.
    pub style: Style,
}

impl Default for DisassembleOptions {
    fn default() -> Self {
        Self {
            color: false,
            indent: true,
            header: true,
            raw_id: false,
            nested_indent: false,
            reorder_blocks: false,
            offsets: false,
            comment: false,
            handle_unknown_opcodes: false,
            style: Style::Standard,
        }
    }
}
