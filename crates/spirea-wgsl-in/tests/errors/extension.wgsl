enable f61;
//> 1:8 there is no extension named `f61`
//>     did you mean `f16`?

enable chromium_experimental_subgroup_matrix;
//> 1:8 `chromium_experimental_subgroup_matrix` is one implementation's own extension, and not part of WGSL

enable pointer_composite_access;
//> 1:8 `pointer_composite_access` needs no `enable`
//>     write `requires pointer_composite_access;`, or nothing

requires f16;
//> 1:10 `f16` is not a language extension
//>     write `enable f16;`

requires nothing_of_the_kind;
//> 1:10 there is no extension named `nothing_of_the_kind`

alias A = f16;
//> 1:11 `f16` needs the extension `f16`
//>     start the source with `enable f16;`

alias A = vec2h;
//> 1:11 `f16` needs the extension `f16`
//>     start the source with `enable f16;`

const a = 1h;
//> 1:11 the suffix `h` needs the extension `f16`
//>     start the source with `enable f16;`

fn f() { _ = subgroupElect(); }
//> 1:14 `subgroupElect` needs the extension `subgroups`
//>     start the source with `enable subgroups;`

struct S { @builtin(subgroup_size) a: u32 }
//> 1:21 `subgroup_size` needs the extension `subgroups`
//>     start the source with `enable subgroups;`

struct S { @builtin(clip_distances) a: array<f32, 2> }
//> 1:21 `clip_distances` needs the extension `clip_distances`
//>     start the source with `enable clip_distances;`

struct S { @builtin(primitive_index) a: u32 }
//> 1:21 `primitive_index` needs the extension `primitive_index`
//>     start the source with `enable primitive_index;`

struct S { @location(0) @blend_src(0) a: f32, @location(0) @blend_src(1) b: f32 }
//> 1:25 `@blend_src` needs the extension `dual_source_blending`
//>     start the source with `enable dual_source_blending;`
//> 1:60 `@blend_src` needs the extension `dual_source_blending`
//>     start the source with `enable dual_source_blending;`

enable subgroups; @compute @workgroup_size(4) @subgroup_size(4) fn f() {}
//> 1:47 `@subgroup_size` needs the extension `subgroup_size_control`
//>     start the source with `enable subgroup_size_control;`

alias A = atomic<vec2u>;
//> 1:18 `atomic<vec2u>` needs the extension `atomic_vec2u_min_max`
//>     start the source with `enable atomic_vec2u_min_max;`

enable f16, subgroup;
//> 1:13 there is no extension named `subgroup`
//>     did you mean `subgroups`?

fn f() { _ = quadSwapX(1); }
//> 1:14 `quadSwapX` needs the extension `subgroups`
//>     start the source with `enable subgroups;`

struct S { @builtin(subgroup_invocation_id) a: u32 }
//> 1:21 `subgroup_invocation_id` needs the extension `subgroups`
//>     start the source with `enable subgroups;`
