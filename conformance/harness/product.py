"""Runs the binary under test over a folder, through the command line of docs/command-line.md."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import peers, records, targets
from .places import REPOSITORY, TARGET
from .records import Record, Records
from .report import Failure, Report

# What --bin takes in place of a path, to score that peer.
PEER_NAMES = ("naga", "cross")
CROSS_LANGUAGES = {
    "5.0": "hlsl51",
    "5.1": "hlsl51",
    "330": "glsl330",
    "310es": "essl",
    "300es": "essl300",
    "vulkan": "vulkan-glsl",
}
EXIT_STATUS = {"invalid": 1, "error": 2, "unsupported": 3, "internal": 70}


def build() -> Path:
    """The development build, which verifies the IR after each pass."""
    command = ["cargo", "build", "--package", "spirea-cli", "--target-dir", str(TARGET)]
    if subprocess.run(command, cwd=REPOSITORY).returncode:
        raise SystemExit("spirea does not build")
    return TARGET / "debug/spirea"


@dataclass
class Product:
    binary: Path
    report: Report
    extra_flags: list[str]

    def run(self, verb: str, folder: Path, flags: list[str]) -> Records:
        """One record for each file of `folder`. The outputs go in FOLDER.out."""
        out_dir = Path(f"{folder}.out")
        out_dir.mkdir(exist_ok=True)
        if self.binary.name == "cross":
            return targets.cross(CROSS_LANGUAGES.get(flags[-1] if flags else "", verb), folder, out_dir)
        if self.binary.name == "naga":
            return _naga(verb, folder, out_dir)
        command: list[object] = [self.binary, verb, "--format", "json", *flags, *self.extra_flags]
        if verb != "val":
            command += ["--out-dir", out_dir]
        return self._batch(verb, command, folder)

    def _batch(self, verb: str, command: list[object], folder: Path) -> Records:
        """Inputs that the batch left unanswered run alone, to find which one crashes."""

        def alone(path: Path) -> Record:
            return records.collect([*command, path], timeout=10)[0].get(path.name, Record.crash("no answer"))

        found, status = records.collect([*command, folder])
        missing = [path for path in folder.iterdir() if path.name not in found]
        if not found and subprocess.run([self.binary, verb, "--help"], capture_output=True).returncode:
            raise SystemExit(f"{self.binary} has no `{verb}` command")
        wanted = min((EXIT_STATUS[it.status] for it in found.values() if it.status in EXIT_STATUS), default=0)
        if missing or status != wanted:
            detail = f"{len(missing)} inputs unanswered; exit status {status}, wanted {wanted}"
            self.report.check("batches", folder.name, Failure("the batch fails", detail, is_fatal=True))
        return found | dict(zip((path.name for path in missing), peers.in_parallel(alone, missing), strict=True))


def _naga(verb: str, folder: Path, out_dir: Path) -> Records:
    if verb != "val":
        return peers.naga(verb, folder, out_dir)
    verdicts = peers.naga("check", folder)
    for record in verdicts.values():
        record.status = record.status.replace("unsupported", "invalid")
    return verdicts
