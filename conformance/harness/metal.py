"""Just enough MSL reading to do what clang cannot: check attributes, bridge the dialects and call a kernel."""

import re
from collections.abc import Iterator
from typing import NamedTuple

SCALAR = "bool|u?char|u?short|u?int|u?long|half|float"
ATTRIBUTE = r"\[\[((?:(?!\]\]).)*)\]\]"
INDEX, POSITION = "uint|ushort", "(uint|ushort)[23]?"
SLOTS = {"buffer": 31, "texture": 128, "sampler": 16, "threadgroup": 31, "attribute": 31, "color": 8}
SIMD = dict.fromkeys(
    ["thread_index_in_simdgroup", "thread_index_in_quadgroup", "threads_per_simdgroup", "thread_execution_width"], INDEX
)
LAYERS = dict.fromkeys(["render_target_array_index", "viewport_array_index"], "uint|ushort|uchar")
# What each kernel input holds for the lane at `_at`, when there is one threadgroup of the size `_shape`.
GRID = {
    "thread_position_in_grid": "_at",
    "thread_position_in_threadgroup": "_at",
    "threads_per_threadgroup": "_shape",
    "dispatch_threads_per_threadgroup": "_shape",
    "threads_per_grid": "_shape",
    "grid_size": "_shape",
    "threadgroup_position_in_grid": "uint3(0)",
    "grid_origin": "uint3(0)",
    "threadgroups_per_grid": "uint3(1)",
}
# The built-ins of each stage, and their types.
INPUTS = {
    "kernel": SIMD
    | dict.fromkeys(GRID, POSITION)
    | dict.fromkeys(
        [
            "thread_index_in_threadgroup",
            "simdgroup_index_in_threadgroup",
            "simdgroups_per_threadgroup",
            "quadgroup_index_in_threadgroup",
            "quadgroups_per_threadgroup",
        ],
        INDEX,
    ),
    "vertex": dict.fromkeys(
        [
            "vertex_id",
            "instance_id",
            "base_vertex",
            "base_instance",
            "patch_id",
            "amplification_id",
            "amplification_count",
        ],
        INDEX,
    )
    | {"position_in_patch": "float[23]"},
    "fragment": SIMD
    | LAYERS
    | dict.fromkeys(["sample_id", "sample_mask", "primitive_id"], "uint")
    | {
        "position": "float4",
        "front_facing": "bool",
        "point_coord": "float2",
        "barycentric_coord": "float[23]?",
        "amplification_id": INDEX,
    },
}
OUTPUTS = {
    "vertex": LAYERS | {"position": "float4", "point_size": "float", "clip_distance": "float"},
    "fragment": {"depth": "float", "stencil": "uint", "sample_mask": "uint"},
}
BUILT_INS = {name for table in (*INPUTS.values(), *OUTPUTS.values()) for name in table}
KNOWN = (
    BUILT_INS
    | SLOTS.keys()
    | set(
        [
            "kernel",
            "vertex",
            "fragment",
            "stage_in",
            "user",
            "id",
            "index",
            "function_constant",
            "flat",
            "invariant",
            "patch",
            "center_perspective",
            "center_no_perspective",
            "centroid_perspective",
            "centroid_no_perspective",
            "sample_perspective",
            "sample_no_perspective",
            "early_fragment_tests",
            "post_depth_coverage",
            "raster_order_group",
            "max_total_threads_per_threadgroup",
            "host_name",
            "maybe_unused",
            "nodiscard",
            "fallthrough",
            "deprecated",
            "noreturn",
        ]
    )
)


class Declaration(NamedTuple):
    """A parameter or a struct's member."""

    type: str
    name: str
    is_array: bool
    attributes: dict[str, str]


def without_comments(text: str) -> str:
    return re.sub(r"//.*|(?s:/\*.*?\*/)", lambda comment: " " + "\n" * comment[0].count("\n"), text)


def _attributes(text: str) -> dict[str, str]:
    return dict(re.findall(r"([\w:]+)\s*(?:\(([^)]*)\))?", ",".join(re.findall(ATTRIBUTE, text))))


