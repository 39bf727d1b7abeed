//! Where an id may be used, and the record of uses that later rules need.

use smallvec::SmallVec;
use spirea_diagnostic::{Diagnostic, Place, codes};
use spirea_spirv::analysis::{Contains, Function};
use spirea_spirv::grammar::{Capability, Class, ExtSet, Op};
use spirea_spirv::{Definition, Id, Inst as Raw, by_opcode};

use super::layout::ID_BOUND;
use super::memory::logical::Suspects;
use super::types::DUPLICATE_TYPE;
use crate::rules::prelude::*;

codes! {
    /// An id is used, but no instruction defines it.
    UNDEFINED_ID = "undefined-id";
    /// An id is used before the instruction that defines it.
    ///
    /// Only names, decorations, entry points, execution modes, phis, labels and called functions may refer ahead. A
    /// type may name a later pointer type once `OpTypeForwardPointer` has announced it.
    FORWARD_REFERENCE = "forward-reference";
    /// A function uses a value or a label that belongs to another function.
    FOREIGN_ID = "foreign-id";
    /// A result is used by an instruction that may not take it.
    ///
    /// A function can be called but is not a value, a function type is only for `OpFunction`, a decoration group is
    /// only for decorating, and the result of a non-semantic instruction is only for other non-semantic instructions.
    RESTRICTED_USE = "restricted-use";
}

/// The first use of a global variable in one function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference {
    pub variable: Id,
    pub instruction: u32,
}

/// A use of a value from another block, which only the dominator tree can judge.
#[derive(Clone, Copy)]
pub(super) struct DistantUse {
    pub definition: u32,
    pub user: u32,
    pub position: usize,
}

/// Higher ids have no entry in [`Uses::reach`], which saves the memory in a huge module.
const MOST_REACHES: u32 = 1 << 16;

/// Checks each id operand, and remembers what can only be judged later.
pub(crate) struct Uses {
    /// In the module's order.
    references: SmallVec<[Reference; 32]>,
    /// For each global variable, by its instruction's index, the last instruction of `references` that uses it.
    last_reference: Vec<u32>,
    /// By id, how far a value is known to be fit for any use: in the blocks that start before this instruction.
    /// Most operands need no other check.
    reach: Vec<u32>,
    /// The pointer types that `OpTypeForwardPointer` has announced.
    announced: rustc_hash::FxHashSet<Id>,
    /// The types that the module may store but not compute with.
    storage_only: Contains,
    /// The highest that the header allows, or [`Id::NONE`].
    highest_id: u32,
    first_function: u32,
    /// In the current function: where its first block ends, and where the current block starts.
    entry_end: u32,
    block_start: u32,
    /// Those of the current function.
    pub(super) distant: Vec<DistantUse>,
    pub(super) phis: Vec<u32>,
    pub(super) pointer_suspects: Suspects,
}

#[expect(clippy::slow_vector_initialization, reason = "allocators serve no zeroed memory from their quick caches")]
fn zeros(count: usize) -> Vec<u32> {
    let mut table = Vec::with_capacity(count);
    table.resize(count, 0);
    table
}

impl Uses {
    pub(crate) fn new(cx: &Context<'_>) -> Self {
        let global_count = cx.functions.all().first().map_or(0, |first| first.range.start as usize);
        Self {
            references: SmallVec::new(),
            last_reference: zeros(global_count),
            reach: zeros(cx.header().bound.min(cx.words().len() as u32).min(MOST_REACHES) as usize),
            announced: Default::default(),
            storage_only: super::small_types::storage_only(cx),
            highest_id: cx.header().bound.saturating_sub(1),
            first_function: cx.functions.all().first().map_or(u32::MAX, |first| first.range.start),
            entry_end: u32::MAX,
            block_start: 0,
            distant: Vec::new(),
            phis: Vec::new(),
            pointer_suspects: Suspects::new(cx),
        }
    }

    /// Those of every function.
    pub(crate) fn all_references(&self) -> &[Reference] {
        &self.references
    }

    /// The global variables that `function` itself uses, each once.
    pub(crate) fn references(&self, function: &Function) -> &[Reference] {
        let before = |index| self.references.partition_point(|it| it.instruction < index);
        &self.references[before(function.range.start)..before(function.range.end)]
    }

