"""The data of one procedure: an index space, and arrays over it.

Axis k of the space runs from 1 to nk. Every element is a whole number from 0 to TOP, whatever its
type, so no order of evaluation changes a result. The variable m is always from 0 to 4.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from text import plus

TOP = 96
INDICES = "ijkh"
TYPES = 3 * ["integer"] + 5 * ["real(8)"] + ["real(4)", "real(4)", "integer(8)", "integer(2)"]
MOST_COMPONENTS = 5

Point = dict[int, str]  # a subscript for each axis of the space
Choice = TypeVar("Choice")


def extent(axis: int) -> str:
    return f"n{axis + 1}"


def tag(type_name: str) -> str:
    """A type as the end of a name."""
    return "".join(filter(str.isalnum, type_name))


class Dice(Random):
    boost = 1.0  # how much more often the rare things happen

    def chance(self, probability: float) -> bool:
        return self.random() < max(probability, min(self.boost * probability, 0.25))

    def one_of(self, *choices: Choice) -> Choice:
        return self.choice(choices)

    def weighted(self, weights: dict[Choice, float]) -> Choice:
        return self.choices(list(weights), list(weights.values()))[0]

    def shuffled(self, items: Sequence[Choice]) -> list[Choice]:
        return self.sample(items, len(items))


@dataclass(frozen=True)
class Array:
    name: str
    type: str
    axes: tuple[int | None, ...]  # the axis of the space that each follows; None for components
    shift: int = 0  # its subscripts less those of the space
    components: int = 1
    pad: int = 0  # spare elements at both ends of each axis
    has_members: bool = False  # its elements are structures, which hold the components
    holder: str = ""  # what stands before its name, if it is a component itself

    def designator(self) -> str:
        return self.holder + self.name

    def subscripts(self, point: Point, component: str) -> str:
        def subscript(axis: int) -> str:
            parts = point[axis].split(":")
            return ":".join([plus(part, self.shift) for part in parts[:2]] + parts[2:])

        return ", ".join(component if axis is None else subscript(axis) for axis in self.axes)

    def at(self, point: Point, component: str) -> str:
        """An element, or a section if the point holds triplets."""
        member = f"%v({component})" if self.has_members else ""
        return f"{self.designator()}({self.subscripts(point, component)}){member}"

    def order(self) -> list[int]:
        return [axis for axis in self.axes if axis is not None]

    def declared_type(self) -> str:
        return f"type(cell{self.components}_{tag(self.type)})" if self.has_members else self.type

    def is_like(self, other: "Array") -> bool:
        return replace(other, name=self.name, shift=self.shift) == self


@dataclass
class Style:
    """What all procedures of a program share."""

    dice: Dice
    type: str
    irregularity: float  # how often an array departs from the others
    tangling: float  # how often a nest reads the array that it assigns, where it would read another
    longest: int  # no axis is longer
    is_large: bool  # arrays are summed, not printed
    kinds: list[str]  # the only kinds of nest to use, if any
    n_names: int = 0

    def is_odd(self) -> bool:
        return self.dice.chance(self.irregularity)

    def new_name(self, stem: str) -> str:
        self.n_names += 1
        return f"{stem}{self.n_names}"


class Data:
    """Arrays a to d fill the space, p and q hold values between two nests, and e lacks an axis.

    The values of ix, and of the permutation iv, are subscripts for one axis. The array "mask" is
    logical, and u is complex.
    """

    def __init__(self, style: Style, rooms: list[str]) -> None:
        self.style, self.dice = style, style.dice
        self.rooms = rooms  # the declared extents, which may exceed those in use
        self.rank = len(rooms)
        self.axes = list(range(self.rank))
        self.main = [self.new_array(name, self.axes) for name in "abcd"]
        if self.dice.chance(0.5):
            self.main = [replace(self.main[0], name=name) for name in "abcd"]
        self.passing = [self.new_array(name, self.axes) for name in "pq"]
        self.edge = self.new_array("e", sorted(self.dice.sample(self.axes, max(1, self.rank - 1))))
        self.indexed_axis = self.dice.choice(self.axes)
        self.indices = Array("ix", "integer", tuple(self.axes))
        self.permutation = Array("iv", "integer", (self.indexed_axis,))
        self.mask = Array("mask", "logical", tuple(self.axes))
        self.waves = Array("u", self.dice.one_of("complex(4)", "complex(8)"), tuple(self.axes))

    def arrays(self) -> list[Array]:
        return [*self.main, *self.passing, self.edge, self.indices, self.permutation, self.mask,
                self.waves]

    def new_array(self, name: str, axes: list[int]) -> Array:
        dice, style = self.dice, self.style
        own: list[int | None] = list(dice.shuffled(axes) if style.is_odd() else axes)
        components = dice.one_of(1, 1, 1, 1, 2, 2, 3, MOST_COMPONENTS)
        has_members = dice.chance(0.02)
        if components > 1 and not has_members:
            own.insert(dice.one_of(0, dice.randint(0, len(own))), None)
        return Array(name, dice.choice(TYPES) if style.is_odd() else style.type, tuple(own),
                     dice.one_of(0, 0, 0, -1, -4, 3), components,
                     dice.randint(1, 2) if style.is_odd() else 0, has_members)

    def ends(self, array: Array, axis: int) -> tuple[str, str]:
        return str(1 - array.pad), plus(self.rooms[axis], array.pad)

    def bounds(self, array: Array) -> str:
        return array.subscripts({axis: ":".join(self.ends(array, axis)) for axis in self.axes},
                                f"1:{array.components}")
