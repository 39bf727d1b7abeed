"""What a module says, in words that do not depend on its ids or on the order of its instructions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

WORD = re.compile(r'"(?:[^"\\]|\\.)*"|\S+')
INSTRUCTION = re.compile(r'^ *(?:(%\d+) = )?Op(\w+)((?:"(?:[^"\\]|\\.)*"|[^"\n])*)', re.MULTILINE)

# The instructions that reach a resource or memory through their first operand.
ACCESSES = re.compile(r"Load|Store|Atomic\w+|ArrayLength|CooperativeMatrix(Load|Store)KHR|Image(?!TexelPointer)\w+")
# Where the memory operands of an instruction start.
MEMORY_OPERANDS = {"Load": 1, "Store": 2, "CooperativeMatrixLoadKHR": 3, "CooperativeMatrixStoreKHR": 4}
# Where its scopes and semantics are. The first pattern that matches counts.
SCOPES = [
    (re.compile(r"AtomicCompareExchange"), slice(1, 4)),
    (re.compile(r"Atomic\w+"), slice(1, 3)),
    (re.compile(r"(Control|Memory)Barrier\w*"), slice(0, 3)),
    (re.compile(r"Group(?!NonUniformQuadA)\w+|ReadClockKHR"), slice(0, 1)),
]
TEXEL_ACCESS = re.compile(r"Make\w+|NonPrivateTexel|VolatileTexel|Nontemporal|SignExtend|ZeroExtend")


@dataclass(frozen=True)
class Instruction:
    result: str
    op: str
    type: str
    operands: list[str]


def parse(assembly: str) -> Iterator[Instruction]:
    for result, op, rest in INSTRUCTION.findall(assembly):
        operands = WORD.findall(rest)
        has_type = result and not op.startswith("Type") and op not in ("Label", "String", "ExtInstImport")
        yield Instruction(result, op, operands.pop(0) if has_type else "", operands)


class Facts:
    """`sets` says what holds of each subject. `marks` counts, of `totals`, the instructions that have a decoration."""

    def __init__(self, assembly: str) -> None:
        self.sets: dict[str, set[str]] = defaultdict(set)
        self.totals: Counter[str] = Counter()
        self.marks: Counter[tuple[str, str]] = Counter()
        instructions = list(parse(assembly))
        self._definitions = {it.result: it for it in instructions if it.result}
        self._names: dict[str, str] = {}
        self._decorations: dict[str, set[str]] = defaultdict(set)
        self._function = ""
        for instruction in instructions:
            self._read_annotation(instruction)
        for instruction in instructions:
            self._read(instruction)

    def _read_annotation(self, instruction: Instruction) -> None:
        """A member is known as its struct's id, a dot and its index."""
        if re.fullmatch(r"(Member)?(Name|Decorate\w*)", instruction.op):
            count = 2 if instruction.op.startswith("Member") else 1
            target = ".".join(instruction.operands[:count])
            words = instruction.operands[count:]
            if instruction.op.endswith("Name"):
                self._names[target] = words[0].strip('"').split("(")[0]
            else:
                self._decorations[target].add(self._spell(words))

    def _read(self, instruction: Instruction) -> None:
        op = instruction.op
        name = self._names.get(instruction.result, "")
        decorations = self._decorations[instruction.result]
        if op in ("Capability", "Extension", "MemoryModel"):
            self.sets["module"].add(f"{op} {self._spell(instruction.operands)}")
        elif op.startswith("ExecutionMode"):
            self.sets["module"].add(f"ExecutionMode {self._spell(instruction.operands[1:])}")
        elif op == "TypeStruct":
            self._read_struct(instruction)
        elif op == "Function":
            self._function = name
            self.sets[f"function {name}"] |= decorations
        elif op == "FunctionParameter" or (op == "Variable" and instruction.operands[0] == "Function"):
            if name:
                self.sets[f"local {self._function}.{name}"] |= decorations
        elif op == "Variable":
            self._read_global(instruction)
        elif op.startswith(("Constant", "SpecConstant")):
            self.sets["module"] |= {f"constant {it}" for it in decorations}
        elif self._function:
            self._read_code(instruction)

    def _read_struct(self, struct: Instruction) -> None:
        name = self._names.get(struct.result)
        if name is None:
            return
        is_laid_out = any(it.startswith("Offset") for it in self._decorations[f"{struct.result}.0"])
        kind = "laid out struct" if is_laid_out else "struct"
        self.sets[f"{kind} {name}"] |= self._decorations[struct.result]
        for index, type_id in enumerate(struct.operands):
            member = f"{struct.result}.{index}"
            facts = self.sets[f"member of {kind} {name}.{self._names.get(member)}"]
            facts |= self._decorations[member]
            for array in self._arrays(type_id):
                facts |= self._decorations[array.result]

    def _read_global(self, variable: Instruction) -> None:
        storage = variable.operands[0]
        decorations = self._decorations[variable.result]
        pointee = self._definitions[variable.type].operands[1]
        element = [pointee, *(it.operands[0] for it in self._arrays(pointee))][-1]
        built_in = next((it for it in decorations if it.startswith("BuiltIn")), None)
        if built_in:
            self.sets["module"].add(f"{storage} {built_in}")
        name = built_in or self._names.get(variable.result) or self._names.get(element)
        self.sets[f"{storage} variable {name}"] |= decorations

    def _read_code(self, instruction: Instruction) -> None:
        op, operands = instruction.op, instruction.operands
        marks = set(self._decorations[instruction.result]) - {"NonUniform"}
        subject = f"Op{op}"
        if op == "ExtInst":
            subject += f" {operands[1]}"
        elif ACCESSES.fullmatch(op):
            subject += self._storage_of(operands[0])
            # Vulkan asks for the decoration only on the operand that names the resource.
            if "NonUniform" in self._decorations[operands[0]]:
                marks.add("NonUniform operand")
        self.totals[subject] += 1
        self.marks.update((subject, mark) for mark in marks)

        if op in MEMORY_OPERANDS:
            self.sets[subject] |= self._memory_operands(operands[MEMORY_OPERANDS[op] :])
        elif op.startswith("Image"):
            self.sets[subject] |= self._texel_operands(operands)
        elif scopes := next((part for pattern, part in SCOPES if pattern.fullmatch(op)), None):
            self.sets[subject].add(f"scopes and semantics {self._spell(operands[scopes])}")

    def _memory_operands(self, operands: list[str]) -> set[str]:
        values = iter(operands[1:])
        flags = operands[0].split("|") if operands and operands[0] != "None" else []
        has_value = re.compile(r"Aligned|Make\w+").fullmatch
        return {self._spell([flag, next(values)]) if has_value(flag) else flag for flag in flags}

    def _texel_operands(self, operands: list[str]) -> set[str]:
        flags = [flag for word in operands for flag in word.split("|") if TEXEL_ACCESS.fullmatch(flag)]
        return {self._spell([flag, operands[-1]]) if flag.startswith("Make") else flag for flag in flags}

    def _arrays(self, type_id: str) -> Iterator[Instruction]:
        """The array types around the innermost element type."""
        while (array := self._definitions[type_id]).op in ("TypeArray", "TypeRuntimeArray"):
            yield array
            type_id = array.operands[0]

    def _storage_of(self, operand: str) -> str:
        pointer = self._definitions[self._definitions[operand].type]
        return f" in {pointer.operands[0]}" if "Pointer" in pointer.op else ""

    def _spell(self, words: list[str]) -> str:
        """Puts its value for the id of a constant, and its opcode for any other id."""

        def spell(word: str) -> str:
            definition = self._definitions.get(word)
            if definition is None:
                return word.strip('"')
            return definition.operands[0] if definition.op == "Constant" else definition.op

        return " ".join(map(spell, words))


def differences(ours: Facts, theirs: Facts) -> Iterator[str]:
    """Each is like `only glslang: module: Capability Int8`. What only one of the two declares is not compared."""
    for side, one, other in (("spirea", ours, theirs), ("glslang", theirs, ours)):
        for subject in sorted(one.sets.keys() & other.sets.keys()):
            for fact in sorted(one.sets[subject] - other.sets[subject]):
                yield f"only {side}: {subject}: {fact}"
        # The compilers repeat instructions differently, so more marked ones count only with fewer unmarked ones.
        for (subject, mark), marked in sorted(one.marks.items()):
            other_marked = other.marks[subject, mark]
            has_fewer_unmarked = one.totals[subject] - marked < other.totals[subject] - other_marked
            if other.totals[subject] and (other_marked == 0 or (marked > other_marked and has_fewer_unmarked)):
                yield f"only {side}: {subject}: {mark}"
