//! From the typed tree to SPIR-V. The checker has found every fault, so nothing here fails.

mod aggregate;
mod arithmetic;
mod builtins;
mod constant;
mod convert;
mod debug;
mod debug_info;
mod expr;
mod function;
mod global;
mod handle;
mod heap;
mod limits;
mod linkage;
mod place;
mod position;
mod stage;
mod stmt;
mod types;

use limits::Excess;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirea_arena::{Key, List};
use spirea_spirv::builder::{Builder, InstructionTooLong, Instructions, Word};
use spirea_spirv::grammar::{
    AddressingModel, Capability, Decoration, ExecutionMode, Extension, GlslOp, MemoryModel, Op, StorageClass,
};
use spirea_spirv::{Id, Version, words};

use crate::codes;
use crate::extensions::ExtensionSet;
use crate::ids::ExprId;
use crate::options::{DebugSymbols, Options, Stage};
use crate::preprocess::Preprocessed;
use crate::qualifiers::SpirvNeeds;
use crate::source::Report;
use crate::tree::{Expr, Number, Shader};
use crate::types::{Contents, Scalar, StructId, Type};

pub(crate) use place::Output;
pub(crate) use types::Form;

/// No tool has this number in the registry of generators.
const GENERATOR: u32 = 0;

/// What a variable has become.
#[derive(Clone, Copy, Debug)]
enum Binding {
    Pending,
    Value(Id),
    Memory(Memory),
}

#[derive(Clone, Copy, Debug)]
struct Memory {
    pointer: Id,
    class: StorageClass,
    form: Form,
}

pub(crate) struct Emitter<'a> {
    pub shader: &'a Shader<'a>,
    pub options: &'a Options,
    pub stage: Stage,
    /// Those that are enabled at the end of the source.
    pub extensions: &'a ExtensionSet,
    pub module: Builder,
    bindings: Vec<Binding>,
    /// The global variables that the entry point lists.
    interface: SmallVec<[Id; 16]>,
    modes: SmallVec<[ExecutionMode; 4]>,
    /// The ids of scalars and short vectors, by component type and count.
    simple_types: [[Id; 4]; Scalar::ALL.len()],
    /// The ids of the matrices of `float`, by columns and rows.
    matrix_types: [[Id; 3]; 3],
    types: FxHashMap<(Type, Form), Id>,
    /// References whose pointer types are only declared forward so far.
    forward_pointers: Vec<(StructId, Id)>,
    /// Whether a type is being declared. Those that it refers to must wait, as they may hold it.
    is_declaring_type: bool,
    /// The constants that are arrays, structs or long vectors, by their type and their first scalar.
    aggregates: FxHashMap<(Type, Key<Number>), Id>,
    /// The variables that hold the constants which are indexed at run time.
    tables: FxHashMap<Id, Id>,
    non_uniform: FxHashSet<Id>,
    /// The operators that wait for their left operands.
    chain: SmallVec<[&'a Expr; 8]>,
    heaps: heap::Heaps,
    instances: function::Instances,
    /// The declarations of the functions that a library imports.
    imports: Instructions,
    function: function::State,
    lines: Option<debug::Lines<'a>>,
    trail: Option<Box<debug_info::Trail>>,
    counts: limits::Counts,
    glsl_set: Id,
    /// The output whose Y is to be negated.
    inverted: Option<position::Position>,
    /// Whether instructions become specialization constants.
    is_specializing: bool,
    /// Whether float arithmetic must not be contracted.
    is_precise: bool,
}

