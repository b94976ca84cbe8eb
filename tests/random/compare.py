#!/usr/bin/env python3
"""Compare hpfc with gfortran on random programs.

A program that fails is shrunk, and kept as a file for tests/run.
"""

import argparse
import shlex
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from data import Dice
from judge import Verdict, judge, precompile_headers, switches_of
from procedures import KINDS
from program import USUAL_NESTS, Program
from shrink import shrink


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hpfc", type=lambda name: Path(name).absolute(),
                        help="the compiler under test")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=10, help="how many programs")
    parser.add_argument("--jobs", type=int, default=1, help="how many at a time")
    parser.add_argument("--nests", type=int, default=USUAL_NESTS, help="how many nests in each")
    parser.add_argument("--kinds", nargs="+", default=[], metavar="KIND",
                        choices=[kind.__name__ for kind in KINDS],
                        help="use only these kinds of nest, and tangle them more: %(choices)s")
    parser.add_argument("--boost", type=float, default=1,
                        help="make rare features this many times as common")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more options for hpfc")
    parser.add_argument("--keep", type=Path, default=Path(), help="the folder for failures")
    parser.add_argument("--no-shrink", action="store_true", help="keep failures whole")
    parser.add_argument("--print", action="store_true", help="only print the programs")
    parser.add_argument("--verbose", action="store_true",
                        help="report each program, and why any loop of it is replicated")
    return parser.parse_args()


def try_program(program: Program, options: argparse.Namespace) -> Verdict:
    verdict = judge(options.hpfc, program.text())
    if not verdict.stage:
        if options.verbose:
            print(f"seed {program.seed}: ok", *verdict.fallbacks, sep="\n  ", flush=True)
        return Verdict("", "", verdict.fallbacks or ("all",) * ("-fno-partition" in program.flags))
    path = options.keep / f"seed{program.seed}.f90"
    print(f"seed {program.seed} fails ({verdict.stage}), and is kept as {path}:", verdict.message,
          flush=True)
    options.keep.mkdir(parents=True, exist_ok=True)
    path.write_text(program.text())

    def still_fails() -> bool:
        fails = judge(options.hpfc, program.text()).stage == verdict.stage
        if fails:
            path.write_text(program.text())
        return fails

    if not options.no_shrink:
        shrink(program, still_fails)
    return verdict


def main() -> int:
    options = parse_options()
    Dice.boost = options.boost
    switches, start = switches_of(options.hpfc), time.monotonic()
    seeds = range(options.seed, options.seed + options.count)

    def program_of(seed: int) -> Program:
        program = Program(seed, options.nests, options.kinds, switches)
        program.flags += options.flags
        return program

    if options.print:
        print(*(program_of(seed).text() for seed in seeds), end="")
        return 0
    with tempfile.TemporaryDirectory(prefix="hpfc-headers-") as headers:
        precompile_headers(options.hpfc, Path(headers))
        with ThreadPoolExecutor(options.jobs) as pool:
            verdicts = list(pool.map(lambda seed: try_program(program_of(seed), options), seeds))
    passed = [verdict for verdict in verdicts if not verdict.stage]
    n_partitioned = sum(not verdict.fallbacks for verdict in passed)
    print(f"seeds {seeds[0]} to {seeds[-1]}: {len(passed)} agree with gfortran, "
          f"{len(seeds) - len(passed)} fail, {n_partitioned / len(seeds):.1%} compile under "
          f"-Werror=replicated, {time.monotonic() - start:.0f} s")
    return int(len(passed) < len(seeds))


if __name__ == "__main__":
    sys.exit(main())
