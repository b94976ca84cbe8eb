"""Build and run one program, with the machinery of tests/run."""

import os
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

runner = ModuleType("runner")
SourceFileLoader("runner", str(Path(__file__).absolute().parent.parent / "run")).exec_module(runner)


@dataclass(frozen=True)
class Verdict:
    stage: str  # that failed: "gfortran", "compile" or "run". Empty if none did
    message: str = ""
    fallbacks: tuple[str, ...] = ()  # the warnings that -Werror=replicated would refuse it for


def judge(hpfc: Path, text: str) -> Verdict:
    """gfortran checks bounds, since a program may become invalid as it is shrunk."""
    with tempfile.TemporaryDirectory(prefix="hpfc-random-") as name:
        folder = Path(name)
        source, program = folder / "random.f90", folder / "random"
        source.write_text(text)
        test = runner.Test(hpfc, source, folder, [])
        build, stage = test.builds[0], "gfortran"
        try:
            runner.require_status(runner.execute(
                ["gfortran", "-w", "-fcheck=bounds", source.name, "-o", "serial"], folder), 0)
            answer = test.right_output(build)
            test.right_output = lambda _: answer
            stage = "compile"
            result = runner.execute([str(hpfc), *build.flags, source.name, "-o", "random"], folder)
            runner.check_diagnostics(build, result)
            stage = "run"
            test.check_runs(build, program)
        except runner.Failure as failure:
            return Verdict(stage, str(failure))
    return Verdict("", "", tuple(re.findall(r"^.*\[-Wreplicated\]$", result.stderr, re.MULTILINE)))


def switches_of(hpfc: Path) -> list[str]:
    """The options that hpfc offers, but for one that changes what a program means."""
    usage = subprocess.run([hpfc, "--help"], capture_output=True, text=True, check=True).stdout
    return [name for name in re.findall(r"^  (-[-\w]+) ", usage, re.MULTILINE)
            if name != "-fno-automatic"]


def precompile_headers(hpfc: Path, folder: Path) -> None:
    """Halve the C compiler's time at -O0. Under other options it passes over the result."""
    (folder / "empty.f90").write_text("end\n")
    (folder / "all.h").write_text("".join(
        f'#include "rt/{name}.h"\n' for name in ("hpf", "simd_complex", "simd_narrow")))
    (folder / "rt").mkdir()
    log = runner.execute([str(hpfc), "-v", "-O0", "empty.f90"], folder).stderr
    command = next(shlex.split(line) for line in log.split("\n") if " -c " in line)
    command[command.index("-o") + 1], command[-1] = "rt/hpf.h.gch", "all.h"
    runner.require_status(runner.execute(command, folder), 0)
    os.environ["MPICH_CC"] = f"{os.environ.get('MPICH_CC', 'gcc')} -iquote {folder}"
