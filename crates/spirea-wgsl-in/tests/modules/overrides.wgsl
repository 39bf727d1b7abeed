// Defaults that depend on other overrides, and the workgroup memory that they size.
@id(0) override width = 8;
override count = u32(max(width, 2)) * 2;
override gain = 1.5;
override loss = 1 / gain;

struct Tally { total: atomic<u32>, bins: array<u32, 4> }
var<workgroup> tile: array<f32, count>;
var<workgroup> tally: Tally;
var<private> start = vec2(loss);

@compute @workgroup_size(width) fn main(@builtin(local_invocation_index) i: u32) {
    tile[i] = start.x;
    _ = atomicCompareExchangeWeak(&tally.total, 0, workgroupUniformLoad(&tally.bins[0])).exchanged;
}
