//! The debug types. As in SPIR-V, a GLSL type has one for each layout that it has in memory.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_spirv::Id;
use spirea_spirv::grammar::ShaderDebugOp::{
    DebugInfoNone, DebugTypeArray, DebugTypeBasic, DebugTypeComposite, DebugTypeMatrix, DebugTypeMember,
    DebugTypePointer, DebugTypeVector,
};
use spirea_spirv::grammar::StorageClass;

use super::unit::Unit;
use super::writer::{Writer, flags};
use crate::emit::Emitter;
use crate::source::Span;
use crate::types::{Family, Layout, Packing, Scalar, Size, StructId, Type};

/// The tag of a `DebugTypeComposite`.
const STRUCTURE: u32 = 1;

/// The specification's Base Type Attribute Encodings.
fn encoding(scalar: Scalar) -> u32 {
    match scalar.family() {
        // As a float, it would be read as IEEE 754's.
        Family::Encoded(_) => 0,
        Family::Bool => 2,
        Family::Float => 3,
        Family::Signed => 4,
        Family::Unsigned => 6,
    }
}

pub(super) struct Types {
    known: FxHashMap<(Type, Layout), Id>,
    /// The blocks that references point to, as far as they have been described.
    referents: FxHashMap<StructId, Id>,
}

impl Types {
    pub(super) fn new(unit: &mut Unit) -> Self {
        let mut types = Self { known: FxHashMap::default(), referents: FxHashMap::default() };
        for block in referents_in_order(unit.writer.emitter) {
            let id = types.of(unit, Type::Struct(block));
            types.referents.insert(block, id);
        }
        types
    }

    /// The type of a variable or a value.
    pub(super) fn of(&mut self, unit: &mut Unit, ty: Type) -> Id {
        self.laid_out(unit, ty, Layout::NONE)
    }

    fn laid_out(&mut self, unit: &mut Unit, ty: Type, layout: Layout) -> Id {
        if let Type::Reference(block) = ty {
            return self.reference(unit, block);
        } else if let Some(&id) = self.known.get(&(ty, layout)) {
            return id;
        }
        let id = self.describe(unit, ty, layout);
        self.known.insert((ty, layout), id);
        id
    }

    fn describe(&mut self, unit: &mut Unit, ty: Type, layout: Layout) -> Id {
        let types = &unit.writer.emitter.shader.types;
        match ty {
            Type::Void => unit.writer.void,
            Type::Scalar(scalar) => {
                let name = unit.writer.string(scalar.name());
                let [bits, encoding, flags] =
                    [scalar.bits(), encoding(scalar), flags::NONE].map(|it| unit.writer.number(it));
                unit.writer.shared(DebugTypeBasic, &[name, bits, encoding, flags])
            }
            Type::Vector(scalar, size) if let Some(count @ 2..=4) = size.fixed() => {
                let operands = [self.of(unit, Type::Scalar(scalar)), unit.writer.number(count)];
                unit.writer.shared(DebugTypeVector, &operands)
            }
            // A debug vector has at most four components.
            Type::Vector(scalar, size) | Type::CooperativeVector(scalar, size) => {
                self.array(unit, Type::Scalar(scalar), size, layout)
            }
            Type::Matrix { scalar, columns, rows } => {
                let (count, length) = if layout.is_row_major { (rows, columns) } else { (columns, rows) };
                let vector = self.of(unit, Type::vector(scalar, length.into()));
                let count = unit.writer.number(count.into());
                let is_column_major = unit.writer.emitter.filled(Type::BOOL, (!layout.is_row_major).into());
                unit.writer.shared(DebugTypeMatrix, &[vector, count, is_column_major])
            }
            Type::Array(id) => self.array(unit, types[id].element, types[id].size, layout),
            Type::Struct(id) => self.structure(unit, id, types[id].block.map_or(layout, |it| Layout::new(it.packing))),
            _ => opaque(unit, &types.show(ty).to_string(), flags::PUBLIC),
        }
    }

    fn array(&mut self, unit: &mut Unit, element: Type, size: Size, layout: Layout) -> Id {
        let operands = [self.laid_out(unit, element, layout), length(&mut unit.writer, size)];
        unit.writer.shared(DebugTypeArray, &operands)
    }

