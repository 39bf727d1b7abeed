//! What may make, take and hold a logical pointer: one that has no address.

use std::hint::cold_path;

use smallvec::SmallVec;
use spirea_diagnostic::codes;
use spirea_spirv::analysis::{Contains, Form, Type};
use spirea_spirv::by_opcode;
use spirea_spirv::grammar::{AddressingModel, Capability, Class, Op, StorageClass};

use super::variable_pointer;
use crate::rules::Uses;
use crate::rules::prelude::*;

codes! {
    /// A logical pointer is used as if it were a value like any other.
    ///
    /// Under logical addressing a pointer has no bit pattern. It comes from a variable, a parameter or an access chain,
    /// and goes to an instruction that accesses memory or to a call. Variable pointers may also be selected, stored and
    /// returned, but only those into `StorageBuffer` and `Workgroup`. `--relax-logical-pointer` lifts most of this.
    LOGICAL_POINTER = "logical-pointer";
    /// A pointer is selected, stored, returned, compared or stepped without the capability for that.
    ///
    /// `VariablePointersStorageBuffer` allows it for pointers into `StorageBuffer`, and `VariablePointers` for those
    /// into `Workgroup` too.
    VARIABLE_POINTER_CAPABILITY = "variable-pointer-capability";
}

/// What lets an instruction make or take a logical pointer.
#[derive(Clone, Copy, PartialEq)]
enum Allowed {
    Always,
    WithVariablePointers,
    Never,
}

const fn as_result(op: Op) -> Allowed {
    use Op::*;
    match op {
        Variable | UntypedVariableKHR | FunctionParameter | CopyObject => Allowed::Always,
        AccessChain | InBoundsAccessChain | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR => Allowed::Always,
        RawAccessChainNV | ImageTexelPointer | UntypedImageTexelPointerEXT | BufferPointerEXT => Allowed::Always,
        AllocateNodePayloadsAMDX | ConstantFunctionPointerINTEL | Undef => Allowed::Always,
        Select | Phi | Function | FunctionCall | Load | ConstantNull => Allowed::WithVariablePointers,
        PtrAccessChain | UntypedPtrAccessChainKHR => Allowed::WithVariablePointers,
        _ => Allowed::Never,
    }
}

/// Lists only the instructions whose own rules would take a pointer that they may not have.
const fn as_operand(op: Op) -> Allowed {
    use Op::*;
    match op {
        ReturnValue | PtrEqual | PtrNotEqual | PtrDiff => Allowed::WithVariablePointers,
        Bitcast | CompositeConstruct | CompositeConstructReplicateEXT | CompositeInsert | SizeOf => Allowed::Never,
        ConstantComposite | SpecConstantComposite | LifetimeStart | LifetimeStop | GenericPtrMemSemantics => {
            Allowed::Never
        }
        _ => Allowed::Always,
    }
}

pub(super) fn is_logical(cx: &Context<'_>, ty: Type<'_>) -> bool {
    ty.form() == Form::Pointer && ty.contains(Contains::LOGICAL_POINTER) && cx.has_logical_pointers()
}

pub(super) fn require(inst: &Inst<'_>, capability: Capability) -> Result {
    ensure!(inst.cx.has(capability), inst, VARIABLE_POINTER_CAPABILITY,
        "`{}` makes or takes a variable pointer here, which needs the capability {capability}", inst.name();
        .help(format_args!("add `OpCapability {capability}`")));
    Ok(())
}

/// Under the `Logical` model the instruction needs some kind of variable pointers, however relaxed the rules are.
pub(in crate::rules) fn require_variable_pointers(inst: &Inst<'_>) -> Result {
    let is_needed = inst.cx.features.addressing_model == Some(AddressingModel::Logical);
    if is_needed { require(inst, Capability::VariablePointersStorageBuffer) } else { Ok(()) }
}

