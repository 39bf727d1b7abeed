"""The optimiser."""

from dataclasses import replace
from pathlib import Path

from .. import flow_programs, inputs, judges, peers, records, spirv
from ..cases import VULKAN, Case, build_modules
from ..records import Record
from ..report import Failure
from ..run import Result, Run

FOR_SPEED, FOR_SIZE = ["-O"], ["-Os", "--strip-debug"]
FROZEN = ["-O", "--freeze-spec-const"]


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


def round_trip(run: Run) -> None:
    """With -O0, a module that is read into the optimiser's form and written again says all that it said."""

    def fault(result: Result) -> Failure | None:
        case, _, record = result
        if not record.is_ok:
            return Failure.of(record)
        if spirv.meaning(record.written.read_bytes()) != spirv.meaning(case.binary()):
            return Failure("another module", is_fatal=True)
        return None

    results = run.batches("opt", _modules(run), lambda case: ["-O0", *case.flags])
    for result in results:
        run.report.check(result.case.group, result.path.name, fault(result))
        if result.record.is_ok:
            is_same = result.record.written.read_bytes() == result.case.binary()
            run.report.measure("byte for byte", result.path.name, None if is_same else Failure("other bytes"))


def _run_optimised(run: Run, cases: list[Case], data: Path, levels: list[list[str]]) -> None:
    def optimised(level: list[str]) -> list[Result]:
        return run.batches("opt", cases, lambda case: [*level, *case.flags, "--scalar-block-layout"])

    for level in levels:
        judges.check_in_vulkan(run, " ".join(level), optimised(level), data)


def run_opt(run: Run) -> None:
    """Optimised programs compute in Vulkan exactly what they computed before."""
    cases, data = inputs.generated_programs(run, optimised_too=False)
    _run_optimised(run, cases, data, [FOR_SPEED, FOR_SIZE])


def _flow_programs(run: Run) -> tuple[list[Case], Path]:
    if run.folder:
        raise SystemExit("this suite generates its programs, and takes no --folder")
    return inputs.generated_programs(run, optimised_too=False, write=lambda seed, _: flow_programs.program(seed).whole)


def run_flow(run: Run) -> None:
    """The same, for programs with loops to unroll, early exits to inline and variables to split."""
    _run_optimised(run, *_flow_programs(run), [FOR_SPEED, FOR_SIZE, FROZEN])


def run_link(run: Run) -> None:
    """A library and a main file, compiled apart, linked and perhaps optimised, compute what the whole program does."""

    def linked(case: Case, level: str) -> Result:
        parts, folder = flow_programs.program(int(Path(case.name).stem)), run.work / f"{case.name}{level}"
        folder.mkdir()
        (folder / "library.comp").write_text(parts.library)
        (folder / "main.comp").write_text(parts.main)
        steps: list[list[object]] = [
            ["compile", "--library", level, *case.flags, folder],
            ["link", *case.flags, folder / "main.comp.spv", folder / "library.comp.spv", "-o", folder / "linked.spv"],
            ["opt", level, *case.flags, folder / "linked.spv", "-o", folder / "final.spv"],
        ]
        last = Record.crash("no answer")
        for step in steps:
            found = records.collect([run.product.binary, *step, "--format", "json"])[0].values()
            last = min(found, key=lambda record: record.is_ok, default=Record.crash("no answer"))
            if not last.is_ok:
                break
        return Result(case, folder, last)

    cases, data = _flow_programs(run)
    for level in ("-O0", "-O"):
        judges.check_in_vulkan(run, level, [linked(case, level) for case in cases], data)
