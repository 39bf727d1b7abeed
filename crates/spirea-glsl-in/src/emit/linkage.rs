//! What a library exports and imports, and the names that the linker matches them by.

use std::fmt::Write;
use std::mem;

use spirea_spirv::Id;
use spirea_spirv::builder::string_words;
use spirea_spirv::grammar::{Capability, Decoration, ImageFormat, LinkageType, StorageClass};

use super::function::Pointers;
use super::{Binding, Emitter, Form};
use crate::ids::FunctionId;
use crate::qualifiers::{Direction, Slot, Storage};
use crate::tree::Variable;
use crate::types::{Contents, Type};

/// What tells apart two globals of one name that the host sees as two.
const SLOTS: [(Slot, &str); 5] = [
    (Slot::Set, "set"),
    (Slot::Binding, "binding"),
    (Slot::Location, "location"),
    (Slot::Component, "component"),
    (Slot::Index, "index"),
];

impl Emitter<'_> {
    /// Exports each function that has a body, but `main`. [`Self::functions`] then defines them.
    #[cold]
    pub(super) fn export_functions(&mut self) {
        let shader = self.shader;
        self.module.capability(Capability::Linkage);
        for (index, function) in shader.functions.iter().enumerate() {
            let function_id = FunctionId::new(index);
            if function.body.is_none() || shader.entry_point == Some(function_id) {
                continue;
            }
            let parameters = function.parameters.iter().map(|&parameter| &shader[parameter]);
            let pointers: Pointers =
                parameters.filter(|it| !self.is_passed_by_value(it)).map(|it| self.declared_pointer(it)).collect();
            let name = self.link_name(function_id, &pointers);
            let id = self.instance(function_id, pointers);
            self.link(id, &name, LinkageType::Export);
        }
    }

    /// Declares a function that has no body, among those that SPIR-V wants before any definition.
    pub(super) fn import_function(&mut self, function: FunctionId, pointers: &Pointers, id: Id) {
        mem::swap(&mut self.module.functions, &mut self.imports);
        self.define(function, pointers, id);
        mem::swap(&mut self.module.functions, &mut self.imports);
        self.link(id, &self.link_name(function, pointers), LinkageType::Import);
    }

    /// Ends a library. As in GLSL, a global that several files declare is one variable, so the linker keeps one copy.
    #[cold]
    pub(super) fn finish_library(&mut self) {
        self.module.functions.insert(0, &mut self.imports);
        let shader = self.shader;
        for (index, variable) in shader.variables.iter().enumerate() {
            if !matches!(variable.storage, Storage::Local | Storage::Parameter(_))
                && let Binding::Memory(memory) = self.bindings[index]
            {
                self.link(memory.pointer, &self.global_link_name(variable), LinkageType::LinkOnceODR);
            }
        }
    }

    /// What a call passes for a parameter, if its argument is declared as the parameter is.
    fn declared_pointer(&self, parameter: &Variable) -> (StorageClass, Form) {
        let types = &self.shader.types;
        let class = match types.innermost(parameter.ty) {
            Type::RayQuery => StorageClass::Private,
            _ if types.contents(parameter.ty).contains(Contents::OPAQUE) => StorageClass::UniformConstant,
            _ => StorageClass::Function,
        };
        (class, Form::of(parameter))
    }

    /// `shade(vec3,inout float,rgba8 image2D)`. An image's format is part of the function's type in SPIR-V.
    fn link_name(&self, function: FunctionId, pointers: &Pointers) -> String {
        let shader = self.shader;
        let mut pointers = pointers.iter();
        let parameters = shader[function].parameters.iter().map(|&parameter| {
            let parameter = &shader[parameter];
            let pointer = if self.is_passed_by_value(parameter) { None } else { pointers.next() };
            let qualifier = match (parameter.storage, pointer.map(|(_, form)| form.format)) {
                (Storage::Parameter(Direction::Out), _) => "out ".to_owned(),
                (Storage::Parameter(Direction::InOut), _) => "inout ".to_owned(),
                (_, None | Some(ImageFormat::Unknown)) => String::new(),
                (_, Some(format)) => format!("{} ", format.info().name().to_lowercase()),
            };
            format!("{qualifier}{}", shader.types.show(parameter.ty))
        });
        format!("{}({})", shader[function].name, parameters.collect::<Vec<_>>().join(","))
    }

    /// `count`, or `uniform Camera set=0 binding=1`.
    fn global_link_name(&self, variable: &Variable) -> String {
        let types = &self.shader.types;
        let name = types.block(variable.ty).map_or(variable.name, |(block, _)| types[block].name);
        let mut text = match variable.storage {
            Storage::Private => name.to_owned(),
            storage => format!("{} {name}", storage.keyword()),
        };
        for (slot, word) in SLOTS {
            if let Some(value) = variable.qualifiers.get(slot) {
                _ = write!(text, " {word}={value}");
            }
        }
        text
    }

    fn link(&mut self, target: Id, name: &str, linkage: LinkageType) {
        self.module.satisfy(linkage.info().requires());
        let operands: Vec<_> = string_words(name).chain([linkage.word()]).collect();
        self.module.decorate(target, Decoration::LinkageAttributes, &operands);
    }
}
