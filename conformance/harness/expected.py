"""The exact list of a suite's expected failures.

A line has a label, a case's name and a reason, with tabs between. A run answers only for the cases that it has
tried, so one list serves every sample.
"""

from dataclasses import dataclass
from pathlib import Path

from .report import Outcome, Report

HEADER = "# The expected failures of: "

# A label and a case's name.
Key = tuple[str, str]


def _kind(reason: str) -> str:
    return reason.partition(":")[0]


def _tried(report: Report) -> dict[Key, Outcome]:
    return {(outcome.label, outcome.name): outcome for outcome in report.outcomes if outcome.label}


@dataclass
class Expected:
    # The run that the list is of, as in `score wgsl --flags=--strict`.
    command: str
    reasons: dict[Key, str]

    @classmethod
    def read(cls, path: Path) -> "Expected":
        header, *lines = path.read_text().splitlines()
        rows = (line.split("\t") for line in lines)
        return cls(header.removeprefix(HEADER), {(label, name): reason for label, name, reason in rows})

    def write(self, path: Path) -> None:
        lines = [HEADER + self.command, *("\t".join([*key, reason]) for key, reason in sorted(self.reasons.items()))]
        path.write_text("".join(f"{line}\n" for line in lines))

    def update(self, report: Report, is_whole: bool) -> None:
        """Takes over what `report` found. Only a whole run shows that a case is gone."""
        tried = _tried(report)
        untried = {} if is_whole else {key: reason for key, reason in self.reasons.items() if key not in tried}
        self.reasons = untried | {key: outcome.failure.reason for key, outcome in tried.items() if outcome.failure}

    def surprises(self, report: Report, is_whole: bool) -> list[str]:
        tried, found = _tried(report), []
        for key, outcome in tried.items():
            reason = self.reasons.get(key)
            if outcome.failure and reason is None:
                found.append(f"a new failure: {outcome.row()}")
            elif outcome.failure and reason and _kind(reason) != _kind(outcome.failure.reason):
                found.append(f"fails in another way than `{reason}`: {outcome.row()}")
            elif reason and not outcome.failure:
                found.append(f"is listed, but passes: {' '.join(key)}")
        if is_whole:
            found += [f"is listed, but was not tried: {' '.join(key)}" for key in self.reasons if key not in tried]
        return found
