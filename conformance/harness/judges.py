"""The questions that several suites ask of a result."""

from collections.abc import Sequence
from pathlib import Path

from . import peers
from .records import Record
from .report import Failure
from .run import Result, Run


def invalid_module(record: Record, rules: Sequence[str]) -> Failure | None:
    done = peers.tool("spirv-val", *rules, record.written)
    return Failure("invalid SPIR-V", done.stderr, is_fatal=True) if done.returncode else None


def wrong_verdict(result: Result) -> Failure | None:
    return None if result.record.status == ("ok" if result.case.valid else "invalid") else Failure.of(result.record)


def refusal(record: Record) -> Failure:
    """For a valid input that is refused, which only `unsupported` may say."""
    return Failure.of(record, is_fatal=record.status != "unsupported")


def wrong_buffer(got: bytes | None, wanted: bytes | None) -> Failure | None:
    return None if got == wanted else Failure("computes a different result", is_fatal=True)


def check_in_vulkan(run: Run, group: str, results: list[Result], data: Path) -> None:
    """Each output computes on lavapipe what its case wants."""

    def judge(result: Result) -> Failure | None:
        if not result.record.is_ok:
            return refusal(result.record)
        return wrong_buffer(peers.vulkan_run(result.record.written, data), result.case.wanted)

    for result, failure in zip(results, peers.in_parallel(judge, results), strict=True):
        run.report.check(group, result.path.name, failure)


def measure_named(run: Run, result: Result, field: str, is_listed: bool = True) -> None:
    """Whether an error names the same `vuid`, `instruction` or `line` as the reference tool's."""
    wanted = getattr(result.case, field)
    if wanted is None:
        return
    errors, failure = result.record.errors, None
    if wanted not in [getattr(error, field) for error in errors]:
        failure = Failure(f"another {field}: {errors[0].code}" if errors else "no error", f"wanted {wanted}")
    run.report.measure(
        f"rejections that name the same {field}", result.path.name, failure, field if is_listed else None
    )
