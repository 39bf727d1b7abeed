//! Declarations that have only qualifiers, such as `layout(triangles) in;`.

use super::Checker;
use super::qualifiers::{Declared, DeclaredSetting};
use super::settings::Change;
use crate::codes;
use crate::ids::VariableId;
use crate::qualifiers::{Flags, Precision, Slot, Storage};

impl Checker<'_> {
    /// A declaration that has only qualifiers.
    pub(super) fn defaults(&mut self, declared: &Declared) {
        let qualifiers = &declared.qualifiers;
        let span = declared.span;
        if !self.scopes.is_global() {
            return self.error(codes::DECLARATION, span, "a declaration with no name must be global");
        }
        for setting in &declared.settings {
            self.apply_setting(setting, declared.storage);
        }
        self.forbid_flags(declared, !Flags::MAJORNESS, "a declaration with no name");
        if qualifiers.precision != Precision::None {
            self.error(codes::QUALIFIER, span, "a default precision is set by a `precision` statement");
        }
        if matches!(declared.storage, None | Some(Storage::Input | Storage::Output)) {
            self.forbid_memory_layout(declared);
        }
        match declared.storage {
            Some(Storage::Output) => {
                self.allow_slots(declared, &[Slot::Stream, Slot::XfbBuffer, Slot::XfbStride], "all outputs");
                self.feedback.set_defaults(&mut self.context, qualifiers, span);
            }
            Some(storage @ (Storage::Uniform | Storage::Buffer | Storage::Shared)) => {
                self.allow_slots(declared, &[], "all blocks");
                self.settings.set_default_layout(&mut self.context, declared, storage);
            }
            None | Some(Storage::Input) => {
                self.allow_slots(declared, &[], "a declaration with no name");
            }
            Some(storage) => {
                self.error(codes::DECLARATION, span, format!("`{}` needs a block or a variable", storage.keyword()));
            }
        }
    }

    fn apply_setting(&mut self, setting: &DeclaredSetting, written: Option<Storage>) {
        match self.settings.apply(&mut self.shader, &mut self.context, setting, written) {
            Change::None => {}
            Change::WorkgroupSize => self.computed.workgroup_size = None,
            Change::Modes => {
                for id in (0..self.shader.variables.len()).map(VariableId::new) {
                    self.fit_arrayed(id, setting.span);
                }
            }
        }
    }
}