    /// Whether `inst` is an `OpName` of something later that anything may name. No rule has more to ask of that.
    #[inline]
    pub(crate) fn is_plain_name(inst: Raw<'_>) -> bool {
        inst.op() == Op::Name && has_plain_target(inst)
    }

    /// Whether the current function has a branch or a phi.
    pub(crate) fn has_control_flow(&self) -> bool {
        self.entry_end != u32::MAX || !self.phis.is_empty()
    }

    #[inline]
    pub(crate) fn check<'v>(&mut self, inst: &'v Inst<'v>) -> Result {
        let module = inst.module();
        let index = inst.index();
        let traits = TRAITS[inst.op() as usize];
        if traits.contains(Traits::FOLLOWED) {
            self.follow(inst)?;
        }
        if inst.result().0 > self.highest_id {
            return Err(beyond_bound(inst));
        }
        let type_id = inst.type_id();
        if type_id == Id::NONE {
            let is_plain = traits.contains(Traits::DESCRIBES) && inst.is_basic() && has_plain_target(**inst);
            return if is_plain { Ok(()) } else { self.check_operands(inst, traits, self.block_start) };
        }
        let ty = module.definition(type_id);
        if ty.index >= index || !TRAITS[ty.op as usize].contains(Traits::TYPE_OF_VALUES) {
            return Err(bad_result_type(inst));
        }
        self.pointer_suspects.consider(inst, ty.op);
        if !self.storage_only.is_empty() && inst.cx.ty(type_id).contains(self.storage_only) {
            return self.check_operands(inst, traits, u32::MAX);
        }
        if !inst.id_operands().all(|(_, id)| self.reaches(id, self.block_start)) {
            self.check_operands(inst, traits, self.block_start)?;
        }
        if !traits.contains(Traits::HAS_USE_RULE) {
            self.set_reach(inst);
        }
        Ok(())
    }

    #[inline]
    fn reaches(&self, id: Id, needed: u32) -> bool {
        self.reach.get(id.0 as usize).is_some_and(|&reach| reach > needed)
    }

    #[inline(never)]
    fn check_operands<'v>(&mut self, inst: &'v Inst<'v>, traits: Traits, needed_reach: u32) -> Result {
        for (position, id) in inst.id_operands() {
            if !self.reaches(id, needed_reach) {
                self.check_operand(inst, traits, position, inst.module().definition(id))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn set_reach(&mut self, value: &Inst<'_>) {
        let Some(reach) = self.reach.get_mut(value.result().0 as usize) else { return };
        *reach = match value.function {
            // Each function's first use of a global variable is recorded.
            None if value.op().is_variable() => 0,
            None => u32::MAX,
            Some(function) if self.entry_end == u32::MAX => function.range.end,
            Some(_) => value.index(),
        };
    }

    #[inline]
    fn check_operand<'v>(&mut self, inst: &'v Inst<'v>, traits: Traits, position: usize, source: Definition) -> Result {
        if source.index >= inst.index() {
            if !source.exists() || !traits.contains(Traits::REFERS_AHEAD) {
                self.check_forward(inst, position, source)?;
            }
        } else if source.ty == Id::NONE && !traits.contains(Traits::TAKES_NON_VALUES) {
            check_non_value(inst, position, source.op)?;
        }
        if TRAITS[source.op as usize].contains(Traits::HAS_USE_RULE)
            && let Some(rule) = super::USE_RULES[source.op as usize]
        {
            rule(inst, position, inst.module().inst(source.index))?;
        }
        inst.function.map_or(Ok(()), |function| self.used_in(function, inst, position, source))
    }

    /// Keeps track of the current function and block.
    #[inline]
    fn follow(&mut self, inst: &Inst<'_>) -> Result {
        match inst.op() {
            Op::Function => {
                self.entry_end = u32::MAX;
                self.block_start = inst.index();
                self.distant.clear();
                self.phis.clear();
            }
            Op::Branch | Op::BranchConditional | Op::Switch => self.entry_end = self.entry_end.min(inst.index()),
            Op::Label => self.block_start = inst.index(),
            Op::Phi => self.phis.push(inst.index()),
            // These may take a pointer, and have no result type by which they would be considered.
            Op::ReturnValue | Op::LifetimeStart | Op::LifetimeStop => self.pointer_suspects.consider(inst, Op::Nop),
            Op::TypeForwardPointer if !self.announced.insert(inst.id(0)) => return Err(announced_twice(inst)),
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn used_in(&mut self, function: &Function, inst: &Inst<'_>, position: usize, source: Definition) -> Result {
        let user = inst.index();
        let Definition { index: definition, op, .. } = source;
        if definition < self.first_function {
            if op.is_variable() && self.last_reference[definition as usize] < function.range.start {
                self.last_reference[definition as usize] = user;
                self.references.push(Reference { variable: inst.id(position), instruction: user });
                if let Some(reach) =
                    self.reach.get_mut(inst.id(position).0 as usize).filter(|_| self.storage_only.is_empty())
                {
                    *reach = function.range.end;
                }
            }
        } else if !function.range.contains(&definition) {
            check_foreign(inst, position, definition)?;
        } else if (self.entry_end..self.block_start).contains(&definition) && op != Op::Label && inst.op() != Op::Phi {
            self.distant.push(DistantUse { definition, user, position });
        }
        if self.storage_only.is_empty() {
            return Ok(());
        }
        super::small_types::check_use(inst, position, source.ty, self.storage_only)
    }

    #[inline(never)]
    fn check_forward(&self, inst: &Inst<'_>, position: usize, source: Definition) -> Result {
        let id = inst.id(position);
        let place = inst.place_of(position);
        if !source.exists() {
            return Err(undefined(place, id));
        }
        let is_allowed = may_refer_ahead(**inst, position) || inst.op().is_type() && self.announced.contains(&id);
        if is_allowed { Ok(()) } else { Err(too_early(inst, place, source.index)) }
    }
}

/// Whether the first operand of `inst` is something later that anything may name.
#[inline]
fn has_plain_target(inst: Raw<'_>) -> bool {
    let target = inst.module().definition(inst.id(0));
    target.exists() && target.index > inst.index() && !TRAITS[target.op as usize].contains(Traits::HAS_USE_RULE)
}

bitflags::bitflags! {
    /// What the opcode alone says about an instruction's ids.
    #[derive(Clone, Copy)]
    struct Traits: u8 {
        /// Any of its operands may be defined later.
        const REFERS_AHEAD = 1;
        /// Any of its operands may be a type, a label, a string or the like.
        const TAKES_NON_VALUES = 1 << 1;
        /// Its result may be a result type.
        const TYPE_OF_VALUES = 1 << 2;
        /// [`Uses::follow`] must see it.
        const FOLLOWED = 1 << 3;
        /// A rule says who may use its result. Few do, and the table of those rules is too large to stay in the cache.
        const HAS_USE_RULE = 1 << 4;
        /// It names or decorates its first operand, and in its [basic](Raw::is_basic) form has no other id.
        const DESCRIBES = 1 << 5;
    }
}

static TRAITS: [Traits; Op::ALL.len()] = by_opcode!(traits);

const fn traits(op: Op) -> Traits {
    use Op::*;
    #[rustfmt::skip]
    let ahead = matches!(
        op,
        Name | MemberName | Decorate | MemberDecorate | DecorateId | DecorateString | MemberDecorateString
            | MemberDecorateIdEXT | EntryPoint | ExecutionMode | ExecutionModeId | TypeForwardPointer
            | ConditionalCapabilityINTEL | ConditionalExtensionINTEL | ConditionalEntryPointINTEL
            | Phi | Branch | SelectionMerge | LoopMerge | ConstantFunctionPointerINTEL | ExtInstWithForwardRefsKHR
    );
    let is_followed = matches!(op, Function | Label | Branch | BranchConditional | Switch | Phi | TypeForwardPointer)
        || matches!(op, ReturnValue | LifetimeStart | LifetimeStop);
    (Traits::REFERS_AHEAD.only_if(ahead))
        .union(Traits::TAKES_NON_VALUES.only_if(takes_non_values(op)))
        .union(Traits::TYPE_OF_VALUES.only_if(op.is_type() && !matches!(op, TypeFunction)))
        .union(Traits::DESCRIBES.only_if(matches!(op, MemberName | Decorate | MemberDecorate)))
        .union(Traits::FOLLOWED.only_if(is_followed))
        .union(Traits::HAS_USE_RULE.only_if(super::use_rule(op).is_some()))
}

impl Traits {
    const fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}

const fn takes_non_values(op: Op) -> bool {
    use Op::*;
    match op {
        Function | SizeOf | ConstantSizeOfEXT | CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV => true,
        UntypedVariableKHR | UntypedArrayLengthKHR | UntypedImageTexelPointerEXT | AbortKHR => true,
        UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR | UntypedVariableLengthArrayINTEL => true,
        UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR | AsmINTEL => true,
        _ => matches!(op.info().class(), Class::TypeDeclaration | Class::Debug | Class::Annotation),
    }
}

/// For the instructions in which only some operands may be defined later.
fn may_refer_ahead(inst: Raw<'_>, position: usize) -> bool {
    use Op::*;
    match inst.op() {
        GroupDecorate | GroupMemberDecorate | BranchConditional | Switch => position > 0,
        FunctionCall | GraphEntryPointARM => position == 0,
        GetKernelWorkGroupSize | GetKernelPreferredWorkGroupSizeMultiple => position == 0,
        GetKernelNDrangeSubGroupCount | GetKernelNDrangeMaxSubGroupSize => position == 1,
        CooperativeMatrixPerElementOpEXT => position == 1,
        CooperativeMatrixReduceEXT => position == 2,
        CooperativeMatrixLoadTensorNV => position > 4,
        EnqueueKernel => position == 6,
        ExtInst => match (inst.extended(), inst.name()) {
            (Some((ExtSet::OpenClDebug | ExtSet::DebugInfo, _)), "DebugFunction") => position == 11,
            (Some((ExtSet::OpenClDebug, _)), "DebugTypeComposite") => position >= 11,
            (Some((ExtSet::DebugInfo, _)), "DebugTypeComposite") => position >= 10,
            _ => false,
        },
        _ => false,
    }
}

#[cold]
fn beyond_bound(inst: &Inst<'_>) -> Diagnostic {
    let bound = inst.cx.header().bound;
    let message = format_args!("the header promises ids below {bound}, but this one is {}", inst.result().0);
    error(inst.place_of_result(), ID_BOUND, message)
}

#[cold]
fn announced_twice(inst: &Inst<'_>) -> Diagnostic {
    let message = format_args!("an earlier `OpTypeForwardPointer` has already announced {}", inst.id(0));
    error(inst.place_of(0), DUPLICATE_TYPE, message)
}

#[cold]
fn bad_result_type(inst: &Inst<'_>) -> Diagnostic {
    let place = inst.place_of_type();
    let id = inst.type_id();
    let Some(source) = inst.cx.def(id) else { return undefined(place, id) };
    if source.index() >= inst.index() {
        return too_early(inst, place, source.index());
    }
    let name = inst.name();
    let found = source.name();
    let message = format_args!("the result type of `{name}` must be a type of values, but {id} is from `{found}`");
    error(place, RESULT_TYPE, message).related(source.place_of_result(), "defined here")
}

/// Checks an operand that is not a value, but a type, a label, a string or the like, defined by `source`.
#[inline(never)]
fn check_non_value<'v>(inst: &'v Inst<'v>, position: usize, source: Op) -> Result {
    use Op::*;
    let is_allowed = match inst.operation().op() {
        Branch | BranchConditional | Switch | SelectionMerge | LoopMerge | Phi => !source.is_type(),
        ExtInst | ExtInstWithForwardRefsKHR => !source.is_type() || only_describes(**inst),
        op => {
            takes_non_values(op)
                || matches!(source, AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL)
        }
    };
    if is_allowed { Ok(()) } else { not_a_value(inst, position) }
}

#[cold]
fn not_a_value<'v>(inst: &'v Inst<'v>, position: usize) -> Result {
    let wants_label = match inst.op() {
        Op::Branch | Op::SelectionMerge | Op::LoopMerge => true,
        Op::BranchConditional | Op::Switch => position > 0,
        op => op == Op::Phi && position % 2 == 1,
    };
    inst.operand(position).require_id(false, if wants_label { "a label" } else { "a value" }).done()
}

