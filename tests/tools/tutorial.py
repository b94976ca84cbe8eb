"""Follow docs/tutorial.md in the current folder: apply its diffs, run its commands, and look for
each line of output that it shows. Times are not compared."""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
TIMES = re.compile(r"^ *[\d.]+% +[-\d.]+ +[\d.]+ +\d+%")


def comparable(line: str) -> str:
    return " ".join(TIMES.sub("", line).split())


def apply(diff: str, path: Path) -> None:
    lines = diff.splitlines(keepends=True)
    old = "".join(line[1:] for line in lines if line[0] != "+")
    new = "".join(line[1:] for line in lines if line[0] != "-")
    text = path.read_text()
    if text.count(old) != 1:
        sys.exit(f"{path} does not have this once:\n{old}")
    path.write_text(text.replace(old, new))


def run(commands: str) -> str:
    result = subprocess.run(["sh", "-ec", commands], stdin=subprocess.DEVNULL, text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120)
    if result.returncode != 0:
        sys.exit(f"{commands}fails:\n{result.stdout}")
    return result.stdout


def main(tutorial: Path) -> None:
    output = ""
    n_compared = 0
    for kind, text in BLOCK.findall(tutorial.read_text()):
        if kind == "diff":
            apply(text, Path("heat.f90"))
        elif kind == "sh":
            output = run(text)
        for line in text.splitlines() if kind == "text" else []:
            n_compared += 1
            if comparable(line) not in map(comparable, output.splitlines()):
                sys.exit(f"the tutorial shows\n{line}\nbut the output is\n{output}")
    if n_compared == 0:
        sys.exit("the tutorial shows no output")


main(Path(sys.argv[1]))
