"""One function a suite. The first line of each docstring is its help text."""

from ..run import Suite
from .from_glsl import ggml, glsl, run_glsl
from .from_wgsl import run_wgsl_in, run_wgsl_to_all, wgsl_in, wgsl_mutants
from .optimiser import opt, round_trip, run_flow, run_link, run_opt
from .text import asm, dis, listing
from .to_targets import glsl_out, hlsl, msl, run_glsl_out, run_hlsl, run_msl
from .to_wgsl import run_wgsl, wgsl
from .validator import mutants, val

ALL: tuple[Suite, ...] = (
    asm,
    dis,
    listing,
    val,
    mutants,
    wgsl,
    run_wgsl,
    glsl,
    run_glsl,
    ggml,
    wgsl_in,
    wgsl_mutants,
    run_wgsl_in,
    run_wgsl_to_all,
    round_trip,
    opt,
    run_opt,
    run_flow,
    run_link,
    msl,
    hlsl,
    glsl_out,
    run_msl,
    run_hlsl,
    run_glsl_out,
)
SUITES = {suite.__name__.replace("_", "-"): suite for suite in ALL}
