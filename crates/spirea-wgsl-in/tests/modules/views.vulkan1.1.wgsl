// Views of a buffer, subgroups, and an atomic of 64 bits.
enable subgroups, atomic_vec2u_min_max;

struct List { weight: f32, items: array<vec2i> }
@group(0) @binding(0) var<storage, read_write> bytes: buffer;
@group(0) @binding(1) var<storage, read_write> nearest: atomic<vec2u>;

fn last(list: ptr<storage, List, read_write>) -> vec2i {
    return list.items[arrayLength(&list.items) - 1];
}

@compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {
    let item = last(bufferArrayView<List>(&bytes, lane * 8, 24));
    *bufferView<f32>(&bytes, 4) = subgroupInclusiveAdd(f32(item.x));
    atomicStoreMin(&nearest, vec2(lane, bufferLength(&bytes)));
}
