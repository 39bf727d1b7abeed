"""What a suite is given: it selects cases, lays them out as files and has the binary work on them."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from . import cases
from .cases import Case
from .product import Product
from .records import Record
from .report import Report


class NoCasesError(Exception):
    """The suite needs a case file that is not there."""


class Result(NamedTuple):
    case: Case
    path: Path
    record: Record


@dataclass
class Run:
    product: Product
    report: Report
    work: Path
    # The rest are the options of the same names.
    cases: Path
    only: str
    every: int
    folder: Path | None
    target_env: str
    seed: int
    count: int | None
    sized: bool
    dialect: str | None

    def case_file(self, name: str) -> Path:
        if not (self.cases / name).is_file():
            raise NoCasesError(self.cases / name)
        return self.cases / name

    def load_all(self, corpus: str) -> list[Case]:
        return cases.read(self.case_file(f"{corpus}.jsonl.xz"))

    def load(self, corpus: str) -> list[Case]:
        return self.select(self.load_all(corpus))

    def select(self, among: list[Case]) -> list[Case]:
        return [case for case in among if re.search(self.only, f"{case.group}/{case.name}")][:: self.every]

    def seeds(self) -> range:
        return range(self.seed * 100_000, self.seed * 100_000 + (self.count or 200))

    def batches(
        self,
        verb: str,
        inputs: list[Case],
        flags: list[str] | Callable[[Case], list[str]],
        suffix: str = ".spv",
        content: Callable[[Case], bytes] = Case.binary,
    ) -> list[Result]:
        """Runs one batch for each distinct set of flags."""
        by_flags = defaultdict(list)
        for case in inputs:
            by_flags[tuple(flags(case) if callable(flags) else flags)].append(case)
        results = []
        for options, batch in by_flags.items():
            folder = self.work / re.sub(r"[^\w.]+", "-", " ".join([verb, *options]))
            folder.mkdir()
            files = [(case, folder / (case.name + suffix)) for case in batch]
            for case, path in files:
                path.write_bytes(content(case))
            records = self.product.run(verb, folder, list(options))
            results += [Result(case, path, records[path.name]) for case, path in files]
        return results


# The first line of its docstring is its help text.
Suite = Callable[[Run], None]
