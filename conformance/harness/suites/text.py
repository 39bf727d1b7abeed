"""The assembler and the disassembler."""

from collections.abc import Callable

from .. import peers
from ..cases import Case
from ..records import Record
from ..report import Failure
from ..run import Run


def _difference(record: Record, wanted: bytes, essence: Callable[[bytes], object] = bytes) -> Failure | None:
    if not record.is_ok:
        return Failure.of(record)
    return None if essence(record.written.read_bytes()) == essence(wanted) else Failure("differs")


def asm(run: Run) -> None:
    """Assembly gives spirv-as's bytes, the generator word aside."""

    def flags(case: Case) -> list[str]:
        return ["--target-env", case.text_env, *(["--preserve-numeric-ids"] if case.preserve_ids else [])]

    def without_generator(module: bytes) -> bytes:
        return module[:8] + module[12:]

    for case, path, record in run.batches("as", run.load("val"), flags, ".spvasm", Case.source):
        run.report.check("as", path.name, _difference(record, case.binary(), without_generator))


def dis(run: Run) -> None:
    """Disassembly is spirv-dis's text, byte for byte, with names and with --raw-id."""
    cases = run.load("val")
    for label, flags in {"names": [], "raw-id": ["--raw-id"]}.items():
        for case, path, record in run.batches("dis", cases, flags):
            if (wanted := peers.disassemble(case.binary(), raw_id=bool(flags))) is not None:
                run.report.check(" ".join(["dis", *flags]), path.name, _difference(record, wanted), label)


def listing(run: Run) -> None:
    """`dis --style glslang` is the listing that `glslang -H` prints, trailing spaces aside."""

    def trimmed(text: bytes) -> list[bytes]:
        return [line.rstrip() for line in text.rstrip().splitlines()]

    def compile_(case: Case) -> tuple[str, peers.Compiled]:
        return case.name, peers.glslang(case.text, case.name, case.flags)

    cases = [case for case in run.load("glsl") if case.valid]
    built = dict(peers.in_parallel(compile_, cases))
    for case, path, record in run.batches(
        "dis", cases, ["--style", "glslang"], content=lambda it: built[it.name].module
    ):
        run.report.check(case.group, path.name, _difference(record, built[case.name].listing, trimmed))
