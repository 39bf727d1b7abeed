//! The module: its arenas, and how to read them.

use std::borrow::Cow;
use std::cmp;
use std::fmt::Display;
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;
use spirea_diagnostic::{Code, Diagnostic, Place};

use crate::refusal::{TOO_COMPLEX, UNSUPPORTED_TYPE};
use crate::{
    Arena, Block, Cases, Effects, ExecutionMode, ExecutionModel, FunctionId, GlobalId, Handle, Has, Image, ImageArgs,
    IntrinsicId, Io, Marks, Name, Op, Result, Type, Types, Value, Values, few,
};

/// Copies of functions and structs, and switches over resources, can multiply each other. So a module may have this
/// many values, and that many more for each instruction of its source.
const MAX_GROWTH: usize = 1 << 20;
const MAX_GROWTH_FACTOR: usize = 16;
/// So many operands take the room of one value.
const OPERANDS_PER_VALUE: usize = 8;
/// So many make an instruction 64 bytes long, so that it is found with a shift.
const INLINE_OPERANDS: usize = 5;
const POOL_INDEX: usize = INLINE_OPERANDS - 1;

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub name: Name,
    /// The index of the SPIR-V instruction that this came from.
    pub origin: u32,
    pub marks: Marks,
    /// Its operands, and then [`Value::NONE`]. If they do not fit, the last says where in the pool they all are.
    pub(crate) operands: [Value; INLINE_OPERANDS],
    pub(crate) operand_count: u32,
    /// The module's [`one_use`](Module::one_use) if it has one use, more if it has several, and otherwise less.
    pub(crate) use_mark: u32,
}

