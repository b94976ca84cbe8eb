"""The parts of one random nest: loops, subscripts that stay in bounds, and bounded values."""

from collections.abc import Callable

from data import INDICES, TOP, Array, Data, Point, extent, plus

Lines = list[str]
Operand = Callable[[], str]


def block(head: str, body: Lines, tail: str) -> Lines:
    return [head, *(line if line.startswith("!") else "  " + line for line in body), tail]


def guarded(condition: str, body: Lines) -> Lines:
    return block(f"if ({condition}) then", body, "end if")


class Loops:
    """Each index keeps its margins from the ends of its axis, so offsets up to them are safe."""

    def __init__(self, data: Data, margins: tuple[int, ...] = (0, 1, 1, 2)) -> None:
        self.data, self.random = data, data.random
        self.low = [self.random.choice(margins) for _ in data.axes]
        self.high = [self.random.choice(margins) for _ in data.axes]
        self.order = data.axes[::-1]  # from the outermost loop
        if self.chance(0.25):
            self.random.shuffle(self.order)
        self.here: Point = {axis: INDICES[axis] for axis in data.axes}
        self.target, *self.sources = self.random.sample(data.main, len(data.main))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def axis(self) -> int:
        return self.random.choice(self.data.axes)

    # Loops

    def first(self, axis: int) -> str:
        return str(1 + self.low[axis])

    def last(self, axis: int) -> str:
        return plus(extent(axis), -self.high[axis])

    def loop(self, axis: int, body: Lines, step: int = 1, ends: Lines | None = None) -> Lines:
        bounds = ends or [self.first(axis), self.last(axis)]
        control = (bounds if step > 0 else bounds[::-1]) + ([str(step)] if step != 1 else [])
        return block(f"do {INDICES[axis]} = {', '.join(control)}", body, "end do")

    def plain(self, axes: list[int], body: Lines) -> Lines:
        for axis in reversed(axes):
            body = self.loop(axis, body)
        return body

    def varied(self, axes: list[int], body: Lines) -> Lines:
        """Now and then with strides, backwards, or with bounds that follow an outer index."""
        for depth, axis in reversed(list(enumerate(axes))):
            first, last = self.first(axis), self.last(axis)
            if depth > 0 and self.chance(0.15):
                outer = INDICES[self.random.choice(axes[:depth])]
                first, last = self.random.choice([(f"max({first}, {outer})", last),
                                                  (first, f"min({last}, {outer} + 1)"),
                                                  (f"{first} + mod({outer}, 2)", last)])
            step = self.random.choice(12 * [1] + [-1, -1, 2, 2, 3, -2])
            body = self.loop(axis, body, step, [first, last])
        return body

    def others(self, *axes: int) -> list[int]:
        return [axis for axis in self.order if axis not in axes]

    # Points

    def moved(self, axis: int, offset: int) -> Point:
        return self.here | {axis: plus(self.here[axis], offset)}

    def offset(self, axis: int) -> int:
        return self.random.randint(-self.low[axis], self.high[axis])

    def near(self) -> Point:
        axes = self.data.axes if self.chance(0.25) else [self.axis()]
        return self.here | {axis: plus(self.here[axis], self.offset(axis)) for axis in axes}

    def far(self) -> Point:
        axis = self.axis()
        i, n, other = self.here[axis], extent(axis), self.here[self.axis()]
        return self.near() | {axis: self.random.choice([
            f"mod({i}, {n}) + 1", f"modulo({i} - 2, {n}) + 1", f"merge(1, {i} + 1, {i} == {n})",
            f"max({i} - 1, 1)", f"min({i} + 2, {n})", f"{n} + 1 - ({i})", f"({i} + 1) / 2", "1", n,
            f"min({other}, {n})", f"min(2 * ({i}), {n})", f"min({i} + m, {n})"])}

    # Values

    def element(self, array: Array, point: Point | None = None) -> str:
        return array.at(point or self.here, str(self.random.randint(1, array.components)))

    def reader(self, point: Callable[[], Point], arrays: list[Array] | None = None) -> Operand:
        return lambda: self.element(self.random.choice(arrays or self.sources), point())

    def local(self) -> str:
        """An operand that needs no neighbour."""
        if self.chance(0.85):
            return self.element(self.random.choice(self.sources))
        index = self.here[self.axis()]
        return self.random.choice(["m", "17", f"({index})", f"table({index})",
                                   self.element(self.data.edge)])

    def mix(self, *operands: str) -> str:
        """A value from 0 to TOP that depends on each operand."""
        value = operands[0]
        for operand in operands[1:]:
            forms = [f"abs({value} + {operand} - {TOP})", f"({TOP} - abs({value} - {operand}))"]
            if self.data.type.startswith("integer") and not self.data.irregularity:
                forms.append(f"mod({value} + 3 * {operand}, {TOP + 1})")
            value = self.random.choice(forms)
        return value

    def value(self, operand: Operand) -> str:
        return self.mix(*(operand() for _ in range(self.random.randint(1, 3))), self.local())

    def assign(self, array: Array, operand: Operand, point: Point | None = None) -> str:
        return f"{self.element(array, point)} = {self.value(operand)}"

    def condition(self) -> str:
        axis = self.axis()
        i, j = self.here[axis], self.here[self.axis()]
        return self.random.choice([
            f"{i} > 3", f"{i} == {self.last(axis)}", f"{i} /= 2", f"{i} + {j} <= {extent(axis)}",
            f"mod({i} + {j}, 2) == 0", f"{i} < 3 .or. {j} > m", "m > 2",
            *(f"{self.reader(self.near)()} > {TOP // 2}" for _ in range(4))])

    def perhaps_guarded(self, statement: Operand) -> Lines:
        if self.chance(0.75):
            return [statement()]
        lines = guarded(self.condition(), [statement()])
        return lines if self.chance(0.5) else lines[:-1] + block("else", [statement()], "end if")
