"""The inputs that need no case file: a folder's, the project's own and generated ones."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from . import peers, programs, spirv
from .cases import VULKAN, Case, build_modules
from .places import REPOSITORY
from .run import Run

GLSL_STAGES = re.compile(r"\.(vert|tesc|tese|geom|frag|comp|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall)")
OWN_ASSEMBLY = ["crates/*/tests/**/*.spvasm", "examples/*.spvasm", "gpu-test/shaders/**/*.spvasm"]
OWN_GLSL = REPOSITORY / "gpu-test/shaders"

# Gives the program of a seed, with sized integers or without.
Writer = Callable[[int, bool], str]


def _valid(run: Run, cases: list[Case]) -> list[Case]:
    """Those that spirv-val accepts under their flags."""

    def is_valid(case: Case) -> bool:
        path = folder / f"{case.name}.spv"
        path.write_bytes(case.binary())
        return peers.is_valid(path, case.flags)

    folder = run.work / "candidates"
    folder.mkdir(exist_ok=True)
    return [case for case, keep in zip(cases, peers.in_parallel(is_valid, cases), strict=True) if keep]


def modules_in(run: Run, folder: Path, any_stage: bool = False) -> list[Case]:
    """The valid vertex, fragment and compute modules of a folder, grouped by their top folder if those are few."""

    def is_wanted(case: Case) -> bool:
        stages = set(spirv.stages(case.binary()))
        return bool(stages) and (any_stage or stages <= spirv.COMMON_STAGES.keys())

    parts = {path: path.relative_to(folder).with_suffix("").parts for path in sorted(folder.rglob("*.spv"))}
    has_groups = len({it[0] for it in parts.values()}) <= 8
    cases = [
        Case(".".join(it), it[0] if has_groups else "all", VULKAN, module=path.read_bytes())
        for path, it in parts.items()
    ]
    return _valid(run, list(filter(is_wanted, run.select(cases))))


def modules_to_translate(run: Run) -> list[Case]:
    cases = modules_in(run, run.folder) if run.folder else run.load("wgsl")
    build_modules(cases)
    return cases


def shaders_in(run: Run, folder: Path) -> list[Case]:
    """The self-contained shaders of a folder that glslang compiles."""

    def compiles(case: Case) -> bool:
        try:
            peers.glslang(case.text, case.name, case.flags)
        except peers.RefusedError:
            return False
        return True

    paths = sorted(path for path in folder.rglob("*") if GLSL_STAGES.fullmatch(path.suffix) and path.is_file())
    flags = ["--target-env", run.target_env]
    cases = run.select(
        [Case(".".join(it.relative_to(folder).parts), "all", flags, it.read_text(errors="replace")) for it in paths]
    )
    return [case for case, keep in zip(cases, peers.in_parallel(compiles, cases), strict=True) if keep]


def _own_assembly() -> list[Case]:
    """Named by file and folder alone, so that a crate may move."""
    cases = {}
    for path in sorted(path for pattern in OWN_ASSEMBLY for path in REPOSITORY.glob(pattern)):
        text = path.read_text(errors="replace")
        version = re.search(r"^; Version: (\d\.\d)", text, re.M)
        module = peers.assemble(text, f"spv{version[1] if version else '1.3'}")
        # That folder has the modules on which spirea means to differ from spirv-val.
        if module and path.parent.name != "differences":
            name = f"{path.parent.name}.{path.stem}"
            cases[name] = Case(name, "own", VULKAN, module=module)
    return list(cases.values())


def own_modules(run: Run) -> list[Case]:
    """The valid modules of the project's tests: under Vulkan's rules, or else under those of SPIR-V alone."""
    assembly = _own_assembly()
    for_vulkan = _valid(run, assembly)
    taken = {case.name for case in for_vulkan}
    universal = _valid(run, [replace(case, flags=[]) for case in assembly if case.name not in taken])
    compiled = [
        Case(case.name, "own", VULKAN, module=peers.glslang(case.text, case.name, case.flags).module)
        for case in shaders_in(run, OWN_GLSL)
    ]
    return for_vulkan + universal + _valid(run, compiled)


def program_input(run: Run) -> Path:
    data = run.work / "input.bin"
    data.write_bytes(programs.input_data())
    return data


def generated_programs(run: Run, optimised_too: bool, write: Writer = programs.program) -> tuple[list[Case], Path]:
    """Generated programs, or a folder's `.comp` files, each with what lavapipe computes from glslang's module."""

    def case_of(origin: int | Path) -> Case:
        # Before SPIR-V 1.4, glslang narrows a specialization constant invalidly.
        oldest = "vulkan1.2" if run.sized else "vulkan1.1"
        if isinstance(origin, Path):
            return Case(origin.name, "glslang", ["--target-env", oldest], glsl=origin.read_text())
        flags = ["--target-env", oldest if origin % 4 else "vulkan1.3"]
        return Case(f"{origin}.comp", "glslang", flags, glsl=write(origin, run.sized))

    def build(plain: Case) -> list[Case]:
        (reference / plain.name).write_text(plain.glsl)
        cases = [plain]
        if optimised_too:
            with suppress(peers.RefusedError):  # spirv-opt fails on a few.
                optimised = peers.glslang(plain.glsl, plain.name, plain.flags, optimise=True).module
                cases.append(replace(plain, name=f"opt.{plain.name}", group="optimised", module=optimised))
        for case in cases:
            module = reference / f"{case.name}.spv"
            module.write_bytes(case.binary())
            case.wanted = peers.vulkan_run(module, data) if peers.is_valid(module, VULKAN) else None
        return cases if all(case.wanted and case.wanted == plain.wanted for case in cases) else []

    data, reference = program_input(run), run.work / "reference"
    reference.mkdir()
    origins = sorted(run.folder.rglob("*.comp")) if run.folder else run.seeds()
    built = peers.in_parallel(build, [case_of(origin) for origin in origins])
    if dropped := built.count([]):
        print(f"{dropped} programs are left out: the reference tools cannot run them, or disagree")
    return [case for cases in built for case in cases], data
