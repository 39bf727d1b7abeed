"""Collects the outcomes of a run, and prints them by group."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from .records import Record

SHOWN_FAILURES = 10


@dataclass(frozen=True)
class Failure:
    # A kind, and maybe a colon and a diagnostic's code. It goes into the repository, so it quotes nothing of the case.
    reason: str
    detail: str = ""
    # A crash or a wrong output, which no list and no threshold excuses.
    is_fatal: bool = False

    @classmethod
    def of(cls, record: Record, is_fatal: bool = False) -> "Failure":
        """For a record whose status is not the wanted one."""
        code = record.errors[0].code if record.errors else None
        status = "accepted" if record.is_ok else record.status
        return cls(f"{status}: {code}" if code else status, record.message, is_fatal or record.has_crashed)


@dataclass(frozen=True)
class Outcome:
    group: str
    name: str
    failure: Failure | None
    # A measure is a second question about a case. It counts only against a list, or where --require names it.
    is_check: bool
    # What a list of expected failures calls the question. A measure with no label is not listed.
    label: str | None

    def row(self) -> str:
        text = f"{self.failure.reason}; {self.failure.detail}".removesuffix("; ") if self.failure else ""
        return "\t".join(["FAIL" if self.is_check else "miss", self.group, self.name, " ".join(text.split())[:300]])


@dataclass
class Report:
    outcomes: list[Outcome] = field(default_factory=list)
    ratios: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def check(self, group: str, name: str, failure: Failure | None, label: str = "verdict") -> None:
        self.outcomes.append(Outcome(group, name, failure, is_check=True, label=label))

    def measure(self, title: str, name: str, failure: Failure | None, label: str | None = None) -> None:
        self.outcomes.append(Outcome(title, name, failure, is_check=False, label=label))

    def ratio(self, title: str, ours: int, theirs: int) -> None:
        self.ratios[title].append((ours + 1) / (theirs + 1))

    def groups(self, checks: bool) -> dict[str, list[bool]]:
        """Whether each of the checks passed, or each of the measures."""
        groups = defaultdict(list)
        for outcome in self.outcomes:
            if outcome.is_check == checks:
                groups[outcome.group].append(outcome.failure is None)
        return dict(sorted(groups.items()))

    def verdicts(self) -> list[bool]:
        return [outcome.failure is None for outcome in self.outcomes if outcome.is_check]

    def show(self, work: Path) -> None:
        failed = [outcome for outcome in self.outcomes if outcome.failure]
        (work / "failures.tsv").write_text("".join(sorted(f"{outcome.row()}\n" for outcome in failed)))
        print(f"inputs, outputs and failures.tsv are in {work}\n")
        for table in filter(None, [self.groups(checks=True), self.groups(checks=False)]):
            for title, results in table.items():
                print(f"{title:56} {sum(results):6} / {len(results):<6} {100 * sum(results) / len(results):7.2f}%")
            print()
        for title, ratios in self.ratios.items():
            print(f"{title:56} {geometric_mean(ratios):6.3f}, the geometric mean of {len(ratios)}")
        print(f"{self.verdicts().count(True)} passed, {self.verdicts().count(False)} failed")

    def fatal_faults(self) -> list[str]:
        if not self.verdicts():
            return ["nothing was checked"]
        fatal = [
            outcome for outcome in self.outcomes if outcome.is_check and outcome.failure and outcome.failure.is_fatal
        ]
        return [f"a crash or a wrong output: {outcome.row()}" for outcome in fatal]

    def shortfalls(self, at_least: float, each_group: float, required: dict[str, float]) -> list[str]:
        """What is below its floor, which is a percentage."""
        floors = [("the share of checks that pass", self.verdicts(), at_least)]
        floors += [(title, results, each_group) for title, results in self.groups(checks=True).items()]
        for word, floor in required.items():
            named = [(title, results, floor) for title, results in self.groups(checks=False).items() if word in title]
            floors += named or [(word, [False], floor)]
        short = [
            f"{title} is under {floor:g}%"
            for title, results, floor in floors
            if 100 * sum(results) < floor * len(results)
        ]
        examples = [outcome.row() for outcome in self.outcomes if outcome.is_check and outcome.failure]
        return short + examples[:SHOWN_FAILURES] if short else []

    def excesses(self, at_most: float) -> list[str]:
        return [f"{title} is over {at_most:g}" for title, it in self.ratios.items() if geometric_mean(it) > at_most]
