"""Just enough SPIR-V reading to compare two modules' interfaces."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

BOUND_WORD = 3
COMMON_STAGES = {0: "vertex", 4: "fragment", 5: "compute"}

# Opcodes
LINE, ENTRY_POINT, EXECUTION_MODE, NO_LINE, EXECUTION_MODE_ID = 8, 15, 16, 317, 331
VOID, VECTOR, MATRIX, IMAGE, SAMPLED_IMAGE = 19, 23, 24, 25, 27
ARRAY, RUNTIME_ARRAY, STRUCT, POINTER = 28, 29, 30, 32
CONSTANT, COMPOSITE, SPEC_CONSTANT, SPEC_COMPOSITE = 43, 44, 50, 51
FUNCTION, VARIABLE, LOAD, STORE, ACCESS_CHAIN = 54, 59, 61, 62, 65
DECORATE, MEMBER_DECORATE = 71, 72
NAME, EXT_INST_IMPORT, EXT_INST, FUNCTION_END = 5, 11, 12, 56
DECORATION_GROUP, GROUP_DECORATE, GROUP_MEMBER_DECORATE = 73, 74, 75
LOOP_MERGE, SELECTION_MERGE = 246, 247
# Names and decorations of every form
NOTES = {NAME, 6, DECORATE, MEMBER_DECORATE, 332, 5127, 5632, 5633}
TERMINATORS = {*range(249, 256), 4416, 4448, 4449, 5121, 5294}
DEBUG_SETS = b"NonSemantic.Shader.DebugInfo", b"OpenCL.DebugInfo.100"
# DebugScope, DebugLine, and the instructions that end them, each with the one that starts it
DEBUG_PLACES = {23: 23, 24: 23, 103: 103, 104: 103}
# Execution modes, a built-in and storage classes
LOCAL_SIZE, LOCAL_SIZE_ID = 17, 38
WORKGROUP_SIZE = 25
PUSH_CONSTANT, PHYSICAL_STORAGE_BUFFER = 9, 5349
# Decorations
SPEC_ID, ROW_MAJOR, ARRAY_STRIDE, MATRIX_STRIDE, BUILT_IN = 1, 4, 6, 7, 11
NO_PERSPECTIVE, FLAT, PATCH, CENTROID, SAMPLE = 13, 14, 15, 16, 17
LOCATION, COMPONENT, INDEX, BINDING, DESCRIPTOR_SET, OFFSET, ATTACHMENT = 30, 31, 32, 33, 34, 35, 43
LAYOUT = {ROW_MAJOR, ARRAY_STRIDE, MATRIX_STRIDE, OFFSET, LOCATION}
SLOT = {NO_PERSPECTIVE, FLAT, PATCH, CENTROID, SAMPLE, LOCATION, COMPONENT, INDEX, BINDING, DESCRIPTOR_SET, ATTACHMENT}

# Its first item says what it is about, and so what the rest are.
Fact = tuple[Any, ...]


def words(binary: bytes) -> list[int]:
    return list(struct.unpack_from(f"<{len(binary) // 4}I", binary))


def instructions(module: list[int]) -> Iterator[tuple[int, int, list[int]]]:
    """Each instruction's word offset, opcode and operands."""
    at = 5
    while at < len(module):
        count = max(module[at] >> 16, 1)
        yield at, module[at] & 0xFFFF, module[at + 1 : at + count]
        at += count


def stages(binary: bytes) -> list[int]:
    return [operands[0] for _, opcode, operands in instructions(words(binary)) if opcode == ENTRY_POINT]


def entry_name(binary: bytes) -> str:
    name = next(operands[2:] for _, opcode, operands in instructions(words(binary)) if opcode == ENTRY_POINT)
    return struct.pack(f"<{len(name)}I", *name).split(b"\0")[0].decode()


def workgroup_size(binary: bytes) -> list[int]:
    """The size that the module states, with specialization constants at their defaults."""
    module = [(opcode, operands) for _, opcode, operands in instructions(words(binary))]
    values = {
        operands[1]: operands[2:]
        for opcode, operands in module
        if opcode in (CONSTANT, SPEC_CONSTANT, COMPOSITE, SPEC_COMPOSITE)
    }
    ids = [
        values[operands[0]]
        for opcode, operands in module
        if opcode == DECORATE and operands[1:] == [BUILT_IN, WORKGROUP_SIZE]
    ]
    ids += [operands[2:] for opcode, operands in module if opcode == EXECUTION_MODE_ID and operands[1] == LOCAL_SIZE_ID]
    if ids:
        return [values[id_][0] for id_ in ids[0]]
    return next(operands[2:] for opcode, operands in module if opcode == EXECUTION_MODE and operands[1] == LOCAL_SIZE)


def executable_opcodes(binary: bytes) -> list[int]:
    """The opcodes inside functions, line information aside."""
    opcodes = [opcode for _, opcode, _ in instructions(words(binary))]
    return (
        [opcode for opcode in opcodes[opcodes.index(FUNCTION) :] if opcode not in (LINE, NO_LINE)]
        if FUNCTION in opcodes
        else []
    )


