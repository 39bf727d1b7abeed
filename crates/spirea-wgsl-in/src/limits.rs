//! How large a source may be. Each limit is at or above the specification's.

pub(crate) const SOURCE_BYTES: usize = 1 << 30;
/// Of parentheses, brackets and template lists.
pub(crate) const EXPRESSION_DEPTH: u32 = 127;
/// Of braces. Each `else if` is one level deeper than the branch before it.
pub(crate) const STATEMENT_DEPTH: u32 = 255;
pub(crate) const TYPE_DEPTH: u32 = 127;
pub(crate) const TYPE_BYTES: u64 = u32::MAX as u64;
pub(crate) const STRUCT_MEMBERS: usize = 16_383;
pub(crate) const PARAMETERS: usize = 255;
pub(crate) const CASE_SELECTORS: usize = 16_383;
pub(crate) const CONSTRUCTOR_ELEMENTS: usize = 32_767;
/// Of an array in any address space but `storage`.
pub(crate) const ARRAY_ELEMENTS: u32 = 65_535;
/// What one analysis may spend beyond its share for each node of the source. Only contrived sources come near it.
pub(crate) const SPARE_STEPS: usize = 1 << 22;
pub(crate) const STEPS_PER_NODE: usize = 16;

/// The steps that an analysis has left.
pub(crate) struct Budget(usize);

impl Budget {
    pub(crate) fn for_nodes(count: usize) -> Self {
        Self(SPARE_STEPS.saturating_add(count.saturating_mul(STEPS_PER_NODE)))
    }

    pub(crate) fn spend(&mut self, steps: usize) {
        self.0 = self.0.saturating_sub(steps);
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0 == 0
    }
}
