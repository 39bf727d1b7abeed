//! What older versions of GLSL, and GLSL ES, leave out of a stage's interface.

use super::Checker;
use super::qualifiers::Declared;
use crate::availability::{Availability, since};
use crate::codes;
use crate::extensions::Extension::*;
use crate::options::Stage;
use crate::qualifiers::{Flags, Slot, Storage};
use crate::source::Span;
use crate::syntax::{Qualifier, QualifierKind};
use crate::types::{Contents, Type};

const OUTER_LOCATIONS: Availability = since(330, 310).or(&[ARB_explicit_attrib_location, ARB_separate_shader_objects]);
const SEPARATE_STAGES: Availability = since(410, 310).or(&[ARB_separate_shader_objects]);
const BLOCK_LOCATIONS: Availability = since(440, 310).or(&[ARB_enhanced_layouts]);
const COMPUTE: Availability = since(430, 310).or(&[ARB_compute_shader]);
const ANY_ORDER: Availability = since(420, 310).or(&[ARB_shading_language_420pack]);

/// A qualifier's place in the order, if it has one.
fn rank(kind: QualifierKind) -> Option<u8> {
    Some(match kind {
        QualifierKind::Flag(Flags::PRECISE) => 0,
        QualifierKind::Flag(Flags::INVARIANT) => 1,
        QualifierKind::Flag(flag) if Flags::INTERPOLATION.contains(flag) => 2,
        QualifierKind::Flag(flag) if (Flags::AUXILIARY | Flags::CONST).contains(flag) => 3,
        QualifierKind::Storage(_) | QualifierKind::Attribute | QualifierKind::Varying => 4,
        QualifierKind::Precision(_) => 5,
        _ => return None,
    })
}

impl Checker<'_> {
    /// The version that a variable or a block of this storage needs for its qualifiers.
    pub(super) fn check_storage_version(&mut self, declared: &Declared, storage: Storage) {
        let has_location = declared.qualifiers.has(Slot::Location);
        let (needs, what) = match (self.stage, storage) {
            (Stage::Vertex, Storage::Input) | (Stage::Fragment, Storage::Output) if has_location => {
                (&OUTER_LOCATIONS, "a `location`")
            }
            (_, Storage::Input | Storage::Output) if has_location => (&SEPARATE_STAGES, "a `location` between stages"),
            (_, Storage::Shared) => (&COMPUTE, "`shared` memory"),
            _ => return,
        };
        self.require(needs, declared.span, what);
    }

    /// Old versions fix the order of qualifiers.
    pub(super) fn check_qualifier_order(&mut self, list: &[Qualifier]) {
        if !self.version.is_at_least(ANY_ORDER.desktop, ANY_ORDER.es) {
            self.check_old_order(list);
        }
    }

    #[cold]
    fn check_old_order(&mut self, list: &[Qualifier]) {
        let mut latest = 0;
        for qualifier in list {
            let Some(rank) = rank(qualifier.kind) else { continue };
            if rank < latest {
                self.require(&ANY_ORDER, qualifier.span, "this order of qualifiers");
            }
            latest = rank;
        }
    }

    /// The version that a block needs beyond that of its storage.
    pub(super) fn check_block_version(&mut self, declared: &Declared, storage: Storage, is_built_in: bool) {
        if is_built_in {
            self.require(&SEPARATE_STAGES, declared.span, "declaring a built-in block again");
        } else if matches!(storage, Storage::Input | Storage::Output) && declared.qualifiers.has(Slot::Location) {
            self.require(&BLOCK_LOCATIONS, declared.span, "a `location` on a block");
        }
    }

    /// The version that a member of an input or output block needs for its qualifiers.
    pub(super) fn check_member_version(&mut self, member: &Declared) {
        if member.qualifiers.has(Slot::Location) {
            self.require(&BLOCK_LOCATIONS, member.span, "a `location` on a member");
        }
    }

    /// ES passes nothing nested from the vertex stage, or to or from the fragment stage.
    pub(super) fn check_nesting_of_varying(&mut self, flags: Flags, storage: Storage, ty: Type, span: Span) {
        let is_limited = self.stage == Stage::Fragment || self.stage == Stage::Vertex && storage == Storage::Output;
        if !self.version.is_es() || !is_limited || flags.contains(Flags::PER_VERTEX) {
            return;
        }
        let is_aggregate = |ty| self.holds(ty, Contents::ARRAY | Contents::STRUCT);
        let problem = match ty {
            Type::Struct(id) if self.shader.types[id].members.iter().any(|it| is_aggregate(it.ty)) => {
                "in GLSL ES this struct cannot hold an array or a struct"
            }
            Type::Array(id) if is_aggregate(self.shader.types[id].element) => {
                "in GLSL ES this array cannot hold arrays or structs"
            }
            _ => return,
        };
        self.error(codes::DECLARATION, span, problem);
    }
}
