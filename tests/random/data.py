"""The data of a random program: an index space, and arrays mapped over it.

Axis k of the space runs from 1 to nk. Every element is a whole number from 0 to TOP, whatever its
type, so no order of evaluation changes a result.
"""

from dataclasses import dataclass
from random import Random

TOP = 96
INDICES = "ijk"
TYPES = ["integer", "real(8)", "real(8)", "real(8)", "real(4)", "integer(8)"]
FORMATS = 8 * ["BLOCK"] + 3 * ["*"] + ["CYCLIC", "CYCLIC(2)", "CYCLIC(5)"]
TEMPLATE_MARGIN = 2

Point = dict[int, str]  # a subscript for each axis of the space


def plus(text: str, offset: int) -> str:
    return f"{text}{offset:+}" if offset else text


def extent(axis: int) -> str:
    return f"n{axis + 1}"


@dataclass(frozen=True)
class Array:
    name: str
    type: str
    axes: tuple[int | None, ...]  # the axis of the space that each follows; None for components
    shift: int  # its subscripts less those of the space
    components: int

    def at(self, point: Point, component: str) -> str:
        """An element, or a section if the point holds triplets."""
        def subscript(axis: int) -> str:
            parts = point[axis].split(":")
            return ":".join([plus(part, self.shift) for part in parts[:2]] + parts[2:])

        subscripts = (component if axis is None else subscript(axis) for axis in self.axes)
        return f"{self.name}({', '.join(subscripts)})"

    def whole(self) -> str:
        return self.at({axis: f"1:{extent(axis)}" for axis in range(len(INDICES))},
                       f"1:{self.components}")

    def order(self) -> list[int]:
        return [axis for axis in self.axes if axis is not None]


class Data:
    """Arrays a to d fill the space, p and q hold values between two nests, and e lacks an axis."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.rank = random.choice([1, 2, 2, 2, 3, 3])
        self.axes = list(range(self.rank))
        self.type = random.choice(TYPES)
        self.irregularity = random.choice([0, 0, 0.15, 0.4])
        self.is_allocatable = random.random() < 0.3
        self.main = [self.new_array(name, self.axes) for name in "abcd"]
        self.passing = [self.new_array(name, self.axes) for name in "pq"]
        kept = sorted(random.sample(self.axes, max(1, self.rank - 1)))
        self.edge = self.new_array("e", kept)
        self.arrays = [*self.main, *self.passing, self.edge]

    def is_odd(self) -> bool:
        return self.random.random() < self.irregularity

    def new_array(self, name: str, axes: list[int]) -> Array:
        random = self.random
        own: list[int | None] = list(random.sample(axes, len(axes)) if self.is_odd() else axes)
        components = random.choice([1, 1, 2, 3])
        if components > 1:
            own.insert(random.choice([0, random.randint(0, len(own))]), None)
        return Array(name, random.choice(TYPES) if self.is_odd() else self.type, tuple(own),
                     random.choice([0, 0, 0, -1, -4, 3]), components)

    def sizes(self) -> list[int]:
        sizes = [self.random.choice([0, 1, 2, 3, 4, 5, 5, 6, 7, 7, 8, 9, 11]) for _ in self.axes]
        sizes[self.random.choice(self.axes)] = self.random.randint(1, 25)
        return sizes

    def formats(self, rank: int) -> list[str]:
        if rank > 1 and self.random.random() < 0.35:
            chosen = self.random.sample(range(rank), self.random.randint(2, rank))
            return ["MULTI" if axis in chosen else "*" for axis in range(rank)]
        formats = [self.random.choice(FORMATS) for _ in range(rank)]
        return formats if set(formats) != {"*"} else self.formats(rank)

    def template(self) -> str:
        margin = TEMPLATE_MARGIN if self.irregularity else 0
        return f"t({', '.join(f'{1 - margin}:{plus(extent(a), margin)}' for a in self.axes)})"

    def mapping(self, array: Array) -> str:
        if self.is_odd():
            formats = iter(self.formats(len(array.order())))
            own = ("*" if axis is None else next(formats) for axis in array.axes)
            return f"!HPF$ DISTRIBUTE {array.name}({', '.join(own)})"

        def position(axis: int) -> str:
            offset = self.random.randint(-TEMPLATE_MARGIN, TEMPLATE_MARGIN) if self.is_odd() else 0
            if axis not in array.axes:
                return self.random.choice(["*", "1"]) if self.irregularity else "*"
            return plus(INDICES[axis], offset - array.shift)

        dummies = ("*" if axis is None else INDICES[axis] for axis in array.axes)
        return (f"!HPF$ ALIGN {array.name}({', '.join(dummies)}) "
                f"WITH t({', '.join(position(axis) for axis in self.axes)})")

    def declarations(self) -> list[str]:
        """The specifications, and then any allocations."""
        directives = [f"!HPF$ DISTRIBUTE t({', '.join(self.formats(self.rank))})",
                      *(self.mapping(array) for array in self.arrays)]
        if not self.is_allocatable:
            return [*(f"{array.type} :: {array.whole()}" for array in self.arrays),
                    f"!HPF$ TEMPLATE {self.template()}", *directives]
        return [f"integer, allocatable :: t({', '.join(':' * self.rank)})",
                *(f"{array.type}, allocatable :: {array.name}({', '.join(':' * len(array.axes))})"
                  for array in self.arrays),
                *directives, f"allocate ({self.template()})",
                *(f"allocate ({array.whole()})" for array in self.arrays)]
