//! The IR as text, for tests and for debugging. Values are numbered as they appear, so dead ones leave no gaps.

use std::fmt;
use std::fmt::{Display, Formatter};

use rustc_hash::FxHashMap;

use crate::{Array, Block, ImageArgs, Inst, Kind, Length, Marks, Module, Op, Scalar, Type, Value};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut printer = Printer { m: self, numbers: FxHashMap::default() };
        for global in self.globals.values().iter().filter(|it| matches!(self.op(it.place), Op::Global(_))) {
            let name = printer.operand(global.place);
            let ty = self.describe(self.ty(global.place));
            let attachment = global.attachment.map(|index| format!(" attachment {index}")).unwrap_or_default();
            writeln!(f, "{:?} {name}: {ty}{attachment}{}", global.space, self[global.place].marks)?;
            for member in self.types.members(self.ty(global.place)).iter().filter(|it| !it.marks.is_empty()) {
                writeln!(f, "  .{}{}", self.text(member.name), member.marks)?;
            }
        }
        printer.block(f, self.overrides, 0)?;
        for function in self.call_order.iter().map(|&function| &self.functions[function]) {
            let param = |&it: &Value| format!("{}: {}", printer.operand(it), self.describe(self.ty(it)));
            let params: Vec<_> = function.params.iter().map(param).collect();
            writeln!(
                f,
                "fn {}({}) -> {}",
                self.text(function.name),
                params.join(", "),
                self.describe(function.result)
            )?;
            printer.block(f, function.body, 1)?;
        }
        Ok(())
    }
}

impl Display for Marks {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.iter_names().try_for_each(|(name, _)| write!(f, " #{}", name.to_lowercase()))
    }
}

impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Bool => f.write_str("bool"),
            Kind::Signed => write!(f, "i{}", self.bits),
            Kind::Unsigned => write!(f, "u{}", self.bits),
            Kind::Float => write!(f, "f{}", self.bits),
        }
    }
}

impl Module {
    pub(crate) fn describe(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".to_owned(),
            Type::AccelerationStructure => "acceleration structure".to_owned(),
            Type::RayQuery => "ray query".to_owned(),
            Type::Address => "address".to_owned(),
            Type::Scalar(scalar) => scalar.to_string(),
            Type::Vector(scalar, count) => format!("{scalar}x{count}"),
            Type::Matrix { scalar, columns, rows } => format!("{scalar}x{columns}x{rows}"),
            Type::Packed(scalar, count) => format!("packed {scalar}x{count}"),
            Type::Atomic(scalar) => format!("atomic {scalar}"),
            Type::Array(id) => {
                let Array { element, length } = self.types.arrays[id];
                let length = match length {
                    Length::Fixed(count) => count.to_string(),
                    Length::Specialized { room, .. } => format!("{room}?"),
                    Length::Override(_) | Length::Runtime => "?".to_owned(),
                };
                format!("[{}; {length}]", self.describe(element))
            }
            Type::Struct(id) => format!("struct {}", self.text(self.types.structs[id].name)).trim_end().to_owned(),
            Type::Texture(texture) => {
                format!("texture {}{}", texture.dim, if texture.is_depth { " depth" } else { "" })
            }
            Type::Combined(texture) => format!("combined {}", texture.dim),
            Type::Sampler { compares } => format!("sampler{}", if compares { " comparing" } else { "" }),
        }
    }
}

struct Printer<'m> {
    m: &'m Module,
    numbers: FxHashMap<Value, usize>,
}

impl Printer<'_> {
    fn block(&mut self, f: &mut Formatter<'_>, block: Block, depth: usize) -> fmt::Result {
        let m = self.m;
        let indent = "  ".repeat(depth);
        for &value in &m.blocks[block] {
            let Inst { op, ty, .. } = m[value];
            let result = match ty {
                _ if op.has_blocks() => format!("{}: ", self.operand(value)),
                Type::Void => String::new(),
                _ => format!("{}: {} = ", self.operand(value), m.describe(ty)),
            };
            let line = format!("{indent}{result}{} {}", self.operation(value), self.operands(value));
            writeln!(f, "{}{}", line.trim_end(), m[value].marks)?;
            for (index, child) in m.children(value).into_iter().enumerate() {
                match op {
                    Op::Switch(cases) => {
                        let case = &m.cases[cases][index];
                        let labels = case.selectors.iter().map(|&it| self.operand(it));
                        let labels: Vec<_> = labels.chain(case.is_default.then(|| "default".to_owned())).collect();
                        writeln!(f, "{indent}case {}", labels.join(", "))?;
                    }
                    _ if index == 0 || m.blocks[child].is_empty() => {}
                    Op::If(..) => writeln!(f, "{indent}else")?,
                    _ => writeln!(f, "{indent}continuing")?,
                }
                self.block(f, child, depth + 1)?;
            }
        }
        Ok(())
    }

    fn operation(&mut self, value: Value) -> String {
        let m = self.m;
        match m.op(value) {
            Op::Binary(op) => format!("{op:?}"),
            Op::Math(math) => format!("{math:?}"),
            Op::Swizzle(picks) => format!("Swizzle{:?}", &picks[..m.ty(value).components() as usize]),
            Op::Call(function) => format!("Call {}", m.text(m.functions[function].name)),
            Op::Intrinsic(intrinsic) => m.intrinsics[intrinsic].name.to_string(),
            Op::Print(format) => format!("Print {:?}", m.text(format)),
            Op::If(..) => "If".to_owned(),
            Op::Switch(_) => "Switch".to_owned(),
            Op::Loop(..) => "Loop".to_owned(),
            Op::Break(construct) => format!("Break {}", self.operand(construct)),
            op => format!("{op:?}"),
        }
    }

    fn operands(&mut self, value: Value) -> String {
        let m = self.m;
        let present = m.args(value).enumerate().filter(|&(_, arg)| arg != Value::NONE);
        let operands: Vec<_> = present
            .map(|(index, arg)| match m.op(value) {
                Op::Image(_) => format!("{} {}", ImageArgs::NAMES[index], self.operand(arg)),
                _ => self.operand(arg),
            })
            .collect();
        operands.join(", ")
    }

    fn operand(&mut self, value: Value) -> String {
        let m = self.m;
        let sigil = match m.op(value) {
            _ if m[value].marks.contains(Marks::UNDEFINED) => return "undefined".to_owned(),
            op @ (Op::Deref | Op::Texel | Op::Choice) => return format!("{op:?}({})", self.operands(value)),
            Op::Constant(bits) => return m.ty(value).scalar().map_or(0.0, |scalar| scalar.decode(bits)).to_string(),
            Op::Zero => return "zero".to_owned(),
            Op::Composite | Op::Combine => return format!("({})", self.operands(value)),
            Op::Access => {
                let root = self.operand(m.root(value));
                return m.path(value).fold(root, |text, index| format!("{text}[{}]", self.operand(index)));
            }
            Op::Global(_) => '@',
            Op::Local | Op::Reference => '$',
            _ => '%',
        };
        let next = self.numbers.len();
        match &*m.text(m[value].name) {
            "" => format!("{sigil}{}", self.numbers.entry(value).or_insert(next)),
            name => format!("{sigil}{name}"),
        }
    }
}
