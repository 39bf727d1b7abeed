"""Translation to MSL, HLSL and GLSL."""

import re
from collections.abc import Callable
from pathlib import Path

from .. import inputs, judges, peers, spirv, targets
from ..cases import Case
from ..records import Records
from ..report import Failure
from ..run import Result, Run

STAGES = {0: "vert", 4: "frag", 5: "comp"}
# Takes a folder of outputs and the stage of each.
Judge = Callable[[Path, dict[str, str]], Records]
# Takes a case, its output and the input buffer.
Execute = Callable[[Case, Path, Path], bytes | None]


def _accepted(run: Run, verb: str, flags: list[str], judge: Judge) -> None:
    cases = [case for case in inputs.modules_to_translate(run) if len(spirv.stages(case.binary())) == 1]
    results = run.batches(verb, cases, flags)
    written = {record.written: case.binary() for case, _, record in results if record.is_ok}
    if verb == "hlsl":  # The judge compiles `main`.
        for path, module in written.items():
            path.write_text(re.sub(rf"\b{re.escape(spirv.entry_name(module))}\b", "main", path.read_text()))
    stages = {path.name: STAGES[spirv.stages(module)[0]] for path, module in written.items()}
    verdicts = judge(next(iter(written)).parent, stages) if written else {}
    for case, path, record in results:
        if record.is_ok:
            verdict = verdicts[record.written.name]
            failure = None if verdict.is_ok else Failure("the judge rejects the output", verdict.message)
            run.report.measure("outputs that the judge accepts", path.name, failure)
        else:
            failure = judges.refusal(record)
        run.report.check(case.group, path.name, failure)


def check_computed(run: Run, results: list[Result], execute: Execute, data: Path, group: str = "") -> None:
    """Each output must leave the buffer that its case wants."""

    def judge(result: Result) -> Failure | None:
        case, _, record = result
        if not record.is_ok:
            return Failure.of(record)
        got = execute(case, record.written, data)
        return Failure("the judge cannot compile or run it") if got is None else judges.wrong_buffer(got, case.wanted)

    for (case, path, _), failure in zip(results, peers.in_parallel(judge, results), strict=True):
        run.report.check(group or case.group, path.name, failure)


def _computes(run: Run, verb: str, flags: list[str], execute: Execute) -> None:
    cases, data = inputs.generated_programs(run, optimised_too=True)
    check_computed(run, run.batches(verb, cases, flags), execute, data)


def msl(run: Run) -> None:
    """Modules become MSL that clang accepts, with a stand-in for Metal's library and rules."""
    _accepted(run, "msl", [], lambda folder, _: targets.check_msl(folder))


def hlsl(run: Run) -> None:
    """Modules become HLSL that DXC accepts, or FXC with --dialect 5.0 or 5.1."""
    model = run.dialect or "6.6"
    _accepted(
        run,
        "hlsl",
        ["--shader-model", model],
        lambda folder, stages: targets.check_hlsl(folder, stages, model.replace(".", "_")),
    )


def glsl_out(run: Run) -> None:
    """Modules become GLSL that Mesa accepts, or glslang with --dialect vulkan."""
    version = run.dialect or "450"
    _accepted(
        run,
        "glsl",
        ["--glsl-version", version],
        targets.check_vulkan_glsl if version == "vulkan" else targets.check_glsl,
    )


def run_msl(run: Run) -> None:
    """Programs compute as MSL exactly what their SPIR-V computes in Vulkan."""
    _computes(run, "msl", [], lambda case, path, data: targets.run_msl(path, data, spirv.workgroup_size(case.binary())))


def run_hlsl(run: Run) -> None:
    """The same as HLSL, from DXC's DXIL. The runner has 32-bit numbers only, so it asks for shader model 6.0."""
    _computes(run, "hlsl", ["--shader-model", "6.0"], lambda _, path, data: targets.run_hlsl(path, data))


def run_glsl_out(run: Run) -> None:
    """The same as GLSL, on Mesa."""
    version = run.dialect or "450"
    execute = targets.run_vulkan_glsl if version == "vulkan" else targets.run_glsl
    _computes(run, "glsl", ["--glsl-version", version], lambda _, path, data: execute(path, data))