/// The operand is a pointer that memory can be reached through.
#[inline]
pub(in crate::rules) fn accessible(pointer: Subject<'_>) -> Result<Subject<'_>> {
    let source = pointer.inst.cx.op_of(pointer.value());
    if pointer.form() != Form::Pointer || !matches!(source, Op::Variable | Op::AccessChain) {
        check_accessible_from(&pointer, source)?;
    }
    Ok(pointer)
}

#[cold]
fn check_accessible_from(pointer: &Subject<'_>, source: Op) -> Result {
    let pointer = pointer.pointer()?;
    let cx = pointer.inst.cx;
    let is_accessible = match as_result(source) {
        Allowed::Always => source != Op::Undef,
        Allowed::WithVariablePointers => cx.has(Capability::VariablePointersStorageBuffer),
        Allowed::Never => false,
    };
    let holds = is_accessible || cx.features.addressing_model != Some(AddressingModel::Logical);
    pointer.require_id(holds, "a variable, a parameter or an access chain").code(LOGICAL_POINTER).done()
}

/// `inst` treats every pointer that `ty` is or holds as a variable pointer.
fn may_vary(inst: &Inst<'_>, ty: Type<'_>) -> Result {
    if ty.contains(Contains::FIXED_POINTER) {
        let message =
            format_args!("in `{}`, only pointers into StorageBuffer or Workgroup are allowed, not {ty}", inst.name());
        return Err(declared_here(error(inst, LOGICAL_POINTER, message), ty));
    }
    let is_workgroup = ty.contains(Contains::WORKGROUP_POINTER);
    require(inst, if is_workgroup { Capability::VariablePointers } else { Capability::VariablePointersStorageBuffer })
}

#[cold]
pub(super) fn check_held_pointer(variable: &Inst<'_>, class: StorageClass, data: Type<'_>) -> Result {
    if variable.cx.has_logical_pointers() && !variable.cx.relaxes_pointers() {
        may_vary(variable, data)?;
        ensure!(
            matches!(class, StorageClass::Function | StorageClass::Private),
            variable,
            LOGICAL_POINTER,
            "{} holds a logical pointer, so it must be in Function or Private, not {class}",
            variable.result()
        );
    }
    Ok(())
}

pub(in crate::rules) fn check<'v>(cx: &'v Context<'v>, uses: &Uses, errors: &mut Errors<'v>) {
    if !cx.has_logical_pointers() || cx.relaxes_pointers() {
        return;
    }
    for &index in &uses.pointer_suspects.found {
        errors.check(check_instruction(&cx.at(index)));
    }
    if cx.has(Capability::VariablePointersStorageBuffer) && errors.is_empty() {
        variable_pointer::check(cx, errors);
    }
}

fn check_instruction<'v>(inst: &'v Inst<'v>) -> Result {
    let operands = inst.id_operands().map(|(position, _)| (inst.operand(position), as_operand(inst.op())));
    for (subject, allowed) in operands.chain([(inst.result_type(), as_result(inst.op()))]) {
        match allowed {
            _ if !is_logical(inst.cx, subject.ty) => {}
            Allowed::Always => {}
            Allowed::WithVariablePointers => may_vary(inst, subject.ty)?,
            Allowed::Never => subject.must(false, "not be a logical pointer").code(LOGICAL_POINTER).done()?,
        }
    }
    Ok(())
}

/// The few instructions that may break the rule. The walk notes them as it goes, which spares a pass over the rest.
pub(in crate::rules) struct Suspects {
    found: SmallVec<[u32; 8]>,
    /// The suspicions that an operand can raise in this module.
    of_operands: u8,
}

impl Suspects {
    pub(in crate::rules) fn new(cx: &Context<'_>) -> Self {
        let holds_pointer = |ty: Type<'_>| ty.form() != Form::Pointer && ty.contains(Contains::POINTER);
        Self {
            found: SmallVec::new(),
            of_operands: if cx.types().any(holds_pointer) { TAKES | BUILDS_FROM } else { TAKES },
        }
    }

    /// `type_op` declares the result type of `inst`.
    #[inline]
    pub(in crate::rules) fn consider(&mut self, inst: &Inst<'_>, type_op: Op) {
        static SUSPICIONS: [u8; Op::ALL.len()] = by_opcode!(suspicions);
        let gives_pointer = matches!(type_op, Op::TypePointer | Op::TypeUntypedPointerKHR);
        if SUSPICIONS[inst.op() as usize] & (self.of_operands | (u8::from(gives_pointer) * MAKES)) != 0 {
            cold_path();
            self.found.push(inst.index());
        }
    }
}

// The ways in which an instruction may break the rule.
const MAKES: u8 = 1;
const TAKES: u8 = 2;
/// By the instruction's own rule, a part can be a pointer only if the type of the whole holds one.
const BUILDS_FROM: u8 = 4;

const fn suspicions(op: Op) -> u8 {
    let by_operand = match (as_operand(op), op.info().class()) {
        (Allowed::Always, _) => 0,
        (_, Class::Composite | Class::ConstantCreation) => BUILDS_FROM,
        _ => TAKES,
    };
    if matches!(as_result(op), Allowed::Always) { by_operand } else { by_operand | MAKES }
}