pub(crate) fn emit(shader: &Shader, source: &Preprocessed, options: &Options) -> Result<Vec<u32>, Report> {
    let too_large =
        |excess: Excess| Report::invalid(codes::LIMIT, excess.span().unwrap_or(source.version.span), excess);
    let mut module = Builder::new(options.target_env.spirv_version());
    module.functions = Instructions::with_capacity(32 + shader.exprs.len() * 4);
    module.capability(Capability::Shader);
    let lines = debug::describe_source(&mut module, source, options.debug_info);
    let mut emitter = Emitter {
        shader,
        options,
        stage: source.stage,
        extensions: source.extensions.at_end(),
        module,
        bindings: vec![Binding::Pending; shader.variables.len()],
        interface: SmallVec::new(),
        modes: SmallVec::new(),
        simple_types: Default::default(),
        matrix_types: Default::default(),
        types: FxHashMap::with_capacity_and_hasher(14, Default::default()),
        forward_pointers: Vec::new(),
        is_declaring_type: false,
        aggregates: FxHashMap::default(),
        tables: FxHashMap::default(),
        non_uniform: FxHashSet::default(),
        chain: SmallVec::new(),
        heaps: heap::Heaps::default(),
        instances: function::Instances::default(),
        imports: Instructions::default(),
        function: function::State::new(),
        lines,
        trail: (options.debug_symbols != DebugSymbols::Off).then(Box::default),
        counts: limits::Counts::default(),
        glsl_set: Id::NONE,
        inverted: None,
        is_specializing: false,
        is_precise: false,
    };
    emitter.meet_needs(&shader.needs);
    emitter.globals();
    if options.invert_y {
        emitter.inverted = emitter.find_position();
    }
    if options.library {
        emitter.export_functions();
    }
    let main = emitter.functions();
    if let Some(trail) = emitter.trail.take() {
        debug_info::describe(&mut emitter, source, &trail).map_err(|InstructionTooLong| too_large(Excess::Operands))?;
    }
    if options.library {
        emitter.finish_library();
    }
    emitter.choose_extensions();
    if shader.entry_point.is_some() {
        emitter.entry_point(main, &options.entry_point);
    }
    emitter.memory_model();
    emitter.enable_narrow_types();
    emitter.check_limits().map_err(too_large)?;
    emitter.check_version(source)?;
    emitter.module.finish(GENERATOR).map_err(|InstructionTooLong| too_large(Excess::Operands))
}

impl<'a> Emitter<'a> {
    /// Adds an instruction that has a result. The capability that the grammar asks for is declared for it.
    pub(crate) fn op(&mut self, op: Op, ty: Type, operands: &[impl Word]) -> Id {
        self.compute_with(ty);
        let ty = self.type_id(ty);
        self.op_typed(op, ty, operands)
    }

    /// Like [`Self::op`], for a result type that GLSL has no name for.
    pub(crate) fn op_typed(&mut self, op: Op, ty: Id, operands: &[impl Word]) -> Id {
        if self.is_specializing {
            return self.specialized_op(op, ty, operands);
        }
        let id = self.module.id();
        self.module.enable(op);
        self.code().push_parts(op, words![ty, id], operands);
        self.function.undecorated = id;
        id
    }

    /// Adds an instruction that has no result. It may end the block.
    pub(crate) fn instruction(&mut self, op: Op, operands: &[impl Word]) {
        if let Some(position) = self.inverted {
            self.invert_y_before(op, position);
        }
        self.module.enable(op);
        self.code().push(op, operands);
        if op.is_terminator() {
            self.function.block = None;
        }
    }

    /// Adds an instruction of `GLSL.std.450`.
    pub(crate) fn glsl(&mut self, opcode: u32, ty: Type, operands: &[Id]) -> Id {
        if self.glsl_set == Id::NONE {
            self.glsl_set = self.module.import("GLSL.std.450");
        }
        let opcode = if self.options.nan_clamp { passing_over_nan(opcode) } else { opcode };
        self.extended(self.glsl_set, opcode, ty, operands)
    }

    /// Adds an instruction of the set that [`Builder::import`] gave.
    pub(crate) fn extended(&mut self, set: Id, opcode: u32, ty: Type, operands: &[impl Word]) -> Id {
        let mut all = SmallVec::<[u32; 8]>::from_slice(words![set, opcode]);
        operands.iter().for_each(|word| all.push(word.to_word()));
        self.op(Op::ExtInst, ty, &all)
    }

    /// The current block. After a call that never returns, this is a new one that nothing reaches.
    #[inline]
    fn code(&mut self) -> &mut Instructions {
        if self.function.block.is_none() {
            self.begin_unreached_block();
        }
        &mut self.module.functions
    }

    #[cold]
    fn begin_unreached_block(&mut self) {
        let label = self.module.id();
        self.begin_block(label);
    }

