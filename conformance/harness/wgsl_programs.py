"""Seeded WGSL compute programs with one defined result, under the same bindings as the GLSL ones.

They lean on what WGSL defines and SPIR-V leaves open: division by zero, long shifts, saturating conversions,
zeroed variables, untouched padding and the order of evaluation.
"""

import itertools
import random
import re

from .programs import LANES, SLOTS

DECLARATIONS = [
    "alias Word = u32;",
    "struct Pair { key: u32, value: vec3f }",
    "var<private> trace = 1u;",
    "var<private> unset: array<vec2u, 2>;",
    f"var<workgroup> exchange: array<u32, {LANES}>;",
    "var<workgroup> counter: atomic<u32>;",
    "@id(4) override SCALE = 5u;",
    "override DERIVED = SCALE * 3 + (SCALE >> 1);",
    "const PRIMES = array(2, 3, 5, 7, 11);",
    "const BIG = 1 << 40;",
    "const TURN = mat2x2(0, 1, -1, 0) * mat2x2(2, 0, 0, 3);",
    "fn next(by: Word) -> u32 { trace = trace * 31 + by; return trace; }",
    "fn bump(at: ptr<function, u32>, by: u32) -> u32 { *at += by; return *at; }",
    "fn mixed(all: ptr<function, array<u32, 4>>, max: u32) -> u32 { all[max % 4] ^= max; return (*all)[1]; }",
    "fn clear(row: ptr<private, vec2u>) { (*row).y++; }",
]
CONSTANTS = [
    "u32(BIG >> 33)",
    "u32(7 / 2 * 2.5)",
    "u32(-7 % 3 + 9)",
    "u32(0x1.8p3)",
    "bitcast<u32>(1.5f)",
    "u32(PRIMES[3])",
    "u32((TURN * vec2(3, -1)).x)",
    "u32(dot(vec3(1, 2, 3), vec3(4, 5, 6)))",
    "u32(round(2.5) + round(3.5))",
    "pack4x8unorm(vec4(0, 1, 1, 0))",
    "u32(countLeadingZeros(1 << 4))",
    "u32(select(3, 4.5, 2 < 3))",
    "vec4(vec2(), 6, 7u).z",
    "u32(modf(5.25).whole)",
    "u32(frexp(48.0).exp)",
    "u32(clamp(300, 0, 255))",
    "u32(determinant(TURN))",
    "pack2x16float(vec2(1, -2.5))",
    "u32(all(vec2(1, 2) < vec2(2.5)))",
    "0xFFFFFFFF",
]


def program(seed: int) -> str:
    """The seed's first program of moderate size."""
    drafts = (_Writer(f"{seed}/{attempt}").program() for attempt in itertools.count())
    return next(draft for draft in drafts if 3500 < len(draft) < 8000)


def with_zeros_spelt_out(text: str) -> str:
    """For the reference run: Dawn on lavapipe does not zero a bare `var` again at each turn of a loop."""
    return re.sub(r"\bvar (\w+): ([^;=]+);", r"var \1 = \2();", text)


