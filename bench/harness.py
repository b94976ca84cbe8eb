"""Build and time NAS SP and BT, on this machine or on SimGrid's model of a cluster."""

import argparse
import math
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
SOURCES = BENCH.parent / "nas-sp-bt"
ONE_MACHINE = {"HYDRA_IFACE": "lo", "UCX_TLS": "self,sm"}
SECONDS_PER_COMMAND = 3600
SMPIRUN = [
    "smpirun", "-platform", str(BENCH / "cluster.xml"), "--log=root.threshold:warning",
    "--cfg=smpi/host-speed:1Gf",
    # By default SMPI corrects a link's figures to those of TCP on Ethernet,
    "--cfg=smpi/bw-factor:0:1", "--cfg=smpi/lat-factor:0:1", "--cfg=network/crosstraffic:0",
    # and charges 100 microseconds for a poll.
    "--cfg=smpi/test:1e-6",
]
NORM_TOLERANCE = 1e-8

# Points per axis and time step, as NASA's binaries want them in their input file.
CLASSES = {
    "sp": {"S": (12, 1.5e-2), "W": (36, 1.5e-3), "A": (64, 1.5e-3), "B": (102, 1e-3),
           "C": (162, 6.7e-4)},
    "bt": {"S": (12, 1e-2), "W": (24, 8e-4), "A": (64, 8e-4), "B": (102, 3e-4), "C": (162, 1e-4)},
}


class Failure(Exception):
    """Why there is no figure to print."""


@dataclass(frozen=True)
class Run:
    output: str  # standard output and standard error
    seconds: float
    peak_mib: float  # of the largest single process

    def find(self, pattern: str) -> re.Match[str]:
        match = re.search(pattern, self.output)
        if not match:
            raise Failure(f"no {pattern!r} in this output:\n{self.output[-2000:]}")
        return match

    def norms(self) -> list[float]:
        return [float(word) for name in ("Residual", "Error")
                for word in self.find(name + r" *=(.*)")[1].split()]


@dataclass(frozen=True)
class Contender:
    """One binary on one number of cores."""

    label: str
    binary: Path
    launcher: str  # "serial", "openmp", "mpi" or "smpi"
    cores: int = 1
    is_nasa: bool = False


@dataclass(frozen=True)
class Timing:
    ms: float  # per step, the median of the runs
    spread: float  # the range of the runs over their median
    peak_mib: float


@dataclass(frozen=True)
class Traffic:
    """Point-to-point messages per step, summed over all ranks."""

    messages: float
    bytes: float

    def cells(self) -> list[str]:
        return [f"{self.messages:,.0f}", f"{self.bytes:,.0f}"]


def execute(command: Sequence[str | Path], folder: Path) -> Run:
    """GNU time gives the peak memory: wait4 here would never report less than Python's own."""
    words = [str(word) for word in command]
    result = subprocess.run(["time", "-f", r"\n%e %M", "timeout", str(SECONDS_PER_COMMAND), *words],
                            cwd=folder, env=os.environ | ONE_MACHINE, stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace",
                            check=False)
    output, _, usage = result.stdout.rstrip().rpartition("\n")
    seconds, peak_kib = usage.split()
    if result.returncode != 0:
        raise Failure(f"{shlex.join(words)}\n{output[-2000:]}")
    return Run(output, float(seconds), int(peak_kib) / 1024)


def launch_words(launcher: str, cores: int) -> list[str]:
    words: dict[str, list[str]] = {
        "serial": [],
        "openmp": ["env", f"OMP_NUM_THREADS={cores}"],
        "mpi": ["mpiexec", "-n", str(cores)],
        "smpi": [*SMPIRUN, "-np", str(cores)],
    }
    return words[launcher]


def nasa_contenders(label: str, pattern: str | None, program: str, launcher: str,
                    core_counts: list[int]) -> list[Contender]:
    """NASA's binary, if one was given, on those counts that it can use: under MPI, squares."""
    if pattern is None:
        return []
    binary = Path(pattern.replace("{}", program)).absolute()
    return [Contender(label, binary, launcher, cores, is_nasa=True) for cores in core_counts
            if "mpi" not in launcher or math.isqrt(cores) ** 2 == cores]


