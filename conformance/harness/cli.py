"""The command line of `score`, and the exit status of a run."""

import argparse
import shutil
from pathlib import Path

from . import peers, product
from .expected import Expected
from .places import CASES, CONFORMANCE, TARGET
from .product import Product
from .report import Report
from .run import NoCasesError, Run, Suite

SHOWN_FAULTS = 40


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def _floor(text: str) -> tuple[str, float]:
    word, percent = text.split("=")
    return word, float(percent)


def _parser(description: str, suites: dict[str, Suite]) -> argparse.ArgumentParser:
    listed = "\n".join(f"  {name:13} {suite.__doc__}" for name, suite in suites.items())
    parser = argparse.ArgumentParser(
        description=description, epilog=f"suites:\n{listed}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("suite", choices=suites, metavar="SUITE", nargs=None if len(suites) > 1 else "?", default=next(iter(suites)))
    add("--bin", type=Path, help="the binary, or `naga` or `cross` for that peer; by default cargo builds it")
    add("--flags", default="", help="more options for the binary, as in --flags=--allow=point-size")
    add("--dialect", help="glsl-out and run-glsl-out: vulkan, 450, 330, 310es or 300es; hlsl: a shader model")

    add = parser.add_argument_group("inputs").add_argument
    add("--cases", type=Path, metavar="DIR", help="the folder of case files; by default conformance/cases")
    add("--folder", type=Path, metavar="DIR", help="this folder's shaders, in place of cases or generated programs")
    add("--target-env", default="vulkan1.2", metavar="ENV", help="what the GLSL of --folder is compiled for")
    add("--only", default="", metavar="REGEX", help="the cases whose GROUP/NAME matches")
    add("--every", type=_positive, default=1, metavar="N", help="every Nth case")
    add("--seed", type=int, default=1, help="for mutants and generated programs")
    add("--count", type=_positive, help="of mutants (5000) or programs (200)")
    add("--sized", action="store_true", help="generated programs also use integers of 8, 16 and 64 bits")

    add = parser.add_argument_group("expected failures").add_argument
    add("--expected", type=Path, metavar="FILE", help="their list; without --folder, conformance/expected/SUITE.tsv")
    add("--bless", action="store_true", help="write what this run finds into the list")

    add = parser.add_argument_group("thresholds, which take the place of the list").add_argument
    add("--at-least", type=float, metavar="PERCENT", help="the share of checks that must pass; 100 by default")
    add("--each-group", type=float, default=0, metavar="PERCENT", help="the share that must pass in every group")
    add(
        "--require",
        type=_floor,
        action="append",
        default=[],
        metavar="WORD=PERCENT",
        help="a floor for the measures whose title has WORD",
    )
    add("--at-most", type=float, metavar="RATIO", help="opt: a ceiling for each size against spirv-opt's")
    return parser


def _parse(description: str, suites: dict[str, Suite]) -> argparse.Namespace:
    parser = _parser(description, suites)
    args = parser.parse_args()
    is_peer = args.bin is not None and args.bin.name in product.PEER_NAMES
    if args.bin and not is_peer and not args.bin.is_file():
        parser.error(f"there is no binary {args.bin}")
    for folder in filter(None, [args.cases, args.folder]):
        if not folder.is_dir():
            parser.error(f"there is no folder {folder}")
    if args.expected and not args.bless and not args.expected.is_file():
        parser.error(f"there is no list {args.expected}; --bless writes it")
    if not (args.expected or args.folder or is_peer):
        args.expected = CONFORMANCE / "expected" / f"{'-'.join(filter(None, [args.suite, args.dialect]))}.tsv"
    if args.bless and not args.expected:
        parser.error("with --folder or a peer, --bless needs --expected FILE")
    return args


def _start(args: argparse.Namespace) -> Run:
    peers.install_if_missing()
    binary = args.bin.absolute() if args.bin else product.build()
    work = TARGET / "conformance" / args.suite
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    report = Report()
    return Run(
        product=Product(binary, report, args.flags.split()),
        report=report,
        work=work,
        cases=args.cases or next(filter(Path.is_dir, CASES), CASES[0]),
        only=args.only,
        every=args.every,
        folder=args.folder,
        target_env=args.target_env,
        seed=args.seed,
        count=args.count,
        sized=args.sized,
        dialect=args.dialect,
    )


def _faults(args: argparse.Namespace, run: Run) -> list[str]:
    """Holds the run against its list if it has one, and else against the thresholds."""
    command = f"score {args.suite} --flags={args.flags}" if args.flags else f"score {args.suite}"
    expected = Expected.read(args.expected) if args.expected and args.expected.is_file() else None
    if expected and expected.command != command:
        print(f"{args.expected} does not apply: it is the list of `{expected.command}`")
        if args.bless:
            return ["--bless leaves another run's list alone; name a new one with --expected"]
        expected = None

    is_sample = run.every > 1 or run.only or run.count or run.seed != 1
    is_whole = not is_sample and (run.folder is not None or run.cases.is_dir())
    if args.bless:
        expected = expected or Expected(command, {})
        expected.update(run.report, is_whole)
        expected.write(args.expected)
        print(f"{args.expected} lists {len(expected.reasons)} failures")
        return []
    if expected is None or args.at_least is not None or args.each_group or args.require:
        return run.report.shortfalls(
            100 if args.at_least is None else args.at_least, args.each_group, dict(args.require)
        )
    surprises = expected.surprises(run.report, is_whole)
    print(f"{len(surprises)} differ from {args.expected}, which --bless rewrites" if surprises else "as expected")
    return surprises


def main(description: str, suites: dict[str, Suite]) -> int:
    args = _parse(description, suites)
    run = _start(args)
    try:
        suites[args.suite](run)
    except NoCasesError as missing:
        print(f"skipped: there is no {missing}. See 'Cases' in docs/conformance.md, or give --folder.")
        # Cases that were asked for must be there.
        return 1 if args.cases else 0
    run.report.show(run.work)
    faults = run.report.fatal_faults() + _faults(args, run)
    if args.at_most:
        faults += run.report.excesses(args.at_most)
    for fault in faults[:SHOWN_FAULTS]:
        print(fault)
    return 1 if faults else 0
