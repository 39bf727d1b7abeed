"""What a tool says of one input, in the form of spirea's `--format json`."""

import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Diagnostic:
    message: str
    code: str | None = None
    vuid: str | None = None
    instruction: int | None = None
    line: int | None = None


@dataclass
class Record:
    status: str
    errors: list[Diagnostic] = field(default_factory=list)
    output: Path | None = None
    warnings: list[Diagnostic] = field(default_factory=list)

    @classmethod
    def parse(cls, fields: Mapping[str, Any]) -> "Record":
        def of(severity: str) -> list[Diagnostic]:
            return [
                Diagnostic(it["message"], it.get("code"), it.get("vuid"), it.get("instruction"), it.get("line"))
                for it in fields.get("diagnostics", [])
                if it.get("severity", "error") == severity
            ]

        output = Path(fields["output"]) if fields.get("output") else None
        return cls(fields["status"], of("error"), output, of("warning"))

    @classmethod
    def crash(cls, message: str) -> "Record":
        return cls("crash", [Diagnostic(message)])

    @property
    def is_ok(self) -> bool:
        return self.status == "ok"

    @property
    def has_crashed(self) -> bool:
        return self.status not in ("ok", "invalid", "unsupported")

    @property
    def message(self) -> str:
        return self.errors[0].message if self.errors else ""

    @property
    def written(self) -> Path:
        """The output of a record that is ok."""
        if self.output is None:
            raise ValueError(f"a record with the status {self.status} names no output")
        return self.output


# By the name of the input's file.
Records = dict[str, Record]


def collect(
    command: Sequence[object], env: Mapping[str, str] | None = None, timeout: float = 900
) -> tuple[Records, int | None]:
    """The records that a batch command printed, even if it then died; and its exit status."""
    status: int | None
    try:
        done = subprocess.run(list(map(str, command)), capture_output=True, env=env, timeout=timeout)
        output, status = done.stdout, done.returncode
    except subprocess.TimeoutExpired as expired:
        output, status = expired.stdout or b"", None
    records = {}
    for line in output.splitlines():
        try:
            fields = json.loads(line)
            records[Path(fields["input"]).name] = Record.parse(fields)
        except (ValueError, KeyError, TypeError):
            continue
    return records, status


def resuming(tool: str, folder: Path, pattern: str, start_at: Callable[[int], Records]) -> Records:
    """A record for each file, from a tool that works in name order. After an abort it resumes past the cause."""
    names = sorted(path.name for path in folder.glob(pattern))
    records: Records = {}
    while len(records) < len(names):
        records |= start_at(len(records))
        if len(records) < len(names):
            records[names[len(records)]] = Record.crash(f"{tool} aborts")
    return records