/// Checks an id from after the first function's start that is not the user's function's own.
#[inline(never)]
fn check_foreign(inst: &Inst<'_>, position: usize, definition: u32) -> Result {
    let owner = inst.cx.functions.containing(definition).filter(|owner| owner.range.start != definition);
    let Some(owner) = owner else { return Ok(()) };
    let message = format_args!("{} belongs to the function {}, so no other can use it", inst.id(position), owner.id);
    let source = inst.cx.inst(definition).place_of_result();
    Err(error(inst.place_of(position), FOREIGN_ID, message).related(source, "defined here"))
}

#[cold]
fn undefined(place: Place, id: Id) -> Diagnostic {
    error(place, UNDEFINED_ID, format_args!("nothing defines {id}"))
}

#[cold]
fn too_early(inst: &Inst<'_>, place: Place, definition: u32) -> Diagnostic {
    let source = inst.cx.inst(definition);
    let id = source.result();
    let name = inst.name();
    if definition == inst.index() {
        return error(place, FORWARD_REFERENCE, format_args!("`{name}` uses its own result, {id}"));
    }
    let error = error(place, FORWARD_REFERENCE, format_args!("`{name}` uses {id} before it is defined"))
        .related(source.place_of_result(), "defined here");
    match inst.op().is_type() && source.op() == Op::TypePointer {
        true => error.help("announce the pointer type with `OpTypeForwardPointer`"),
        false => error,
    }
}

