//! Reads the qualifiers of a declaration into one record.

use spirea_arena::List;
use spirea_front::suggest;
use spirea_spirv::grammar::{ExecutionMode, ImageFormat};

use super::layouts::{COMPUTED_VALUES, Layout, Setting};
use super::{Checker, layouts};
use crate::options::Stage;
use crate::qualifiers::{Direction, Flags, Precision, Qualifiers, Slot, Storage};
use crate::source::{Report, Span};
use crate::syntax::{Qualifier, QualifierKind};
use crate::tree::SpirvInstruction;
use crate::types::Packing;
use crate::{codes, syntax};

/// What the qualifiers of one declaration say.
pub(super) struct Declared<'a> {
    pub qualifiers: Qualifiers,
    pub storage: Option<Storage>,
    pub packing: Option<Packing>,
    pub settings: Vec<DeclaredSetting>,
    /// The built-in variable that a layout qualifier is for, and the mode that it gives.
    pub redeclares: Option<(&'static str, Option<ExecutionMode>)>,
    pub instruction: Option<Box<SpirvInstruction<'a>>>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct DeclaredSetting {
    pub name: &'static str,
    pub storage: Storage,
    pub setting: Setting,
    pub value: u32,
    pub span: Span,
}

/// The greatest value of a slot that has a limit.
fn greatest(slot: Slot) -> u32 {
    match slot {
        Slot::Location => 4094,
        Slot::Component | Slot::XfbBuffer => 3,
        Slot::Index => 1,
        Slot::Set => 62,
        Slot::Binding => 65_534,
        _ => u32::MAX,
    }
}

impl Declared<'_> {
    #[inline]
    pub(super) fn new() -> Self {
        Self {
            qualifiers: Qualifiers::NONE,
            storage: None,
            packing: None,
            settings: Vec::new(),
            redeclares: None,
            instruction: None,
            span: Span::default(),
        }
    }

    pub(super) fn has_layout(&self) -> bool {
        let qualifiers = &self.qualifiers;
        qualifiers.has_slots() || self.packing.is_some() || qualifiers.flags.intersects(Flags::MAJORNESS)
    }
}

