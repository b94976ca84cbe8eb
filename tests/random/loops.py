"""The parts of one random nest: loops, subscripts that stay in bounds, and bounded values."""

from collections.abc import Callable

from data import INDICES, TOP, Array, Data, Point, extent
from text import Lines, do, guarded, plus

Operand = Callable[[], str]


def cast(value: str, type_name: str) -> str:
    kind = type_name[-2] if type_name.endswith(")") else "4"
    return f"{'int' if type_name.startswith('integer') else 'real'}({value}, {kind})"


class Loops:
    """Each index keeps its margins from the ends of its axis, so offsets up to them are safe."""

    def __init__(self, data: Data, margins: tuple[int, ...] = (0, 0, 1, 1, 1, 1, 2, 2, 3)) -> None:
        self.data, self.style, self.dice = data, data.style, data.dice
        self.chance, self.one_of = self.dice.chance, self.dice.one_of
        self.low = [self.dice.choice(margins) for _ in data.axes]
        self.high = [self.dice.choice(margins) for _ in data.axes]
        self.order = self.dice.shuffled(data.axes) if self.chance(0.2) else data.axes[::-1]
        if max(margins) > 0 and self.style.longest > 25 and self.chance(0.03):
            self.dice.one_of(self.low, self.high)[self.axis()] = 10  # farther than any shadow
        self.here: Point = {axis: INDICES[axis] for axis in data.axes}
        self.target, *self.sources = self.dice.shuffled(data.main)
        if self.chance(self.style.tangling):
            self.sources[self.dice.randrange(2)] = self.target

    def whole(self) -> "Loops":
        """The same arrays and order of loops, without margins."""
        other = Loops(self.data, (0,))
        other.order, other.target, other.sources = self.order, self.target, self.sources
        return other

    def axis(self) -> int:
        return self.dice.choice(self.order)

    def some(self, most: int) -> range:
        return range(self.dice.randint(1, most))

    # Loops

    def first(self, axis: int) -> str:
        return str(1 + self.low[axis])

    def last(self, axis: int) -> str:
        return plus(extent(axis), -self.high[axis])

    def loop(self, axis: int, body: Lines, step: int = 1, ends: Lines | None = None) -> Lines:
        bounds = ends or [self.first(axis), self.last(axis)]
        control = (bounds if step > 0 else bounds[::-1]) + ([str(step)] if step != 1 else [])
        return do(f"{INDICES[axis]} = {', '.join(control)}", body)

    def plain(self, axes: list[int], body: Lines) -> Lines:
        for axis in reversed(axes):
            body = self.loop(axis, body)
        return body

    def varied(self, axes: list[int], body: Lines) -> Lines:
        """Now and then with strides, backwards, or with bounds that follow an outer index."""
        for depth, axis in reversed(list(enumerate(axes))):
            first, last = self.first(axis), self.last(axis)
            if depth > 0 and self.chance(0.15):
                outer = INDICES[self.dice.choice(axes[:depth])]
                first, last = self.one_of((f"max({first}, {outer})", last),
                                          (first, f"min({last}, {outer} + 1)"),
                                          (f"{first} + mod({outer}, 2)", last),
                                          (f"max({first}, {outer} - 2)",
                                           f"min({last}, {outer} + m)"))
            elif self.chance(0.12):
                first, last = self.one_of((f"{first} + m", last), (first, f"{last} - m"),
                                          (first, f"({last}) / 2"), (first, f"min({last}, 4)"))
            step = self.dice.choice(14 * [1] + [-1, -1, 2, 2, 3, -2])
            if self.chance(0.015):
                body = do(f"{INDICES[axis]} = {first}, {last}, m + 1", body)
            else:
                body = self.loop(axis, body, step, [first, last])
        return body

    def independent(self, nest: Lines, clauses: str = "") -> Lines:
        is_true = nest[0].startswith("do ") and self.target not in self.sources
        return [f"!HPF$ INDEPENDENT{clauses}"] * is_true + nest

    def others(self, *axes: int) -> list[int]:
        return [axis for axis in self.order if axis not in axes]

    def at_least(self, size: int, axes: list[int], body: Lines) -> Lines:
        return guarded(" .and. ".join(f"{extent(axis)} >= {size}" for axis in axes), body)

    def inside_margins(self, body: Lines) -> Lines:
        """Only if every loop would have an iteration."""
        return guarded(" .and. ".join(f"{self.first(axis)} <= {self.last(axis)}"
                                      for axis in self.order), body)

    # Points

    def moved(self, axis: int, offset: int) -> Point:
        return self.here | {axis: plus(self.here[axis], offset)}

    def offset(self, axis: int) -> int:
        return self.dice.randint(-self.low[axis], self.high[axis])

    def near(self) -> Point:
        axes = self.data.axes if self.chance(0.25) else [self.axis()]
        return self.here | {axis: plus(self.here[axis], self.offset(axis)) for axis in axes}

    def far(self) -> Point:
        axis = self.axis()
        i, n, other = self.here[axis], extent(axis), self.here[self.axis()]
        return self.near() | {axis: self.one_of(
            f"mod({i}, {n}) + 1", f"modulo({i} - 2, {n}) + 1", f"merge(1, {i} + 1, {i} == {n})",
            f"max({i} - 1, 1)", f"min({i} + 2, {n})", f"{n} + 1 - ({i})", f"({i} + 1) / 2", "1", n,
            f"min({other}, {n})", f"min(2 * ({i}), {n})", f"min({i} + m, {n})", f"({n} + 1) / 2",
            f"mod({i} + m, {n}) + 1", f"mod({i} + {other}, {n}) + 1")}

    # Values

    def component(self, array: Array) -> str:
        if array.components > 1 and array.name != "pairs" and self.chance(0.03):
            return f"mod(m, {array.components}) + 1"
        return str(self.dice.randint(1, array.components))

    def element(self, array: Array, point: Point | None = None) -> str:
        return array.at(point or self.here, self.component(array))

    def reader(self, point: Callable[[], Point], arrays: list[Array] | None = None) -> Operand:
        return lambda: self.element(self.dice.choice(arrays or self.sources), point())

    def bounded(self, value: str) -> str:
        return f"mod({value}, {TOP + 1})"

    def local(self) -> str:
        """An operand that needs no neighbour."""
        if self.chance(0.8):
            return self.element(self.dice.choice(self.sources))
        index = self.here[self.axis()]
        return self.one_of("m", "17", "w", self.bounded(index), f"table({index})",
                           self.element(self.data.edge))

    def mix(self, *operands: str) -> str:
        """A value from 0 to TOP that depends on each operand."""
        value = operands[0]
        for operand in operands[1:]:
            if self.chance(0.1):
                same = cast(operand, self.style.type), cast("40", self.style.type)
                operand = self.one_of("max({}, {})", "min({}, {})", "dim({}, {})",
                                      "iand(int({}), 63)", "(int({}) / 2)",
                                      "nint(sqrt(dble({})))").format(*same)
            value = self.one_of(*2 * [f"abs({value} + {operand} - {TOP})",
                                      f"({TOP} - abs({value} - {operand}))"],
                                self.bounded(f"int({value} + 3 * {operand})"))
        return value

    def value(self, operand: Operand) -> str:
        return self.mix(*(operand() for _ in self.some(3)), self.local())

    def assign(self, array: Array, operand: Operand, point: Point | None = None) -> str:
        return f"{self.element(array, point)} = {self.value(operand)}"

    def condition(self) -> str:
        axis = self.axis()
        i, j = self.here[axis], self.here[self.axis()]
        read = self.reader(self.near)
        if self.chance(0.1):
            return f"({self.condition()}) {self.one_of('.and.', '.or.', '.neqv.')} {read()} < 60"
        return self.one_of(
            f"{i} > 3", f"{i} == {self.last(axis)}", f"{i} /= 2", f"{i} + {j} <= {extent(axis)}",
            f"mod({i} + {j}, 2) == 0", f"{i} < 3 .or. {j} > m", "m > 2", "w > 40", f"{i} == {j}",
            f"table({i}) > 30", self.element(self.data.mask),
            f"{read()} <= {read()}", *(f"{read()} > 48" for _ in range(3)))

    def perhaps_guarded(self, statement: Operand) -> Lines:
        if self.chance(0.75):
            return [statement()]
        if self.chance(0.1):
            cases = (line for case in ("(0)", "(2:3)", "default")
                     for line in (f"case {case}", "  " + statement()))
            selector = self.one_of(f"mod(int({self.local()}), 5)", self.here[self.axis()], "m")
            return [f"select case ({selector})", *cases, "end select"]
        return guarded(self.condition(), self.perhaps_guarded(statement),
                       self.perhaps_guarded(statement) if self.chance(0.5) else None)


Kinds = dict[Callable[[Loops], Lines], float]  # makers of nests, and their weights
