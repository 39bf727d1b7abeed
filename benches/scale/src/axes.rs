//! The ways in which an input can grow.

use crate::generate::Template::{self, Assembly, Compute, Fragment, WgslSource};
use crate::generate::limits::{ELSE_IFS, NESTED_BRANCHES, NESTED_STRUCTS, SWITCH};

pub struct Axis {
    pub name: &'static str,
    /// The smaller of the two sizes.
    pub size: usize,
    pub template: Template,
    /// The codes with which commands are meant to refuse it.
    pub refusals: &'static [&'static str],
}

const fn axis(name: &'static str, size: usize, template: Template) -> Axis {
    Axis { name, size, template, refusals: &[] }
}

impl Axis {
    const fn refused(self, refusals: &'static [&'static str]) -> Self {
        Self { refusals, ..self }
    }
}

const IFS: Template = Assembly(
    "<<%c$ = OpULessThan %bool %n %one\nOpSelectionMerge %end$ None\nOpBranchConditional %c$ %in$ %end$
    %in$ = OpLabel\n%a$ = OpLoad %uint %out\n%b$ = OpIAdd %uint %a$ %n\nOpStore %out %b$\nOpBranch %end$
    %end$ = OpLabel\n>>",
);
const SUMS: Template = Assembly("%v0 = OpLoad %uint %out\n<<%v$ = OpIAdd %uint %v@ %n\n>>OpStore %out %v$");
const FUNCTIONS: Template = Assembly(
    "<<OpName %f$ \"function\"\n%f$ = OpFunction %void None %action\n%l$ = OpLabel
    %o$ = OpAccessChain %to_uint %buffer %zero\n%a$ = OpLoad %uint %o$\n%b$ = OpIAdd %uint %a$ %one\nOpStore %o$ %b$
    OpReturn\nOpFunctionEnd\n%c$ = OpFunctionCall %void %f$\n>>",
);

/// Functions of a few loads, sums and stores around a branch.
const ORDINARY: Template = Assembly(
    "<<%f$ = OpFunction %void None %action\n%l$ = OpLabel\n%o$ = OpAccessChain %to_uint %buffer %zero
    %a$ = OpLoad %uint %o$\n%b$ = OpIAdd %uint %a$ %one\n%c$ = OpIMul %uint %b$ %a$\nOpStore %o$ %c$
    %d$ = OpLoad %uint %o$\n%e$ = OpULessThan %bool %d$ %c$\nOpSelectionMerge %end$ None
    OpBranchConditional %e$ %in$ %end$\n%in$ = OpLabel\n%g$ = OpAccessChain %to_uint %buffer %zero
    %h$ = OpLoad %uint %g$\n%i$ = OpISub %uint %h$ %d$\n%j$ = OpSelect %uint %e$ %i$ %one\nOpStore %g$ %j$
    OpBranch %end$\n%end$ = OpLabel\n%k$ = OpLoad %uint %o$\n%m$ = OpIAdd %uint %k$ %b$\n%q$ = OpIMul %uint %m$ %m$
    %r$ = OpBitwiseAnd %uint %q$ %c$\nOpStore %o$ %r$\nOpReturn\nOpFunctionEnd\n%s$ = OpFunctionCall %void %f$\n>>",
);

/// Here the size only serves to find how many bytes a step takes.
pub const LARGE_MODULES: &[Axis] = &[
    axis("50 MB of ordinary code", 100, ORDINARY),
    axis("50 MB of ifs", 100, IFS),
    axis("50 MB of sums", 100, SUMS),
    axis("50 MB of functions", 100, FUNCTIONS),
];