class _Writer:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.reads: list[str] = []
        self.stores: list[str] = []
        self.counters = 0
        self.passes_buffers = self.random.random() < 0.25

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def struct(self, name: str, variable: str) -> str:
        """Declares a struct, and notes how to read and write its members; `#` stands for an index."""
        members = []
        for number in range(3):
            kind = self.pick("u32", "i32", "f32", "vec2u", "vec3f", "vec4i", "mat2x2f", "mat3x3f", "mat3x2f", "mat2x3f")
            length = (
                self.random.choice([0, 0, 2, 3]) if name != "Settings" or kind in ("vec3f", "vec4i", "mat3x3f") else 0
            )
            path = f"{variable}.m{number}" + (f"[# % {length}]" if length else "")
            parts = "".join(f"[# % {size}]" for size in kind[3:] if size.isdigit())
            self.reads.append(f"u32({path}{parts})")
            if name == "Record":
                scalar = {"u": "u32", "i": "i32", "f": "f32"}[kind[-1] if parts else kind[0]]
                whole = (
                    f"{kind}() + {path} * 0 + {kind}({', '.join('7' * int(kind[3]) * int(kind[5]))})"
                    if "mat" in kind
                    else f"{kind}({scalar}(c & 63))"
                )
                self.stores += [f"{path}{parts} = {scalar}(a & 127);", f"{path} = {whole};"]
            attribute = self.pick("", "", "", "@align(32) ", "@size(160) ")
            members.append(f"{attribute}m{number}: {f'array<{kind}, {length}>' if length else kind}")
        return f"struct {name} {{ {', '.join(members)} }}"

    def indexed(self, text: str) -> str:
        while "#" in text:
            text = text.replace("#", self.pick("a", "b", "c", "1"), 1)
        return text

    def value(self, depth: int = 2) -> str:
        """A u32 that is never a constant expression, since one that overflows is an error."""
        if depth == 0:
            return self.indexed(
                self.pick(
                    "a",
                    "b",
                    "c",
                    "v.x",
                    "v.b",
                    "t[# % 4]",
                    "unset[a % 2].y",
                    "u32(PRIMES[b % 5])",
                    "next(b)",
                    "bump(&c, a)",
                    "(a + SCALE)",
                    "(b ^ DERIVED)",
                    f"(c + {self.pick(*CONSTANTS)})",
                    f"(a ^ {self.pick(*CONSTANTS)})",
                    self.pick(*self.reads),
                    self.pick(*self.reads),
                    self.pick(*self.reads),
                )
            )
        x, y = self.value(depth - 1), self.value(depth - 1)
        return self.pick(
            f"({x} {self.pick('+', '-', '*', '^', '|', '&')} {y})",
            f"({x} + {y})",
            f"({x} {self.pick('<<', '>>')} {y})",
            f"({x} {self.pick('/', '%')} ({y} & 3))",
            f"u32(i32({x}) {self.pick('/', '%')} (i32({y} & 3) - 2))",
            f"u32(i32({x} << 31) / (i32({y} & 1) - 1))",
            f"u32(i32({x}) >> {y})",
            f"select({x}, {y}, {self.condition()})",
            f"clamp({x}, {y}, b)",
            f"u32(abs(i32({x} << 30)))",
            f"u32(sign(i32({x})))",
            f"extractBits({x}, {y} & 63, c & 63)",
            f"insertBits({x}, {y}, a & 63, b & 63)",
            f"{self.pick('countLeadingZeros', 'countTrailingZeros', 'firstLeadingBit', 'reverseBits')}({x})",
            f"u32(firstLeadingBit(i32({x})))",
            f"dot(vec2({x}, 3), vec2(5, {y}))",
            f"dot4U8Packed({x}, {y})",
            f"u32(unpack4xI8({x})[{y} % 4])",
            f"pack4xU8Clamp(vec4({x}, {y}, 7, 300))",
            f"u32(f32({x} & 255) - 100)",
            f"u32(i32(f32({x} & 7) * 0x1p30))",
            f"u32(f32({x} & 255) % 8)",
        )

    def condition(self) -> str:
        x, y = self.value(0), self.value(0)
        test = self.pick(f"({x} & 3) != 0", f"({x} < {y})", f"(i32({x}) >= i32({y}))", f"bool({x} % 3)")
        return self.pick(test, test, f"({test}) {self.pick('&&', '||', '&', '|')} (next(1) % 2 == 0)")

    def simple(self) -> str:
        return self.indexed(
            self.pick(
                f"{self.pick('a', 'b', 'c')} {self.pick('+=', '^=', '=', '/=', '>>=')} {self.value()};",
                f"a = {self.value()};",
                f"t[next(a) % 4] += {self.value(1)};",
                f"v[bump(&c, 1) % 4] ^= {self.value(1)};",
                "t[next(2) % 4]++;",
                f"_ = {self.value(1)};",
                "v = v.wzyx + a;",
                "v = select(v, vec4(v.zw, a, b) / (v & vec4(1)), v > vec4(c));",
                "{ let p = &t[a % 4]; a += 1; *p += a; }",
                "{ let old = t; t[b % 4] = c; c += old[b % 4]; }",
                "{ var fresh: array<u32, 3>; fresh[a % 3] += 2; b += fresh[c % 3]; }",
                "{ let min = a; var a = min + 1; { let a = a * 2; b ^= a; } }",
                "b += mixed(&t, a);",
                "c ^= key_of(&source.pairs[a % 2]);" if self.passes_buffers else "c ^= source.pairs[a % 2].key;",
                "clear(&unset[b % 2]);",
                "a += arrayLength(&result.words);",
                "atomicAdd(&result.sum, b);",
                "result.pairs[lane] = Pair(a, vec3(1, f32(b & 15), 3));",
                *self.random.sample(self.stores, 3),
            )
        )

    def block(self, depth: int, exits: list[str]) -> list[str]:
        return ["    " + line for _ in range(self.random.randint(1, 3)) for line in self.statement(depth, exits)]

    def statement(self, depth: int, exits: list[str]) -> list[str]:
        kind = self.pick(
            "simple", "simple", *["exit"] * bool(exits), *["if", "switch", "for", "loop", "while"] * bool(depth)
        )
        if kind == "simple":
            return [self.simple()]
        if kind == "exit":
            return [f"if {self.condition()} {{ {self.pick(*exits)} }}"]
        if kind == "if":
            return [
                f"if {self.condition()} {{",
                *self.block(depth - 1, exits),
                f"}} else if {self.condition()} {{",
                *self.block(0, exits),
                "}",
            ]
        if kind == "switch":
            cases = self.random.choice(
                [["case 0, 3", "default", "case 1 + 1:"], ["case PRIMES[0]", "case 1, default, 4,"]]
            )
            return [
                f"switch {self.value(1)} % 5 {{",
                *(line for case in cases for line in [case + " {", *self.block(depth - 1, [*exits, "break;"]), "}"]),
                "}",
            ]
        self.counters += 1
        i, body = f"i{self.counters}", self.block(depth - 1, ["break;", "continue;"])
        if kind == "for":
            return [f"for (var {i} = 0u; {i} <= (b & 3); {i}++) {{", *body, "}"]
        if kind == "while":
            return [f"var {i}: u32;", f"while bump(&{i}, 1) < 3 {{", *body, "}"]
        return [
            f"var {i} = 0;",
            "loop {",
            f"    let before{i} = a;",
            *body,
            f"    continuing {{ {i} += 1; c += before{i}; break if {i} > 2; }}",
            "}",
        ]

    def program(self) -> str:
        declarations = [
            *DECLARATIONS,
            self.struct("Data", "source.data"),
            self.struct("Settings", "settings"),
            self.struct("Record", "result.records[lane]"),
            "struct Source { data: Data, pairs: array<Pair, 2> }",
            f"struct Result {{ sum: atomic<u32>, pairs: array<Pair, {LANES}>, "
            f"records: array<Record, {LANES}>, words: array<u32> }}",
            "@group(0) @binding(0) var<storage> source: Source;",
            "@group(0) @binding(1) var<uniform> settings: Settings;",
            "@group(0) @binding(2) var<storage, read_write> result: Result;",
        ]
        if self.passes_buffers:
            declarations.append("fn key_of(pair: ptr<storage, Pair>) -> u32 { return pair.key; }")
        lines = [
            f"@compute @workgroup_size({LANES})",
            "fn main(@builtin(local_invocation_index) lane: u32) {",
            "    var a = lane * 77 + 3; var b = 11 - lane + exchange[lane]; var c = a ^ 9;",
            "    var v = vec4(a, b, c, 7); var t = array(b, 2, a, 5);",
        ]
        for step in range(3):
            lines += [*self.block(2, []), f"    result.words[lane * {SLOTS} + {step}] = a ^ (b * 3) ^ (c * 5);"]
        lines += [
            "    exchange[lane] = a; atomicXor(&counter, b);",
            "    c += workgroupUniformLoad(&exchange[1]) + atomicLoad(&counter);",
        ]
        outputs = ["a", "b", "c", "trace", *(f"v[{n}]" for n in range(4)), *(f"t[{n}]" for n in range(4))]
        lines += [f"    result.words[lane * {SLOTS} + {slot}] = {output};" for slot, output in enumerate(outputs, 3)]
        declarations.append("\n".join([*lines, "}"]))
        self.random.shuffle(declarations)
        return "\n".join([*declarations, ""])