/// Whether `inst` is debug information or another extended instruction that has no effect on what the module does.
pub(super) fn only_describes(inst: Raw<'_>) -> bool {
    inst.extended().is_some_and(|(set, _)| set.is_non_semantic() || set.is_debug_info())
}

pub(super) const fn use_rule(op: Op) -> Option<UseRule> {
    use Op::*;
    Some(match op {
        Function => |user, position, source| {
            let is_allowed = takes_function(user.op()) || only_describes(**user);
            restrict(is_allowed, user, position, source, "a function, which is not a value")
        },
        TypeFunction => |user, position, source| {
            let is_allowed = match user.op() {
                Function | AsmINTEL => true,
                TypePointer => user.cx.has(self::Capability::FunctionPointersINTEL),
                op => matches!(op.info().class(), Class::Debug | Class::Annotation) || only_describes(**user),
            };
            restrict(is_allowed, user, position, source, "a function type, which is only for `OpFunction`")
        },
        DecorationGroup => |user, position, source| {
            let is_allowed = matches!(user.op(), Name | Decorate | DecorateId | GroupDecorate | GroupMemberDecorate);
            restrict(is_allowed || is_non_semantic(**user), user, position, source, "a decoration group")
        },
        ExtInst | ExtInstWithForwardRefsKHR => |user, position, source| {
            let is_allowed = !is_non_semantic(source) || source.index() > user.index() || is_non_semantic(**user);
            restrict(is_allowed, user, position, source, "non-semantic, so a tool may drop it")
        },
        _ => return None,
    })
}

