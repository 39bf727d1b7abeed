//! An input for each limit of `docs/limits.md`.

use spirea::{Diagnostic, Error};

use super::Command::{self, Listing, Nested, Val, Wgsl};
use super::Template::{self, Assembly, Compute, Fragment, Vertex, WgslSource};

pub(crate) struct Limit {
    pub name: &'static str,
    /// What refuses the input, if building its module does not.
    pub command: Option<Command>,
    /// A size that is within the limit, and one that is past it.
    pub sizes: [usize; 2],
    pub code: &'static str,
    /// Part of the refusal's message or help.
    pub says: &'static str,
    pub template: Template,
}

impl Limit {
    /// Makes the input of this size, and returns the step that has the limit.
    pub(crate) fn prepare(&self, size: usize) -> impl Fn() -> Result<(), Error> {
        let text = self.template.text(size);
        let module = self.command.map(|it| (it, self.template.build(&text).unwrap_or_else(|error| panic!("{error}"))));
        move || match &module {
            Some((command, words)) => command.discard(words),
            None => self.template.build(&text).map(drop),
        }
    }

    pub(crate) fn is_named_by(&self, error: &Error) -> bool {
        let says =
            |it: &Diagnostic| it.message().contains(self.says) || it.help().is_some_and(|it| it.contains(self.says));
        error.diagnostics().iter().any(|it| it.code() == self.code && says(it))
    }
}

