// A callee has an instance for each kind of place, and long arrays change layout in a loop.
struct Row { cells: array<i32, 9> }
@group(0) @binding(0) var<storage, read_write> rows: array<Row>;

fn bump(cell: ptr<storage, i32, read_write>) { *cell += 1; }
fn clear(row: ptr<function, Row>) { row.cells[0] = 0; }

@compute @workgroup_size(1) fn main(@builtin(workgroup_index) i: u32) {
    bump(&rows[i].cells[1]);
    bump(&rows[0].cells[i]);
    var pair = array(rows[1], Row());
    clear(&pair[i]);
}