    fn structure(&mut self, unit: &mut Unit, id: StructId, layout: Layout) -> Id {
        let types = &unit.writer.emitter.shader.types;
        let definition = &types[id];
        // Where the device chooses the layout, the offsets only give the order.
        let (placement, flags) = match layout.packing {
            Packing::None | Packing::Bare => (Layout::new(Packing::Scalar), flags::PUBLIC | flags::UNKNOWN_LAYOUT),
            _ => (layout, flags::PUBLIC),
        };
        let bits = |unit: &mut Unit, bytes: u32| unit.writer.number(bytes.saturating_mul(8));
        let flags = unit.writer.number(flags);
        let mut members = Vec::new();
        for (member, &(offset, extent)) in definition.members.iter().zip(types.place_members(id, placement)) {
            let name = unit.writer.string(member.name);
            let ty = self.laid_out(unit, member.ty, layout.of_member(member));
            let [source, line, column] = unit.place(member.span);
            let operands = [name, ty, source, line, column, bits(unit, offset), bits(unit, extent.size), flags];
            members.push(unit.writer.distinct(DebugTypeMember, &operands));
        }
        let name = unit.writer.string(definition.name);
        let tag = unit.writer.number(STRUCTURE);
        let [source, line, column] = unit.place(definition.members.first().map_or(Span::default(), |it| it.span));
        let size = bits(unit, types.extent(Type::Struct(id), placement).size);
        let head = [name, tag, source, line, column, unit.id, name, size, flags];
        unit.writer.distinct(DebugTypeComposite, &[&head[..], &members].concat())
    }

    /// The set has no forward references, so the one that closes a cycle points to a block that is only named.
    fn reference(&mut self, unit: &mut Unit, block: StructId) -> Id {
        let name = unit.writer.emitter.shader.types[block].name;
        let named = || opaque(unit, name, flags::PUBLIC | flags::FORWARD_DECLARATION);
        let referent = self.referents.get(&block).copied().unwrap_or_else(named);
        let [class, flags] = [StorageClass::PhysicalStorageBuffer.word(), flags::NONE].map(|it| unit.writer.number(it));
        unit.writer.shared(DebugTypePointer, &[referent, class, flags])
    }
}

/// A type with no members and no size. The `@` keeps its link name apart from those of structs.
fn opaque(unit: &mut Unit, name: &str, flags: u32) -> Id {
    let [source, line, column] = unit.place(Span::default());
    let writer = &mut unit.writer;
    let [name, link_name] = [name, &format!("@{name}")].map(|it| writer.string(it));
    let [tag, flags] = [STRUCTURE, flags].map(|it| writer.number(it));
    let size = writer.shared(DebugInfoNone, &[]);
    writer.shared(DebugTypeComposite, &[name, tag, source, line, column, unit.id, link_name, size, flags])
}

/// A length must have 32 or 64 bits, and that of a runtime array is 0.
fn length(writer: &mut Writer, size: Size) -> Id {
    let shader = writer.emitter.shader;
    match shader.types.size_expr(size) {
        Some(expr) if shader.scalar_of(expr).bits() >= 32 => writer.emitter.size(size),
        _ => writer.number(shader.types.default_size(size)),
    }
}

/// The blocks that the module has references to, each after those that it leads to. A chain may be of any length.
fn referents_in_order(emitter: &Emitter) -> Vec<StructId> {
    let types = &emitter.shader.types;
    let referent = |&(ty, _): &(Type, _)| if let Type::Reference(block) = ty { Some(block) } else { None };
    let referents: FxHashSet<_> = emitter.types.keys().filter_map(referent).collect();
    // Each struct, and whether its members have been visited.
    let mut stack: Vec<_> = referents.iter().map(|&block| (block, false)).collect();
    stack.sort_unstable_by_key(|(block, _)| std::cmp::Reverse(block.index()));
    let mut seen = FxHashSet::default();
    let mut order = Vec::new();
    while let Some((id, is_visited)) = stack.pop() {
        if is_visited {
            order.extend(referents.get(&id));
        } else if seen.insert(id) {
            stack.push((id, true));
            for member in &types[id].members {
                if let Type::Struct(inner) | Type::Reference(inner) = types.innermost(member.ty) {
                    stack.push((inner, false));
                }
            }
        }
    }
    order
}