impl Inst {
    #[inline(always)]
    fn new(op: Op, ty: Type, origin: u32, operands: [Value; INLINE_OPERANDS], operand_count: u32) -> Self {
        Self { op, ty, name: Name::NONE, origin, marks: Marks::empty(), operands, operand_count, use_mark: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uses {
    None,
    One,
    Several,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub selectors: Values,
    pub is_default: bool,
    pub body: Block,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: Name,
    pub params: Values,
    pub result: Type,
    /// Those of its result.
    pub marks: Marks,
    pub body: Block,
    /// For a helper that a pass has built, the comment to write above it, which may be empty. A helper has no effects.
    pub helper_comment: Option<&'static str>,
    /// The index of the entry point whose function this is.
    pub entry_point: Option<usize>,
    /// The index of its `OpFunction`, unless a pass has built it.
    pub origin: Option<u32>,
}

impl Function {
    pub fn is_helper(&self) -> bool {
        self.helper_comment.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Private,
    Workgroup,
    Uniform,
    Storage,
    PushConstant,
    Handle,
    Input,
    Output,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

/// A global variable. Its name, type and marks are those of its `place`.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    pub place: Value,
    pub space: Space,
    pub binding: Option<Binding>,
    pub io: Io,
    pub initializer: Value,
    /// Which of the render pass's attachments a subpass input reads.
    pub attachment: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
    /// The IR has none of the instructions and storage classes that only such a stage has.
    Other(ExecutionModel),
}

/// An execution mode, such as a promise about the depth.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub kind: ExecutionMode,
    /// Its first parameter, or 0.
    pub parameter: u32,
    pub origin: u32,
}

#[derive(Debug)]
pub struct EntryPoint {
    pub name: Name,
    pub stage: Stage,
    /// No other entry point has this function, and nothing calls it.
    pub function: FunctionId,
    /// Every input that a fragment shader declares, read or not.
    pub inputs: SmallVec<[GlobalId; 8]>,
    /// Every output that it declares, written or not.
    pub outputs: SmallVec<[GlobalId; 8]>,
    /// Unsigned literals or overrides, for a compute shader.
    pub workgroup_size: [Value; 3],
    /// All but those that give the workgroup's size.
    pub modes: SmallVec<[Mode; 2]>,
    pub origin: u32,
}

/// A `SmallVec` clones itself one item at a time.
impl Clone for EntryPoint {
    fn clone(&self) -> Self {
        let Self { inputs, outputs, modes, .. } = self;
        let (inputs, outputs) = (SmallVec::from_slice(inputs), SmallVec::from_slice(outputs));
        Self { inputs, outputs, modes: SmallVec::from_slice(modes), ..*self }
    }
}

impl EntryPoint {
    pub fn mode(&self, kind: ExecutionMode) -> Option<&Mode> {
        self.modes.iter().find(|mode| mode.kind == kind)
    }
}

/// A function that the target language has built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intrinsic {
    pub name: &'static str,
    pub effects: Effects,
}

/// Something in the source that the IR does not keep. A target must warn of it or refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dropped {
    /// A floating-point mode that preserves infinities, NaNs or the sign of zero.
    FloatMode,
    DebugPrintf,
}

/// The default of a specialization constant that shares its id, and so its override, with one of another default.
#[derive(Clone, Copy, Debug)]
pub struct LostDefault {
    pub id: u32,
    pub lost: Value,
    pub kept: Value,
}

/// A specialization constant that became a literal. The target lacks its type, and it is a 64-bit integer or an array's
/// length depends on it.
#[derive(Clone, Copy, Debug)]
pub struct FixedConstant {
    pub id: u32,
    pub value: Value,
}

#[derive(Debug)]
pub struct Module {
    pub(crate) insts: Arena<Value, Inst>,
    operands: Vec<Value>,
    /// Each name as its length and then its bytes. A [`Name`] is where that starts.
    names: Vec<u8>,
    pub blocks: Arena<Block, Vec<Value>>,
    pub cases: Arena<Cases, Vec<Case>>,
    pub types: Types,
    pub globals: Arena<GlobalId, Global>,
    pub functions: Arena<FunctionId, Function>,
    /// The functions that entry points reach, each before its callers. Passes see no others.
    pub call_order: SmallVec<[FunctionId; 4]>,
    pub entry_points: Vec<EntryPoint>,
    pub intrinsics: Arena<IntrinsicId, Intrinsic>,
    /// The overrides and the expressions of them. Every function can use these values.
    pub overrides: Block,
    pub fixed_constants: Vec<FixedConstant>,
    pub lost_defaults: Vec<LostDefault>,
    /// With the origin of the first of each kind.
    pub dropped: Vec<(Dropped, u32)>,
    /// The refusals that need not stop the passes, which may then find more.
    pub refusals: Vec<Diagnostic>,
    /// The origin that new instructions and refusals get.
    pub origin: u32,
    pub(crate) contents: Has,
    /// It grows with each search for dead code, so that the marks of the last one need no clearing.
    pub(crate) one_use: u32,
    /// Its size after that search, or 0 if an operand has changed since.
    pub(crate) swept_size: usize,
    /// The most values, operands and members that the module may come to have.
    max_growth: usize,
    /// The literals that index most things, made once each.
    pub(crate) small_numbers: [Value; 8],
    /// The instructions of the blocks that are being built, the innermost last.
    pub(crate) pending: Vec<Value>,
}

impl Module {
    pub(crate) fn with_capacity(instructions: usize) -> Self {
        let mut blocks = Arena::with_capacity(8);
        let mut insts = Arena::with_capacity(instructions);
        insts.push(Inst::new(Op::Absent, Type::Void, 0, Default::default(), 0));
        let mut names = Vec::with_capacity(768);
        names.extend_from_slice(&0_u32.to_le_bytes());
        Self {
            insts,
            operands: Vec::new(),
            names,
            overrides: blocks.push(Vec::new()),
            blocks,
            cases: Arena::default(),
            types: Types::default(),
            globals: Arena::with_capacity(16),
            functions: Arena::with_capacity(4),
            call_order: SmallVec::new(),
            entry_points: Vec::with_capacity(1),
            intrinsics: Arena::default(),
            fixed_constants: Vec::new(),
            lost_defaults: Vec::new(),
            dropped: Vec::new(),
            refusals: Vec::new(),
            origin: 0,
            contents: Has::empty(),
            one_use: 0,
            swept_size: 0,
            max_growth: MAX_GROWTH.saturating_add(instructions.saturating_mul(MAX_GROWTH_FACTOR)),
            small_numbers: [Value::NONE; 8],
            pending: Vec::with_capacity(instructions / 2),
        }
    }