#[rustfmt::skip]
pub const AXES: &[Axis] = &[
    // Blocks in one function.
    axis("ifs", 1000, Compute("void main() { <<if (b.v[$] > 0) b.n += $;\n>> }")),
    axis("loops", 500, Compute("void main() { <<for (int i = 0; i < b.n; i++) b.v[i] += $;\n>> }")),
    axis("loops to unroll", 200, Compute("\n#extension GL_EXT_control_flow_attributes : require
        void main() { <<[[unroll]] for (int i = 0; i < 4; i++) { if (b.n == i) break; b.v[i] += $; }\n>> }")),
    axis("early returns of a callee", 300,
        Compute("int f() { <<while (b.v[$] > 0) { if (b.n == $) return $; b.n++; }\n>> return 0; } void main() { b.n = f(); }")),
    axis("early returns", 1000, Compute("void main() { <<if (b.v[$] > 0) return;\n>> b.n = 1; }")),
    axis("breaks and continues", 500,
        Compute("void main() { while (b.n > 0) { <<if (b.v[$] > 0) break; if (b.n == $) continue;\n>> b.n--; } }")),
    axis("exits from a switch in a loop", 500, Assembly(
        "OpBranch %loop\n%loop = OpLabel\nOpLoopMerge %exit %step None\nOpBranch %b0\n%b0 = OpLabel
        OpSelectionMerge %end None\nOpSwitch %n %end 1 %c0\n%c0 = OpLabel
        <<OpStore %out %n\nOpBranchConditional %p %exit %c$\n%c$ = OpLabel\n>>
        OpBranch %end\n%end = OpLabel\nOpBranch %step\n%step = OpLabel\nOpBranch %loop\n%exit = OpLabel")),
    axis("short circuits", 500, Compute("void main() { <<b.n += int(b.v[$] > 0 && b.v[@]++ < 9);\n>> }")),
    axis("discards", 500, Fragment(
        "void cut(int i) { if (b.v[i] > 0) discard; } void main() { <<cut($); while (b.n < $) b.n++;\n>> }")),
    axis("barriers", 500, Compute("shared int s; void main() { <<s = $; barrier(); if (s > 0) barrier();\n>> }")),
    axis("ifs with locals before a barrier", 1000,
        Compute("void main() { <<int a$ = b.v[$]; if (a$ > 0) a$++; b.n += a$;\n>> barrier(); }")),
    axis("chained blocks", 2000, Assembly("<<OpStore %out %n\nOpBranch %b$\n%b$ = OpLabel\n>>")),
    axis("unreachable blocks", 2000, Assembly("<<OpReturn\n%b$ = OpLabel\nOpStore %out %one\n>>")),
    axis("shared tails", 300, Assembly(
        "<<OpSelectionMerge %end$ None\nOpBranchConditional %p %a$ %b$\n%a$ = OpLabel\nOpStore %out %n\nOpBranch %t$
        %b$ = OpLabel\nOpBranch %t$\n%t$ = OpLabel\nOpStore %out %one\nOpBranch %end$\n%end$ = OpLabel\n>>")),

    // Statements and expressions.
    axis("sums", 3000, SUMS),
    axis("terms of one expression", 1000, Compute("void main() { b.n = <<b.v[$] + >>1; }")),
    axis("terms of one condition", 50, Compute("void main() { if (<<b.v[$] > 0 && >>true) b.n = 1; }")),
    axis("locals", 1000, Compute("void main() { int a0 = b.n; <<int a$ = a@ * 3;\n>> b.n = a$; }")),
    axis("locals that change in a loop", 500,
        Compute("void main() { int a0 <<, a$ = 0>>; for (int i = 0; i < 9; i++) { barrier(); <<a@ += a$;\n>> a$ = b.n; } b.n = a0; }")),
    axis("loads before their uses", 1000,
        Assembly("<<%v$ = OpLoad %uint %out\n>><<%w$ = OpIAdd %uint %v$ %n\n>><<OpStore %out %w$\n>>")),
    axis("copies of a pointer", 2000,
        Assembly("%q0 = OpCopyObject %to_uint %out\n<<%q$ = OpAccessChain %to_uint %q@\nOpStore %q$ %n\n>>")),
    // The optimiser looks back through 512 inserts, which must be few at either size.
    axis("inserts into one value", 5000, Assembly(
        "%length = OpConstant %uint $1\n%A = OpTypeArray %uint %length\n%v0 = OpConstantNull %A
        <<%v$ = OpCompositeInsert %A %n %v@ $\n>><<%x$ = OpCompositeExtract %uint %v$ 1\nOpStore %out %x$\n>>"))
        .refused(&["unsupported-type"]),

    // Nesting.
    axis("nested ifs", 6, NESTED_BRANCHES),
    axis("deeply nested ifs", 100, NESTED_BRANCHES),
    axis("nested loops", 5,
        Compute("void main() { int a = 0; <<for (int i$ = 0; i$ < a + 2; i$++) { barrier(); >> <<a++; }>> }")),
    axis("nested loops with varying locals", 5, Compute(
        "void main() { <<for (int i$ = 0; i$ < 2; i$++) { int a$ = b.n; barrier(); >> <<b.n += a^++; }>> }")),
    axis("else-if chain", 10, ELSE_IFS),
    axis("long else-if chain", 70, ELSE_IFS),
    axis("nested parentheses", 9, Compute("void main() { b.n = <<(b.n + >>1<<)>>; }")),

    // Switches.
    axis("cases", 1000, SWITCH),
    axis("cases that fall through", 1000, Compute("void main() { switch (b.n) { <<case $: b.v[$] = 1;\n>> } }")),
    axis("cases of one body", 1000, Compute("void main() { switch (b.n) { <<case $: >> b.n = 1; default: b.f = 1; } }")),
    axis("switches", 500, Compute("void main() { <<switch (b.v[$]) { case 1: b.n++; default: b.n--; }\n>> }")),

    // Phis.
    axis("phis of one block", 1000, Assembly(
        "OpSelectionMerge %end None\nOpBranchConditional %p %in %end\n%in = OpLabel\nOpBranch %end\n%end = OpLabel
        <<%v$ = OpPhi %uint %n %start %one %in\n>><<OpStore %out %v$\n>>")),
    axis("parents of one phi", 1000, Assembly(
        "OpSelectionMerge %end None\nOpSwitch %n %end <<$ %c$ >>\n<<%k$ = OpConstant %uint $\n%c$ = OpLabel\nOpBranch %end\n>>
        %end = OpLabel\n%v = OpPhi %uint %n %start <<%k$ %c$ >>\nOpStore %out %v")),
    axis("phis in a row", 1000, Assembly(
        "OpBranch %end0\n%end0 = OpLabel\n%v0 = OpLoad %uint %out
        <<OpSelectionMerge %end$ None\nOpBranchConditional %p %in$ %end$\n%in$ = OpLabel\n%w$ = OpIAdd %uint %v@ %n
        OpBranch %end$\n%end$ = OpLabel\n%v$ = OpPhi %uint %v@ %end@ %w$ %in$\n>>OpStore %out %v$")),
    axis("phis of a loop", 1000, Assembly(
        "%v0 = OpLoad %uint %out\nOpBranch %loop\n%loop = OpLabel\n<<%v$ = OpPhi %uint %n %start %v@ %step\n>>
        OpLoopMerge %exit %step None\nOpBranchConditional %p %step %exit\n%step = OpLabel\nOpBranch %loop
        %exit = OpLabel\n<<OpStore %out %v$\n>>")),

    // Functions.
    axis("functions", 1000, FUNCTIONS),
    axis("call depth", 500, Compute("int f0(int a) { return a; } <<int f$(int a) { return f@(a) + 1; }\n>> void main() { b.n = f$(b.n); }")),
    axis("calls that double", 300,
        Compute("void f0() { b.n++; barrier(); } <<void f$() { f@(); f@(); }\n>> void main() { f$(); }")),
    axis("call depth with a texture", 300, Fragment(
        "uniform sampler2D t; void f0(sampler2D s, inout float a) { a += texture(s, vec2(a)).x; if (a > 1) discard; }
        <<void f$(sampler2D s, inout float a) { f@(s, a); }\n>> void main() { f$(t, b.f); }")),
    axis("call depth with globals", 300,
        Compute("void f0() {} <<int g$; void f$() { g$ += b.n; f@(); b.n = g$; }\n>> void main() { f$(); }"))
        .refused(&["too-complex"]),
    axis("calls with shared tails", 100, Assembly(
        "<<%f$ = OpFunction %void None %action\n%l$ = OpLabel\n%p$ = OpUndef %bool\nOpSelectionMerge %end$ None
        OpBranchConditional %p$ %a$ %b$\n%a$ = OpLabel\nOpBranch %t$\n%b$ = OpLabel\nOpBranch %t$\n%t$ = OpLabel
        OpBranch %end$\n%end$ = OpLabel\nOpReturn\nOpFunctionEnd\n%c$ = OpFunctionCall %void %f$\n>>")),
    axis("parameters", 25, Compute("void f(<<inout int a$, >>int z) { <<a$ += z;>> } void main() { f(<<b.v[$], >>1); }")),
    axis("overloads", 300,
        Compute("<<struct S$ { int m; }; int f(S$ s) { return s.m; }\n>> void main() { <<b.n += f(S$(1));\n>> }")),

    // Entry points.
    axis("entry points", 500, Assembly(
        "<<OpEntryPoint GLCompute %f$ \"e$\"\nOpExecutionMode %f$ LocalSize 1 1 1\n%f$ = OpFunction %void None %action
        %l$ = OpLabel\n%o$ = OpAccessChain %to_uint %buffer %zero\nOpStore %o$ %one\nOpReturn\nOpFunctionEnd\n>>"))
        .refused(&["unsupported-entry-point"]),
    axis("entry points of one function", 500, Assembly("OpStore %out %one\n<<OpEntryPoint GLCompute %main \"e$\"\n>>"))
        .refused(&["unsupported-entry-point"]),
    axis("entry points with their own buffers", 300, Assembly(
        "<<OpEntryPoint GLCompute %f$ \"e$\"\nOpExecutionMode %f$ LocalSize 1 1 1\n%g$ = OpVariable %to_Buffer StorageBuffer
        OpDecorate %g$ DescriptorSet 1\nOpDecorate %g$ Binding $\n%f$ = OpFunction %void None %action
        %l$ = OpLabel\n%o$ = OpAccessChain %to_uint %g$ %zero\nOpStore %o$ %one\nOpReturn\nOpFunctionEnd\n>>"))
        .refused(&["unsupported-entry-point", "unsupported-resource"]),
    axis("entry points with varyings", 300, Assembly(
        "%Out = OpTypePointer Output %uint\n<<OpEntryPoint Vertex %f$ \"e$\" %g$\n%g$ = OpVariable %Out Output
        OpDecorate %g$ Location 0\n%f$ = OpFunction %void None %action
        %l$ = OpLabel\nOpStore %g$ %one\nOpReturn\nOpFunctionEnd\n>>"))
        .refused(&["unsupported-entry-point"]),
    axis("entry points that share a function", 500, Assembly(
        "%h = OpFunction %void None %action\n%k = OpLabel\n%o = OpAccessChain %to_uint %buffer %zero\nOpStore %o %one
        OpReturn\nOpFunctionEnd
        <<OpEntryPoint GLCompute %f$ \"e$\"\nOpExecutionMode %f$ LocalSize 1 1 1\n%f$ = OpFunction %void None %action
        %l$ = OpLabel\n%c$ = OpFunctionCall %void %h\nOpReturn\nOpFunctionEnd\n>>"))
        .refused(&["unsupported-entry-point"]),
    // Types.
    axis("struct types", 500, Compute("<<struct S$ { int m; float f; }; S$ s$;\n>> void main() { <<s$.m = b.n; b.n += s$.m;\n>> }")),
    axis("array types", 500, Compute("<<int a$[$];\n>> void main() { <<a$[b.n] = 1; b.n += a$[0];\n>> }")),
    axis("function types", 1000, Assembly("<<%S$ = OpTypeStruct %uint\n%F$ = OpTypeFunction %S$ %S$\n>>")),
    axis("arrays of arrays", 1000, Assembly(
        "%t0 = OpTypeInt 32 1\n<<%t$ = OpTypeArray %t@ %one\n%P$ = OpTypePointer Private %t$\n%v$ = OpVariable %P$ Private\n>>")),
    axis("struct members", 1000,
        Compute("struct S { <<int m$;\n>> }; void main() { S s; <<s.m$ = b.n;\n>> <<b.n += s.m$;\n>> }")),
    axis("block members", 1000, Compute("buffer C { <<vec3 m$;\n>> }; void main() { <<m$.x = b.f;\n>> }")),
    axis("atomic members", 1000, Compute("buffer C { <<int m$;\n>> }; void main() { <<atomicAdd(m$, 1);\n>> }")),
    axis("members of a copied struct", 1000, Compute(
        "struct S { <<float m$[2];\n>> }; uniform U { S x; }; buffer C { S y; }; void main() { y = x; }"))
        .refused(&["unsupported-type", "unsupported-resource"]),
    axis("nested structs", 6, NESTED_STRUCTS),
    axis("repeated structs", 500, Compute(
        "struct S { mat3 a; float c[3]; }; uniform U { <<S m$;\n>> }; void main() { <<b.f += m$.c[1];\n>> }"))
        .refused(&["unsupported-resource"]),
    axis("structs that double", 3, Assembly(
        "%t0 = OpTypeInt 32 1\n<<%t$ = OpTypeStruct %t@ %t@\n>>
        %P = OpTypePointer Private %t$\n%v = OpVariable %P Private\n%x = OpConstantNull %t$\nOpStore %v %x"))
        .refused(&["too-complex"]),
    axis("buffers of one wide struct", 300, Compute(
        "struct S { <<int m$;\n>> }; <<layout(binding = $) buffer C$ { S s$; };\n>> void main() { <<s$.m$ = 1;\n>> }"))
        .refused(&["unsupported-resource"]),
    axis("array length", 6000, Compute(
        "uniform U { float x[$]; }; buffer C { float y[$]; }; void main() { float a[$] = x; y = a; b.n = int(a == x); }"))
        .refused(&["unsupported-type", "unsupported-resource"]),
    // WGSL has a table of over 2,047 elements split, and refuses one of over 64 KiB. No row crosses either line.
    axis("uses of a constant", 200, Compute("const int a[] = { <<$, >> }; void main() { <<b.n += a[b.v[$]];\n>> }")),
    axis("uses of a large constant", 2100, Compute("\n#extension GL_EXT_shader_explicit_arithmetic_types : require
        const float16_t a[] = { <<$.0hf, >> }; void main() { <<b.f += a[b.v[$]];\n>> }")),
    axis("descriptors in an array", 25, Fragment("uniform sampler2D t[$]; void main() { b.f = texture(t[b.n], vec2(0)).x; }")),

    // Globals and their decorations.
    axis("buffers", 500, Compute("<<buffer C$ { int m$; };\n>> void main() { <<m$ = 1;\n>> }"))
        .refused(&["unsupported-resource"]),
    axis("textures", 500, Fragment(
        "uniform sampler s; <<uniform texture2D t$;\n>> void main() { <<b.f += texture(sampler2D(t$, s), vec2(0)).x;\n>> }"))
        .refused(&["unsupported-resource"]),
    axis("aliases of one buffer", 300,
        Compute("<<layout(binding = 1) buffer C$ { int m$[$]; };\n>> void main() { <<m$[0] = 1;\n>> }")),
    axis("varyings", 25, Fragment("<<in vec4 a$;\n>> void main() { <<b.f += a$.x;\n>> }"))
        .refused(&["unsupported-interface"]),
    axis("specialization constants", 500,
        Compute("const int c0 = 1; <<layout(constant_id = 1$) const int k$ = 1; const int c$ = c@ + k$;\n>> void main() { b.n = c$; }")),
    axis("decorations of many ids", 2000, Assembly("<<OpDecorate %v$ RelaxedPrecision\n%v$ = OpLoad %uint %out\nOpStore %out %v$\n>>")),
    axis("decorations of one id", 2000, Assembly(
        "OpExtension \"SPV_GOOGLE_hlsl_functionality1\"\n<<OpDecorateString %buffer UserSemantic \"s$\"
        %o$ = OpAccessChain %to_uint %buffer %zero\nOpStore %o$ %n\n>>")),
    axis("targets of a decoration group", 1000, Assembly(
        "OpDecorate %group RelaxedPrecision\n%group = OpDecorationGroup\nOpGroupDecorate %group <<%v$ >>
        <<%v$ = OpLoad %uint %out\nOpStore %out %v$\n>>")),
    axis("sparse ids", 2000, Assembly("<<%$00 = OpLoad %uint %out\nOpStore %out %$00\n>>")),

    // Names and debug information.
    axis("equal names of locals", 1000, Compute("void main() { <<{ int a = b.n; a++; b.v[a] = a; }\n>> }")),
    axis("equal names of globals", 1000, Assembly(
        "%P = OpTypePointer Private %uint\n<<OpName %v$ \"a\"\n%v$ = OpVariable %P Private\nOpStore %v$ %n\n>>")),
    axis("names that look numbered", 1000, Assembly(
        "%P = OpTypePointer Private %uint\n<<OpName %v$ \"a_$\"\n%v$ = OpVariable %P Private\nOpStore %v$ %n\n>>
        <<OpName %w$ \"a\"\n%w$ = OpVariable %P Private\nOpStore %w$ %n\n>>")),
    axis("equal names of members", 1000, Assembly(
        "%S = OpTypeStruct <<%uint >>\n<<OpMemberName %S @ \"a\"\n>>
        %P = OpTypePointer Private %S\n%v = OpVariable %P Private\n%x = OpConstantNull %S\nOpStore %v %x")),
    axis("uses of a long name", 500, Assembly("OpName %n \"<<name>>\"\n<<OpStore %out %n\n>>")),
    axis("source lines", 2000, Assembly("%file = OpString \"a.comp\"\n<<OpLine %file $ 1\nOpStore %out %n\n>>")),
    axis("errors in a module", 2000, Assembly("<<%v$ = OpIAdd %bool %n %n\n>>")).refused(&["result-type"]),

    // The preprocessor.
    axis("macros", 1000, Compute("<<#define M$(x) (x + $)\n>>void main() { <<b.n = M$(b.n);\n>> }")),
    axis("macros that name each other", 1000, Compute("#define M0 1\n<<#define M$ M@\n>>void main() { b.n = M$; }")),
    axis("macro parameters", 300, Compute("#define M(<<a$, >>z) <<b.n += a$; >>\nvoid main() { M(<<$, >>0) }")),
    axis("conditionals", 1000, Compute("void main() {\n<<#if $ > 0\n>>b.n = 1;\n<<#else\nb.n = 2;\n#endif\n>>}")),
    axis("includes", 1000, Compute("<<#include \"$\"\n#include \"1\"\n>>void main() { b.n = included_$; }")),
    axis("line directives", 1000, Compute("void main() {\n<<#line $ $\nb.n += __LINE__;\n>>}")),
    axis("errors in GLSL", 1000, Compute("<<int name$;>> void main() { <<b.n = mane$; >> }")).refused(&["glsl-undeclared"]),

    // The compiler of WGSL. `#` stands for `@`.
    axis("WGSL statements", 2000, WgslSource("fn main() { <<b.v[$] = b.n * $ + 1;\n>> }")),
    axis("WGSL terms of a sum", 2000, WgslSource("fn main() { b.n = <<b.v[$] + >>1; }")),
    axis("WGSL short circuits", 1000, WgslSource("fn main() { workgroupBarrier(); if <<b.n != $ && >>true { b.n = 0; } }")),
    axis("WGSL lets", 2000, WgslSource("fn main() { let a0 = b.n; <<let a$ = a@ + 1;\n>> b.n = a$; }")),
    axis("WGSL equal names", 1000, WgslSource("fn main() { <<{ var a = b.n; a++; b.v[a] = a; }\n>> }")),
    axis("WGSL constants, last first", 2000, WgslSource("fn main() { b.n = c0; } <<const c@ = c$ + 1;\n>> const c$ = 0;")),
    axis("WGSL elements of a constant", 2000, WgslSource("const t = array(<<$, >>); fn main() { <<b.n = t[b.n];\n>> }")),
    axis("WGSL overrides", 1000, WgslSource("override o0 = 1; <<override o$ = o@ + 1;\n>> fn main() { b.n = o$; }")),
    axis("WGSL aliases", 2000, WgslSource("alias T0 = i32; <<alias T$ = T@;\n>> fn main() { b.n = T$(); }")),
    axis("WGSL members", 1000, WgslSource("struct S { <<m$: i32,\n>> } fn main() { var s: S; <<b.n += s.m$;\n>> }")),
    axis("WGSL cases", 1000, WgslSource("fn main() { switch b.n { <<case $ { b.f = $; }\n>> default {} } }")),
    axis("WGSL loops", 1000, WgslSource("fn main() { <<while b.n < $ { b.n *= 2; }\n>> }")),
    axis("WGSL calls in a chain", 1000, WgslSource(
        "fn g0() { workgroupBarrier(); b.n = 1; } <<fn g$() { g@(); }\n>> fn main() { g$(); }")),
    axis("WGSL pointers in a chain", 1000, WgslSource(
        "fn g0(p: ptr<function, i32>) { *p = 1; } <<fn g$(p: ptr<function, i32>) { g@(p); }\n>>
        fn main() { var a = 0; g$(&a); workgroupBarrier(); }")),
    axis("WGSL variables and barriers", 1000, WgslSource(
        "fn main() { var a0 = 0; <<var a$ = 0;\n>> <<if a@ > 0 { a$ = 1; workgroupBarrier(); }\n>> }")),
    axis("WGSL variables of one loop", 1000, WgslSource(
        "fn main() { <<var a$ = 0;\n>> loop { workgroupBarrier(); <<a$++; if a$ > 9 { break; }\n>> } }")),
    axis("WGSL resources", 1000, WgslSource(
        "<<#group(1) #binding($) var<uniform> u$: i32;\n>> fn main() { <<b.n += u$;\n>> }")),
    axis("WGSL workgroup variables", 1000, WgslSource("<<var<workgroup> w$: array<i32, 4>;\n>> fn main() { <<w$[0] = 1;\n>> }")),
    axis("WGSL entry points", 1000, WgslSource("<<#compute #workgroup_size(1) fn e$() { b.n = $; }\n>>")),
    axis("WGSL comments", 10_000, WgslSource("<</* >><<*/ >> fn main() {}")),
    axis("WGSL errors", 1000, WgslSource("<<const name$ = 1;>> fn main() { <<b.n = mane$; >> }")).refused(&["wgsl-undeclared"]),
];
