"""Judges for GLSL, HLSL and MSL text, from the tools that `peers/install-targets` sets up.

A `check_` function gives a record for each `.glsl`, `.hlsl` or `.metal` file of a folder. A file's stage is the
last one in its name (`sky.frag.hlsl`), or compute, unless `stages` names it. A `run_` function gives the output
buffer of one workgroup, or None where the program could not be compiled or run. By-products land beside the file.
"""

import os
import re
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from . import dxil, metal, peers, programs
from .places import PEERS
from .records import Diagnostic, Record, Records, collect, resuming

TOOLS, ENV = PEERS / "targets", PEERS / "targets-env"
MICROSOFT = PEERS / "dawn/node_modules/webgpu/dist/win32-x64"
PROFILES = {
    "vert": "vs",
    "tesc": "hs",
    "tese": "ds",
    "geom": "gs",
    "frag": "ps",
    "comp": "cs",
    "mesh": "ms",
    "task": "as",
}
Stages = Mapping[str, str] | None


def _record(ok: bool, log: str) -> Record:
    errors = [line.strip() for line in log.splitlines() if "error" in line.lower()][:5] or [log.strip()]
    return Record("ok") if ok else Record("invalid", [Diagnostic(message) for message in errors])


def _stage(path: Path, stages: Stages = None) -> str:
    named = [part for part in path.name.split(".") if part in PROFILES]
    return (stages or {}).get(path.name) or ["comp", *named][-1]


def _require_tools() -> None:
    if not TOOLS.is_dir():
        raise SystemExit("the judges of MSL, HLSL and GLSL are missing: run conformance/peers/install-targets")


def _start(
    *command: object, text: str = "", env: dict[str, str] | None = None, timeout: float = 60
) -> subprocess.CompletedProcess[str]:
    """Output goes to files, because Wine's server would hold a pipe open until it exits, seconds later."""
    _require_tools()
    arguments = list(map(str, command))
    with TemporaryFile("w+", errors="replace") as out, TemporaryFile("w+", errors="replace") as err:
        try:
            status = subprocess.run(
                arguments, input=text.encode(), stdout=out, stderr=err, env=env, timeout=timeout
            ).returncode
        except subprocess.TimeoutExpired:
            status = -9
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(arguments, status, out.read(), err.read())


def _batch(command: Sequence[object], jobs: dict[Path, str], env: dict[str, str]) -> Records:
    """The answers of glrun or hlslc. They work in order, so after an abort they resume past its cause."""

    def work(paths: list[Path]) -> list[Record]:
        records: list[Record] = []
        while rest := paths[len(records) :]:
            lines = "".join(f"{jobs[path]} {path.resolve()}\n" for path in rest)
            done = _start(*command, text=lines, env=env, timeout=60 + 2 * len(rest))
            if done.returncode == 2:
                raise RuntimeError(f"the judge itself failed: {done.stderr}")
            records += [_record(answer[0] == "+", answer[1:]) for answer in done.stdout.split("\0")[:-1]]
            if len(records) < len(paths):
                records.append(Record.crash(f"the compiler aborts or hangs: {done.stderr[-200:]}"))
        return records

    count = os.cpu_count() or 1
    shares = [sorted(jobs)[start::count] for start in range(count)]
    return {
        path.name: record
        for share, records in zip(shares, peers.in_parallel(work, shares), strict=True)
        for path, record in zip(share, records, strict=True)
    }


def _output(path: Path, done: bool) -> bytes | None:
    return Path(f"{path}.out").read_bytes() if done else None


def _each(folder: Path, pattern: str, check: Callable[[Path], Record]) -> Records:
    paths = sorted(folder.glob(pattern))
    return dict(zip((path.name for path in paths), peers.in_parallel(check, paths), strict=True))


def _glslang(path: Path, stage: str) -> Record:
    done = peers.tool("glslang", "-S", stage, "--target-env", "vulkan1.3", "-o", f"{path}.spv", path)
    return (
        _record(done.returncode == 0, done.stdout + done.stderr)
        if done.returncode >= 0
        else Record.crash("glslang aborts or hangs")
    )


def check_vulkan_glsl(folder: Path, stages: Stages = None) -> Records:
    return _each(folder, "*.glsl", lambda path: _glslang(path, _stage(path, stages)))


def run_vulkan_glsl(path: Path, data: Path) -> bytes | None:
    return peers.vulkan_run(Path(f"{path}.spv"), data) if _glslang(path, "comp").is_ok else None


def _mesa() -> dict[str, str]:
    return {
        **os.environ,
        "__EGL_VENDOR_LIBRARY_DIRS": str(ENV / "share/glvnd/egl_vendor.d"),
        "LD_LIBRARY_PATH": str(ENV / "lib"),
        "LIBGL_ALWAYS_SOFTWARE": "true",
        "MESA_SHADER_CACHE_DISABLE": "true",
        "GALLIVM_PERF": "nopt",
    }