def _declarations(text: str) -> list[Declaration]:
    found = []
    for piece in re.findall(r"(?:\[\[.*?\]\]|<(?:[^<>]|<[^<>]*>)*>|[^,;])+", text):
        if parts := re.fullmatch(
            r"\s*(.*?[\s&*])(\w+)\s*(\[.*\])?\s*", re.sub(ATTRIBUTE, " ", piece).replace("metal::", ""), re.S
        ):
            found.append(Declaration(parts[1].strip(), parts[2], bool(parts[3]), _attributes(piece)))
    return found


def _entry_points(text: str) -> Iterator[tuple[str, str, str, list[Declaration]]]:
    """Each one's stage, return type, name and parameters."""
    head = r"\b(kernel|vertex|fragment)\b(?:\s*\]\])?(?:\s*\[\[.*?\]\])*\s*([\w:]+)\s+(\w+)\s*\(([^{;]*)\)\s*\{"
    for stage, result, name, parameters in re.findall(head, text):
        yield stage, result, name, _declarations(parameters)


def _file_scope(text: str) -> list[str]:
    """The statements outside all braces."""
    text, count = re.sub(r"(?m)^\s*#(.*\\\n)*.*", "", text), 1
    while count:
        text, count = re.subn(r"\{[^{}]*\}", ";", text)
    return text.split(";")


def _interface_faults(items: list[Declaration], built_ins: dict[str, str]) -> Iterator[str]:
    taken = set()
    for item in items:
        for name, argument in item.attributes.items():
            if name in BUILT_INS and not re.fullmatch(f"(const )?({built_ins.get(name, '')})", item.type):
                yield f"[[{name}]] is not valid here with the type {item.type}"
            if name in SLOTS and argument.isdigit() and int(argument) >= SLOTS[name]:
                yield f"[[{name}({argument})]] is out of bounds"
            if name in BUILT_INS | SLOTS.keys() | {"user", "stage_in"}:
                slot = name, argument, item.attributes.get("index")
                if slot in taken and name != "barycentric_coord":
                    yield f"[[{name}({argument})]] is used twice"
                taken.add(slot)


def _varying_faults(members: list[Declaration], needed: set[str]) -> Iterator[str]:
    for member in members:
        plain = re.fullmatch(rf"({SCALAR})[234]?|(interpolant|patch_control_point)<.*", member.type)
        if not plain or member.is_array and "clip_distance" not in member.attributes:
            yield f"{member.name} cannot pass between stages: it is not a scalar or a vector"
        if needed and not needed & member.attributes.keys():
            yield f"{member.name} needs one of the attributes {sorted(needed)}"


def faults(text: str) -> Iterator[str]:
    """Breaches of the rules that Metal adds to C++."""
    structs = {
        name: _declarations(body)
        for name, body in re.findall(r"\bstruct\s+(?:alignas\(\d+\)\s*)?(\w+)\s*\{([^{}]*)\}", text)
    }
    yield from (
        f"unknown attribute [[{name}]]"
        for name in _attributes(text)
        if name not in KNOWN and not name.startswith("clang::")
    )
    if not re.search(r"#\s*include\s*<metal_stdlib>", text):
        yield "<metal_stdlib> is not included"
    types = "|".join([rf"(?:packed_)?(?:{SCALAR})(?:[234](?:x[234])?)?", r"atomic_\w+", *structs])
    for declaration in re.findall(
        rf"[(,;{{}}]\s*((?:(?:const|volatile)\s+)*(?:metal::)?(?:{types})(?:\s+const)?\s*(?:[&*]|\(\s*&))", text
    ):
        yield f"`{declaration}` has no address space"
    for statement in _file_scope(text):
        variable = re.match(r"\s*((?:[\w:]+(?:<.*>)?\s+)+)(\w+)\s*(\[.*\]\s*)?(=|$)", statement, re.S)
        if variable and not re.search(r"\b(constant|struct|enum|using|typedef|template|sampler)\b", variable[1]):
            yield f"{variable[2]} is at program scope, so it must be in the constant address space"

    entry_points = list(_entry_points(text))
    if not entry_points:
        yield "there is no entry point"
    for stage, result, _, parameters in entry_points:
        inputs = [
            member for item in parameters if "stage_in" in item.attributes for member in structs.get(item.type, [])
        ]
        outputs = structs.get(result, [])
        yield from _interface_faults(parameters + inputs, INPUTS[stage])
        yield from _interface_faults(outputs, OUTPUTS.get(stage, {}))
        yield from _varying_faults(
            [member for member in inputs if "patch_control_point" not in member.type],
            set() if stage == "fragment" else {"attribute"},
        )
        yield from _varying_faults(outputs, {"color", *OUTPUTS[stage]} if stage == "fragment" else set())
        if stage == "vertex" and result in structs and not any("position" in member.attributes for member in outputs):
            yield "a vertex function that returns a struct must return a [[position]]"
        for item in parameters:
            if "buffer" in item.attributes and not re.search(
                r"\b(device|constant)\b.*[&*]|acceleration_structure", item.type
            ):
                yield f"{item.name} must be a pointer or a reference to device or constant memory"


