#!/usr/bin/env python3
"""Has each target's compiler judge the code that `KEEP=FOLDER cargo test --test targets` saves."""

import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import targets
from harness.records import Records

# Each target's extension, the option that chooses its dialect, and the default of that.
TARGETS = {
    "msl": ("metal", "--msl-version", "3.0"),
    "hlsl": ("hlsl", "--shader-model", "6.0"),
    "glsl": ("glsl", "--glsl-version", "450"),
}


def judge(target: str, dialect: str, folder: Path) -> Records:
    if target == "msl":
        return targets.check_msl(folder)
    if target == "hlsl":
        return targets.check_hlsl(folder, model=dialect.replace(".", "_"))
    return targets.check_vulkan_glsl(folder) if dialect == "vulkan" else targets.check_glsl(folder)


def by_dialect(kept: Path) -> dict[tuple[str, str], list[Path]]:
    outputs: dict[tuple[str, str], list[Path]] = defaultdict(list)
    for target, (extension, option, default) in TARGETS.items():
        for run in sorted(kept.glob(f"{target}/*")):
            chosen = re.search(rf"{option}[ =](\S+)", (run / "options").read_text())
            outputs[target, chosen[1] if chosen else default] += run.glob(f"*.{extension}")
    return outputs


def main(kept: Path) -> int:
    accepted = rejected = 0
    for (target, dialect), outputs in by_dialect(kept).items():
        with TemporaryDirectory() as folder:
            for output in outputs:
                shutil.copy(output, Path(folder, f"{output.parent.name.replace('.', '_')}.{output.name}"))
            for name, record in judge(target, dialect, Path(folder)).items():
                accepted += record.is_ok
                rejected += not record.is_ok
                if not record.is_ok:
                    print(f"{name}, as {dialect}: {record.message}")
    print(f"{accepted} outputs are accepted, and {rejected} rejected")
    return 1 if rejected or not accepted else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
