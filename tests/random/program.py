"""One seed's program, as a file for tests/run: its builds, its input and its nests."""

import re
import textwrap
from random import Random

import nests
from data import TOP, TYPES, Data, extent
from loops import Lines, block

SWITCHES = ["-fno-fuse", "-fno-vectorise", "-fno-replicate", "-fno-partition", "-fno-overlap",
            "-fno-coalesce", "-fno-comm-elimination", "-fno-direct-buffers"]
LONGEST_AXIS = 25
LINE_WIDTH = 120


def helpers(data: Data) -> Lines:
    lines = [*block("subroutine fold(x, y)", [f"{data.type} :: x, y", f"y = abs(2 * x - {TOP})"],
                    "end subroutine"),
             *block(f"pure {data.type} function folded(x)",
                    [f"{data.type}, intent(in) :: x", f"folded = {TOP} - x"], "end function")]
    for name in sorted(set(TYPES)):
        body = ["integer :: n, i", f"{name} :: v(n)",
                *block("do i = 2, n", [f"v(i) = abs(v(i) + v(i - 1) - {TOP})"], "end do")]
        lines += block(f"subroutine smooth_{''.join(filter(str.isalnum, name))}(v, n)", body,
                       "end subroutine")
    return lines


def continued(line: str) -> str:
    indent = re.split(r"\S", line)[0] + "    "
    return " &\n".join(textwrap.wrap(line, LINE_WIDTH, subsequent_indent=indent,
                                     break_on_hyphens=False))


class Program:
    """Only "parts" may be dropped. The main program calls them once for each line of input."""

    def __init__(self, seed: int, n_nests: int, flags: list[str]) -> None:
        random = Random(seed)
        data = self.data = Data(random)
        switches = [switch for switch in SWITCHES if random.random() < 0.08]
        self.comments = [f"! The random program of seed {seed}.",
                         f"! PROCS: 1 {random.randint(2, 4)} {random.randint(4, 7)}",
                         f"! FLAGS: {' '.join(['-w', *switches, *flags])}"]
        if random.random() < 0.3:
            self.comments.append(f"! ENV: HPF_GRAIN={random.choice([1, 2, 3, 8, 1000])}")
        for _ in range(4):
            numbers = [random.randint(0, 4), *data.sizes()]
            self.comments.append(f"! INPUT: {' '.join(map(str, numbers))}")
        self.constant_sizes = data.sizes() if random.random() < 0.25 else []
        self.start = data.declarations()
        self.fills = {array.name: nests.fill(data, array) for array in data.arrays}
        self.parts: list[Lines] = []
        for _ in range(n_nests):
            self.parts.append(nests.random_part(data))
            if random.random() < 0.3:
                self.parts.append(nests.show(random.choice(data.arrays)))
        self.parts += [nests.show(array) for array in (*data.main, data.edge)]

    def work(self, sizes: str) -> Lines:
        data, longest = self.data, LONGEST_AXIS
        body = sum(self.parts, [])
        used = set(re.findall(r"\w+", " ".join(body)))
        constants = [f"{extent(axis)} = {size}" for axis, size in enumerate(self.constant_sizes)]
        return block(f"subroutine work({'m' if constants else 'm, ' + sizes})", [
            f"integer, parameter :: {', '.join(constants)}" if constants else f"integer :: {sizes}",
            "integer :: m, i, j, k, l, step, number",
            "real(8) :: total, top, bins(3)",
            f"{data.type} :: x, y, z, table({longest})",
            f"{data.type} :: line({longest}), pairs(2, {longest}), plane({longest}, {longest})",
            *self.start,
            f"table = [(3 * i, i = 1, {longest})]",
            *(line for name, fill in self.fills.items() if name in used for line in fill),
            *body], "end subroutine")

    def text(self) -> str:
        sizes = ", ".join(extent(axis) for axis in self.data.axes)
        calls = [f"read (*, *, iostat=status) m, {sizes}", "if (status /= 0) exit",
                 f"call work({'m' if self.constant_sizes else 'm, ' + sizes})"]
        lines = [*self.comments, "module nests", "  implicit none",
                 *block("contains", self.work(sizes) + helpers(self.data), "end module"),
                 *block("program random", ["use nests", f"integer :: status, m, {sizes}",
                                           *block("do", calls, "end do")], "end program")]
        return "".join(continued(line) + "\n" for line in lines)