    /// A new value that is in no block.
    #[inline(always)]
    pub fn make(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let operand_count = operands.len() as u32;
        let operands = self.pack(operands);
        self.contents |= op.mark(ty);
        self.insts.push(Inst::new(op, ty, self.origin, operands, operand_count))
    }

    #[inline(always)]
    fn pack(&mut self, operands: &[Value]) -> [Value; INLINE_OPERANDS] {
        let mut inline = std::array::from_fn(|index| operands.get(index).copied().unwrap_or_default());
        if operands.len() > INLINE_OPERANDS {
            inline[POOL_INDEX] = self.pool(operands);
        }
        inline
    }

    #[inline(never)]
    fn pool(&mut self, operands: &[Value]) -> Value {
        self.operands.extend_from_slice(operands);
        Value::from_index(self.operands.len() - operands.len())
    }

    /// A new value like `value`, in no block.
    pub fn copy(&mut self, value: Value) -> Value {
        let copy = self.insts.push(self.insts[value]);
        self.set_args(copy, &self.arg_list(value));
        copy
    }

    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self.insts[value].op
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.insts[value].ty
    }

    /// What `value` has been replaced by, or itself.
    #[inline]
    pub fn resolve(&self, value: Value) -> Value {
        if let Op::Alias(target) = self.op(value) { self.last_replacement(target) } else { value }
    }

    #[cold]
    #[inline(never)]
    fn last_replacement(&self, mut value: Value) -> Value {
        while let Op::Alias(target) = self.op(value) {
            value = target;
        }
        value
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if old != new {
            self.insts[old].op = Op::Alias(new);
            self.swept_size = 0;
        }
    }

    #[inline]
    pub(crate) fn raw_operands(&self, value: Value) -> &[Value] {
        let inst = &self.insts[value];
        let count = inst.operand_count as usize;
        inst.operands.get(..count).unwrap_or_else(|| &self.operands[inst.operands[POOL_INDEX].index()..][..count])
    }