def check_glsl(folder: Path, stages: Stages = None) -> Records:
    """Mesa's verdict, as OpenGL or OpenGL ES according to each file's #version."""
    return _batch([TOOLS / "glrun"], {path: _stage(path, stages) for path in folder.glob("*.glsl")}, _mesa())


def run_glsl(path: Path, data: Path) -> bytes | None:
    return _output(path, _batch([TOOLS / "glrun", data], {path: "comp"}, _mesa())[path.name].is_ok)


def _microsoft(model: str, stages: dict[Path, str]) -> Records:
    library = "dxcompiler.dll" if model >= "6" else "d3dcompiler_47.dll"
    # Wine has a d3dcompiler_47 of its own, which must not stand in for Microsoft's.
    env = {
        **os.environ,
        "WINEPREFIX": str(TOOLS / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "d3dcompiler_47=n;winedbg.exe=d",
    }
    command = ["/usr/lib/wine/wine64", TOOLS / "hlslc.exe", f"Z:{MICROSOFT / library}".replace("/", "\\")]
    return _batch(command, {path: f"{PROFILES[stage]}_{model}" for path, stage in stages.items()}, env)


def check_hlsl(folder: Path, stages: Stages = None, model: str = "6_6") -> Records:
    """The verdict of DXC and its DXIL validator on the entry point `main`, or of FXC for the models 5_0 and 5_1."""
    return _microsoft(model, {path: _stage(path, stages) for path in folder.glob("*.hlsl")})


def _on_cpu(path: Path, data: Path, shape: Sequence[int], *more: Path) -> bytes | None:
    library = f"{path.resolve()}.so"
    linked = _start("cc", "-shared", "-o", library, f"{path}.o", *more, "-lm").returncode == 0
    return _output(path, linked and _start(TOOLS / "cpurun", data, library, f"{path}.out", *shape).returncode == 0)


def run_hlsl(path: Path, data: Path) -> bytes | None:
    """What DXC's code for model 6.6 computes, with the buffers in t0, b1 and u2."""
    if not _microsoft("6_6", {path: "comp"})[path.name].is_ok:
        return None
    listing = Path(f"{path}.bin").read_text(errors="replace").rstrip("\0")
    done = _start(
        ENV / "bin/clang-23", "-w", "-fPIC", "-c", "-o", f"{path}.o", "-x", "ir", "-", text=dxil.for_cpu(listing)
    )
    return _on_cpu(path, data, dxil.shape(listing), TOOLS / "dxil.o") if done.returncode == 0 else None


def _clang(text: str, *flags: object) -> subprocess.CompletedProcess[str]:
    home = TOOLS / "metal"
    command = [
        ENV / "bin/clang-23",
        f"@{home}/flags",
        "-I",
        home,
        "-include-pch",
        home / "metal.pch",
        *flags,
        "-x",
        "clcpp",
        "-",
    ]
    done = _start(*command, text=text)
    # Metal would accept the text if all that `const thread &` could not bind to were temporaries.
    if done.returncode == 1 and not re.search(
        r"space '(__global|__local|1)' to object in address space '__private'", done.stderr
    ):
        return _start(*command, text=metal.with_loose_references(text))
    return done


def check_msl(folder: Path) -> Records:
    """clang's verdict with the stand-in for Metal's library, after the rules that clang does not know."""

    def check(path: Path) -> Record:
        text = metal.without_comments(path.read_text(errors="replace"))
        if faults := list(metal.faults(text)):
            return _record(False, "\n".join(f"error: {fault}" for fault in faults))
        done = _clang(metal.for_clang(text), "-fsyntax-only")
        return (
            _record(done.returncode == 0, done.stderr)
            if done.returncode in (0, 1)
            else Record.crash("clang aborts or hangs")
        )

    return _each(folder, "*.metal", check)


def run_msl(path: Path, data: Path, shape: Sequence[int] = (programs.LANES, 1, 1)) -> bytes | None:
    """MSL does not state its threadgroup's size, so `shape` must."""
    text = metal.without_comments(path.read_text(errors="replace"))
    launcher = None if any(metal.faults(text)) else metal.launcher(text)
    built = launcher and _clang(metal.for_clang(text) + launcher, "-c", "-o", f"{path}.o").returncode == 0
    return _on_cpu(path, data, shape) if built else None


def cross(language: str, folder: Path, out_dir: Path) -> Records:
    """SPIRV-Cross's record for each module."""

    def start_at(index: int) -> Records:
        return collect([PEERS / "bin/cross-peer", language, folder, out_dir, index])[0]

    _require_tools()
    return resuming("SPIRV-Cross", folder, "*.spv", start_at)
