//! Evaluates a module's constants, composites included, with no constant overridden.

use std::ops::Range;

use spirea_number::{Fault, Number};
use spirea_spirv::analysis::{Form, Type};
use spirea_spirv::grammar::{Decoration, Op};
use spirea_spirv::{Id, IdMap, Inst, Program, evaluate, literal_bits};

/// How many parts may be looked up, beyond one for each word of the module. After that, parts have no value.
const FREE_STEPS: usize = 1 << 20;

/// An index into [`Values::nodes`]. `None` is a value that is undefined, or that cannot be worked out.
type Value = Option<usize>;

/// A composite shares its parts with those that it was made from, since one instruction can make a huge one.
#[derive(Clone)]
enum Node {
    Number(Number),
    /// The null composite of this type.
    Null(Id),
    /// A run of [`Values::parts`].
    Parts(Range<usize>),
    Replicated(Value),
    Inserted {
        whole: Value,
        index: u32,
        part: Value,
    },
}

pub(super) struct Values<'p> {
    program: &'p Program<'p>,
    by_id: IdMap<Value>,
    nodes: Vec<Node>,
    parts: Vec<Value>,
    steps_left: usize,
}

impl<'p> Values<'p> {
    /// A constant comes after its operands, so one pass evaluates them all.
    pub(super) fn new(program: &'p Program<'p>) -> Self {
        let steps_left = FREE_STEPS + program.words().len();
        let mut values = Self { program, by_id: program.id_map(), nodes: Vec::new(), parts: Vec::new(), steps_left };
        for inst in program.globals().filter(|inst| inst.op().is_constant()) {
            values.by_id[inst.result()] = values.constant(inst);
        }
        values
    }

    /// The value of the scalar constant `id`.
    pub(super) fn number(&self, id: Id) -> Option<Number> {
        self.number_in(self.by_id[id])
    }

    fn number_in(&self, value: Value) -> Option<Number> {
        if let Node::Number(number) = self.nodes[value?] { Some(number) } else { None }
    }

    fn add(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        Some(self.nodes.len() - 1)
    }

    fn scalar(&mut self, ty: Type, bits: u64) -> Value {
        self.add(Node::Number(Number::from_bits(ty.number_type()?, bits)))
    }

    fn null(&mut self, ty: Type) -> Value {
        if ty.form() == Form::Scalar { self.scalar(ty, 0) } else { self.add(Node::Null(ty.id())) }
    }

    fn composite(&mut self, parts: Vec<Value>) -> Value {
        let start = self.parts.len();
        self.parts.extend(parts);
        self.add(Node::Parts(start..self.parts.len()))
    }

    fn constant(&mut self, inst: Inst) -> Value {
        use Op::*;
        let ty = self.program.ty(inst.type_id());
        match inst.op() {
            Constant | SpecConstant => self.scalar(ty, literal_bits(inst.args())),
            ConstantTrue | SpecConstantTrue => self.scalar(ty, 1),
            ConstantFalse | SpecConstantFalse | ConstantNull => self.null(ty),
            ConstantComposite | SpecConstantComposite => {
                self.composite(inst.ids_from(0).map(|id| self.by_id[id]).collect())
            }
            ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT => {
                self.add(Node::Replicated(self.by_id[inst.id(0)]))
            }
            SpecConstantOp => self.operation(ty, inst),
            _ => None,
        }
    }

    fn operation(&mut self, ty: Type, inst: Inst) -> Value {
        let [first, second, third] = [1, 2, 3].map(|position| self.by_id[inst.id(position)]);
        match Op::from_word(inst.word(0))? {
            Op::CompositeExtract => inst.words_from(2).iter().fold(first, |whole, &index| self.part(whole, index)),
            Op::CompositeInsert => self.insert(second, inst.words_from(3), first),
            Op::VectorShuffle => self.shuffle(inst),
            Op::Select if let Some(condition) = self.number_in(first) => choose(condition, second, third),
            _ if self.converts_in_its_own_way(inst.result()) => None,
            op => self.each_component(op, ty, inst),
        }
    }

