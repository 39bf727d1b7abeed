"""Seeded GLSL compute programs for the optimiser and the linker, each with one defined result.

They have what passes act on: constants that decide branches, loops of known length with every kind of exit, returns
inside loops and switches, parameters of each direction, and variables that are indexed by constants and by values.
"""

import itertools
import random
from typing import NamedTuple

from .programs import LANES, SLOTS

HEADER = f"""#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = {LANES}) in;
layout(std430, binding = 0) readonly buffer Source {{ uint words[]; }} source;
layout(std430, binding = 2) buffer Result {{ uint words[]; }} result;
layout(constant_id = 1) const uint TURNS = 3u;
struct Bag {{ uint x; uvec2 y; uint z[2]; }};
const uint TABLE[4] = uint[](7u, 1u, 4u, 2u);
#define SLOT(n) result.words[gl_LocalInvocationIndex * {SLOTS}u + (n)]
"""
LOCALS = "uvec4 v = uvec4(a, b, 3u, c); uint t[4] = uint[](b, 2u, a, 5u); Bag s = Bag(c, v.xy, uint[](1u, a));"
EVERYTHING = "(a ^ b * 3u ^ c * 5u) + (v.x ^ v.y * 7u) + (v.z ^ v.w) + t[a % 4u] + t[1] + s.x + s.y.y + s.z[1]"
FUNCTIONS = 3


class Program(NamedTuple):
    """`whole` computes what `main` does when it is linked with `library`."""

    whole: str
    library: str
    main: str


def program(seed: int) -> Program:
    """The seed's first program of moderate size: lavapipe takes minutes to compile large ones."""
    drafts = (_Writer(f"flow/{seed}/{attempt}").program() for attempt in itertools.count())
    return next(draft for draft in drafts if 2500 < len(draft.whole) < 5000)