impl<'a> Checker<'a> {
    /// The qualifiers of something that has a name.
    pub(super) fn qualifiers(&mut self, list: List<Qualifier>) -> Declared<'a> {
        let mut declared = Declared::new();
        self.read_qualifiers(&mut declared, list);
        declared
    }

    /// The same in place, for the commonest declarations: the record is too large to move cheaply.
    pub(super) fn read_qualifiers(&mut self, declared: &mut Declared<'a>, list: List<Qualifier>) {
        if !list.is_empty() {
            self.add_qualifiers(declared, list);
            if let Some(setting) = declared.settings.first() {
                self.misplaced_setting(setting);
            }
        }
    }

    #[cold]
    fn misplaced_setting(&mut self, &DeclaredSetting { name, span, .. }: &DeclaredSetting) {
        let report = Report::invalid(codes::LAYOUT, span, format_args!("`{name}` applies to the whole shader"));
        self.report(report.help("write it in a declaration of its own, with no type or name"));
    }

    /// Reads qualifiers, and settings among them.
    pub(super) fn add_qualifiers(&mut self, declared: &mut Declared<'a>, list: List<Qualifier>) {
        let list = &self.syntax.qualifiers[list];
        if let Some((first, last)) = list.first().zip(list.last()) {
            declared.span = first.span.to(last.span);
        }
        self.check_qualifier_order(list);
        // What a layout qualifier means depends on the storage, which comes after it.
        for &Qualifier { kind, span } in list {
            match kind {
                QualifierKind::Storage(storage) => self.add_storage(declared, storage, span),
                QualifierKind::Flag(flag) => self.add_flag(&mut declared.qualifiers, flag, span),
                QualifierKind::Precision(precision) => {
                    if std::mem::replace(&mut declared.qualifiers.precision, precision) != Precision::None {
                        self.error(codes::QUALIFIER, span, "there can be only one precision qualifier");
                    }
                }
                QualifierKind::Subroutine => self.error(codes::NOT_VULKAN, span, "Vulkan has no subroutines"),
                QualifierKind::Attribute | QualifierKind::Varying => {
                    let is_output = matches!(kind, QualifierKind::Varying) && self.stage != Stage::Fragment;
                    let storage = if is_output { Storage::Output } else { Storage::Input };
                    self.add_storage(declared, storage, span);
                    if self.version.is_at_least(420, 300) {
                        let message = format!("GLSL {} no longer has this qualifier", self.version);
                        let report = Report::invalid(codes::NOT_VULKAN, span, message);
                        self.report(report.help(format!("write `{}`", storage.keyword())));
                    }
                }
                QualifierKind::Spirv(qualifier, arguments) => {
                    self.spirv_qualifier(declared, qualifier, arguments, span);
                }
                QualifierKind::Layout(..) => {}
            }
        }
        if declared.qualifiers.flags.contains(Flags::PER_TASK) {
            declared.storage = declared.storage.map(|storage| match storage {
                Storage::Input => Storage::TaskInput,
                Storage::Output => Storage::TaskOutput,
                other => other,
            });
        }
        for &Qualifier { kind, span } in list {
            if let QualifierKind::Layout(name, value) = kind {
                self.add_layout(declared, self.text(name), value, span);
            }
        }
    }

    fn add_storage(&mut self, declared: &mut Declared, storage: Storage, span: Span) {
        use Storage::{Input, Output, Parameter};
        declared.storage = Some(match (declared.storage, storage) {
            (None, _) => storage,
            (Some(Input), Output) | (Some(Output), Input) => Parameter(Direction::InOut),
            (Some(Input | Output | Parameter(Direction::InOut)), by_reference @ Parameter(Direction::Reference))
            | (Some(by_reference @ Parameter(Direction::Reference)), Input | Output | Parameter(Direction::InOut)) => {
                by_reference
            }
            (Some(first), _) => {
                self.error(codes::QUALIFIER, span, "there can be only one storage qualifier");
                first
            }
        });
    }

    fn add_flag(&mut self, qualifiers: &mut Qualifiers, flag: Flags, span: Span) {
        let groups = [Flags::INTERPOLATION, Flags::AUXILIARY, Flags::ANY_COHERENT];
        let rivals = groups.into_iter().find(|group| group.contains(flag)).unwrap_or(flag);
        let both = qualifiers.flags | flag;
        if qualifiers.flags.intersects(rivals) || both.contains(Flags::EXPLICIT) && both.intersects(Flags::AUXILIARY) {
            self.error(codes::QUALIFIER, span, "this repeats or contradicts an earlier qualifier");
        }
        qualifiers.flags |= flag;
        self.has_precise |= flag == Flags::PRECISE;
        self.has_unreadable |= flag == Flags::WRITE_ONLY || flag == Flags::EXPLICIT;
        let scoped = Flags::ANY_COHERENT - Flags::COHERENT;
        self.shader.has_vulkan_memory_model |= scoped.contains(flag) || flag == Flags::NON_PRIVATE;
    }

    fn add_layout(&mut self, declared: &mut Declared, name: &str, value: Option<syntax::ExprId>, span: Span) {
        let Some((known_name, layout, availability)) = layouts::find(name, self.stage, declared.storage) else {
            let report = Report::invalid(codes::LAYOUT, span, format!("there is no layout qualifier named `{name}`"));
            return self.report(suggest(report, name, layouts::names()));
        };
        if !self.require(&availability, span, format_args!("the layout qualifier `{name}`"))
            && !availability.stages.has(self.stage)
        {
            return;
        }
        if value.is_some_and(|it| !matches!(self.syntax.exprs[it].kind, syntax::ExprKind::Number(_))) {
            self.require(&COMPUTED_VALUES, span, "a layout qualifier whose value is not a literal");
        }
        let value = match value {
            Some(value) if let Layout::Slot(Slot::HeapOffset) = layout => self.heap_offset(value).index() as u32,
            Some(value) if layout.has_value() => self.natural(value, "the value of a layout qualifier").unwrap_or(1),
            None if !layout.has_value() => 0,
            Some(_) => return self.error(codes::LAYOUT, span, format!("`{name}` takes no value")),
            None => return self.error(codes::LAYOUT, span, format!("`{name}` needs a value, as in `{name} = 1`")),
        };
        let qualifiers = &mut declared.qualifiers;
        match layout {
            Layout::Slot(slot) => {
                if value > greatest(slot) {
                    self.error(codes::LAYOUT, span, format!("`{name}` can be at most {}", greatest(slot)));
                } else if matches!(
                    slot,
                    Slot::Align | Slot::ReferenceAlign | Slot::DescriptorStride | Slot::DescriptorSize
                ) && !value.is_power_of_two()
                {
                    return self.error(codes::LAYOUT, span, format!("`{name}` must be a power of 2"));
                }
                qualifiers.set(slot, value.min(greatest(slot)));
                if slot == Slot::SecondaryViewOffset {
                    declared.redeclares = Some(("gl_Layer", None));
                }
                if matches!(slot, Slot::XfbBuffer | Slot::XfbOffset | Slot::XfbStride) {
                    self.shader.add_mode(ExecutionMode::Xfb, &[]);
                }
            }
            Layout::Packing(packing) => declared.packing = Some(packing),
            Layout::Flag(flag) if Flags::MAJORNESS.contains(flag) => {
                qualifiers.flags = (qualifiers.flags - Flags::MAJORNESS) | flag;
            }
            Layout::Flag(flag) => qualifiers.flags |= flag,
            Layout::Format(format) => qualifiers.format = format,
            Layout::Storage(from, to) if declared.storage == Some(from) || declared.storage == Some(to) => {
                declared.storage = Some(to);
            }
            Layout::Storage(from, _) => {
                self.error(codes::LAYOUT, span, format!("`{name}` applies only to a `{}` block", from.keyword()));
            }
            Layout::Setting(storage, setting) => {
                // Within one declaration, the last of several rivals holds.
                declared.settings.retain(|earlier| !setting.overrides(earlier.setting) || earlier.storage != storage);
                declared.settings.push(DeclaredSetting { name: known_name, storage, setting, value, span });
            }
            Layout::Of(variable, mode) => {
                declared.redeclares = Some((variable, mode));
                // A stencil value has a layout for each face, so these take effect one by one.
                if variable != "gl_FragDepth"
                    && mode.is_some_and(|mode| !self.settings.set_mode(&mut self.shader, mode, span))
                {
                    self.error(codes::LAYOUT, span, format!("`{name}` contradicts an earlier layout qualifier"));
                }
            }
            Layout::FlagOf(variable, flag) => {
                declared.redeclares = Some((variable, None));
                qualifiers.flags |= flag;
            }
            Layout::Hint => {}
            Layout::OpenGlPacking if self.context.options.relaxed => {}
            Layout::OpenGlOnly | Layout::OpenGlPacking => {
                self.error(codes::NOT_VULKAN, span, format!("Vulkan has no `{name}` layout"));
            }
        }
    }

    /// Reports any layout qualifier, and any flag but those `allowed`.
    pub(super) fn allow_only(&mut self, declared: &Declared, allowed: Flags, place: &str) {
        let is_parameter = allowed.contains(Flags::MEMORY);
        if declared.has_layout() || declared.qualifiers.format != ImageFormat::Unknown && !is_parameter {
            self.error(codes::LAYOUT, declared.span, format!("{place} cannot have a layout qualifier"));
        } else {
            self.forbid_flags(declared, !allowed, place);
        }
    }

    #[inline]
    pub(super) fn forbid_flags(&mut self, declared: &Declared, forbidden: Flags, place: &str) {
        if declared.qualifiers.flags.intersects(forbidden) {
            self.misplaced_flags(declared.qualifiers.flags & forbidden, declared.span, place);
        }
    }

    #[cold]
    fn misplaced_flags(&mut self, flags: Flags, span: Span, place: &str) {
        let keyword = flags.keyword().unwrap_or_default();
        self.error(codes::QUALIFIER, span, format_args!("{place} cannot be `{keyword}`"));
    }

    /// Reports any slot but those `allowed`.
    pub(super) fn allow_slots(&mut self, declared: &Declared, allowed: &[Slot], place: &str) {
        let qualifiers = &declared.qualifiers;
        if qualifiers.has_slots_besides(allowed)
            && let Some((_, name)) = layouts::slot_names().find(|(it, _)| qualifiers.has(*it) && !allowed.contains(it))
        {
            self.error(codes::LAYOUT, declared.span, format!("`{name}` does not apply to {place}"));
        }
    }
}