    fn converts_in_its_own_way(&self, id: Id) -> bool {
        let decorations = self.program.decorations.of(id);
        decorations.iter().any(|it| matches!(it.kind, Decoration::FPRoundingMode | Decoration::SaturatedConversion))
    }

    /// One part of a composite.
    fn part(&mut self, mut whole: Value, wanted: u32) -> Value {
        loop {
            self.steps_left = self.steps_left.checked_sub(1)?;
            match self.nodes[whole?].clone() {
                Node::Number(_) => return None,
                Node::Null(ty) => {
                    let ty = self.program.ty(ty);
                    return self.null(if ty.form() == Form::Struct { ty.member(wanted) } else { ty.element() });
                }
                Node::Parts(run) => return *self.parts[run].get(wanted as usize)?,
                Node::Replicated(part) => return part,
                Node::Inserted { index, part, .. } if index == wanted => return part,
                Node::Inserted { whole: earlier, .. } => whole = earlier,
            }
        }
    }

    /// `whole`, with `part` at the end of `path`.
    fn insert(&mut self, mut whole: Value, path: &[u32], part: Value) -> Value {
        let mut enclosing = Vec::with_capacity(path.len());
        for &index in path {
            enclosing.push((whole, index));
            whole = self.part(whole, index);
        }
        enclosing.into_iter().rfold(part, |part, (whole, index)| self.add(Node::Inserted { whole, index, part }))
    }

    fn shuffle(&mut self, inst: Inst) -> Value {
        let (first, second) = (self.by_id[inst.id(1)], self.by_id[inst.id(2)]);
        let first_length = self.length(self.program.type_of(inst.id(1)))?;
        let pick = |&index: &u32| match index {
            u32::MAX => None,
            _ if index < first_length => self.part(first, index),
            _ => self.part(second, index - first_length),
        };
        let parts = inst.words_from(3).iter().map(pick).collect();
        self.composite(parts)
    }

    /// How many components a vector has.
    fn length(&self, ty: Type) -> Option<u32> {
        match ty.op() {
            Op::TypeVector => Some(ty.count()),
            Op::TypeVectorIdEXT => self.number(ty.def()?.id(1))?.bits().try_into().ok(),
            _ => None,
        }
    }

    fn each_component(&mut self, op: Op, ty: Type, inst: Inst) -> Value {
        const MOST_OPERANDS: usize = 3;
        let operands: Vec<Value> = inst.ids_from(1).take(MOST_OPERANDS).map(|id| self.by_id[id]).collect();
        if ty.form() == Form::Scalar {
            return self.component(op, ty, &operands);
        }
        let length = self.length(ty).filter(|&length| length as usize <= self.steps_left)?;
        self.steps_left -= length as usize;
        let component = |index| {
            let operands: Vec<Value> = operands.iter().map(|&operand| self.part(operand, index)).collect();
            self.component(op, ty, &operands)
        };
        let parts = (0..length).map(component).collect();
        self.composite(parts)
    }

    fn component(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if let (Op::Select, &[condition, accept, reject]) = (op, operands) {
            return choose(self.number_in(condition)?, accept, reject);
        }
        let numbers: Vec<Number> = operands.iter().map(|&operand| self.number_in(operand)).collect::<Option<_>>()?;
        let outcome = evaluate(op, ty.number_type()?, &numbers)?;
        // SPIR-V leaves a long shift open. Shifting every bit out is as good a default as any.
        let has_value = matches!(outcome.fault, None | Some(Fault::Overflow | Fault::ShiftTooFar));
        if has_value { self.add(Node::Number(outcome.value)) } else { None }
    }
}

/// What is not chosen need have no value.
fn choose(condition: Number, accept: Value, reject: Value) -> Value {
    if condition.bits() != 0 { accept } else { reject }
}