const fn limit(
    (command, code): (Option<Command>, &'static str),
    name: &'static str,
    sizes: [usize; 2],
    says: &'static str,
    template: Template,
) -> Limit {
    Limit { name, command, sizes, code, says, template }
}

type Refuser = (Option<Command>, &'static str);

const UNIVERSAL: Refuser = (Some(Val), "universal-limit");
const REPETITIVE: Refuser = (Some(Val), "too-repetitive");
const COMPLEX: Refuser = (Some(Wgsl), "too-complex");
const TYPE: Refuser = (Some(Wgsl), "unsupported-type");
const RESOURCE: Refuser = (Some(Wgsl), "unsupported-resource");
const INTERFACE: Refuser = (Some(Wgsl), "unsupported-interface");
const GLSL: Refuser = (None, "glsl-limit");
const WGSL_SOURCE: Refuser = (None, "wgsl-source-limit");
const PREPROCESSOR: Refuser = (None, "glsl-preprocessor-limit");

macro_rules! intrinsics {
    ($source:literal) => {
        concat!("#extension GL_EXT_spirv_intrinsics : require\n", $source)
    };
}

pub(crate) const NESTED_BRANCHES: Template = Assembly(
    "<<OpSelectionMerge %end$ None\nOpBranchConditional %p %in$ %end$\n%in$ = OpLabel\n>>
    <<OpStore %out %n\nOpBranch %end^\n%end^ = OpLabel\n>>",
);
const NESTED_LOOPS: Template = Assembly(
    "<<OpBranch %head$\n%head$ = OpLabel\nOpLoopMerge %end$ %next$ None\nOpBranchConditional %p %in$ %end$\n%in$ = OpLabel\n>>
    <<OpStore %out %n\nOpBranch %next^\n%next^ = OpLabel\nOpBranch %head^\n%end^ = OpLabel\n>>",
);
const SHARED_CALLS: Template = Assembly(
    "%h0 = OpFunction %void None %action\n%k0 = OpLabel\nOpReturn\nOpFunctionEnd
    <<%h$ = OpFunction %void None %action\n%k$ = OpLabel\n%d$ = OpFunctionCall %void %h@\nOpReturn\nOpFunctionEnd
    OpEntryPoint GLCompute %f$ \"e$\"\nOpExecutionMode %f$ LocalSize 1 1 1\n%f$ = OpFunction %void None %action
    %l$ = OpLabel\n%c$ = OpFunctionCall %void %h$\nOpReturn\nOpFunctionEnd\n>>",
);
/// The entry point lists each of them, and the buffer.
const USED_GLOBALS: Template = Compute("<<int a$;>> void main() { <<a$ = 1;>> }");
pub(crate) const ELSE_IFS: Template = Compute("void main() { <<if (b.n == $) b.v[$] = 1; else >> b.n = 0; }");
pub(crate) const SWITCH: Template = Compute("void main() { switch (b.n) { <<case $: b.v[$] = 1; break;\n>> } }");
pub(crate) const NESTED_STRUCTS: Template =
    Compute("struct S0 { int m; }; <<struct S$ { S@ m; };\n>> buffer C { S$ x, y; }; void main() { S$ s = x; y = s; }");

#[rustfmt::skip]
pub(crate) const LIMITS: &[Limit] = &[
    limit((Some(Val), "id-bound"), "id bound", [4_194_302, 4_194_303], "4194303", Assembly("%$ = OpConstant %uint 7")),
    limit(UNIVERSAL, "struct members", [16_383, 16_384], "16383", Assembly("%S = OpTypeStruct <<%uint >>")),
    limit(UNIVERSAL, "struct depth", [254, 255], "255", Assembly("%s0 = OpTypeStruct %uint\n<<%s$ = OpTypeStruct %s@\n>>")),
    limit(UNIVERSAL, "parameters", [255, 256], "255", Assembly("%F = OpTypeFunction %void <<%uint >>")),
    limit(UNIVERSAL, "switch cases", [16_383, 16_384], "16383",
        Assembly("OpSelectionMerge %end None\nOpSwitch %n %end <<$ %end >>\n%end = OpLabel")),
    limit(UNIVERSAL, "control flow depth", [1023, 1024], "1023", NESTED_BRANCHES),
    limit(UNIVERSAL, "access chain indices", [255, 256], "255", Assembly(
        "%t0 = OpTypeInt 32 1\n<<%t$ = OpTypeArray %t@ %one\n>>
        %whole = OpTypePointer Private %t$\n%part = OpTypePointer Private %t0\n%v = OpVariable %whole Private
        %chain = OpAccessChain %part %v <<%zero >>")),
    limit(UNIVERSAL, "global variables", [65_534, 65_535], "65535",
        Assembly("%P = OpTypePointer Private %uint\n<<%v$ = OpVariable %P Private\n>>")),
    limit(UNIVERSAL, "local variables", [1000, 524_288], "524287", Assembly(
        "%P = OpTypePointer Function %uint\n%f = OpFunction %void None %action\n%l = OpLabel
        <<%$ = OpVariable %P Function\n>>OpReturn\nOpFunctionEnd")),

    limit(REPETITIVE, "shared code", [300, 3000], "16777216", SHARED_CALLS),
    limit(REPETITIVE, "decorations from groups", [1, 20_000], "1048576", Assembly(
        "<<OpDecorate %group RelaxedPrecision\n>>%group = OpDecorationGroup\nOpGroupDecorate %group <<%v$ >>
        <<%v$ = OpLoad %uint %out\n>>")),

    limit((Some(Nested), "text-growth"), "nested indentation", [2000, 10_000], "64 MiB", NESTED_BRANCHES),
    limit((Some(Listing), "text-growth"), "indentation of the listing", [2000, 10_000], "64 MiB", NESTED_BRANCHES),
    limit((Some(Listing), "text-growth"), "names in the listing", [1000, 30_000], "64 MiB",
        Assembly("OpName %n \"<<name>>\"\n<<OpCopyMemorySized %n %n %n\n>>")),

    limit(COMPLEX, "nested statements", [60, 61], "60", NESTED_LOOPS),
    limit(COMPLEX, "nested constructs", [60, 1023], "200", NESTED_LOOPS),
    limit(COMPLEX, "branches around loops", [20, 150], "200", Assembly(
        "<<OpSelectionMerge %after$ None\nOpBranchConditional %p %head$ %after$
        %head$ = OpLabel\nOpLoopMerge %end$ %next$ None\nOpBranchConditional %p %in$ %end$\n%in$ = OpLabel\n>>
        <<OpStore %out %n\nOpBranch %next^\n%next^ = OpLabel\nOpBranch %head^
        %end^ = OpLabel\nOpBranch %after^\n%after^ = OpLabel\n>>")),
    limit(COMPLEX, "parameters in WGSL", [255, 256], "255", Fragment("in float a[$]; void main() { b.f = a[b.n]; }")),
    limit(COMPLEX, "nested types", [120, 121], "120", Assembly(
        "%t0 = OpTypeInt 32 1\n<<%t$ = OpTypeArray %t@ %one\n>>
        %P = OpTypePointer Private %t$\n%v = OpVariable %P Private\n%x = OpConstantNull %t$\nOpStore %v %x")),
    limit(COMPLEX, "members in all", [14, 16], "65536", Assembly(
        "%t0 = OpTypeInt 32 1\n<<%t$ = OpTypeStruct %t@ %t@\n>>
        %P = OpTypePointer Private %t$\n%v = OpVariable %P Private\n%x = OpConstantNull %t$\nOpStore %v %x")),
    limit(COMPLEX, "copies of functions", [10, 1000], "1048576", Compute(
        "<<uniform sampler2D t$;>> void f(sampler2D t) { <<b.f += textureLod(t, vec2($), 0).x;>> }
        void main() { <<f(t$);>> }")),
    limit(COMPLEX, "copies of entry points", [10, 2000], "1048576",
        Assembly("<<OpEntryPoint GLCompute %main \"e$\"\nOpStore %out %n\n>>")),
    limit(COMPLEX, "choices of descriptors", [1, 1000], "1048576", Compute(
        "uniform texture2D t[100]; uniform sampler s[100];
        void main() { <<b.f += textureLod(sampler2D(t[b.n], s[b.v[0]]), vec2($), 0).x;>> }")),
    limit(COMPLEX, "loads of a struct as words", [2, 4000], "1048576", Compute(
        "struct M { mat4 a, b, c, d, e, f; }; struct S { <<M m$[8];>> };
        layout(binding = 1) buffer C { S x, y; }; layout(binding = 1) buffer D { int z; };
        void main() { y = x; z = 1; }")),
    limit(COMPLEX, "expression of overrides", [4, 40], "256", Compute(
        "layout(constant_id = 0) const int k = 1; const ivec2 c0 = ivec2(k, 1); <<const ivec2 c$ = c@ + c@;\n>>
        void main() { b.n = c$[b.n]; }")),
    limit(COMPLEX, "depth of overrides", [99, 100], "100", Compute(
        "layout(constant_id = 0) const int k = 1; const ivec2 c0 = ivec2(k, 1); <<const ivec2 c$ = ~c@;\n>>
        void main() { b.n = c$[b.n]; }")),
    limit(TYPE, "size of a value", [16_384, 16_385], "65536", Compute("int a[$]; void main() { a[b.n] = 1; b.n = a[1]; }")),
    limit(TYPE, "array length", [65_535, 65_536], "65535",
        Compute("shared int a[$]; void main() { a[b.n] = 1; b.n = a[1]; }")),
    limit(TYPE, "parts of a type", [4096, 4097], "16777216",
        Compute("shared int a[$][$]; void main() { a[b.n][1] = 1; b.n = a[1][1]; }")),
    limit(RESOURCE, "uniform buffer", [65_535, 65_536], "1048560",
        Compute("uniform U { ivec4 a[$]; }; void main() { b.n = a[b.n].x; }")),
    limit(RESOURCE, "storage buffer", [134_217_727, 134_217_728], "2147483647",
        Compute("buffer C { ivec4 a[$]; }; void main() { b.n = a[b.n].x; }")),
    limit(RESOURCE, "descriptor array", [256, 257], "256",
        Compute("buffer C { int x; } c[$]; void main() { b.n = c[b.n].x; }")),
    limit(RESOURCE, "new bindings", [498, 499], "1000", Compute(
        "<<layout(binding = $) uniform sampler2D t$;>> void main() { <<b.f += textureLod(t$, vec2(0), 0).x;>> }")),
    limit(RESOURCE, "groups", [1023, 1024], "1024", Assembly(
        "%v = OpVariable %to_Buffer StorageBuffer\nOpDecorate %v DescriptorSet $\nOpDecorate %v Binding 0")),
    limit(INTERFACE, "locations", [256, 257], "256", Fragment("out float a[$]; void main() { a[b.n] = 1; }")),
    limit(INTERFACE, "clip distances", [8, 9], "8",
        Vertex("layout(constant_id = 0) const int n = $; out float gl_ClipDistance[n];
        void main() { gl_Position = vec4(1); gl_ClipDistance[7] = 1; }")),

    limit(PREPROCESSOR, "source with its includes", [65_535, 65_536], "64 MiB",
        Compute("#include \"comment/$\"\nvoid main() {}")),
    limit(PREPROCESSOR, "include depth", [64, 65], "64", Compute("#include \"deep/$\"\nvoid main() {}")),
    limit(PREPROCESSOR, "includes", [65_536, 65_537], "65536", Compute("<<#include \"$\"\n>>void main() {}")),
    limit(PREPROCESSOR, "tokens", [100_000, 1_048_576], "1048576 tokens", Compute("void main() { <<;>> }")),
    limit(PREPROCESSOR, "text that macros make", [15, 16], "64 MiB", Compute(concat!(
        "#define JOIN(a, b) a##b\n#define TWICE(a) JOIN(a, a)\n#define FOUR(a) TWICE(TWICE(a))\n",
        "#define NAME FOUR(FOUR(FOUR(FOUR(name))))\n#define M0(a) a;\n<<#define M$(a) M@(a) M@(a)\n>>",
        "void main() { int NAME; M$(NAME) }"))),
    limit((None, "glsl-token"), "length of a name", [1024, 1025], "1024", Compute("int <<a>>; void main() {}")),
    limit(PREPROCESSOR, "sets of extensions", [1023, 1024], "1024",
        Compute("<<#include \"extensions/$\"\n>>void main() {}")),
    limit(PREPROCESSOR, "macro expansion", [10, 40], "4194304",
        Compute("#define M0 ;\n<<#define M$ M@ M@\n>>void main() { M$ }")),
    limit(PREPROCESSOR, "macro calls in arguments", [1024, 1025], "1024",
        Compute("#define f(x) x\nvoid main() { b.n = <<f(>>1<<)>>; }")),
    limit(GLSL, "nested blocks", [590, 100_000], "600", Compute("void main() { <<{>> b.n = 1; <<}>> }")),
    limit(GLSL, "nested parentheses", [590, 100_000], "600", Compute("void main() { b.n = <<b.n + b.n * (>>1<<)>>; }")),
    limit(GLSL, "nested choices", [580, 10_000], "600", Compute("void main() { b.n = <<b.n == $ ? b.v[$] : >>1; }")),
    limit(GLSL, "nested ifs", [590, 100_000], "600", Compute("void main() { <<if (b.n > $) {>> b.n = 1; <<}>> }")),
    limit(GLSL, "nested calls of a function", [590, 100_000], "600",
        Compute("int f(int a, int c) { return a + c; } void main() { b.n = <<f(b.n, >>1<<)>>; }")),
    limit(GLSL, "operators between brackets", [190, 590], "too deeply",
        Compute("void main() { b.n = <<b.n & b.n + b.n * (>>1<<)>>; }")),
    limit(GLSL, "nested calls", [590, 100_000], "600", Compute("void main() { b.n = <<abs(>>b.n<<)>>; }")),
    limit(GLSL, "nested indices", [190, 100_000], "600", Compute("void main() { b.n = <<b.v[>>1<<]>>; }")),
    limit(GLSL, "nested loops", [190, 100_000], "600", Compute("void main() { <<while (b.n < $) >> b.n++; }")),
    limit(GLSL, "nested branches", [950, 951], "950", ELSE_IFS),
    limit(GLSL, "nested structs", [62, 63], "64", NESTED_STRUCTS),
    limit(GLSL, "members", [16_383, 16_384], "16383", Compute("struct S { <<int m$; >> }; void main() {}")),
    limit(GLSL, "cases", [16_383, 16_384], "16383", Compute("void main() { switch (b.n) { <<case $: >> break; } }")),
    limit(GLSL, "function parameters", [254, 255], "255", Compute("void f(<<int a$, >>int z) {} void main() {}")),
    limit(GLSL, "members of members", [18, 19], "1048576",
        Compute("struct S0 { int m; }; <<struct S$ { S@ x, y; };\n>> void main() {}")),
    limit(GLSL, "parts of an initializer", [65_531, 65_532], "65531", Compute("void main() { int a[] = { <<1, >> }; }")),
    limit((None, "glsl-array-size"), "long vector", [16_384, 16_385], "16384",
        Compute("#extension GL_EXT_long_vector : require\nvoid main() { vector<float, $> v; }")),
    limit(GLSL, "specialized size", [127, 128], "256", Compute(
        "layout(constant_id = 0) const int k = 1; shared int a0[k]; <<shared int a$[~~a@.length()];\n>> void main() {}")),
    limit(GLSL, "scalars in constants", [2047, 2048], "4194304",
        Compute("const int a[] = { <<$, >> }; const int c[][$] = { <<a, >> }; void main() {}")),
    limit(GLSL, "steps of folding", [2040, 2048], "16777216",
        Compute("const int a[] = { <<$, >> }; void main() { <<b.n = int(a == a);>> }")),
    limit(GLSL, "modes of intrinsics", [1, 257], "256",
        Compute(intrinsics!("<<spirv_execution_mode(17, $, 1, 1);\n>> void main() {}"))),
    limit(GLSL, "names of intrinsics", [256, 257], "256",
        Compute(intrinsics!("<<spirv_instruction(extensions = [\"e$\"], id = 0) void f$();\n>> void main() {}"))),
    limit(GLSL, "needs of an intrinsic", [255, 256], "256",
        Compute(intrinsics!("spirv_instruction(id = 0, capabilities = [<<1, >>1]) void f(); void main() {}"))),
    limit(GLSL, "decorations of an intrinsic", [256, 257], "256",
        Compute(intrinsics!("<<spirv_decorate(0) >> float x; void main() {}"))),
    limit(GLSL, "words of the module", [10, 1100], "16777216", Compute(
        "#extension GL_EXT_long_vector : require
        void main() { vector<int, 16384> v; <<v = vector<int, 16384>(b.n);>> }")),
    limit(GLSL, "words of an instruction", [65_529, 65_530], "65535 words", USED_GLOBALS),
    limit(GLSL, "globals", [1000, 65_535], "65535 global", USED_GLOBALS),
    limit(WGSL_SOURCE, "parentheses in WGSL", [127, 128], "127 deep", WgslSource(
        "fn main() { b.n = <<(1 + >>b.n<<)>>; }")),
    limit(WGSL_SOURCE, "calls in WGSL", [127, 128], "127 deep", WgslSource(
        "fn main() { b.n = <<abs(>>b.n<<)>>; }")),
    limit(WGSL_SOURCE, "short circuits in WGSL", [127, 128], "127 deep", WgslSource(
        "fn main() { if <<(b.n > $ && >>true<<)>> { } workgroupBarrier(); { } }")),
    limit(WGSL_SOURCE, "blocks in WGSL", [254, 255], "255 deep", WgslSource(
        "fn main() { <<{>><<}>> }")),
    limit(WGSL_SOURCE, "loops in WGSL", [254, 255], "255 deep", WgslSource(
        "fn main() { <<for (var i = 0; i < 2; i++) {>> workgroupBarrier(); <<}>> }")),
    limit(WGSL_SOURCE, "continuing blocks in WGSL", [254, 255], "255 deep", WgslSource(
        "fn main() { <<loop { continuing {>> workgroupBarrier(); <<break if true; }}>> }")),
    limit(WGSL_SOURCE, "switches in WGSL", [254, 255], "255 deep", WgslSource(
        "fn main() { <<switch 1 { default {>> workgroupBarrier(); <<}}>> }")),
    limit(WGSL_SOURCE, "else ifs in WGSL", [253, 254], "255 deep", WgslSource(
        "fn main() { <<if b.n == $ { b.f = 1; } else >> if true {} workgroupBarrier(); }")),
    limit(WGSL_SOURCE, "types in WGSL", [126, 127], "127 deep", WgslSource(
        "struct S0 { m: i32 } <<struct S$ { m: S@ }>>
        #group(0) #binding(1) var<storage, read_write> s: S$;
        fn main() { let copy = s; s = copy; }")),
    limit(WGSL_SOURCE, "members in WGSL", [16_383, 16_384], "16383", WgslSource(
        "struct S { <<m$: i32,>> } fn main() { b.n = S().m$; }")),
    limit(WGSL_SOURCE, "parameters in WGSL", [255, 256], "255 parameters", WgslSource(
        "fn f(<<p$: i32,>>) {} fn main() { f(<<$,>>); }")),
    limit(WGSL_SOURCE, "indices in the pointers of WGSL", [127, 128], "255 arguments", WgslSource(
        "fn f(<<p$: ptr<function, i32>,>>) {} fn main() { var a: array<i32, 2>; f(<<&a[b.n],>>); }")),
    limit(WGSL_SOURCE, "selectors in WGSL", [16_383, 16_384], "16383", WgslSource(
        "fn main() { switch b.n { case <<$,>> default {} } }")),
    limit(WGSL_SOURCE, "elements of a constructor in WGSL", [32_767, 32_768], "32767", WgslSource(
        "fn main() { b.n = array(<<$,>>)[b.n]; }")),
    limit(WGSL_SOURCE, "globals in WGSL", [1000, 65_501], "65500", WgslSource(
        "<<var<private> p$: i32;>> fn main() { <<p$ = 1;>> }")),
    limit(WGSL_SOURCE, "entry points that share declarations in WGSL", [100, 3000], "entry points", WgslSource(
        "fn g0() {} <<fn g$() { g@(); } #fragment fn e$() { g$(); }>>")),
    limit(WGSL_SOURCE, "globals that are passed by pointer in WGSL", [100, 2500], "pointers to global", WgslSource(
        "fn g0() {} <<fn g$() { g@(); } var<private> p$: i32;>>
        fn set_(p: ptr<private, i32>) { *p = 1; g$(); } fn main() { <<set_(&p$);>> }")),
    limit(WGSL_SOURCE, "changes of layout in WGSL", [8, 27], "larger than SPIR-V", WgslSource(
        "struct S0 { a: i32 } <<struct S$ { a: S@, b: S@ }>>
        #group(0) #binding(1) var<storage> s: S$;
        fn main() { let copy = s; }")),
];
