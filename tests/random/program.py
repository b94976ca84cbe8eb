"""One seed's program, as a file for tests/run: its options, rank counts, input and text."""

import re
import textwrap

from data import TOP, TYPES, Dice, Style, extent
from helpers import common_module
from procedures import SCRATCH
from text import Lines, block, do, words
from work import Work

USUAL_NESTS = 5
LINE_WIDTH = 120
RANK_COUNTS = {2: 30.0, 3: 24, 4: 20, 5: 5, 6: 7, 7: 3, 8: 3, 9: 2, 12: 1, 16: 1,
               10: 0.3, 11: 0.3, 13: 0.3, 14: 0.3, 15: 0.3}
OPTIONS = {"--auto": 0.12, "-fopenmp": 0.12, "--reproducible": 0.08, "--check": 0.04,
           "-fno-partition": 0.005, "-fno-inspect": 0.02}
SWITCH_CHANCE = 0.07
LEVELS = {"-O0": 88.0, "-O1": 8, "-O3": 4}
LARGE_ELEMENTS = 150_000


def continued(line: str) -> str:
    indent = re.split(r"\S", line)[0]
    directive = "!HPF$ " * line.lstrip().startswith("!HPF$")
    return " &\n".join(textwrap.wrap(line, LINE_WIDTH, subsequent_indent=f"{indent}{directive}    ",
                                     break_on_hyphens=False))


def tiny_sizes(dice: Dice, rank: int) -> list[int]:
    return [dice.one_of(0, 1, 2, 3, 4, 5, 5, 6, 7, 7, 8, 9, 11) for _ in range(rank)]


def sizes_of(dice: Dice, rank: int, elements: int) -> list[int]:
    """The first axis is often long, so that it holds whole vectors."""
    side = elements ** (1 / rank)
    sizes = [max(5, round(side * dice.uniform(0.6, 1.3))) for _ in range(rank)]
    if rank > 1 and dice.chance(0.5):
        sizes = [max(4, round(size / 2 ** (1 / (rank - 1)))) for size in sizes]
        sizes[dice.one_of(0, dice.randrange(rank))] = round(side * dice.uniform(2, 2.6))
    return sizes


class Program:
    def __init__(self, seed: int, n_nests: int, kinds: list[str], switches: list[str]) -> None:
        dice = Dice(seed)
        rank = dice.weighted({1: 2, 2: 6, 3: 4, 4: 0.3})
        is_large, is_constant = dice.random() < 0.03, dice.chance(0.2)
        usual = [0, 90, 700, 1500, 1500][rank]
        sizes = [tiny_sizes(dice, rank), sizes_of(dice, rank, usual // 3),
                 sizes_of(dice, rank, LARGE_ELEMENTS if is_large else usual)]
        if is_constant:
            sizes = 2 * [sizes[2] if is_large else dice.one_of(*sizes, sizes[2])]
        self.seed = seed
        self.rooms = [max(each) for each in zip(*sizes)]
        self.inputs = [" ".join(map(str, [TOP, dice.randint(0, 4), *each])) for each in sizes]
        self.inputs[-1] = self.inputs[-1].replace(str(TOP), str(TOP - 1), 1)
        self.style = Style(dice, dice.choice(TYPES), dice.one_of(0, 0, 0.1, 0.15, 0.4),
                           dice.one_of(0, 0, 0, 0.1) + 0.2 * bool(kinds), max(*self.rooms, 2),
                           is_large, kinds)
        self.grids = [f"!HPF$ PROCESSORS grid1({dice.one_of('3', 'number_of_processors()')})",
                      f"!HPF$ PROCESSORS grid2({dice.one_of('2, 2', '1, 3', '3, 2', '2, 1')})"]
        self.owner = dice.one_of("i / 3", "i * 5 / 7", "i / 11 + i / 4", "i")
        # A size is the divisor of periodic subscripts, where a constant 0 is invalid.
        self.work = Work(self.style, rank, is_constant and 0 not in self.rooms, n_nests)
        self.choose_options(Dice(f"options {seed}"), switches)

    def choose_options(self, dice: Dice, switches: list[str]) -> None:
        chances = {flag: OPTIONS.get(flag, SWITCH_CHANCE) for flag in switches
                   if flag in OPTIONS or flag.startswith("-fno-")}
        self.flags = [dice.weighted(LEVELS), *(flag for flag, chance in chances.items()
                                               if Dice(f"{flag} {self.seed}").random() < chance)]
        if any(each.is_external and any(each.directives[array.name] for array in each.dummies)
               for each in self.work.called()):  # it would ask for an explicit interface
            self.flags = [flag for flag in self.flags if flag != "--check"]
        self.rank_counts = sorted({dice.weighted(RANK_COUNTS), dice.one_of(1, 1, 2, 0, 0)} - {0})
        self.settings = [f"HPF_GRAIN={dice.one_of(1, 1, 2, 3, 5, 8, 1000)}"] * dice.chance(
            0.8 if "-fopenmp" in self.flags else 0.4)
        self.settings += [f"HPF_CACHE={dice.one_of(64, 512, 4096)}"] * dice.chance(0.4)
        if "-fopenmp" in self.flags:
            self.settings += [f"OMP_NUM_THREADS={dice.randint(2, 3)}", "OMP_WAIT_POLICY=passive"]
        self.settings.append("MALLOC_PERTURB_=165")  # fresh memory holds no zeros
        if max(self.rank_counts) > 2:  # MPICH's own shared memory spins as it starts
            self.settings.append("MPIR_CVAR_NOLOCAL=1")

    def main_program(self) -> Lines:
        sizes = ", ".join(map(extent, self.work.data.axes))
        calls = [f"read (*, *, iostat=status) limit, m, {sizes}", "if (status /= 0) exit",
                 f"call work({'m' if self.work.is_constant else 'm, ' + sizes})"]
        return block("program random", [
            "use common", "use nests", f"integer :: status, i, m, {sizes}",
            *do("i = 1, longest", [f"table(i) = mod(37 * i, {TOP + 1})"]),
            *do("i = 1, size(owners)", [f"owners(i) = mod({self.owner}, 4) + 1"]),
            *block("do", calls, "end do")], "end program")

    def lines(self) -> Lines:
        procedures = self.work.called()
        inside, outside = ([line for each in procedures if each.is_external == is_external
                            for line in each.text()] for is_external in (False, True))
        lines = [*self.work.module(), "module nests", *block("contains", inside, "end module"),
                 *outside]
        used = words(lines)
        scratch = [f"{self.style.type} :: {name}({bounds})"
                   for name, bounds in SCRATCH.items() if name in used]
        return [*common_module(self.style, self.rooms, self.grids, used),
                *block("module scratch", ["use common", *scratch], "end module"), *lines,
                *self.main_program()]

    def text(self) -> str:
        comments = [f"! The random program of seed {self.seed}.",
                    f"! PROCS: {' '.join(map(str, self.rank_counts))}",
                    f"! FLAGS: {' '.join(self.flags)}",
                    *(f"! ENV: {setting}" for setting in self.settings),
                    *(f"! INPUT: {line}" for line in self.inputs)]
        lines = [continued(line) for line in self.lines()
                 if "--auto" not in self.flags or "!HPF$" not in line]
        return "".join(line + "\n" for line in comments + lines)
