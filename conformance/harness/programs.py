"""Seeded GLSL compute programs with one defined result, whatever runs them.

Arithmetic wraps, divisors are positive, indices are in range, loops are bounded and
floats only ever hold small whole numbers, so outputs can be compared bit for bit.
"""

import itertools
import random
import struct
from typing import TypeVar

Choice = TypeVar("Choice")

LANES, SLOTS = 4, 16
# The widths of the integers that each feature adds.
WIDTHS = {"narrow": [8, 16], "int64": [64, 64, 8, 16]}


def input_data() -> bytes:
    """4 KiB in which every word is a small whole number when read as a float."""
    numbers = random.Random(0)
    return struct.pack("<1024f", *(numbers.randrange(1, 200) for _ in range(1024)))


def program(seed: int, sized: bool = False) -> str:
    """The seed's first program of moderate size: lavapipe takes minutes to compile large ones.

    A `sized` one also has integers of 8 and 16 bits, or of 64.
    """
    drafts = (_Writer(f"{seed}/{attempt}", sized).program() for attempt in itertools.count())
    return next(draft for draft in drafts if 2500 < len(draft) < 8000)


class _Writer:
    """Each program uses a random few of the optional features, so that a failure points at one."""

    FEATURES = [
        "matrices",
        "std140-arrays",
        "row-major",
        "fallthrough",
        "switch",
        "calls",
        "bits",
        "wide",
        "atomics",
        "shared",
        "spec",
        "copies",
        "stores",
        "scalar-layout",
        "aggregates",
    ]

    def __init__(self, seed: str, sized: bool) -> None:
        self.random = random.Random(seed)
        self.features = set(self.random.sample(self.FEATURES, self.random.randint(1, 4)))
        if sized:
            self.features.add(self.pick("narrow", "int64"))
        self.stores: list[str] = []
        self.reads: list[str] = []
        self.copies: list[str] = []
        self.helpers = 0
        self.counters = 0

    def pick(self, *choices: Choice) -> Choice:
        return self.random.choice(choices)

    def member(self, block: str, name: str, uniform: bool) -> str:
        """Declares a block member and notes how to read a word of it; `#` stands for an index."""
        kinds = ["uint", "int", "float", "uvec2", "vec3", "ivec4", "Pair"]
        if "matrices" in self.features or "row-major" in self.features:
            kinds += ["mat2", "mat3", "mat4", "mat2x3", "mat3x2", "mat4x2"]
        if "narrow" in self.features:
            kinds += ["uint8_t", "int8_t", "uint16_t", "int16_t", "u8vec4", "i8vec3", "u16vec2", "i16vec3"]
        if "int64" in self.features:
            kinds += ["uint64_t", "int64_t", "u64vec2"] * 2
        kind = self.pick(*kinds)
        arrays = not uniform or "std140-arrays" in self.features
        length = self.pick(0, 0, 2, 3) if arrays else 0
        path = f"{block}.{name}" + (f"[# % {length}u]" if length else "")
        if kind.startswith("mat"):
            columns, rows = int(kind[3]), int(kind[-1])
            self.reads.append(f"uint({path}[# % {columns}u][# % {rows}u])")
            self.reads.append(f"uint(({path} * vec{columns}({', '.join('1234'[:columns])}))[# % {rows}u])")
        elif kind == "Pair":
            self.reads += [f"{path}.key", f"uint({path}.value[# % 3u])"]
            self.copies.append(f"{{ Pair p = {path}; a += p.key ^ uint(p.value.z); }}")
        else:
            self.reads.append(f"uint({path}[# % {kind[-1]}u])" if "vec" in kind else f"uint({path})")
        if length and kind in ("uint", "int", "float"):
            self.copies.append(f"{{ {kind} all[{length}] = {block}.{name}; b ^= uint(all[# % {length}u]); }}")
        if block.startswith("result"):
            self.note_stores(path, kind)
            return f"    {kind} {name}{f'[{length}]' if length else ''};"
        order = (
            "layout(row_major) " if kind.startswith("mat") and "row-major" in self.features and self.pick(0, 1) else ""
        )
        return f"    {order}{kind} {name}{f'[{length}]' if length else ''};"

    def note_stores(self, path: str, kind: str) -> None:
        """Notes how to write a member whole and in part; `@` stands for a small number."""
        if kind == "Pair":
            self.stores += [
                f"{path} = Pair(@, vec3(@, 2, @));",
                f"{path}.value = vec3(@);",
                f"{path}.value.zx = vec2(@, 1);",
            ]
        elif kind.startswith("mat"):
            columns, rows = int(kind[3]), int(kind[-1])
            self.stores += [
                f"{path} = {kind}({', '.join(['@', *map(str, range(1, columns * rows))])});",
                f"{path}[# % {columns}u] = vec{rows}(@);",
                f"{path}[# % {columns}u][# % {rows}u] = float(@);",
            ]
        else:
            self.stores.append(f"{path} = {kind}(@);")
            if "vec" in kind:
                self.stores += [f"{path}.yx = {kind[:-1]}2(@, 3);", f"{path}[# % {kind[-1]}u] = {kind}(@).x;"]

    def indexed(self, text: str) -> str:
        while "#" in text:
            text = text.replace("#", self.pick("a", "b", "c", "1u", "2u"), 1)
        return text

    def value(self, depth: int = 2) -> str:
        if depth == 0:
            leaves = [
                "a",
                "b",
                "c",
                "v.x",
                "v.z",
                "t[# % 4u]",
                f"{self.random.randrange(40)}u",
                self.pick(*self.reads),
                self.pick(*self.reads),
            ]
            return self.indexed(self.pick(*leaves, *(["SCALE", "DERIVED"] if "spec" in self.features else [])))
        x, y = self.value(depth - 1), self.value(depth - 1)
        forms = [
            f"({x} {self.pick('+', '-', '*', '^', '|', '&')} {y})",
            f"({x} + {y})",
            f"({x} {self.pick('/', '%')} (({y} & 255u) + 1u))",
            f"({x} {self.pick('<<', '>>')} ({y} & 31u))",
            f"uint(int({x}) >> ({y} & 31u))",
            f"uint(int({x}) / int(({y} & 63u) + 1u))",
            f"uint({self.pick('min', 'max')}(int({x}), int({y})))",
            f"({self.condition(0)} ? {x} : {y})",
            f"uint(floor(float({x} & 1023u) * 0.25) + float({y} & 255u))",
        ]
        if "bits" in self.features:
            forms += [
                f"uint(bitCount({x}))",
                f"uint(findMSB(int({x})))",
                f"uint(findLSB({x}))",
                f"bitfieldReverse({x})",
                f"uint(bitfieldExtract(int({x}), int({y} & 15u), 9))",
                f"bitfieldInsert({x}, {y}, 5, 11)",
            ]
        if "narrow" in self.features:
            kind, bits = self.pick(("uint8_t", 8), ("int8_t", 8), ("uint16_t", 16), ("int16_t", 16))
            forms += [
                f"uint({kind}({kind}({x}) {self.pick('+', '-', '*', '^')} {kind}({y})))",
                f"uint({kind}({x}) >> {kind}({y} & {bits - 1}u))",
                f"uint({kind}({x}) << {kind}({y} & {bits - 1}u))",
                f"uint({kind}({x}) / {kind}(({y} & 63u) + 1u))",
                f"uint(max({kind}({x}), {kind}({y})))",
                f"uint(unpack8({x})[{y} % 4u])",
                f"pack32(u16vec2({x}, {y}))",
            ]
        if "int64" in self.features:
            kind = self.pick("uint64_t", "int64_t")
            wide, other = (
                f"{kind}(pack64(uvec2({low}, {high})))"
                for low, high in [(x, self.pick("a", "~b")), (y, self.pick("c", "0u"))]
            )
            results = [
                f"{wide} {self.pick('+', '-', '*', '^')} {other}",
                f"{wide} {self.pick('<<', '>>')} ({y} & 63u)",
                f"{wide} / ({other} & 0x7FFFFFFFFFFl | 1l)",
                f"min({wide}, {other})",
                f"{kind}(int({x})) * {kind}(int({y}))",
            ]
            forms += [f"uint(({result}) >> {self.pick(0, 13, 32)})" for result in results]
        if self.features & WIDTHS.keys():
            kind, bits = self.sized_type()
            chain = self.sized_value(kind, bits, 2, [x, y])
            shifted = f"uint({chain} >> {self.random.randrange(bits)})"
            forms += [f"uint({chain})", shifted, f"(uint({chain}) & {self.pick(15, 255, 511, 131071)}u)"]
        return self.pick(*forms)

    def sized_type(self) -> tuple[str, int]:
        bits = self.pick(*(bits for feature in WIDTHS if feature in self.features for bits in WIDTHS[feature]))
        return f"{self.pick('u', '')}int{bits}_t", bits

    def sized_value(self, kind: str, bits: int, depth: int, words: list[str]) -> str:
        """Operations that follow each other in one type, so that a result's wrapping must hold for the next."""
        if depth == 0:
            word = words.pop() if words else self.pick("a", "b", "c", "trace")
            return f"({kind}({word}) * {kind}({self.pick('-77', '0x9E3779B97F4Al' if bits == 64 else '205')}))"
        x = self.sized_value(kind, bits, depth - 1, words)
        distance = self.pick(str(self.random.randrange(bits)), f"(b & {bits - 1}u)")
        form = self.pick(
            f"@ {self.pick('+', '-', '*', '^', '|', '&')} $",
            f"@ {self.pick('<<', '>>')} {distance}",
            f"@ / (($ & {kind}(63)) + {kind}(1))",
            f"{self.pick('min', 'max')}(@, $)",
            f"@ {self.pick('<', '>=', '==')} $ ? {kind}(a) : {kind}(-3)",
            f"{self.pick('-', '~')}@",
            f"{self.sized_type()[0]}(@)",
        )
        if "$" in form:
            form = form.replace("$", self.sized_value(kind, bits, depth - 1, words))
        return f"{kind}({form.replace('@', x)})"

    def condition(self, depth: int = 1) -> str:
        x, y = self.value(0), self.value(0)
        test = self.pick(f"({x} & 3u) != 0u", f"{x} < {y}", f"int({x}) >= int({y})", f"({x} % 3u) == 1u")
        if depth and self.pick(0, 1):
            return f"({test} {self.pick('&&', '||')} {self.pick(self.condition(0), '(++c & 1u) == 0u')})"
        return test

    def simple(self) -> str:
        forms = [
            f"{self.pick('a', 'b', 'c')} {self.pick('+=', '^=', '=')} {self.value()};",
            f"t[{self.value(0)} % 4u] += {self.value(1)};",
            f"v[{self.value(0)} % 4u] ^= {self.value(1)};",
            f"v.{self.pick('xy', 'wx', 'zy')} = v.{self.pick('yx', 'zz', 'wy')} + uvec2(a, b);",
            "{ uint swap = a; a = b; b = swap; }",
            f"trace = trace * 31u + {self.value(1)};",
        ]
        if self.helpers:
            forms += [f"b += helper{self.random.randrange(self.helpers)}({self.value(1)}, a);"] * 2
        if "wide" in self.features:
            forms += [
                "{ uint carry; a = uaddCarry(a, b * 2654435761u, carry); c += carry; }",
                "{ uint high, low; umulExtended(a, b | 0x80000001u, high, low); a = high; c ^= low; }",
                "{ int high, low; imulExtended(int(a), -int(b >> 1), high, low); b = uint(high); }",
            ]
        if "atomics" in self.features:
            forms.append(f"atomicAdd(result.{self.pick('sum', 'pairs[a % 2u].key')}, {self.value(1)});")
        if self.stores:
            store = self.indexed(self.pick(*self.stores))
            while "@" in store:
                store = store.replace("@", f"({self.value(0)} & 127u)", 1)
            forms += [store] * 5
        if "aggregates" in self.features:
            forms += [
                "t = rotated(t);",
                "{ uint old[4] = t; t[a % 4u] = b; c += uint(old == t) + old[a % 4u]; }",
                "{ Bag bag = Bag(t, v.xyz, a < b); Bag other = emptied(bag); "
                "a += uint(other == bag) + bag.items[b % 4u] + other.at.y; }",
                "{ Bag bags[2] = Bag[](Bag(t, v.wzy, true), Bag(rotated(t), v.xxy, false)); "
                "t = (a < c ? bags[b % 2u] : bags[1]).items; }",
                "v = mix(v, v.yzwx, lessThan(v, uvec4(a, b, c, 9u)));",
                "b += uint[](3u, 1u, 4u, 1u, 5u)[a % 5u];",
            ]
        if "copies" in self.features and self.copies:
            forms += [self.indexed(self.pick(*self.copies))] * 2
        return self.pick(*forms)

    def block(self, depth: int, exits: list[str]) -> list[str]:
        return ["    " + line for _ in range(self.random.randint(1, 3)) for line in self.statement(depth, exits)]

    def statement(self, depth: int, exits: list[str]) -> list[str]:
        kinds = ["simple"] * 2 + ["exit"] * bool(exits)
        if depth:
            kinds += ["if", "if", "for", "do"] + ["switch"] * 2 * bool(self.features & {"switch", "fallthrough"})
        kind = self.pick(*kinds)
        if kind == "simple":
            return [self.simple()]
        if kind == "exit":
            return [f"if ({self.condition()}) {{ {self.simple()} {self.pick(*exits)} }}"]
        if kind == "if":
            other = ["} else {", *self.block(depth - 1, exits)] if self.pick(0, 1) else []
            return [f"if ({self.condition()}) {{", *self.block(depth - 1, exits), *other, "}"]
        if kind == "switch":
            labels = [f"case {label}u:" for label in self.random.sample(range(5), 3)]
            labels.insert(self.random.randrange(4), "default:")
            lines = [f"switch ({self.value(1)} % 5u) {{"]
            for label in labels:
                falls = "fallthrough" in self.features and self.pick(0, 1)
                lines += [label, *self.block(depth - 1, [*exits, "break;"]), *([] if falls else ["    break;"])]
            return [*lines, "}"]
        self.counters += 1
        i, body = f"i{self.counters}", self.block(depth - 1, [*exits, "break;", "continue;"])
        if kind == "for":
            return [f"for (uint {i} = 0u; {i} < (b & 3u) + 1u; {i}++, c += {i}) {{", *body, "}"]
        return [f"{{ uint {i} = 0u; do {{", *body, f"}} while (++{i} < 4u && {self.condition(0)}); }}"]

    def program(self) -> str:
        lines = ["#version 450", f"// features: {' '.join(sorted(self.features))}"]
        if self.features & WIDTHS.keys():
            lines.append("#extension GL_EXT_shader_explicit_arithmetic_types : require")
        if "scalar-layout" in self.features:
            lines.append("#extension GL_EXT_scalar_block_layout : require")
        packing = "scalar" if "scalar-layout" in self.features else "std430"
        lines += [f"layout(local_size_x = {LANES}) in;", "struct Pair { uint key; vec3 value; };"]
        for head, name in [
            (f"{packing}, binding = 0) readonly buffer Source", "source"),
            ("std140, binding = 1) uniform Settings", "settings"),
        ]:
            lines += [
                f"layout({head} {{",
                *(self.member(name, f"m{n}", name == "settings") for n in range(4)),
                f"}} {name};",
            ]
        records = ""
        if "stores" in self.features:
            lines += [
                "struct Record {",
                *(self.member("result.records[gl_LocalInvocationIndex]", f"m{n}", False) for n in range(3)),
                "};",
            ]
            records = f"{'layout(row_major) ' * ('row-major' in self.features)}Record records[{LANES}]; "
        lines += [
            f"layout({packing}, binding = 2) buffer Result "
            f"{{ uint sum; Pair pairs[2]; {records}uint words[]; }} result;",
            "uint trace = 1u;",
        ]
        if "aggregates" in self.features:
            lines += [
                "struct Bag { uint items[4]; uvec3 at; bool full; };",
                "uint[4] rotated(uint from[4]) { from[0] += 1u; return uint[](from[1], from[2], from[3], from[0]); }",
                "Bag emptied(Bag bag) { if (bag.full) { bag.items[bag.at.x % 4u] = 0u; bag.at.y++; } return bag; }",
            ]
        if "spec" in self.features:
            lines += [
                "layout(constant_id = 4) const uint SCALE = 5u;",
                "const uint DERIVED = SCALE * 3u + (SCALE >> 1);",
            ]
        if "shared" in self.features:
            lines.append(f"shared uint exchange[{LANES}];")
        start = "    uint c = a ^ 9u; uvec4 v = uvec4(a, b, c, 7u); uint t[4] = uint[](b, 2u, a, 5u);"
        for index in range(2 if "calls" in self.features else 0):
            lines += [
                f"uint helper{index}(uint b, inout uint a) {{",
                start,
                *self.block(2, ["return c;"]),
                "    return b + v.y + t[1];",
                "}",
            ]
            self.helpers += 1
        lines += [
            "void main() {",
            "    uint lane = gl_LocalInvocationIndex, a = lane * 77u + 3u, b = 11u - lane;",
            start,
        ]
        for step in range(3):
            lines += [*self.block(3, []), f"    result.words[lane * {SLOTS}u + {step}u] = a ^ (b * 3u) ^ (c * 5u);"]
            if "shared" in self.features:
                lines.append(f"    exchange[lane] = a; barrier(); b += exchange[(lane + 1u) % {LANES}u]; barrier();")
        outputs = ["a", "b", "c", "trace", *(f"v[{n}]" for n in range(4)), *(f"t[{n}]" for n in range(4))]
        lines += [f"    result.words[lane * {SLOTS}u + {slot}u] = {output};" for slot, output in enumerate(outputs, 3)]
        return "\n".join([*lines, "}", ""])
