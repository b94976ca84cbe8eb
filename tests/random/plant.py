#!/usr/bin/env python3
"""Plant faults in a copy of the compiler, one at a time, and see random programs catch each."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from judge import judge, switches_of
from program import USUAL_NESTS, Program

ROOT = Path(__file__).absolute().parents[2]


class Fault(NamedTuple):
    file: str
    effect: str
    right: str
    wrong: str


FAULTS = [
    Fault("cp/depend.c", "a write may overtake an earlier read",
          "test_pair(finder, all[o], all[w]);", "{}"),
    Fault("cp/fuse.c", "kernels fuse although one reads the other's results at a distance",
          "distance_add(&a->distance, -1, &b->distance)", "{0}"),
    Fault("cp/recompute.c", "a value is recomputed after its inputs have changed",
          "outdates || uses_conflict(input, write)", "outdates"),
    Fault("cp/steps.c", "a test in a time loop runs before the steps that are due",
          "s < w->repetition->end_barrier", "false"),
    Fault("comm/traffic.c", "one message serves reads at different distances",
          "!distance_equal(&known->distance, &need.distance)", "false"),
    Fault("comm/traffic.c", "a message lacks some components",
          "need.components &= ~known->components;", "need.components = 0;"),
    Fault("comm/traffic.c", "a sweep gets its neighbour's old values",
          "? components & fresh : 0", "? 0 : 0"),
    Fault("codegen/kernel/loops.c", "a whole vector runs one point past the core of its row",
          "c_offset(c_subtract(core.last, step), 1)", "c_offset(c_subtract(core.last, step), 2)"),
    Fault("codegen/kernel/loops.c", "a backward sweep runs forwards",
          "l->body->kernel->direction.on[g] < 0", "false"),
    Fault("codegen/kernel/results.c", "ranks agree on the greatest of their minima",
          "symbol_index == 0 && selection->is_min", "false")]


def run(*command: str | Path, folder: Path) -> str:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def copy_and_configure(tree: Path) -> None:
    for name in run("git", "ls-files", folder=ROOT).splitlines():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tree / name)
    run("cmake", "-GNinja", "-Bbuild", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=-O0",
        folder=tree)


def generated_c(hpfc: Path, program: Program, folder: Path) -> str:
    (folder / "random.f90").write_text(program.text())
    return subprocess.run([hpfc, *program.flags, "-S", "random.f90", "-o", "-"], cwd=folder,
                          capture_output=True, text=True, check=False).stdout


def first_catch(sound: Path, faulty: Path, count: int, folder: Path) -> int | None:
    """The first seed whose program runs wrongly. One whose C is unchanged need not run."""
    switches = switches_of(sound)
    for seed in range(1, count + 1):
        program = Program(seed, USUAL_NESTS, [], switches)
        if (generated_c(faulty, program, folder) != generated_c(sound, program, folder)
                and judge(faulty, program.text()).stage == "run"
                and not judge(sound, program.text()).stage):
            return seed
    return None


def is_caught(fault: Fault, tree: Path, options: argparse.Namespace) -> bool:
    path = tree / fault.file
    text = path.read_text()
    path.write_text(text.replace(fault.right, fault.wrong))
    run("ninja", "-Cbuild", f"-j{options.jobs}", "hpfc", folder=tree)
    path.write_text(text)
    seed = first_catch(options.hpfc, tree / "build/bin/hpfc", options.count, tree)
    print(f"{fault.file}: {fault.effect}:", f"caught by seed {seed}" if seed else "MISSED",
          flush=True)
    return seed is not None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hpfc", type=lambda name: Path(name).absolute(),
                        help="the compiler as built from this checkout")
    parser.add_argument("--count", type=int, default=500, help="the most programs for one fault")
    parser.add_argument("--jobs", type=int, default=2, help="how many files to compile at a time")
    options = parser.parse_args()
    for fault in FAULTS:
        if (ROOT / fault.file).read_text().count(fault.right) != 1:
            sys.exit(f"{fault.file} no longer holds exactly one {fault.right!r}")
    with tempfile.TemporaryDirectory(prefix="hpfc-plant-") as name:
        copy_and_configure(Path(name))
        n_caught = sum(is_caught(fault, Path(name), options) for fault in FAULTS)
    print(f"{n_caught} of {len(FAULTS)} faults caught")
    return int(n_caught < len(FAULTS))


if __name__ == "__main__":
    sys.exit(main())