def for_clang(text: str) -> str:
    """The same program in the dialect that metal/metal_stdlib is written in, line for line."""
    text = re.sub(r"\[\[\s*(kernel|vertex|fragment)\s*\]\]", r"\1", text)
    text = re.sub(r"\[\[\s*function_constant\(\w+\)\s*\]\](?=\s*;)", "= {}", text)
    text = re.sub(r"(\)\s*(?:const\s+)?)device(\s*\{\s*return\b)?", _device_method, text)
    # After a bracket, the attribute that `device` stands for would make a cast look like a declaration.
    text = re.sub(r"\(device ([\w: ]+)(?=[*&]\))", r"(\1 device", text)
    pending: list[str] = []

    def decayed(token: re.Match[str]) -> str:
        if token[0] == "?":
            pending.append("" if re.compile(r"[^;]*\bvoid\b").match(text, token.end()) else " ::metal::_value() =")
            return "?" + pending[-1]
        return ":" + pending.pop() if token[0] == ":" and pending else token[0]

    return re.sub(r"(?m)^\s*#\s*(?:if|elif|pragma).*|::|[?:]", decayed, text)


def with_loose_references(text: str) -> str:
    """OpenCL puts temporaries in no address space, so only a reference that names none can bind to one."""
    return re.sub(r"\b(?:const\s+thread|thread\s+const)\b(?=[^;(){}=]*&)", "const", text)


def _device_method(found: re.Match[str]) -> str:
    return f"{found[1]}{found[2]} ::metal::_on_device() =" if found[2] else found[0]


def launcher(text: str) -> str | None:
    """The function through which cpurun calls the first kernel, or None where it cannot supply an argument."""

    def argument(item: Declaration) -> str | None:
        if (slot := item.attributes.get("buffer", "")).isdigit():
            pointer = f"({item.type.replace('&', '*')})_buffers[{min(int(slot), 3)}]"
            return f"*{pointer}" if "&" in item.type else pointer
        if "thread_index_in_threadgroup" in item.attributes:
            return "_lane"
        value = next((GRID[name] for name in item.attributes if name in GRID), None)
        components = "xyz"[: int(item.type[-1]) if item.type[-1].isdigit() else 1]
        return value and f"{item.type.removeprefix('const ')}({value}.{components})"

    for stage, _, name, parameters in _entry_points(text):
        if stage == "kernel" and all(arguments := list(map(argument, parameters))):
            return f"""
extern "C" void _run_lane(const size_t* _buffers, const packed_uint3* _size, uint _lane) {{
  uint3 _shape = *_size, _at = uint3(_lane, _lane / _shape.x, _lane / (_shape.x * _shape.y)) % _shape;
  {name}({", ".join(filter(None, arguments))});
}}"""
    return None
