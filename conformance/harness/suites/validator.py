"""The validator."""

import random
import struct
from collections import defaultdict
from dataclasses import asdict, replace

from .. import inputs, judges, peers, spirv
from ..cases import VULKAN, Case
from ..run import NoCasesError, Result, Run

CHANGES = ["id", "id", "id", "step", "step", "drop", "repeat"]
# Of --count, this many stand for one mutant of each module of the project's or of a folder.
COUNT_PER_ROUND = 500


def _judge(run: Run, result: Result, lists_measures: bool) -> None:
    failure = judges.wrong_verdict(result)
    run.report.check(result.case.group, result.path.name, failure)
    if result.case.valid:
        run.report.measure("valid modules accepted", result.path.name, failure)
    for field in ("vuid", "instruction"):
        judges.measure_named(run, result, field, lists_measures)


def val(run: Run) -> None:
    """The verdict is spirv-val's, on the modules of its own test suite or of --folder."""
    if run.folder:
        paths = sorted(run.folder.rglob("*.spv"))
        cases = [
            Case(".".join(it.relative_to(run.folder).parts), "all", VULKAN, module=it.read_bytes()) for it in paths
        ]
        _judge_by_spirv_val(run, cases)
        return
    for result in run.batches("val", run.load("val"), lambda case: case.flags):
        _judge(run, result, lists_measures=True)


def _judge_by_spirv_val(run: Run, cases: list[Case]) -> None:
    results = run.batches("val", run.select(cases), lambda case: case.flags)
    verdicts = peers.in_parallel(lambda result: peers.validate(result.path, result.case.flags), results)
    for (case, path, record), verdict in zip(results, verdicts, strict=True):
        if verdict or record.has_crashed:
            judged = replace(case, **asdict(verdict or peers.Verdict(valid=False)))
            _judge(run, Result(judged, path, record), lists_measures=False)


def _mutant(parent: Case, name: str, group: str, chance: random.Random) -> Case:
    words = spirv.words(parent.binary())
    at, _, operands = chance.choice(list(spirv.instructions(words)))
    change, end = chance.choice(CHANGES), at + 1 + len(operands)
    if change == "drop" or not operands:
        del words[at:end]
    elif change == "repeat":
        words[at:at] = words[at:end]
    elif change == "id":
        words[chance.randrange(at + 1, end)] = chance.randrange(1, max(words[spirv.BOUND_WORD], 2))
    else:
        word = chance.randrange(at + 1, end)
        words[word] = (words[word] + chance.choice([-1, 1, 2])) % 2**32
    return Case(name, group, parent.flags, module=struct.pack(f"<{len(words)}I", *words))


def _mutants_of_each(run: Run, parents: list[Case], count: int) -> list[Case]:
    """A mutant depends only on its parent and its name, so a new parent changes no other's."""
    rounds = range(max(1, count // COUNT_PER_ROUND))
    named = [(parent, f"{parent.name}.{run.seed}-{number}") for parent in parents for number in rounds]
    return [_mutant(parent, name, parent.group, random.Random(name)) for parent, name in named]


def _mutants_of_cases(run: Run, count: int) -> list[Case]:
    by_group = defaultdict(list)
    for case in run.load_all("val") + [replace(case, flags=VULKAN) for case in run.load_all("wgsl") if case.text]:
        if case.valid and len(case.text) < 20_000:
            by_group[case.group].append(case)
    groups = list(by_group.values())
    # The largest groups must not crowd out the rest.
    weights = [len(group) ** 0.5 for group in groups]

    def mutant(name: str) -> Case:
        chance = random.Random(name)
        return _mutant(chance.choice(chance.choices(groups, weights)[0]), name, "cases", chance)

    return [mutant(f"{run.seed}-{number}") for number in range(count)]


def mutants(run: Run) -> None:
    """The verdict is spirv-val's, on valid modules with one small seeded change."""
    count = run.count or 5000
    # A sample is of the mutants, and not of their parents.
    unsampled = replace(run, only="", every=1)
    if run.folder:
        cases = _mutants_of_each(run, inputs.modules_in(unsampled, run.folder, any_stage=True), count)
    else:
        cases = _mutants_of_each(run, inputs.own_modules(unsampled), count)
        try:
            cases += _mutants_of_cases(run, count)
        except NoCasesError as missing:
            print(f"There is no {missing}, so only the project's own modules are mutated.")
    _judge_by_spirv_val(run, cases)
