#!/usr/bin/env python3
"""Compare hpfc with gfortran on random programs.

A program that fails is shrunk by dropping nests, and kept as a file for tests/run.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from program import Program

RUNNER = Path(__file__).absolute().parent.parent / "run"


def failure_of(hpfc: str, program: Program) -> str:
    """What the runner says is wrong, or nothing."""
    with tempfile.TemporaryDirectory(prefix="hpfc-random-") as folder:
        source = Path(folder) / "random.f90"
        source.write_text(program.text())
        result = subprocess.run([str(RUNNER), hpfc, str(source)], stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, text=True, check=False)
    return result.stdout if result.returncode else ""


def shrink(hpfc: str, program: Program) -> None:
    """Drop runs of parts, ever shorter ones, for as long as the program still fails."""
    length = len(program.parts)
    while length > 1:
        length = (length + 1) // 2
        start = 0
        while start < len(program.parts):
            kept = program.parts
            program.parts = kept[:start] + kept[start + length:]
            if not failure_of(hpfc, program):
                program.parts = kept
                start += length


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hpfc", help="the compiler under test")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=10, help="how many programs")
    parser.add_argument("--nests", type=int, default=10, help="how many nests in each")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more options for hpfc")
    parser.add_argument("--keep", type=Path, default=Path(), help="the folder for failures")
    parser.add_argument("--no-shrink", action="store_true", help="keep failures whole")
    options = parser.parse_args()

    n_failed = 0
    for seed in range(options.seed, options.seed + options.count):
        program = Program(seed, options.nests, options.flags)
        failure = failure_of(options.hpfc, program)
        print(f"seed {seed}: {failure or 'ok'}", flush=True)
        if failure:
            n_failed += 1
            if not options.no_shrink:
                shrink(options.hpfc, program)
            path = options.keep / f"seed{seed}.f90"
            path.write_text(program.text())
            print(f"kept as {path}", flush=True)
    return 1 if n_failed else 0


if __name__ == "__main__":
    sys.exit(main())
