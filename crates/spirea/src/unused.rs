//! Finds the options of a translation that apply to nothing in a whole run.
//!
//! One set of options may serve many modules, so no single translation can tell. This goes by their reflections.

use std::fmt::Display;
use std::sync::{Mutex, MutexGuard, PoisonError};

use spirea_back::descriptor::{Descriptor, Part, Source};
use spirea_back::options::TargetOptions;
use spirea_diagnostic::codes;
use spirea_reflect::data::{self, DescriptorType, Reflection};
use spirea_wgsl_out::Options;

use crate::{Diagnostic, Input, ReflectOptions};

codes! {
    /// An option applies to nothing in any input of the run.
    ///
    /// It names an entry point, a constant, a set or a binding that no input has, or one of the wrong kind, such as a
    /// buffer for `--depth`. Sets and bindings in an option are those of the SPIR-V, before `--group` or `--slot` moves
    /// them. `spirea reflect` lists what an input has.
    UNUSED_OPTION = "unused-option";
}

/// The inputs for which a translation reads the buffer of draw parameters.
const DRAW_PARAMETERS: [&str; 5] = ["BaseVertex", "BaseInstance", "DrawIndex", "ViewIndex", "SamplePosition"];

/// Holds the options of a run against each of its inputs, from any thread.
#[derive(Debug)]
pub struct Audit {
    reflect: ReflectOptions,
    progress: Mutex<Progress>,
}

#[derive(Debug)]
struct Progress {
    /// The options that no module so far has had a use for.
    unused: Vec<Unused>,
    modules_seen: usize,
}

#[derive(Debug)]
struct Unused {
    /// As the command line spells it.
    option: String,
    need: Need,
    /// Whether some module has its descriptor, but of another kind.
    has_wrong_kind: bool,
}

/// What a module must have for an option to apply.
#[derive(Debug)]
enum Need {
    EntryPoint(String),
    Constant(u32),
    Set(u32),
    PushConstants,
    DrawParameters,
    /// Another option, which is not given.
    Option(&'static str),
    /// Any descriptor of this kind.
    Any(Kind),
    At(Descriptor, Kind),
}

/// A kind of descriptor.
#[derive(Clone, Copy, Debug)]
enum Kind {
    Texture,
    Buffer,
    StorageImage,
    ImageWithoutFormat,
    ArrayWithoutLength,
    /// One with this piece. `length` is what the options give an array that has none.
    With {
        element: u32,
        part: Part,
        length: Option<u32>,
    },
}

impl Audit {
    /// Starts with those of every target's options that name something.
    pub fn common(options: &impl TargetOptions) -> Self {
        let options = options.common();
        let progress = Mutex::new(Progress { unused: Vec::new(), modules_seen: 0 });
        let mut audit = Self { reflect: ReflectOptions { validation: options.validation.clone() }, progress };
        for (index, name) in options.entry_points.iter().enumerate() {
            if !options.entry_points[..index].contains(name) {
                audit.add(format!("--only {name}"), Need::EntryPoint(name.clone()));
            }
        }
        for (&id, value) in options.spec_constants {
            audit.add(format!("--spec-const {id}={value}"), Need::Constant(id));
        }
        audit
    }