class _Writer:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.callable = 0
        self.calls_left = 0
        self.counters: list[str] = []
        self.names = itertools.count()
        # Each file has a global of its own.
        self.global_name = "seen"

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def number(self) -> str:
        return self.pick("0u", "0u", "1u", "1u", "2u", "3u", "7u", "255u", "0xffffffffu")

    def index(self, count: int) -> str:
        known = [str(self.random.randrange(count))] * 2
        return self.pick(*known, *(f"{it} % {count}u" for it in [*self.counters, *self.counters, "a"]))

    def place(self) -> str:
        parts = [f"v[{self.index(4)}]", f"t[{self.index(4)}]", f"s.z[{self.index(2)}]", f"SLOT({self.index(4)})"]
        return self.pick("a", "b", "c", "a", "b", "v.y", "s.x", "s.y.y", self.global_name, *parts)

    def value(self, depth: int = 2) -> str:
        if depth == 0 or self.random.random() < 0.3:
            reads = [f"TABLE[{self.index(4)}]", f"source.words[{self.index(8)}]"]
            return self.pick(self.place(), self.place(), self.number(), self.pick(*reads), *self.counters[-1:])
        left, right = self.value(depth - 1), self.value(depth - 1)
        return self.pick(
            *(f"({left} {operator} {right})" for operator in "+-*&|^"),
            f"({left} >> ({right} & 7u))",
            f"({left} / (({right} & 3u) + 1u))",
            f"min({left}, {right})",
            f"uint(-int({left}))",
            f"({self.condition(0)} ? {left} : {right})",
        )

    def condition(self, depth: int = 1) -> str:
        if depth and self.random.random() < 0.3:
            left, right = self.condition(0), self.condition(0)
            return self.pick(f"({left} && {right})", f"({left} || {right})", f"!{left}")
        return f"(({self.value(1)} & 3u) {self.pick('<', '==', '!=', '>=')} {self.pick('1u', '2u', self.value(0))})"

    def call(self) -> str:
        self.calls_left -= 1
        return f"f{self.random.randrange(self.callable)}({self.value(1)}, {self.pick('a', 'b', 't[1]', 's.x')}, c)"

    def simple(self) -> str:
        if self.callable and self.calls_left > 0 and self.random.random() < 0.4:
            return f"v.z = {self.call()};"
        return self.pick(
            *[f"{self.place()} {self.pick('=', '=', '+=', '^=')} {self.value()};"] * 6,
            f"{self.place()} = {self.number()};",
            f"v.{self.pick('xz', 'wy', 'yx')} = {self.pick('v.zw', 's.y', 'v.yy', f'uvec2({self.value(1)}, 1u)')};",
            f"v = {self.pick('v.wzyx', 'uvec4(v.yzx, b)', 'uvec4(s.y, v.xy) + v', 'uvec4(a, v.y, 0u, v.w)')};",
            f"s = Bag({self.value(1)}, s.y.yx, s.z);",
            "t = TABLE;",
        )

    def loop(self, depth: int, exits: list[str]) -> str:
        counter = f"i{next(self.names)}"
        count = self.pick("0u", "1u", "2u", "3u", "3u", "TURNS", "(source.words[1] & 3u)")
        hint = self.pick("", "[[unroll]] ", "[[unroll]] ")
        self.counters.append(counter)
        body = self.block(depth - 1, [exits[0], "break;", "continue;"])
        self.counters.pop()
        step = f"{counter}++"
        if self.callable and self.calls_left > 0 and self.random.random() < 0.2:
            step += f", v.w = {self.call()}"
        return self.pick(
            *[f"{hint}for (uint {counter} = 0u; {counter} < {count}; {step}) {body}"] * 3,
            f"{{ uint {counter} = 0u; {hint}do {body} while (++{counter} < {count}); }}",
            f"{{ uint {counter} = 0u; {hint}while (true) {{ if ({counter}++ >= {count}) break; {body} }} }}",
            f"{{ uint {counter} = 1u; do {body} while (false); }}",
        )

    def switch(self, depth: int, exits: list[str]) -> str:
        labels = self.random.sample(["case 0u:", "case 1u:", "case 2u:", "default:"], self.random.randint(1, 3))
        cases = (f"{it} {self.block(depth - 1, [*exits, 'break;'])} {self.pick('break;', '')}" for it in labels)
        return f"switch ({self.pick(self.value(1), self.number())} % 4u) {{ {' '.join(cases)} }}"

    def statement(self, depth: int, exits: list[str]) -> str:
        """The first of `exits` is the function's return."""
        kinds = ["simple", "simple", "exit", *(["if", "if", "loop", "loop", "switch"] if depth else [])]
        match self.pick(*kinds):
            case "exit":
                return f"if ({self.condition()}) {self.pick(*exits)}"
            case "if":
                otherwise = self.pick("", f" else {self.block(depth - 1, exits)}")
                return f"if ({self.condition()}) {self.block(depth - 1, exits)}{otherwise}"
            case "loop":
                return self.loop(depth, exits)
            case "switch":
                return self.switch(depth, exits)
            case _:
                return self.simple()

    def block(self, depth: int, exits: list[str]) -> str:
        lines = [self.statement(depth, exits) for _ in range(self.random.randint(1, 2))]
        if self.random.random() < 0.1:
            lines.append(self.pick(*exits))
        return "{\n" + "\n".join(lines) + "\n}"

    def body(self, depth: int, exit_: str) -> str:
        self.calls_left = 3
        return "\n".join([LOCALS, *(self.statement(depth, [exit_]) for _ in range(self.random.randint(2, 3)))])

    def program(self) -> Program:
        heads = [f"uint f{index}(uint a, inout uint b, out uint c)" for index in range(FUNCTIONS)]
        library = "uint seen = 2u;\n"
        for head in heads:
            body = self.body(self.random.randint(1, 3), "return a + v.x;")
            library += f"{head} {{\nc = {self.pick('b', '4u')};\n{body}\nreturn {EVERYTHING} + seen;\n}}\n"
            self.callable += 1
        self.global_name = "trace"
        start = "uint a = gl_LocalInvocationIndex, b = 6u, c = source.words[a];"
        body = self.body(3, "{ SLOT(5u) = a + b; return; }")
        calls = "".join(f"SLOT({6 + index}u) = f{index}({self.pick('a', '1u')}, b, c);\n" for index in range(FUNCTIONS))
        main = f"uint trace = 1u;\nvoid main() {{\n{start}\n{body}\n{calls}SLOT(4u) = {EVERYTHING} + trace;\n}}\n"
        prototypes = "".join(f"{head};\n" for head in heads)
        return Program(HEADER + library + main, HEADER + library, HEADER + prototypes + main)
