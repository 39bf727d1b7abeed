"""What a file that a tool wrote means to a build, in words that do not depend on which compiler wrote it."""

import re
import struct
from collections import defaultdict
from posixpath import normpath

from harness import peers
from module_facts import Instruction, parse

MAGIC = 0x07230203
# What shows that an option has reached the code.
MARKS = {"Name", "Line", "FNegate", "NMax", "Kill", "TerminateInvocation", "DemoteToHelperInvocation"}
HOST_DECORATIONS = {"DescriptorSet", "Binding", "Location", "SpecId", "Offset", "ArrayStride", "MatrixStride"}


def describe(content: bytes) -> list[str]:
    text = content.decode(errors="replace")
    if content.startswith(struct.pack("<I", MAGIC)):
        return ["a binary", *interface(content)]
    if f"{MAGIC:#010x}" in text:
        code = " ".join(re.sub(r"//.*", "", text).split())
        words = [int(word, 16) for word in re.findall(r"0x\w{8}", code)]
        around = re.sub(r"(0x\w{8}[, ]*)+", "...", code)
        return [f"words as {around}", *interface(struct.pack(f"<{len(words)}I", *words))]
    if version := re.match(r"; SPIR-V\n; Version: (\S+)", text):
        return ["assembly", *interface(peers.assemble(text, f"spv{version[1]}") or b"")]
    if text.startswith("#version"):
        return ["GLSL", *re.sub(r"(?m)^#(line|extension).*", "", text).replace("{ }", "{}").split()]
    # A rule for Make, or a version.
    return [" ".join(map(normpath, line.split())) for line in text.splitlines()]


def interface(module: bytes) -> list[str]:
    """The version, the entry points and their modes, and the slot and type of all that a host binds or feeds."""
    assembly = peers.disassemble(module, raw_id=True)
    if assembly is None:
        return ["no module"]
    instructions = list(parse(assembly.decode(errors="replace")))
    types = _Types(instructions)
    facts = [f"version {module[6]}.{module[5]}"]
    marks = set()
    for it in instructions:
        if it.op == "EntryPoint":
            facts.append(f"entry point {it.operands[0]} {it.operands[2]}")
        elif it.op == "ExecutionMode":
            facts.append(f"mode {' '.join(it.operands[1:])}")
        elif it.op in ("Variable", "SpecConstant") and types.decorations[it.result]:
            facts.append(f"{it.operands[0]} {types.decorated(it.result, types.spell(it.type))}")
        elif it.op == "Decorate" and it.operands[1] == "LinkageAttributes" and it.operands[3] != "LinkOnceODR":
            facts.append(f"a symbol to {it.operands[3]}")
        marks.add(it.operands[1] if it.op == "ExtInst" else it.op)
    return sorted([*facts, *(f"has {mark}" for mark in marks & MARKS)])


class _Types:
    def __init__(self, instructions: list[Instruction]) -> None:
        self._definitions = {it.result: it for it in instructions if it.result}
        # A member is known as its struct's id, a dot and its index.
        self.decorations: dict[str, list[str]] = defaultdict(list)
        for it in instructions:
            if it.op in ("Decorate", "MemberDecorate"):
                count = 1 if it.op == "Decorate" else 2
                if it.operands[count] in HOST_DECORATIONS:
                    self.decorations[".".join(it.operands[:count])].append(" ".join(it.operands[count:]))

    def decorated(self, target: str, text: str) -> str:
        return " ".join([text, *sorted(self.decorations[target])])

    def spell(self, word: str) -> str:
        definition = self._definitions.get(word)
        if definition is None:
            return word
        parts = (self.decorated(f"{word}.{index}", self.spell(it)) for index, it in enumerate(definition.operands))
        return self.decorated(word, f"{definition.op}({', '.join(parts)})")