    /// Starts with every option of WGSL that names something.
    pub fn new(options: &Options) -> Self {
        let mut audit = Self::common(options);
        for (&set, group) in &options.groups {
            audit.add(format!("--group {set}={group}"), Need::Set(set));
        }
        for (&source, slot) in &options.slots {
            let length = match source {
                Source::Descriptor { descriptor, .. } => options.descriptors.get(&descriptor),
                // Another option may make a use for it.
                Source::DrawParameters if options.point_quads => continue,
                Source::DebugPrintf if options.debug_printf => continue,
                _ => None,
            };
            audit.slot(source, format_args!("{}:{}", slot.group, slot.binding), length.and_then(|it| it.array_length));
        }
        for (&at, given) in &options.descriptors {
            let name = name_of(at);
            let rows = [
                (given.is_depth.then(|| format!("--depth {name}")), Kind::Texture),
                (given.is_unfilterable.then(|| format!("--unfilterable {name}")), Kind::Texture),
                (given.has_dynamic_offset.then(|| format!("--dynamic-offset {name}")), Kind::Buffer),
                (given.is_image_buffer.then(|| format!("--image-buffer {name}")), Kind::StorageImage),
                (given.storage_format.map(|it| format!("--storage-format {name}={it}")), Kind::ImageWithoutFormat),
            ];
            for (option, kind) in rows {
                option.into_iter().for_each(|option| audit.add(option, Need::At(at, kind)));
            }
            given.array_length.into_iter().for_each(|length| audit.array_length(at, length));
        }
        if let Some(format) = options.storage_format {
            audit.add(format!("--storage-format {format}"), Need::Any(Kind::ImageWithoutFormat));
        }
        audit
    }

    /// Adds a `--slot`. `length` is what the options give its array, if that has none.
    pub fn slot(&mut self, source: Source, slot: impl Display, length: Option<u32>) {
        let need = match source {
            Source::Descriptor { descriptor, element, part } => {
                Need::At(descriptor, Kind::With { element, part, length })
            }
            Source::PushConstants => Need::PushConstants,
            Source::DrawParameters => Need::DrawParameters,
            Source::ArgumentBuffer { set } => Need::Set(set),
            Source::DebugPrintf => Need::Option("--debug-printf"),
            _ => return,
        };
        self.add(format!("--slot {source}={slot}"), need);
    }

    /// Adds an `--argument-buffer`.
    pub fn argument_buffer(&mut self, set: u32) {
        self.add(format!("--argument-buffer {set}"), Need::Set(set));
    }

    /// Adds an `--image-buffer`.
    pub fn image_buffer(&mut self, at: Descriptor) {
        self.add(format!("--image-buffer {}", name_of(at)), Need::At(at, Kind::StorageImage));
    }

    /// Adds an `--array-length`.
    pub fn array_length(&mut self, at: Descriptor, length: u32) {
        self.add(format!("--array-length {}={length}", name_of(at)), Need::At(at, Kind::ArrayWithoutLength));
    }

