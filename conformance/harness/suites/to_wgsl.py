"""Translation to WGSL."""

import re
from pathlib import Path

from .. import inputs, judges, peers, spirv
from ..records import Record
from ..report import Failure
from ..run import Run

SILENCE = Record.crash("no answer")


def _rejection_by_dawn(verdict: Record) -> Failure | None:
    if not verdict.is_ok:
        return Failure("Dawn rejects the output", verdict.message, is_fatal=True)
    return Failure("Dawn warns", verdict.warnings[0].message, is_fatal=True) if verdict.warnings else None


def _rejection_by_naga(verdict: Record, text: str) -> Failure | None:
    if verdict.is_ok:
        return None
    return Failure(
        "naga lacks `enable subgroups`" if "enable subgroups;" in text else "naga rejects it", verdict.message
    )


def _lost_entry_point(module: bytes, text: str) -> Failure | None:
    for model, stage in spirv.COMMON_STAGES.items():
        if len(re.findall(rf"@{stage}\b", text)) < spirv.stages(module).count(model):
            return Failure(f"a {stage} entry point is missing", is_fatal=True)
    return None


def _lost_binding(module: bytes, text: str) -> Failure | None:
    slots = re.findall(r"@group\((\d+)u?\)\s*@binding\((\d+)u?\)", text)
    lost = spirv.used_bindings(module) - {(int(group), int(binding)) for group, binding in slots}
    return Failure("a binding is moved or gone", f"there is no slot {min(lost)}") if lost else None


def wgsl(run: Run) -> None:
    """Valid modules become WGSL that Dawn accepts with no warning; the rest are refused as unsupported."""
    results = run.batches("wgsl", inputs.modules_to_translate(run), [])
    out_dir = run.work / "wgsl.out"
    dawn, naga = peers.dawn_check(out_dir), peers.naga("check", out_dir)
    for case, path, record in results:
        if record.is_ok:
            name, text = record.written.name, record.written.read_text()
            failure = _rejection_by_dawn(dawn.get(name, SILENCE)) or _lost_entry_point(case.binary(), text)
            lost, rejection = _lost_binding(case.binary(), text), _rejection_by_naga(naga.get(name, SILENCE), text)
            run.report.measure("outputs that keep every used binding", path.name, lost, "binding")
            run.report.measure("outputs that naga (wgpu, Firefox) accepts", path.name, rejection, "naga")
        else:
            failure = judges.refusal(record)
        if case.must or (failure and failure.is_fatal):
            run.report.check(case.group, path.name, failure)
        if not case.must:
            run.report.measure("beyond the peers: neither Tint nor naga translates", path.name, failure, "beyond")


def run_wgsl(run: Run) -> None:
    """Translated programs compute in Dawn exactly what their SPIR-V computes in Vulkan."""
    cases, data = inputs.generated_programs(run, optimised_too=True)
    results = run.batches("wgsl", cases, [])
    dawn = peers.dawn_run(run.work / "wgsl.out", data)
    for case, path, record in results:
        failure = _rejection_by_dawn(dawn.get(record.written.name, SILENCE)) if record.is_ok else judges.refusal(record)
        failure = failure or judges.wrong_buffer(Path(f"{record.written}.out").read_bytes(), case.wanted)
        run.report.check(case.group, path.name, failure)
