fn f() {}
//> 1:1 a module for Vulkan needs an entry point
//>     mark a function `@vertex`, `@fragment` or `@compute`; `spirea val` checks a source that has none

override scale = 1.5; @compute @workgroup_size(u32(scale * 2)) fn f() {}
//> 1:52 a size depends on this, which SPIR-V cannot compute when a pipeline is made
//>     work sizes out with integer operators, `min`, `max`, `clamp`, `abs` and `select`, or make the size an override of its own
