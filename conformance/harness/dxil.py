"""Turns DXC's listing of a compute shader, which is old LLVM assembly, into a module that clang builds for the CPU."""

import re
from collections.abc import Callable


def shape(listing: str) -> list[int]:
    return list(map(int, re.findall(r"NumThreads=\((\d+),(\d+),(\d+)\)", listing)[0]))


def _definition(declaration: re.Match[str]) -> str:
    """Passes the arguments through memory, so that one C function in dxil.c can serve every signature."""
    result, name, types = declaration[1], declaration[2], declaration[3].split(", ")
    if re.search(r"\.[if](16|64)$", name):
        return declaration[0]  # left undefined, so that loading fails
    lines = [
        f"define internal {result} {name}({', '.join(f'{kind} %a{n}' for n, kind in enumerate(types))}) {{",
        "%slots = alloca [20 x i128]",
        "store [20 x i128] zeroinitializer, ptr %slots",
        "%result = getelementptr i128, ptr %slots, i32 18",
    ]
    for n, kind in enumerate(types):
        lines += [f"%s{n} = getelementptr i128, ptr %slots, i32 {n}", f"store {kind} %a{n}, ptr %s{n}"]
    ending = ["ret void"] if result == "void" else [f"%value = load {result}, ptr %result", f"ret {result} %value"]
    return "\n".join([*lines, "call void @_operation(ptr %slots, ptr %result)", *ending, "}"])


def for_cpu(listing: str) -> str:
    rewrites: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
        (r"^(;|!|target |attributes ).*|, ![\w.]+ !\d+| #\d+", ""),
        (r"^(%dx\.types\.Handle = type).*", r"\1 { i32, i32 }"),
        (r"^define void @main\(", "define void @_shader("),
        (r"^(@.* = internal (?:unnamed_addr )?global .*?)(, align \d+)?$", r'\1, section "statics"\2'),
        (r"= external (addrspace\(3\) global .*?)(, align \d+)?$", r"= private \1 zeroinitializer\2"),
        (r"^declare (\S+) (@dx\.op\.[\w.]+)\((.*)\)", _definition),
    ]
    for pattern, replacement in rewrites:
        listing = re.sub(pattern, replacement, listing, flags=re.M)
    return listing + "\ndeclare void @_operation(ptr, ptr)\n"
