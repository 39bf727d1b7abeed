//! A reflection as tables for a person.

use std::fmt::{self, Display, Formatter};

use crate::data::{Block, Count, Descriptor, EntryPoint, Image, Member, Reflection, Slot, Type, Variable};
use crate::names::mention;

/// One longer cell does not widen its whole column.
const MAX_COLUMN_WIDTH: usize = 48;

impl Display for Reflection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "SPIR-V {}", self.spirv_version)?;
        for (title, names) in
            [("capabilities", self.capabilities.join(", ")), ("extensions", self.extensions.join(", "))]
        {
            if !names.is_empty() {
                writeln!(f, "{title}: {}", printable(&names))?;
            }
        }
        self.entry_points.iter().try_for_each(|entry| self.write_entry_point(f, entry))?;

        let head = ["set", "binding", "name", "descriptor", "count", "type", "size", "access", "used by"];
        section(f, "descriptors", head, self.descriptors.iter().map(|descriptor| self.descriptor_row(descriptor)))?;
        for (title, blocks) in [("push constants", &self.push_constants), ("shader records", &self.shader_records)] {
            let head = ["name", "type", "offset", "size", "used by"];
            section(f, title, head, blocks.iter().map(|block| self.block_row(block)))?;
        }
        let constants = self.specialization_constants.iter().map(|constant| {
            [
                constant.id.to_string(),
                cell(&constant.name),
                self.type_name(constant.type_index),
                cell(&constant.default),
            ]
        });
        section(f, "specialization constants", ["id", "name", "type", "default"], constants)?;
        self.types.iter().try_for_each(|ty| self.write_struct(f, ty))
    }
}

impl Reflection {
    fn write_entry_point(&self, f: &mut Formatter<'_>, entry: &EntryPoint) -> fmt::Result {
        write!(f, "\n{} entry point {}", entry.stage, printable(&entry.name))?;
        if let Some(size) = entry.workgroup_size {
            write!(f, ", workgroup size {}", size.map(count_text).join(" x "))?;
        }
        writeln!(f)?;
        let row = |direction: &str, variable: &Variable| {
            let [place, qualifiers] = slot_cells(variable.slot.as_ref());
            [direction.to_owned(), place, cell(&variable.name), self.type_name(variable.type_index), qualifiers]
        };
        let inputs = entry.inputs.iter().map(|input| row("in", input));
        let outputs = entry.outputs.iter().map(|output| row("out", output));
        table(f, ["", "location", "name", "type", "qualifiers"], inputs.chain(outputs).collect())
    }

    fn descriptor_row(&self, descriptor: &Descriptor) -> [String; 9] {
        let attachment = descriptor.input_attachment_index.map(|index| format!(" {index}"));
        [
            descriptor.set.to_string(),
            descriptor.binding.to_string(),
            cell(&descriptor.name),
            format!("{}{}", descriptor.descriptor_type, cell(&attachment)),
            descriptor.count.map_or("any".to_owned(), count_text),
            descriptor.image.as_ref().map_or_else(|| self.type_name(descriptor.type_index), image_text),
            cell(&descriptor.size),
            descriptor.access.to_string(),
            self.users(&descriptor.entry_points),
        ]
    }

    fn block_row(&self, block: &Block) -> [String; 5] {
        let (ty, users) = (self.type_name(block.type_index), self.users(&block.entry_points));
        [cell(&block.name), ty, block.offset.to_string(), cell(&block.size), users]
    }

    fn write_struct(&self, f: &mut Formatter<'_>, ty: &Type) -> fmt::Result {
        let Some(members) = &ty.members else { return Ok(()) };
        let size = ty.size.map(|size| format!(", {size} bytes"));
        let head = ["offset", "size", "location", "name", "type", "stride", "qualifiers"];
        section(f, &format!("struct {}{}", ty.name, cell(&size)), head, members.iter().map(|it| self.member_row(it)))
    }

    fn member_row(&self, member: &Member) -> [String; 7] {
        let array = self.types.get(member.type_index).and_then(|ty| ty.stride).map(|stride| stride.to_string());
        let line = if member.row_major == Some(true) { "row" } else { "column" };
        let matrix = member.matrix_stride.map(|stride| format!("{stride} a {line}"));
        let strides = [array, matrix].into_iter().flatten().collect::<Vec<_>>().join(", ");
        let ([place, qualifiers], ty) = (slot_cells(member.slot.as_ref()), self.type_name(member.type_index));
        [cell(&member.offset), cell(&member.size), place, cell(&member.name), ty, strides, qualifiers]
    }

    fn type_name(&self, index: usize) -> String {
        cell(&self.types.get(index).map(|ty| mention(&ty.name)))
    }

    fn users(&self, indices: &[usize]) -> String {
        let names: Vec<_> =
            indices.iter().filter_map(|&index| Some(mention(&self.entry_points.get(index)?.name))).collect();
        if names.is_empty() { "(unused)".to_owned() } else { names.join(", ") }
    }
}

fn cell(value: &Option<impl Display>) -> String {
    value.as_ref().map(ToString::to_string).unwrap_or_default()
}

fn count_text(count: Count) -> String {
    let value = count.value.map_or("?".to_owned(), |value| value.to_string());
    match count.spec_id {
        Some(id) => format!("{value} (constant {id})"),
        None if count.specializable => format!("{value} (specializable)"),
        None => value,
    }
}

/// The location or built-in, and the qualifiers.
fn slot_cells(slot: Option<&Slot>) -> [String; 2] {
    let Some(slot) = slot else { return Default::default() };
    let component = slot.component.map(|component| format!(" component {component}"));
    let index = slot.index.map(|index| format!(" index {index}"));
    [[cell(&slot.built_in), cell(&slot.location), cell(&component), cell(&index)].concat(), slot.qualifiers.join(", ")]
}

fn image_text(image: &Image) -> String {
    let traits =
        [(image.arrayed, " array"), (image.multisampled, " multisampled"), (image.depth == Some(true), " depth")];
    let traits: String = traits.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect();
    format!("{}{traits} of {}", image.dimension, image.format.unwrap_or(&image.sampled_type))
}

/// Names come from the module, and must not steer the terminal.
fn printable(text: &str) -> String {
    let reorders_or_breaks = |it| matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|it: char| it.is_control() || reorders_or_breaks(it), "\u{fffd}")
}

/// Writes a title and a table, unless there are no rows.
fn section<const N: usize>(
    f: &mut Formatter<'_>,
    title: &str,
    head: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let rows: Vec<_> = rows.collect();
    if !rows.is_empty() {
        writeln!(f, "\n{}", printable(title))?;
    }
    table(f, head, rows)
}

/// Lines the columns up, and leaves out those that are empty.
fn table<const N: usize>(f: &mut Formatter<'_>, head: [&str; N], mut rows: Vec<[String; N]>) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    let widths: [Option<usize>; N] = std::array::from_fn(|column| {
        let widest = rows.iter().map(|row| row[column].chars().count()).max().filter(|&width| width > 0)?;
        Some(widest.max(head[column].len()).min(MAX_COLUMN_WIDTH))
    });
    rows.insert(0, head.map(str::to_owned));
    rows.iter().try_for_each(|row| {
        let cells = row.iter().zip(widths).filter_map(|(text, width)| Some(format!("  {text:0$}", width?)));
        writeln!(f, "{}", printable(cells.collect::<String>().trim_end()))
    })
}