    /// Gives the entry point a mode that has no operands.
    pub(crate) fn mode(&mut self, mode: ExecutionMode) {
        if !self.modes.contains(&mode) {
            self.modes.push(mode);
        }
    }

    /// Declares what it takes to do more with a type than to load, store and convert it.
    #[inline]
    pub(crate) fn compute_with(&mut self, ty: Type) {
        let contents = self.shader.types.contents(ty);
        if contents.intersects(Contents::NARROW) {
            self.compute_with_narrow(contents);
        }
    }

    #[cold]
    fn compute_with_narrow(&mut self, contents: Contents) {
        let needs = [
            (Contents::INT8, Capability::Int8),
            (Contents::INT16, Capability::Int16),
            (Contents::FLOAT16, Capability::Float16),
        ];
        for (_, capability) in needs.into_iter().filter(|&(narrow, _)| contents.contains(narrow)) {
            self.module.capability(capability);
        }
    }

    /// A narrow type that is only converted, and that no buffer holds, has no capability yet.
    fn enable_narrow_types(&mut self) {
        use Capability::*;
        let for_8_bits = [StorageBuffer8BitAccess, StoragePushConstant8];
        let for_16_bits = [StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16];
        for scalar in [Scalar::I8, Scalar::U8, Scalar::I16, Scalar::U16, Scalar::F16] {
            let storages = if scalar.bits() == 8 { &for_8_bits[..] } else { &for_16_bits };
            if self.simple_types[scalar as usize][0] != Id::NONE
                && !storages.iter().any(|&it| self.module.has_capability(it))
            {
                self.compute_with(Type::Scalar(scalar));
            }
        }
    }

    pub(crate) fn is_non_uniform(&self, id: Id) -> bool {
        self.non_uniform.contains(&id)
    }

    pub(crate) fn mark_non_uniform(&mut self, id: Id) {
        if self.non_uniform.insert(id) {
            self.module.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    fn meet_needs(&mut self, needs: &SpirvNeeds) {
        needs.extensions.iter().for_each(|name| self.module.extension_named(name));
        needs.capabilities.iter().for_each(|&capability| self.module.capability(capability));
    }

    fn entry_point(&mut self, main: Id, name: &str) {
        let shader = self.shader;
        let model = self.execution_model();
        self.module.satisfy(model.info().requires());
        let plain = std::mem::take(&mut self.modes);
        let plain = plain.iter().filter(|&mode| shader.modes.iter().all(|(known, _)| known != mode));
        let with_operands = shader.modes.iter().map(|(mode, operands)| (mode, &operands[..]));
        for (&mode, operands) in with_operands.chain(plain.map(|mode| (mode, &[][..]))) {
            self.module.satisfy(mode.info().requires());
            self.module.modes.push_parts(Op::ExecutionMode, words![main, mode], operands);
        }
        for (mode, operands) in &shader.id_modes {
            let operands: Vec<_> = operands.iter().map(|&operand| self.value(operand)).collect();
            self.module.satisfy(mode.info().requires());
            self.module.modes.push_parts(Op::ExecutionModeId, words![main, *mode], &operands);
        }
        self.module.entry_points.push_string(Op::EntryPoint, words![model, main], name, &self.interface);
    }

    fn memory_model(&mut self) {
        if self.shader.has_vulkan_memory_model {
            self.module.memory_model = MemoryModel::Vulkan;
            self.module.capability(Capability::VulkanMemoryModel);
        }
        if self.module.has_capability(Capability::PhysicalStorageBufferAddresses) {
            self.module.addressing = AddressingModel::PhysicalStorageBuffer64;
            if self.module.version < Version::V1_5 {
                self.module.extension(Extension::SPV_KHR_physical_storage_buffer);
            }
        }
    }

    /// The expressions of an argument list.
    pub(crate) fn arguments(&self, list: List<ExprId>) -> &'a [ExprId] {
        &self.shader.arguments[list]
    }
}

fn passing_over_nan(opcode: u32) -> u32 {
    use GlslOp::*;
    let pairs = [(FMin, NMin), (FMax, NMax), (FClamp, NClamp)];
    pairs.iter().find(|(plain, _)| plain.word() == opcode).map_or(opcode, |(_, careful)| careful.word())
}