class Benchmark:
    """SP or BT at one class and step count, with a scratch folder to run in."""

    def __init__(self, program: str, options: argparse.Namespace, scratch: Path) -> None:
        self.program, self.options, self.scratch = program, options, scratch
        self.bin: Path = options.build.absolute() / "bin"
        self.serial = Contender("gfortran", self.bin / f"nas-{program}-serial", "serial")
        self.right_norms = self.run(self.serial, options.steps).norms()

    def title(self) -> str:
        return f"{self.program.upper()}, class {self.options.size}, {self.options.steps} steps"

    def compile(self, name: str, flags: list[str], sources: Path = SOURCES) -> Run:
        """Compile with hpfc, to the file of that name in the scratch folder."""
        files = (sources / f"{self.program}.sources").read_text().split()
        return execute([self.bin / "hpfc", "-Werror=replicated", *flags,
                        *(sources / file for file in files), "-o", name], self.scratch)

    def compile_simulated(self, name: str, flags: list[str], sources: Path = SOURCES) -> Path:
        self.compile(name, ["--mpicc=smpicc", *flags], sources)
        return self.scratch / name

    def run(self, contender: Contender, steps: int, settings: Sequence[str] = ()) -> Run:
        command = ["env", *settings, *launch_words(contender.launcher, contender.cores),
                   str(contender.binary)]
        if not contender.is_nasa:
            return execute([*command, self.options.size, str(steps)], self.scratch)
        points, dt = CLASSES[self.program][self.options.size]
        deck = f"{steps}\n{dt}\n{points} {points} {points}\n"
        (self.scratch / f"input{self.program}.data").write_text(deck)
        return execute(command, self.scratch)

    def timed_run(self, contender: Contender) -> tuple[float, float]:
        """Milliseconds per step and peak memory. A wrong answer or a coarse time is no figure."""
        run = self.run(contender, self.options.steps)
        if not contender.is_nasa and not all(
                math.isclose(got, want, rel_tol=NORM_TOLERANCE)
                for got, want in zip(run.norms(), self.right_norms, strict=True)):
            raise Failure(f"{contender.label} on {contender.cores}: the norms are not gfortran's")
        seconds = run.find(r"Time in seconds *= *([\d.]+)")[1]
        if len(seconds.replace(".", "").lstrip("0")) < 2:
            raise Failure(f"{contender.label} ran for only {seconds} s: use more steps")
        return 1000 * float(seconds) / self.options.steps, run.peak_mib

    def time(self, contenders: list[Contender]) -> dict[Contender, Timing]:
        """Run the contenders in turn, several times, so that all meet the same disturbances."""
        rounds = [[self.timed_run(contender) for contender in contenders]
                  for _ in range(self.options.repeats)]
        timings = {}
        for contender, runs in zip(contenders, zip(*rounds)):
            times, peaks = zip(*runs)
            median = statistics.median(times)
            timings[contender] = Timing(median, (max(times) - min(times)) / median, max(peaks))
        return timings

    def traffic(self, contender: Contender) -> Traffic:
        """What the second step sends, which leaves out set-up and verification."""
        one, two = (self.run(contender, steps, ["HPF_STATS=1"])
                    .find(r"hpf stats: messages=(\d+) bytes=(\d+)") for steps in (1, 2))
        return Traffic(int(two[1]) - int(one[1]), int(two[2]) - int(one[2]))


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    """A Markdown table that also lines up in a terminal."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"### {title}\n")
    for first, *rest in (header, rule, *rows):
        print("|", " | ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]), "|")
    print(flush=True)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def counts(text: str) -> list[int]:
    return sorted({positive(word) for word in text.split(",")})


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--class", dest="size", choices=CLASSES["sp"], default="B",
                        help="the problem size (default: B)")
    parser.add_argument("--steps", type=positive, default=20, help="per run (default: 20)")
    parser.add_argument("--repeats", type=positive, default=3, help="runs per figure (default: 3)")
    parser.add_argument("--only", choices=CLASSES, help="measure one of the two programs")
    parser.add_argument("--mpi", metavar="PATH",
                        help="NASA's MPI binary, with {} for sp or bt; built for SMPI if simulated")
    return parser


def measure_each(options: argparse.Namespace, measure: Callable[[Benchmark], None]) -> None:
    try:
        for program in [options.only] if options.only else CLASSES:
            with tempfile.TemporaryDirectory(prefix="hpfc-bench-") as scratch:
                measure(Benchmark(program, options, Path(scratch)))
    except (Failure, OSError) as failure:
        sys.exit(f"error: {failure}")