def meaning(binary: bytes) -> tuple[object, ...]:
    """What a module says, however it says it.

    That is each instruction with the line and the scope that cover it, and each decoration with its target.
    """
    module = words(binary)
    code: list[object] = []
    notes: list[tuple[int, ...]] = []
    groups: list[int] = []
    debug_sets: set[int] = set()
    # By the opcode that sets each part.
    place: dict[int, list[int]] = {}
    for _, opcode, operands in instructions(module):
        if opcode == EXT_INST_IMPORT and struct.pack(f"<{len(operands)}I", *operands)[4:].startswith(DEBUG_SETS):
            debug_sets.add(operands[0])
        debug_op = operands[3] if opcode == EXT_INST and operands[2] in debug_sets else None
        if opcode in (LINE, NO_LINE):
            place[LINE] = operands
        elif debug_op in DEBUG_PLACES:
            place[DEBUG_PLACES[debug_op]] = operands[4:] if DEBUG_PLACES[debug_op] == debug_op else []
        elif opcode in NOTES:
            notes.append((opcode, *operands))
        elif opcode == DECORATION_GROUP:
            groups += operands
        elif opcode in (GROUP_DECORATE, GROUP_MEMBER_DECORATE):
            width = 1 if opcode == GROUP_DECORATE else 2
            subjects = [operands[at : at + width] for at in range(1, len(operands), width)]
            shared = [note for note in notes if note[1] == operands[0] and note[0] != NAME]
            notes += [(note[0] + width - 1, *subject, *note[2:]) for note in shared for subject in subjects]
        else:
            # The place of these means nothing, and a merge instruction has that of its branch.
            covers = {} if opcode in (FUNCTION_END, LOOP_MERGE, SELECTION_MERGE) else place
            code.append((opcode, operands, {part: value for part, value in covers.items() if value}))
            if opcode in TERMINATORS:
                place = {}
    return module[1:3], code, sorted(note for note in notes if note[1] not in groups)


def used_bindings(binary: bytes) -> set[tuple[int, int]]:
    slots = [
        {kind: values for kind, *values in fact[2]}
        for fact in interface(binary, used_only=True)
        if fact[0] == "variable"
    ]
    return {(slot[DESCRIPTOR_SET][0], slot[BINDING][0]) for slot in slots if BINDING in slot and DESCRIPTOR_SET in slot}


def interface(binary: bytes, used_only: bool) -> set[Fact]:
    """What a host relies on: stage, execution modes, constants, built-ins, slots and the layouts behind them."""
    definitions: dict[int, tuple[int, list[int]]] = {}
    # By id, or by id and member.
    decorations: dict[object, set[tuple[int, ...]]] = defaultdict(set)
    variables: list[list[int]] = []
    used: set[int] = set()
    facts: set[Fact] = set()
    for _, opcode, operands in instructions(words(binary)):
        if opcode == ENTRY_POINT:
            facts.add(("stage", operands[0]))
        elif opcode == EXECUTION_MODE:
            facts.add(("mode", *operands[1:]))
        elif opcode == DECORATE:
            decorations[operands[0]].add(tuple(operands[1:]))
            if operands[1] == SPEC_ID:
                facts.add(("specialization constant", operands[2]))
        elif opcode == MEMBER_DECORATE:
            decorations[operands[0], operands[1]].add(tuple(operands[2:]))
        elif VOID <= opcode <= POINTER:
            definitions[operands[0]] = opcode, operands[1:]
        elif opcode in (CONSTANT, SPEC_CONSTANT):
            definitions[operands[1]] = opcode, operands[2:]
        elif opcode == VARIABLE:
            variables.append(operands)
        elif opcode in (LOAD, ACCESS_CHAIN):
            used.add(operands[2])
        elif opcode == STORE:
            used.add(operands[0])

    def kept(key: object, kinds: set[int]) -> tuple[tuple[int, ...], ...]:
        return tuple(sorted(found for found in decorations[key] if found[0] in kinds))

    def shape(id_: int) -> tuple[object, ...]:
        opcode, operands = definitions.get(id_, (None, []))
        if opcode == STRUCT:
            return tuple((shape(member), kept((id_, index), LAYOUT)) for index, member in enumerate(operands))
        if opcode == POINTER:
            return ("address",) if operands[0] == PHYSICAL_STORAGE_BUFFER else shape(operands[1])
        if opcode in (ARRAY, RUNTIME_ARRAY):
            return opcode, *map(shape, operands), kept(id_, LAYOUT)
        if opcode in (VECTOR, MATRIX, IMAGE, SAMPLED_IMAGE):
            return opcode, shape(operands[0]), *operands[1:]
        return opcode, *operands

    for pointer, id_, storage, *_ in variables:
        slot = kept(id_, SLOT)
        bound = storage == PUSH_CONSTANT or any(kind in (LOCATION, BINDING) for kind, *_ in slot)
        if id_ in used or not used_only:
            facts.update(("built-in", storage, value) for _, value in kept(id_, {BUILT_IN}))
            if bound:
                facts.add(("variable", storage, slot, shape(pointer)))
    return facts
