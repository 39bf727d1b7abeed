const light = 1; const a = lihgt;
//> 1:28 nothing here is named `lihgt`
//>     did you mean `light`?

fn f() { _ = normalise(vec2(1.0)); }
//> 1:14 nothing here is named `normalise`
//>     did you mean `normalize`?

fn f() { let a = b; let b = 1; }
//> 1:18 nothing here is named `b`

fn f() { { let a = 1; } _ = a; }
//> 1:29 nothing here is named `a`

fn f() { let a = a; }
//> 1:18 nothing here is named `a`

fn f() { for (var i = 0; i < 1; i += step_) { let step_ = 1; } }
//> 1:38 nothing here is named `step_`
//>     did you mean `step`?

struct S { color: f32 } fn f(s: S) { _ = s.colour; }
//> 1:44 `S` has no member `colour`
//>     did you mean `color`?

const a = vec2(1).z;
//> 1:19 `vec2<{integer}>` has no `z`: it has too few components

const a = vec4(1).xg;
//> 1:19 `vec4<{integer}>` has no `xg`: a swizzle takes its letters from `xyzw`, or else from `rgba`

const a = vec4(1).xxxxx;
//> 1:19 `vec4<{integer}>` has no `xxxxx`: a swizzle has at most four letters

const a = 1.0f.x;
//> 1:16 `f32` has no members

const a = lerp(1.0, 2.0, 0.5);
//> 1:11 nothing here is named `lerp`
//>     write `mix`

@group(0) @binding(0) var<handle> s: sampler;
//> 1:27 nothing here is named `handle`