    fn add(&mut self, option: String, need: Need) {
        self.progress().unused.push(Unused { option, need, has_wrong_kind: false });
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Strikes off the options that apply to this input. Once none is left, this costs nothing.
    pub fn see(&self, input: Input<'_>) {
        if self.progress().unused.is_empty() {
            return;
        }
        let Ok(module) = crate::reflect(input, &self.reflect) else { return };
        let mut progress = self.progress();
        progress.modules_seen += 1;
        progress.unused.retain_mut(|unused| {
            if let Need::At(at, _) = unused.need {
                unused.has_wrong_kind |= descriptors_at(&module, at).next().is_some();
            }
            !unused.need.is_met_by(&module)
        });
    }

    /// A warning for each option that is left after a run of this many inputs. There is none if an input was invalid
    /// or was not seen, as the option may be meant for that one.
    pub fn warnings(&self, inputs: usize) -> Vec<Diagnostic> {
        let warning = |unused: &Unused| {
            let message = format!("`{}` has no effect: {}", unused.option, unused.reason());
            Diagnostic(spirea_diagnostic::Diagnostic::warning(UNUSED_OPTION, message))
        };
        let progress = self.progress();
        progress.unused.iter().filter(|_| progress.modules_seen == inputs).map(warning).collect()
    }
}

impl Unused {
    fn reason(&self) -> String {
        let lacking = match &self.need {
            Need::At(at, kind) if self.has_wrong_kind => {
                return format!("the descriptor {} is not {}", name_of(*at), kind.description());
            }
            Need::Option(other) => return format!("it needs `{other}`"),
            Need::EntryPoint(_) => "an entry point of that name".to_owned(),
            Need::Constant(id) => format!("a specialization constant with the id {id}"),
            Need::Set(set) => format!("a descriptor in set {set}"),
            Need::PushConstants => "push constants".to_owned(),
            Need::DrawParameters => "a use for draw parameters".to_owned(),
            Need::Any(kind) => kind.description(),
            Need::At(at, _) => format!("a descriptor at set {}, binding {}", at.set, at.binding),
        };
        format!("no input has {lacking}")
    }
}

fn name_of(Descriptor { set, binding }: Descriptor) -> String {
    format!("{set}:{binding}")
}

fn descriptors_at(module: &Reflection, at: Descriptor) -> impl Iterator<Item = &data::Descriptor> {
    module.descriptors.iter().filter(move |it| (it.set, it.binding) == (at.set, at.binding))
}

impl Need {
    fn is_met_by(&self, module: &Reflection) -> bool {
        match self {
            Self::EntryPoint(name) => module.entry_points.iter().any(|it| it.name == *name),
            Self::Constant(id) => module.specialization_constants.iter().any(|it| it.id == *id),
            Self::Set(set) => module.descriptors.iter().any(|it| it.set == *set),
            Self::PushConstants => !module.push_constants.is_empty(),
            Self::DrawParameters => {
                let inputs = module.entry_points.iter().flat_map(|it| &it.inputs);
                inputs.filter_map(|it| it.slot.as_ref()?.built_in).any(|name| DRAW_PARAMETERS.contains(&name))
            }
            Self::Option(_) => false,
            Self::Any(kind) => module.descriptors.iter().any(|it| kind.fits(it)),
            Self::At(at, kind) => descriptors_at(module, *at).any(|it| kind.fits(it)),
        }
    }
}

impl Kind {
    fn fits(self, descriptor: &data::Descriptor) -> bool {
        use DescriptorType::{
            CombinedImageSampler, Sampler, StorageBuffer, StorageImage, StorageTexelBuffer, UniformBuffer,
            UniformTexelBuffer,
        };

        let ty = descriptor.descriptor_type;
        let is_texel_buffer = matches!(ty, UniformTexelBuffer | StorageTexelBuffer);
        let lacks_format =
            (ty == StorageImage || is_texel_buffer) && descriptor.image.as_ref().is_some_and(|it| it.format.is_none());
        match self {
            // A storage image with no format becomes a texture if it is only read.
            Self::Texture => descriptor.image.is_some() && !is_texel_buffer && (ty != StorageImage || lacks_format),
            Self::Buffer => matches!(ty, UniformBuffer | StorageBuffer) || is_texel_buffer,
            Self::StorageImage => ty == StorageImage,
            Self::ImageWithoutFormat => lacks_format,
            Self::ArrayWithoutLength => descriptor.count.is_none(),
            Self::With { element, part, length } => {
                let known_length = match descriptor.count {
                    Some(count) => count.value.filter(|_| !count.specializable),
                    None => length.map(u64::from),
                };
                let has_element = known_length.is_none_or(|length| u64::from(element) < length);
                has_element && (part == Part::Main || matches!(ty, CombinedImageSampler | Sampler))
            }
        }
    }

    fn description(self) -> String {
        match self {
            Self::Texture => "a sampled texture".to_owned(),
            Self::Buffer => "a buffer".to_owned(),
            Self::StorageImage => "a storage image".to_owned(),
            Self::ImageWithoutFormat => "a storage image without a format".to_owned(),
            Self::ArrayWithoutLength => "an array without a length".to_owned(),
            Self::With { element, part: Part::Main, .. } => format!("an array with an element {element}"),
            Self::With { element: 0, .. } => "one with a sampler".to_owned(),
            Self::With { element, .. } => format!("an array with a sampler at element {element}"),
        }
    }
}
