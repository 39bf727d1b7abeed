#!/usr/bin/env python3
"""Compares the decorations, capabilities, scopes and memory operands of spirea's modules with glslang's."""

import sys
from collections import Counter

from glslang_differences import RULES
from harness import cli, inputs, peers
from harness.report import Failure
from harness.run import Run
from harness.suites.from_glsl import compile_all
from module_facts import Facts, differences


def facts(module: bytes) -> Facts:
    text = peers.disassemble(module, raw_id=True)
    if text is None:
        raise peers.RefusedError("spirv-dis cannot read a module")
    return Facts(text.decode(errors="replace"))


def decorations(run: Run) -> None:
    """A rule in glslang_differences.py explains each difference."""
    cases = inputs.shaders_in(run, run.folder) if run.folder else [case for case in run.load("glsl") if case.valid]
    results = [result for result in compile_all(run, cases) if result.record.is_ok]
    references = peers.in_parallel(lambda it: peers.glslang(it.case.text, it.case.name, it.case.flags), results)
    explained = []
    for (case, _, record), reference in zip(results, references, strict=True):
        unexplained = []
        for difference in differences(facts(record.written.read_bytes()), facts(reference.module)):
            if rule := next((rule for rule in RULES if rule.explains(difference, case.text)), None):
                explained.append((case.name, difference, rule.reason))
            else:
                unexplained.append(difference)
        run.report.check(case.group, case.name, Failure("differs", "; ".join(unexplained)) if unexplained else None)
    (run.work / "explained.tsv").write_text("".join("\t".join(row) + "\n" for row in explained))
    for reason, count in Counter(reason for *_, reason in explained).most_common():
        print(f"{count:6}  {reason}")


if __name__ == "__main__":
    sys.exit(cli.main(__doc__, {"decorations": decorations}))