fn takes_function(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Name | Decorate
            | DecorateId
            | GroupDecorate
            | EntryPoint
            | ConditionalEntryPointINTEL
            | ExecutionMode
            | ExecutionModeId
            | FunctionCall
            | EnqueueKernel
            | GetKernelNDrangeSubGroupCount
            | GetKernelNDrangeMaxSubGroupSize
            | GetKernelWorkGroupSize
            | GetKernelPreferredWorkGroupSizeMultiple
            | GetKernelLocalSizeForSubgroupCount
            | GetKernelMaxNumSubgroups
            | CooperativeMatrixPerElementOpEXT
            | CooperativeMatrixReduceEXT
            | CooperativeMatrixLoadTensorNV
            | ConstantFunctionPointerINTEL
    )
}

fn is_non_semantic(inst: Raw<'_>) -> bool {
    inst.extended().is_some_and(|(set, _)| set.is_non_semantic())
}

#[inline]
fn restrict(is_allowed: bool, user: &Inst<'_>, position: usize, source: Raw<'_>, what: &str) -> Result {
    ensure!(is_allowed, user.place_of(position), RESTRICTED_USE, "`{}` cannot use {}: it is {what}", user.name(),
        source.result(); .related(source.place_of_result(), "defined here"));
    Ok(())
}
