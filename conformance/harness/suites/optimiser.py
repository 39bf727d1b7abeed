"""The optimiser."""

from dataclasses import replace
from pathlib import Path

from .. import inputs, judges, peers, spirv
from ..cases import VULKAN, Case, build_modules
from ..report import Failure
from ..run import Result, Run

FOR_SPEED, FOR_SIZE = ["-O"], ["-Os", "--strip-debug"]


def _modules(run: Run) -> list[Case]:
    """Real modules; or else the valid ones of every case file, so that every stage and extension is there.

    The flags of each are the rules that it follows.
    """
    if run.folder:
        return inputs.modules_in(run, run.folder, any_stage=True)
    shaders = [replace(case, glsl=case.text) for case in run.load("glsl") if case.valid]
    build_modules(shaders)
    cases = [replace(case, group="glslang", flags=[*case.flags[:2], "--scalar-block-layout"]) for case in shaders]
    cases += [replace(case, group="assembly", flags=VULKAN) for case in run.load("wgsl") if case.text]
    cases += [replace(case, group="val") for case in run.load("val") if case.valid]
    return [replace(case, name=f"{case.group}.{case.name}") for case in cases]


def _interface_change(original: bytes, optimised: bytes) -> spirv.Fact | None:
    """An unused variable may go. One that stays keeps its slot, and a block keeps every member."""
    before, after = spirv.interface(original, used_only=False), spirv.interface(optimised, used_only=True)
    lost = {fact for fact in before if fact[0] in ("stage", "mode")} - after
    return min(lost | (after - before), key=repr, default=None)


def _fault(result: Result) -> Failure | None:
    case, _, record = result
    if not record.is_ok:
        return Failure.of(record)
    if failure := judges.invalid_module(record, case.flags):
        return failure
    change = _interface_change(case.binary(), record.written.read_bytes())
    return Failure("another interface", str(change), is_fatal=True) if change else None


def _by_spirv_opt(path: Path, level: list[str]) -> bytes | None:
    """spirv-opt's module, where it too kept the interface."""
    if peers.tool("spirv-opt", *level, "--skip-validation", path, "-o", f"{path}.peer").returncode:
        return None
    module = Path(f"{path}.peer").read_bytes()
    return None if _interface_change(path.read_bytes(), module) else module


def _compare_sizes(run: Run, level: list[str], ours: bytes, theirs: bytes) -> None:
    def accesses(opcodes: list[int]) -> int:
        return opcodes.count(spirv.LOAD) + opcodes.count(spirv.STORE)

    if level == FOR_SIZE:
        run.report.ratio("-Os: bytes, against spirv-opt", len(ours), len(theirs))
        return
    our_code, their_code = spirv.executable_opcodes(ours), spirv.executable_opcodes(theirs)
    run.report.ratio("-O: instructions, against spirv-opt", len(our_code), len(their_code))
    run.report.ratio("-O: loads and stores, against spirv-opt", accesses(our_code), accesses(their_code))


def _optimise(run: Run, cases: list[Case], level: list[str]) -> None:
    results = run.batches("opt", cases, lambda case: level + case.flags)
    failures = peers.in_parallel(_fault, results)
    others = peers.in_parallel(lambda result: _by_spirv_opt(result.path, level) if run.folder else None, results)
    for (case, path, record), failure, theirs in zip(results, failures, others, strict=True):
        run.report.check(f"{level[0]} {case.group}", path.name, failure, label=level[0])
        if theirs and not failure:
            _compare_sizes(run, level, record.written.read_bytes(), theirs)


def opt(run: Run) -> None:
    """Optimised modules are valid and keep their interface. With --folder, their size is set beside spirv-opt's."""
    cases = _modules(run)
    for level in (FOR_SPEED, FOR_SIZE):
        _optimise(run, cases, level)


def run_opt(run: Run) -> None:
    """Optimised programs compute in Vulkan exactly what they computed before."""

    def optimised(level: list[str]) -> list[Result]:
        return run.batches("opt", cases, lambda case: [*level, *case.flags, "--scalar-block-layout"])

    cases, data = inputs.generated_programs(run, optimised_too=False)
    for level in (FOR_SPEED, FOR_SIZE):
        judges.check_in_vulkan(run, level[0], optimised(level), data)
