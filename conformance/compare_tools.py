#!/usr/bin/env python3
"""Compares the links of `spirea shims` with the tools that they stand in for."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from harness import cli, peers
from harness.places import CONFORMANCE, PEERS
from harness.report import Failure
from harness.run import Run
from tool_outputs import describe

SOURCES = CONFORMANCE / "stand-ins"
REAL = [PEERS / "env/bin", PEERS / "shaderc/bin"]


def shell(line: str, folder: Path, tools: list[Path]) -> subprocess.CompletedProcess[bytes]:
    environment = {**os.environ, "PATH": os.pathsep.join([*map(str, tools), os.environ["PATH"]])}
    return subprocess.run(line, shell=True, cwd=folder, env=environment, input=b"", capture_output=True, timeout=300)


def effects(line: str, folder: Path, tools: list[Path]) -> dict[str, list[str]]:
    """All that a build can tell of a command, but the wording of its messages."""
    shutil.copytree(SOURCES, folder)
    done = shell(line, folder, tools)
    found = {"the status": [str(done.returncode)]}
    if done.returncode == 0:
        found["standard output"] = describe(done.stdout)
        # glslang also names each input there.
        is_message = re.compile(rb"warning|error", re.IGNORECASE).search
        found["standard error"] = ["a message"] if is_message(done.stderr) else []
    found["probes"] = sorted(set(re.findall(r"extension not supported: \w+", done.stderr.decode(errors="replace"))))
    for path in filter(Path.is_file, folder.rglob("*")):
        if not (SOURCES / path.relative_to(folder)).exists():
            found[str(path.relative_to(folder))] = describe(path.read_bytes())
    return found


def difference(ours: dict[str, list[str]], theirs: dict[str, list[str]]) -> Failure | None:
    for subject in [*theirs, *ours]:
        mine, real = ours.get(subject, ["nothing"]), theirs.get(subject, ["nothing"])
        if mine != real:
            only = [[it for it in one if it not in other] for one, other in ((mine, real), (real, mine))]
            return Failure("differs", f"{subject}: spirea has {only[0]}, the tool {only[1]}")
    return None


def cmake_failure(folder: Path, shims: Path) -> Failure | None:
    """FindVulkan takes the links, and only a changed include gives a later build anything to do."""
    shutil.copytree(SOURCES, folder)
    sdk = PEERS / "env"
    loader = f"-DVulkan_INCLUDE_DIR='{sdk}/include' -DVulkan_LIBRARY='{sdk}/lib/libvulkan.so'"
    first = shell(f"cmake -G Ninja -B build {loader} && cmake --build build && build/embeds", folder, [shims])
    if first.returncode:
        return Failure("does not build", (first.stdout + first.stderr).decode()[-300:])
    if (folder / "build/CMakeCache.txt").read_text().count(f"FILEPATH={shims}/glsl") != 2:
        return Failure("finds other tools")
    if b"no work to do" not in shell("cmake --build build", folder, [shims]).stdout:
        return Failure("builds again")
    # Some file systems keep times only to the second.
    time.sleep(1)
    (folder / "size.h").write_text("#define SIZE 4\n")
    later = shell("cmake --build build", folder, [shims])
    return None if later.returncode == 0 and later.stdout.count(b"Generating") == 3 else Failure("misses an include")


def stand_ins(run: Run) -> None:
    """Each line of command-lines.txt has the effects that it has with the real tools, and a CMake project builds."""
    shims = run.work / "shims"
    subprocess.run([run.product.binary, "shims", shims], check=True)
    lines = (CONFORMANCE / "command-lines.txt").read_text().splitlines()
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line and not line.startswith("#")]
    chosen = [(number, line) for number, line in numbered if re.search(run.only, line)][:: run.every]

    def compare(row: tuple[int, str]) -> Failure | None:
        number, line = row
        folder = run.work / f"line-{number}"
        return difference(effects(line, folder / "spirea", [shims]), effects(line, folder / "real", REAL))

    for (_, line), failure in zip(chosen, peers.in_parallel(compare, chosen), strict=True):
        run.report.check(line.split("&& ")[-1].split()[0], line, failure)
    if re.search(run.only, "cmake"):
        run.report.check("cmake", "find_package(Vulkan)", cmake_failure(run.work / "cmake", shims))


if __name__ == "__main__":
    sys.exit(cli.main(__doc__, {"stand-ins": stand_ins}))
