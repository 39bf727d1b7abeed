#!/usr/bin/env python3
"""Compares the decorations, capabilities, scopes and memory operands of spirea's modules with glslang's.

It fails if there is a difference that no rule in glslang_differences.py explains.
"""

import argparse
import hashlib
import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from glslang_differences import RULES
from module_facts import Facts, differences

ROOT = Path(__file__).resolve().parent.parent
PEERS = Path(os.environ.get("SPIREA_PEERS", Path.home() / ".cache/spirea-peers"))
GLSLANG = PEERS / "env/bin/glslang"
STAGES = re.compile(r"\.(vert|tesc|tese|geom|frag|comp|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall)")


@dataclass(frozen=True)
class Case:
    name: str
    source: str
    flags: tuple[str, ...]


def cases_in_corpus(folder: Path) -> list[Case]:
    with lzma.open(folder / "glsl.jsonl.xz", "rt") as lines:
        records = [json.loads(line) for line in lines]
    return [Case(it["name"], it["text"], tuple(it["flags"])) for it in records if it["valid"]]


def cases_in_folder(folder: Path, target_env: str) -> list[Case]:
    paths = sorted(path for path in folder.rglob("*") if STAGES.fullmatch(path.suffix))
    flags = ("--target-env", target_env)
    return [Case(".".join(it.relative_to(folder).parts), it.read_text(errors="replace"), flags) for it in paths]


def disassemble(spirea: Path, folder: Path) -> dict[str, str]:
    """The assembly of each module in a folder, by the name of its source."""
    command = [str(spirea), "dis", str(folder), "--raw-id", "--format", "json"]
    done = subprocess.run(command, capture_output=True, check=False)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    return {Path(it["input"]).stem: it["text"] for it in records}


def assembly_from_spirea(spirea: Path, cases: list[Case], work: Path) -> dict[str, str]:
    batches: dict[tuple[str, ...], list[Case]] = defaultdict(list)
    for case in cases:
        batches[case.flags].append(case)
    modules = work / "spirea"
    for index, (flags, batch) in enumerate(batches.items()):
        folder = work / f"sources-{index}"
        folder.mkdir()
        for case in batch:
            (folder / case.name).write_bytes(case.source.encode())
        command = [str(spirea), "compile", str(folder), "--out-dir", str(modules), *flags]
        subprocess.run(command, capture_output=True, check=False)
    return disassemble(spirea, modules)


def assembly_from_glslang(spirea: Path, cases: list[Case], work: Path, cache: Path) -> dict[str, str]:
    """glslang is slow to start, so its modules are kept in `cache`."""
    folder = work / "glslang"
    folder.mkdir()
    cache.mkdir(parents=True, exist_ok=True)

    def build(case: Case) -> None:
        key = repr((case.source, Path(case.name).suffix, list(case.flags)))
        module = cache / f"{hashlib.sha256(key.encode()).hexdigest()}.spv"
        if not module.exists():
            source = work / case.name
            source.write_bytes(case.source.encode())
            command = [str(GLSLANG), "-V", *case.flags, str(source), "-o", str(module)]
            if subprocess.run(command, capture_output=True, check=False).returncode != 0:
                return
        (folder / f"{case.name}.spv").write_bytes(module.read_bytes())

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(build, cases))
    return disassemble(spirea, folder)


def parse_arguments() -> argparse.Namespace:
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=target / "debug/spirea", help="the spirea binary")
    parser.add_argument(
        "--cases", type=Path, default=ROOT / "../shared/conformance/cases", help="the folder that has glsl.jsonl.xz"
    )
    parser.add_argument("--folder", type=Path, help="this folder's self-contained shaders instead of the cases")
    parser.add_argument("--target-env", default="vulkan1.2", help="what the shaders of --folder are compiled for")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="every Nth shader")
    parser.add_argument("--cache", type=Path, default=target / "glslang", help="where glslang's modules are kept")
    parser.add_argument("--verbose", action="store_true", help="list the explained differences too")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    spirea = arguments.bin.resolve()
    if arguments.folder:
        cases = cases_in_folder(arguments.folder, arguments.target_env)
    else:
        cases = cases_in_corpus(arguments.cases)
    cases = cases[:: arguments.every]
    with tempfile.TemporaryDirectory() as work:
        ours = assembly_from_spirea(spirea, cases, Path(work))
        cases = [case for case in cases if case.name in ours]
        theirs = assembly_from_glslang(spirea, cases, Path(work), arguments.cache)
        cases = [case for case in cases if case.name in theirs]

    explained: Counter[str] = Counter()
    unexplained = 0
    for case in cases:
        for difference in differences(Facts(ours[case.name]), Facts(theirs[case.name])):
            rule = next((rule for rule in RULES if rule.explains(difference, case.source)), None)
            if rule is None:
                unexplained += 1
                print(f"{case.name}: {difference}")
                continue
            explained[rule.reason] += 1
            if arguments.verbose:
                print(f"{case.name}: {difference} ({rule.reason})")
    for reason, count in explained.most_common():
        print(f"{count:6}  {reason}")
    print(f"{len(cases)} shaders, {explained.total()} differences explained, {unexplained} not")
    return 0 if cases and unexplained == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