    #[inline]
    pub fn args(&self, value: Value) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        self.raw_operands(value).iter().map(|&operand| self.resolve(operand))
    }

    /// Operand `index` of `value`, or [`Value::NONE`].
    #[inline]
    pub fn arg(&self, value: Value, index: usize) -> Value {
        self.resolve(self.raw_arg(value, index))
    }

    #[inline]
    fn raw_arg(&self, value: Value, index: usize) -> Value {
        let operand = if index < POOL_INDEX {
            self.insts[value].operands.get(index)
        } else {
            self.raw_operands(value).get(index)
        };
        operand.copied().unwrap_or_default()
    }

    /// Like [`Self::arg`], and keeps what it finds in place of an operand that has been replaced.
    #[inline]
    pub(crate) fn resolve_arg(&mut self, value: Value, index: usize) -> Value {
        let operand = self.raw_arg(value, index);
        let Op::Alias(target) = self.op(operand) else { return operand };
        let resolved = self.resolve(target);
        self.set_arg(value, index, resolved);
        resolved
    }

    /// The first `N` operands.
    #[inline]
    pub fn first_args<const N: usize>(&self, value: Value) -> [Value; N] {
        let mut args = [Value::NONE; N];
        for (index, arg) in args.iter_mut().enumerate() {
            *arg = self.arg(value, index);
        }
        args
    }

    #[inline]
    pub fn arg_count(&self, value: Value) -> usize {
        self.insts[value].operand_count as usize
    }

    pub fn arg_list(&self, value: Value) -> Values {
        few(self.args(value))
    }

    pub fn set_arg(&mut self, value: Value, index: usize, operand: Value) {
        self.swept_size = 0;
        let inst = &mut self.insts[value];
        let is_pooled = inst.operand_count as usize > INLINE_OPERANDS;
        if is_pooled {
            self.operands[inst.operands[POOL_INDEX].index() + index] = operand;
        }
        if index < POOL_INDEX || !is_pooled {
            inst.operands[index] = operand;
        }
    }

    pub fn set_args(&mut self, value: Value, operands: &[Value]) {
        self.swept_size = 0;
        self.insts[value].operands = self.pack(operands);
        self.insts[value].operand_count = operands.len() as u32;
    }

    /// Whether no value has gained a use since dead code was last removed.
    pub fn knows_uses(&self) -> bool {
        self.swept_size == self.size()
    }

    /// As the last removal of dead code found them.
    #[inline]
    pub fn uses(&self, value: Value) -> Uses {
        match self.insts[value].use_mark.cmp(&self.one_use) {
            cmp::Ordering::Less => Uses::None,
            cmp::Ordering::Equal => Uses::One,
            cmp::Ordering::Greater => Uses::Several,
        }
    }

    /// What `value` is another name for, or itself.
    pub fn under_lets(&self, mut value: Value) -> Value {
        while matches!(self.op(value), Op::Let) {
            value = self.arg(value, 0);
        }
        value
    }

    /// Whether `value` only picks a fixed part of its operand, and has no name. Each use of it is one of the operand.
    pub fn is_view(&self, value: Value) -> bool {
        self[value].name == Name::NONE
            && match self.op(value) {
                Op::Extract => self.op(self.arg(value, 1)).is_literal(),
                op => matches!(op, Op::Swizzle(_)),
            }
    }

    /// The variable that a place is part of.
    #[inline]
    pub fn root(&self, place: Value) -> Value {
        if matches!(self.op(place), Op::Access) { self.arg(place, 0) } else { place }
    }

    /// The indices that lead from its variable to a place.
    #[inline]
    pub fn path(&self, place: Value) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        self.args(if matches!(self.op(place), Op::Access) { place } else { Value::NONE }).skip(1)
    }

    /// Each index on the path to a place, after the type that it picks a part of.
    pub fn steps(&self, place: Value) -> impl Iterator<Item = (Type, Value)> {
        self.path(place).scan(self.ty(self.root(place)), |ty, index| {
            let part = self.part_type(*ty, index);
            Some((std::mem::replace(ty, part), index))
        })
    }

    /// The global variable that a place is part of.
    #[inline]
    pub fn global_of(&self, place: Value) -> Option<GlobalId> {
        if let Op::Global(id) = self.op(self.root(place)) { Some(id) } else { None }
    }

    /// The two halves of the operand of an image instruction. A combined one is both; a lone texture has no sampler.
    pub fn texture_and_sampler(&self, image: Value) -> (Value, Value) {
        match (self.op(image), self.ty(image)) {
            (Op::Combine, _) => (self.texture_and_sampler(self.arg(image, 0)).0, self.arg(image, 1)),
            (Op::Texel, _) => (self.arg(image, 0), Value::NONE),
            (_, Type::Combined(_)) => (image, image),
            _ => (image, Value::NONE),
        }
    }

    /// The value of an integer or Boolean literal, as an index: a negative one is out of every range.
    #[inline]
    pub fn constant_index(&self, value: Value) -> Option<u32> {
        if let Op::Constant(bits) = self.op(value) { Some(bits.try_into().unwrap_or(u32::MAX)) } else { None }
    }

    /// Whether `value` is an image access that reports its residency.
    pub fn is_sparse(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Image(_)) && ImageArgs::from_operands(self.args(value)).residency != Value::NONE
    }

    #[inline]
    pub fn effects(&self, value: Value) -> Effects {
        match self.op(value) {
            Op::Image(_) if self.has(Has::SPARSE) && self.is_sparse(value) => Effects::all(),
            Op::RayQuery(op) if op.changes_query() => Effects::all(),
            Op::Load | Op::Image(Image::Load) | Op::RayQuery(_) => Effects::READS,
            Op::Image(Image::QueryLevel) | Op::Interpolate(_) | Op::IsHelper => Effects::CONVERGES,
            Op::Math(math) if math.is_derivative() => Effects::CONVERGES,
            Op::Image(Image::Sample | Image::SampleProjected) | Op::Subgroup(_) => Effects::CONVERGES,
            Op::Intrinsic(id) => self.intrinsics[id].effects,
            Op::Call(callee) if self.functions[callee].is_helper() => Effects::empty(),
            Op::Store | Op::Atomic(..) | Op::Image(Image::Store) | Op::Barrier(_) | Op::Call(_) => Effects::all(),
            Op::Demote | Op::BreakIf | Op::Override(_) | Op::Require | Op::Print(_) => Effects::WRITES,
            op if op.is_jump() || op.has_blocks() => Effects::WRITES,
            _ => Effects::empty(),
        }
    }

    #[inline]
    pub fn add_name(&mut self, text: impl AsRef<[u8]>) -> Name {
        let text = text.as_ref();
        if text.is_empty() { Name::NONE } else { self.push_name(text) }
    }

    fn push_name(&mut self, text: &[u8]) -> Name {
        let name = Name::from_index(self.names.len());
        self.names.extend_from_slice(&(text.len() as u32).to_le_bytes());
        self.names.extend_from_slice(text);
        name
    }

    /// The name `base_suffix`.
    pub fn derive_name(&mut self, base: Name, suffix: &str) -> Name {
        let mut text = SmallVec::<[u8; 64]>::new();
        [self.bytes(base), b"_", suffix.as_bytes()].iter().for_each(|part| text.extend_from_slice(part));
        self.push_name(&text[text.iter().take_while(|&&byte| byte == b'_').count()..])
    }

    /// A name with U+FFFD for what is not UTF-8.
    pub fn text(&self, name: Name) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(name))
    }

    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        let Some((length, rest)) = self.names[name.index()..].split_first_chunk() else { return &[] };
        &rest[..u32::from_le_bytes(*length) as usize]
    }

    pub fn add_global(&mut self, name: Name, ty: Type, space: Space) -> GlobalId {
        let id = GlobalId::from_index(self.globals.len());
        let place = self.make(Op::Global(id), ty, &[]);
        self[place].name = name;
        let io = Io::default();
        let initializer = Value::NONE;
        self.globals.push(Global { place, space, binding: None, io, initializer, attachment: None })
    }

    /// A table with a default entry for each value that there is now.
    pub fn value_table<T: Clone + Default>(&self) -> Arena<Value, T> {
        self.insts.side_table()
    }

    /// How many values have been made, live or not.
    pub fn size(&self) -> usize {
        self.insts.len()
    }

    /// What multiplies its output stops once this holds, and leaves the refusal to [`Self::check_growth`].
    #[inline]
    pub fn is_overgrown(&self) -> bool {
        self.insts.len() + self.operands.len() / OPERANDS_PER_VALUE + self.types.member_count > self.max_growth
    }

    #[inline]
    pub fn check_growth(&self) -> Result {
        if self.is_overgrown() { Err(self.overgrown()) } else { Ok(()) }
    }

    #[cold]
    fn overgrown(&self) -> Diagnostic {
        let limit = format_args!("{MAX_GROWTH} operations, and {MAX_GROWTH_FACTOR} for each instruction");
        too_complex(self, format_args!("the translation grows beyond {limit}"))
            .help("copy large structs, and pass or choose resources, in fewer places")
    }

    /// Whether any of `what` has ever been made. This is how a pass finds that it has nothing to do.
    pub fn has(&self, what: Has) -> bool {
        self.contents.intersects(what)
    }
}

impl Index<Value> for Module {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value]
    }
}

impl IndexMut<Value> for Module {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value]
    }
}

impl Module {
    /// The SPIR-V instruction that is being worked on.
    pub fn here(&self) -> Place {
        Place { instruction: self.origin, word: None }
    }

    /// A refusal of the SPIR-V instruction that is being worked on.
    #[cold]
    pub fn refuse(&self, code: &'static Code, message: impl Display) -> Diagnostic {
        Diagnostic::unsupported(code, message).at(self.here())
    }
}

pub fn too_complex(m: &Module, message: impl Display) -> Diagnostic {
    m.refuse(TOO_COMPLEX, message)
}

pub fn unsupported_type(m: &Module, message: impl Display) -> Diagnostic {
    m.refuse(UNSUPPORTED_TYPE, message)
}
