"""The WGSL front end."""

import random
import re
from collections import defaultdict
from pathlib import Path

from .. import inputs, judges, peers, spirv, targets, wgsl_programs
from ..cases import VULKAN, Case
from ..report import Failure
from ..run import Result, Run
from .to_targets import Execute, check_computed

COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")
TOKEN = re.compile(r"\d[\w.]*|\w+|[-+*/%&|^<>=!]+|\S")
PUNCTUATION = ",;:(){}[]@"
SPARE_TOKENS = re.findall(
    r"\S+",
    """0 1u -1 2.5 1f 1h 4294967296 1e39 true i32 u32 f32 f16 bool vec2 vec3f vec4u mat2x2f array let var const override
    + - * / % & | ^ << >> < == && || = += ! break continue return discard
    uniform storage workgroup private read read_write""",
)
FROM_WGSL = ["--from", "wgsl"]


def _compile(run: Run, cases: list[Case]) -> list[Result]:
    return run.batches("compile", cases, [*FROM_WGSL, "--target-env", "vulkan1.3"], ".wgsl", Case.source)


def _entry_points(case: Case) -> int:
    return len(re.findall(r"@\s*(vertex|fragment|compute)\b", COMMENT.sub("", case.text)))


def _fault_of_module(result: Result) -> Failure | None:
    case, _, record = result
    if not record.is_ok:
        return Failure.of(record)
    if failure := judges.invalid_module(record, VULKAN):
        return failure
    is_whole = len(spirv.stages(record.written.read_bytes())) == _entry_points(case)
    return None if is_whole else Failure("an entry point is missing")


def _judge(run: Run, cases: list[Case]) -> None:
    """`val` must give Dawn's verdict, and what has an entry point must compile to a valid module."""
    verdicts = run.batches("val", cases, FROM_WGSL, ".wgsl", Case.source)
    compiled = _compile(
        run, [case for case, _, record in verdicts if case.valid and record.is_ok and _entry_points(case)]
    )
    faults = dict(peers.in_parallel(lambda result: (result.case.name, _fault_of_module(result)), compiled))
    for result in verdicts:
        run.report.check(
            result.case.group, result.path.name, judges.wrong_verdict(result) or faults.get(result.case.name)
        )
        judges.measure_named(run, result, "line")


def wgsl_in(run: Run) -> None:
    """WGSL gets Dawn's verdict, and compiles to valid SPIR-V."""
    _judge(run, run.load("wgsl-in"))


def _mutant(text: str, chance: random.Random) -> str:
    text = COMMENT.sub("", text).strip() + "\nconst_assert true;\n"
    tokens = [token for token in TOKEN.finditer(text) if token[0] not in PUNCTUATION]
    old = chance.choice(tokens)
    words = [token[0] for token in tokens] + SPARE_TOKENS
    alike = [word for word in words if word[0].isalnum() == old[0][0].isalnum()]
    new = chance.choice([*chance.choices(alike, k=5), chance.choice(SPARE_TOKENS), ""])
    return text[: old.start()] + new + text[old.end() :]


def wgsl_mutants(run: Run) -> None:
    """The same, for valid WGSL with one token changed, dropped or swapped."""
    groups = defaultdict(list)
    for case in run.load("wgsl-in"):
        if case.valid and len(case.text) < 20_000:
            groups[case.group].append(case.text)
    groups["generated"] = [wgsl_programs.program(seed) for seed in run.seeds()[:50]]

    chance, folder, texts = random.Random(run.seed), run.work / "dawn", {}
    folder.mkdir()
    for number in range(run.count or 5000):
        name = f"{run.seed}-{number}"
        texts[name] = _mutant(chance.choice(chance.choice(list(groups.values()))), chance)
        (folder / f"{name}.wgsl").write_bytes(texts[name].encode())
    verdicts, cases = peers.dawn_check(folder), []
    for name, text in texts.items():
        verdict = verdicts[f"{name}.wgsl"]
        cases.append(
            Case(name, f"Dawn says {verdict.status}", text=text, valid=verdict.is_ok, line=peers.dawn_line(verdict))
        )
    _judge(run, [case for case in cases if case.valid or case.line])


def _programs(run: Run) -> tuple[list[Case], Path]:
    """Those that Dawn runs, each with what it computes, and their input."""
    if run.folder:
        cases = [Case(path.stem, "programs", text=path.read_text()) for path in sorted(run.folder.rglob("*.wgsl"))]
    else:
        cases = [Case(str(seed), "programs", text=wgsl_programs.program(seed)) for seed in run.seeds()]
    data, reference = inputs.program_input(run), run.work / "reference"
    reference.mkdir()
    for case in cases:
        (reference / f"{case.name}.wgsl").write_text(wgsl_programs.with_zeros_spelt_out(case.text))
    ran = peers.dawn_run(reference, data)
    cases = [case for case in cases if ran[f"{case.name}.wgsl"].is_ok]
    for case in cases:
        case.wanted = (reference / f"{case.name}.wgsl.out").read_bytes()
    return cases, data


def run_wgsl_in(run: Run) -> None:
    """Compiled WGSL programs compute in Vulkan exactly what they compute in Dawn."""
    cases, data = _programs(run)
    judges.check_in_vulkan(run, "programs", _compile(run, cases), data)


def run_wgsl_to_all(run: Run) -> None:
    """The same programs compute that as MSL, HLSL and GLSL."""
    cases, data = _programs(run)
    shapes = {case.name: spirv.workgroup_size(it.written.read_bytes()) for case, _, it in _compile(run, cases)}
    routes: list[tuple[str, list[str], Execute]] = [
        ("msl", [], lambda case, path, data: targets.run_msl(path, data, shapes[case.name])),
        ("hlsl", ["--shader-model", "6.0"], lambda _, path, data: targets.run_hlsl(path, data)),
        ("glsl", [], lambda _, path, data: targets.run_glsl(path, data)),
    ]
    for verb, flags, execute in routes:
        check_computed(run, run.batches(verb, cases, [*FROM_WGSL, *flags], ".wgsl", Case.source), execute, data, verb)
