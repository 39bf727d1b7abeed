//! Constants, and specialization constants with the expressions of them.

use spirea_spirv::analysis::Contains;
use spirea_spirv::grammar::{Decoration, StorageClass};

use super::arithmetic::Operands;
use super::*;

impl Importer<'_> {
    pub(super) fn constant(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        if !inst.op().is_constant() && inst.op() != Spv::Undef {
            return Err(self.unsupported(inst));
        }
        let ty = self.data_type(inst.type_id())?;
        let value = match (inst.op(), ty) {
            (Spv::ConstantTrue | Spv::SpecConstantTrue, _) => self.m.bool(true),
            (Spv::ConstantFalse | Spv::SpecConstantFalse | Spv::ConstantNull | Spv::Undef, _) => self.m.zero(ty),
            (Spv::Constant | Spv::SpecConstant, Type::Scalar(scalar)) => {
                self.m.constant(scalar, u64::from(inst.word(1)) << 32 | u64::from(inst.word(0)))
            }
            (Spv::ConstantComposite | Spv::SpecConstantComposite, _) => {
                let parts = self.operands_from(inst, 0)?;
                self.composite(ty, &parts)?
            }
            (Spv::ConstantCompositeReplicateEXT | Spv::SpecConstantCompositeReplicateEXT, _) => {
                self.replicate(ty, inst)?
            }
            (Spv::SpecConstantOp, _) => {
                let op = Spv::from_word(inst.word(0)).unwrap_or(Spv::Nop);
                self.spec_operation(op, ty, Operands { inst, first: 1 })?
            }
            _ => return Err(self.unsupported(inst)),
        };
        if inst.op() != Spv::SpecConstantOp || !self.m.op(value).floats() {
            self.give_name(value, inst.result());
        }
        Ok(value)
    }

    /// Validation cannot count the elements of an array whose length is specialized.
    pub(super) fn composite(&mut self, ty: Type, parts: &[Value]) -> Result<Value> {
        if matches!(ty, Type::Array(_)) && self.m.types.part_count(ty) != Some(parts.len() as u32) {
            let message =
                format_args!("the array is given {} elements, which is not its specialized length", parts.len());
            return Err(unsupported_type(&self.m, message).help("give the constant another value with --spec-const"));
        }
        Ok(self.m.construct(ty, parts))
    }

    pub(super) fn replicate(&mut self, ty: Type, inst: SpvInst<'_>) -> Result<Value> {
        const MAX_COPIES: u32 = 65_535;
        let count = self.m.types.part_count(ty).filter(|&count| count <= MAX_COPIES);
        let count = count.ok_or_else(|| {
            too_complex(&self.m, format_args!("more than {MAX_COPIES} copies of a value"))
                .help("fill the array in a loop")
        })?;
        let parts = vec![self.operand(inst, 0)?; count as usize];
        self.m.check_growth()?;
        Ok(self.m.construct(ty, &parts))
    }

    fn spec_operation(&mut self, op: Spv, ty: Type, operands: Operands<'_>) -> Result<Value> {
        let start = self.m.pending.len();
        let value = self.operation(op, ty, operands)?;
        if self.m.pending[start..].iter().any(|&built| !self.m.effects(built).is_empty()) {
            self.m.pending.truncate(start);
            return Err(too_complex(&self.m, "a specialization constant changes one part of a large composite")
                .help("make the change in a function, or list all the parts"));
        }
        Ok(value)
    }

    /// Imports every specialization constant, used or not, since the host may set any of them.
    pub(super) fn spec_constants(&mut self) -> Result {
        let spirv = self.spirv;
        if spirv.types().any(|ty| ty.contains(Contains::SPEC_ARRAY)) {
            self.fix_array_lengths();
        }
        let (mark, mut by_id) = (self.m.begin(), FxHashMap::default());
        let first_function = spirv.functions.all().first().map_or(0, |function| function.range.start);
        for inst in
            (0..first_function).filter(|&index| spirv.op_at(index).is_spec_constant()).map(|index| spirv.inst(index))
        {
            self.m.origin = inst.index();
            match (self.constant(inst), spirv.decorations.value(inst.result(), Decoration::SpecId)) {
                (Ok(value), None) => self.known[inst.result()].value = value,
                (Ok(default), Some(id)) => {
                    self.check_chosen_value(id, self.m.ty(default))?;
                    let first = *by_id.entry(id).or_insert_with(|| self.settable(inst.result(), id, default));
                    self.known[inst.result()].value = self.share(id, first, default)?;
                }
                (Err(error), _) => _ = self.failed.insert(inst.result(), error),
            }
        }
        self.m.finish(mark, self.m.overrides);
        Ok(())
    }

    fn check_chosen_value(&self, id: u32, ty: Type) -> Result {
        let Some((&value, scalar)) = self.options.spec_constants.get(&id).zip(ty.scalar()) else { return Ok(()) };
        let held = scalar.decode(scalar.encode(value) & (u64::MAX >> (64 - scalar.bits)));
        if held == value || scalar.kind == Kind::Float && held.is_finite() {
            return Ok(());
        }
        let message = format_args!("specialization constant {id} is of type {scalar}, which has no value {value:?}");
        Err(self.m.refuse(CONSTANT_VALUE, message).help(format_args!("give `--spec-const {id}=` a value of that type")))
    }

    fn settable(&mut self, result: Id, id: u32, mut default: Value) -> Value {
        let Inst { name, ty, .. } = self.m[default];
        if let Some(&value) = self.options.spec_constants.get(&id) {
            default = self.m.number(ty, value);
        }
        let value = if self.fixed.contains(&result) {
            self.m.fixed_constants.push(FixedConstant { id, value: default });
            default
        } else {
            self.m.emit(Op::Override(id), ty, &[default])
        };
        self.m[value].name = name;
        value
    }

    /// Constants with one id are set together, so they are one override, as long as their defaults agree.
    fn share(&mut self, id: u32, first: Value, default: Value) -> Result<Value> {
        let first_default = self.m.arg(first, 0).get().unwrap_or(first);
        let agree = self.m.op(first_default) == self.m.op(default) || self.options.spec_constants.contains_key(&id);
        let bits = |value| self.m.ty(value).scalar().map(|scalar| scalar.bits);
        if !agree || bits(first) != bits(default) {
            let message = format_args!("specialization constants that share the id {id} differ in size or default");
            return Err(self.m.refuse(UNSUPPORTED_DECORATION, message).help("give it one value with --spec-const"));
        }
        Ok(self.m.bitcast(first, self.m.ty(default)))
    }

    /// Finds the constants behind the lengths that must be known now: all but those of arrays that are only ever a
    /// workgroup variable's own type.
    fn fix_array_lengths(&mut self) {
        let spirv = self.spirv;
        let mut pending = Vec::new();
        let mut need = |ty: Id| pending.push(spirv.ty(ty).length_id());
        for inst in spirv.instructions() {
            match inst.op() {
                Spv::TypePointer if inst.get(0) == Some(StorageClass::Workgroup) => {}
                Spv::CopyMemory => need(spirv.type_of(inst.id(0)).pointee().id()),
                op if op.is_type() => inst.id_operands().for_each(|(_, id)| need(id)),
                // A null initializer says what workgroup memory does anyway.
                Spv::ConstantNull => {}
                Spv::Store => need(spirv.type_id_of(inst.id(1))),
                _ => need(inst.type_id()),
            }
        }
        let mut by_number = FxHashMap::<_, Vec<_>>::default();
        for applied in spirv.decorations.all().iter().filter(|it| it.kind == Decoration::SpecId) {
            by_number.entry(applied.value).or_default().push(applied.target);
        }
        while let Some(id) = pending.pop() {
            if let Some(def) = spirv.def(id).filter(|def| def.op().is_spec_constant())
                && self.fixed.insert(id)
            {
                pending.extend(def.id_operands().map(|(_, operand)| operand));
                let number = spirv.decorations.value(id, Decoration::SpecId);
                pending.extend(number.and_then(|number| by_number.remove(&number)).unwrap_or_default());
            }
        }
    }
}
