"""One input of a suite, with what the reference tools make of it."""

import json
import lzma
from dataclasses import dataclass, field, fields
from pathlib import Path

from . import peers

VULKAN = ["--target-env", "vulkan1.3", "--scalar-block-layout"]


@dataclass
class Case:
    """A line of a case file has these fields as JSON, up to `module`."""

    name: str
    group: str
    # The options of spirv-val or of glslang.
    flags: list[str] = field(default_factory=list)
    # Assembly, GLSL or WGSL, as the suite has it.
    text: str = ""
    # How to assemble `text`.
    text_env: str = ""
    preserve_ids: bool = False
    # The source from which glslang makes the module, and whether spirv-opt then takes it.
    glsl: str = ""
    optimise: bool = False
    # The reference tool's verdict, and what its first error names.
    valid: bool = True
    vuid: str | None = None
    instruction: int | None = None
    line: int | None = None
    # Whether Tint or naga translates the module.
    must: bool = True
    module: bytes | None = None
    # The output buffer that the program computes.
    wanted: bytes | None = None

    def source(self) -> bytes:
        return (self.glsl or self.text).encode()

    def binary(self) -> bytes:
        """The case's module, as the reference tools build it."""
        if self.module is None and self.glsl:
            self.module = peers.glslang(self.glsl, self.name, self.flags, self.optimise).module
        elif self.module is None:
            self.module = peers.assemble(self.text, self.text_env, self.preserve_ids)
        if self.module is None:
            raise peers.RefusedError(f"spirv-as refuses {self.name}")
        return self.module


def read(path: Path) -> list[Case]:
    known = {it.name for it in fields(Case)}
    with lzma.open(path, "rt") as lines:
        return [Case(**{key: value for key, value in json.loads(line).items() if key in known}) for line in lines]


def build_modules(cases: list[Case]) -> None:
    """Has glslang work on all cores."""
    peers.in_parallel(Case.binary, [case for case in cases if case.glsl])
