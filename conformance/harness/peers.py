"""The reference tools that `peers/install` sets up."""

import ctypes as c
import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from . import records
from .places import CONFORMANCE, PEERS
from .records import Record, Records

Item = TypeVar("Item")
Result = TypeVar("Result")

INSTALLED = ["env/bin/spirv-val", "env/bin/glslang", "shaderc/bin/glslc", "dawn/dawn.mjs", "bin/vkrun", "bin/naga-peer"]


def install_if_missing() -> None:
    is_whole = all((PEERS / path).exists() for path in INSTALLED)
    if not is_whole or (PEERS / "dawn/dawn.mjs").read_bytes() != (CONFORMANCE / "peers/dawn.mjs").read_bytes():
        print(f"Installing the reference tools in {PEERS}, which takes a few minutes.", flush=True)
        if subprocess.run([CONFORMANCE / "peers/install"]).returncode:
            raise SystemExit("conformance/peers/install failed")


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def tool(name: str, *args: object, timeout: float = 60) -> subprocess.CompletedProcess[str]:
    command = [str(PEERS / "env/bin" / name), *map(str, args)]
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=timeout)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, -9, "", "timed out")


class _Buffer(c.Structure):
    _fields_ = [("data", c.c_void_p), ("length", c.c_size_t)]


@cache
def _library() -> c.CDLL:
    library = c.CDLL(str(PEERS / "env/lib/libSPIRV-Tools-shared.so"))
    library.spvContextCreate.restype = c.c_void_p
    return library


@cache
def _context(env: str) -> c.c_void_p:
    number = c.c_int()
    if not _library().spvParseTargetEnv(env.encode(), c.byref(number)):
        raise ValueError(f"unknown environment {env}")
    return c.c_void_p(_library().spvContextCreate(number))


def assemble(text: str, env: str, preserve_ids: bool = False) -> bytes | None:
    """What spirv-as writes, or None where it refuses."""
    source, out = text.encode(), c.POINTER(_Buffer)()
    size, options = c.c_size_t(len(source)), 2 if preserve_ids else 0
    if _library().spvTextToBinaryWithOptions(_context(env), source, size, options, c.byref(out), None):
        return None
    binary = c.string_at(out.contents.data, out.contents.length * 4)
    _library().spvBinaryDestroy(out)
    return binary


def disassemble(binary: bytes, raw_id: bool = False) -> bytes | None:
    """What spirv-dis writes, or None where it refuses."""
    indent, friendly_names = 8, 64
    options = indent if raw_id else indent | friendly_names
    size, out = c.c_size_t(len(binary) // 4), c.POINTER(_Buffer)()
    if _library().spvBinaryToText(_context("spv1.6"), binary, size, options, c.byref(out), None):
        return None
    text = c.string_at(out.contents.data, out.contents.length)
    _library().spvTextDestroy(out)
    return text


@dataclass(frozen=True)
class Verdict:
    valid: bool
    vuid: str | None = None
    instruction: int | None = None


def validate(path: Path, flags: Sequence[str]) -> Verdict | None:
    """spirv-val's verdict, or None where it gives no answer."""
    done = tool("spirv-val", *flags, path)
    if done.returncode == 0:
        return Verdict(valid=True)
    error = re.search(r"^error: .*?line (\d+): (?:\[(VUID-[^\]]+)\])?", done.stderr, re.M)
    if done.returncode != 1 or not error:
        return None
    line = int(error[1])
    return Verdict(valid=False, vuid=error[2], instruction=line - 1 if line else None)


def is_valid(path: Path, flags: Sequence[str]) -> bool:
    return tool("spirv-val", *flags, path).returncode == 0


class RefusedError(Exception):
    """A reference tool does not take an input."""


@dataclass(frozen=True)
class Compiled:
    module: bytes
    listing: bytes


def glslang(source: str, name: str, flags: list[str], optimise: bool = False) -> Compiled:
    """glslang's module and its -H listing, cached because glslang is slow to start."""
    suffix = Path(name).suffix
    key = hashlib.sha256(repr((source, suffix, flags)).encode()).hexdigest()
    module, listing, optimised = (PEERS / "glslang-cache" / f"{key}.{kind}" for kind in ("spv", "txt", "opt.spv"))
    module.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=module.parent) as scratch:
        path, out = Path(scratch, f"shader{suffix}"), Path(scratch, "out.spv")
        if not module.exists():
            path.write_bytes(source.encode())
            done = tool("glslang", "-V", "-H", *flags, path, "-o", out)
            if done.returncode:
                raise RefusedError(f"glslang refuses {name}: {done.stdout}{done.stderr}")
            listing.write_text(done.stdout[done.stdout.index("// Module Version") :])
            out.replace(module)
        if optimise and not optimised.exists():
            if tool("spirv-opt", "-O", "--scalar-block-layout", module, "-o", out).returncode:
                raise RefusedError(f"spirv-opt refuses {name}")
            out.replace(optimised)
    return Compiled((optimised if optimise else module).read_bytes(), listing.read_bytes())


def _lavapipe() -> dict[str, str]:
    return os.environ | {
        "VK_DRIVER_FILES": str(next((PEERS / "env/share/vulkan/icd.d").glob("lvp_icd*.json"))),
        "LD_LIBRARY_PATH": str(PEERS / "env/lib"),
        "MESA_SHADER_CACHE_DISABLE": "true",
        "GALLIVM_PERF": "nopt",
    }


def vulkan_run(module: Path, data: Path) -> bytes | None:
    """The output buffer after lavapipe has run the module, or None where it could not."""
    try:
        done = subprocess.run([PEERS / "bin/vkrun", data, module], env=_lavapipe(), capture_output=True, timeout=60)
    except subprocess.TimeoutExpired:
        return None
    return Path(f"{module}.out").read_bytes() if done.returncode == 0 else None


def _dawn(mode: str, folder: Path, data: object = "", env: dict[str, str] | None = None) -> Records:
    def start_at(index: int) -> Records:
        return records.collect(["node", PEERS / "dawn/dawn.mjs", mode, folder, index, data], env)[0]

    return records.resuming("Dawn", folder, "*.wgsl", start_at)


def dawn_check(folder: Path) -> Records:
    return _dawn("check", folder)


def dawn_run(folder: Path, data: Path) -> Records:
    """Leaves the output buffer of each NAME.wgsl in NAME.wgsl.out."""
    return _dawn("run", folder, data, _lavapipe())


def dawn_line(record: Record) -> int | None:
    """The line of the first error that Dawn reported."""
    found = re.search(r":(\d+):\d+ error", record.message)
    return int(found[1]) if found else None


def naga(*args: object) -> Records:
    return records.collect([PEERS / "bin/naga-peer", *args])[0]
