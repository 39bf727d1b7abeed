"""The GLSL compiler."""

import lzma
import subprocess

from .. import inputs, judges, peers, spirv
from ..cases import VULKAN, Case
from ..report import Failure
from ..run import Result, Run


def compile_all(run: Run, cases: list[Case]) -> list[Result]:
    return run.batches("compile", cases, lambda case: case.flags, "", Case.source)


def _fault(result: Result) -> Failure | None:
    case, _, record = result
    if case.group == "vendor-reject" and record.status == "unsupported":
        return None
    if not (case.valid and record.is_ok):
        return judges.wrong_verdict(result)
    target_env, other_flags = case.flags[:2], case.flags[2:]
    if failure := judges.invalid_module(record, [*target_env, "--scalar-block-layout"]):
        return failure
    if other_flags:  # They assign slots automatically, and no specification says how.
        return None
    wanted = spirv.interface(peers.glslang(case.text, case.name, case.flags).module, used_only=True)
    lacking = wanted - spirv.interface(record.written.read_bytes(), used_only=False)
    return Failure("another interface", f"it lacks {min(lacking, key=repr)}") if lacking else None


def glsl(run: Run) -> None:
    """GLSL compiles where glslang compiles it, to valid SPIR-V with the same interface."""
    results = compile_all(run, inputs.shaders_in(run, run.folder) if run.folder else run.load("glsl"))
    for result, failure in zip(results, peers.in_parallel(_fault, results), strict=True):
        run.report.check(result.case.group, result.path.name, failure)
        if result.case.group == "reject":
            judges.measure_named(run, result, "line")


def run_glsl(run: Run) -> None:
    """Compiled programs compute in Vulkan exactly what glslang's modules compute."""
    cases, data = inputs.generated_programs(run, optimised_too=False)
    judges.check_in_vulkan(run, "programs", compile_all(run, cases), data)


def ggml(run: Run) -> None:
    """Called as `glslc`, it runs ggml's own commands in --folder, in silence, and writes valid modules."""

    def build(arguments: list[str]) -> tuple[str, Failure | None]:
        at = arguments.index("-o") + 1
        name, module = arguments[at], run.work / "modules" / arguments[at]
        command = [str(link), *arguments[:at], str(module), *arguments[at + 1 :]]
        done = subprocess.run(command, cwd=run.folder, capture_output=True, text=True)
        if done.returncode or done.stderr:
            return name, Failure(f"exit {done.returncode}", done.stderr)
        complaint = peers.tool("spirv-val", *VULKAN, module).stderr
        return name, Failure("invalid SPIR-V", complaint) if complaint else None

    if not run.folder:
        raise SystemExit("ggml needs --folder, with the Vulkan shaders of ggml")
    link = run.work / "glslc"
    link.symlink_to(run.product.binary)
    (run.work / "modules").mkdir()
    with lzma.open(run.case_file("ggml-commands.tsv.xz"), "rt") as lines:
        commands = [line.rstrip("\n").split("\t") for line in lines][:: run.every]
    for name, failure in peers.in_parallel(build, commands):
        run.report.check("commands", name, failure)
