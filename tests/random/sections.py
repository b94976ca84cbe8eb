"""Array assignments, WHERE, FORALL and the array intrinsics."""

from data import INDICES, TOP, Array, extent, tag
from loops import Kinds, Loops, cast
from text import Lines, block, plus

SHIFTS = ("1", "-1", "1", "-1", "2", "-3", "m", "m - 7")


class Sections:
    """Conforming sections of the arrays whose axes are in the target's order."""

    def __init__(self, g: Loops, fixed: list[int] | None = None) -> None:
        self.g, self.fixed = g, fixed or []  # an enclosing loop runs along the fixed axes
        self.alike = [array for array in g.data.main if array.order() == g.target.order()]
        self.axes = [axis for axis in g.target.order() if axis not in self.fixed]
        self.steps = {axis: g.one_of(1, 1, 1, 1, 1, 1, 2, 3) for axis in self.axes}

    def triplet(self, axis: int) -> str:
        g, step = self.g, self.steps[axis]
        offset = g.offset(axis)
        ends = [plus(g.first(axis), offset), plus(g.last(axis), offset)]
        if g.chance(0.06):
            ends, step = ends[::-1], -step
        return ":".join(ends + [str(step)] * (step != 1))

    def of(self, array: Array) -> str:
        return self.g.element(array, self.g.near() | {a: self.triplet(a) for a in self.axes})

    def plain(self) -> str:
        return self.of(self.g.dice.choice(self.alike))

    def dim(self) -> int:
        return self.g.dice.randint(1, len(self.axes))

    def mask(self) -> str:
        return f"{self.operand()} > {self.g.one_of('40', 'w', self.plain())}"

    def spread(self) -> str:
        dim = self.dim()
        fold = self.g.one_of("maxval({}, {})", "mod(sum(int({}), {}), 97)",
                             "mod(count({} > 9, {}), 97)")
        return f"spread({fold.format(self.plain(), dim)}, {dim}, size({self.plain()}, {dim}))"

    def operand(self) -> str:
        g = self.g
        if g.chance(0.6):
            return self.plain()
        shift, dim, kind = g.dice.choice(SHIFTS), self.dim(), g.style.type
        dims = g.one_of(*5 * [str(dim)], f"mod(m, {len(self.axes)}) + 1")
        return g.dice.weighted({
            lambda: f"cshift({self.operand()}, {shift}, {dims})": 8,
            lambda: f"eoshift({self.operand()}, {shift}, dim={dims})": 2,
            lambda: f"eoshift({cast(self.plain(), kind)}, {shift}, w, {dim})": 2,
            lambda: f"merge({cast(self.plain(), kind)}, w, {self.mask()})": 2,
            lambda: f"folded({cast(self.plain(), kind)})": 1,
            lambda: g.mix(self.plain(), g.bounded(f"sum(int({self.plain()}))")): 1,
            self.spread: 1.5 * (len(self.axes) > 1)})()

    def update(self, array: Array | None = None) -> str:
        value = self.g.mix(*(self.operand() for _ in self.g.some(3)))
        return f"{self.of(array or self.g.target)} = {value}"


def assignment(g: Loops) -> Lines:
    fixed = g.order[:g.dice.randrange(g.data.rank)] if g.chance(0.3) else []
    s = Sections(g, fixed)
    return g.plain(fixed, [s.update(g.dice.choice(s.alike)) for _ in g.some(2)])


def whole_arrays(g: Loops) -> Lines:
    if g.target.has_members:
        return assignment(g)
    names = [array.designator() for array in g.data.main if array.is_like(g.target)]

    def operand() -> str:
        name, dim = g.dice.choice(names), g.dice.randint(1, len(g.target.axes))
        return g.one_of(name, name, f"cshift({name}, {g.dice.choice(SHIFTS)}, {dim})")

    return [g.one_of("", "", f"where ({operand()} > 30) ")
            + f"{g.dice.choice(names)} = {g.mix(*(operand() for _ in g.some(3)))}"
            for _ in g.some(3)]


def where(g: Loops) -> Lines:
    s = Sections(g)

    def body() -> Lines:
        inner = [f"where ({s.mask()}) {s.update()}"] * g.chance(0.15)
        return [s.update(g.dice.choice(s.alike)) for _ in g.some(2)] + inner

    lines = block(f"where ({s.mask()})", body(), "end where")
    for head in g.dice.choice([[], [], ["elsewhere"], [f"elsewhere ({s.mask()})", "elsewhere"]]):
        lines[-1:] = block(head, [s.update()], "end where")
    return lines


def forall(g: Loops) -> Lines:
    def header(axes: list[int]) -> str:
        return ", ".join(f"{INDICES[axis]} = {g.first(axis)}:{g.last(axis)}"
                         + g.one_of("", "", "", "", ":2") for axis in axes)

    outer, inner = g.order[:-1], g.order[-1:]
    if outer and g.chance(0.2):
        s = Sections(g, outer)
        target = g.element(g.target, g.here | {axis: s.triplet(axis) for axis in inner})
        return [f"forall ({header(outer)}) {target} = {g.mix(s.plain(), s.plain())}"]
    read = g.reader(g.far if g.chance(0.3) else g.near, g.data.main)
    mask = f", {g.condition()}" if g.chance(0.3) else ""
    body = [g.assign(array, read) for array in g.dice.sample(g.data.main, g.dice.randint(1, 2))]
    if outer and g.chance(0.2):
        return block(f"forall ({header(outer)})",
                     block(f"forall ({header(inner)}{mask})", body, "end forall"), "end forall")
    return block(f"forall ({header(g.order)}{mask})", body, "end forall")


def inquiry(g: Loops) -> Lines:
    s = Sections(g)
    mask = g.one_of("", f", mask={s.mask()}")
    dim = g.one_of("", f", dim={s.dim()}") if not g.style.is_large else ""
    value = g.one_of(
        f"sum(dble({s.operand()}){dim}{mask})", f"count({s.mask()}{dim})",
        f"{g.one_of('maxval', 'minval')}(int({s.operand()}){dim}{mask})",
        f"{g.one_of('any', 'all')}({s.plain()} > {g.one_of(1, TOP - 2)}{dim})",
        f"{g.one_of('maxloc', 'minloc')}({s.plain()}{dim}{mask})",
        f"findloc(int({s.plain()}), 7{dim or mask})",  # gfortran 12 is wrong with both
        f"iparity(int({s.plain()}){dim})")
    return g.inside_margins([f"print *, {value}"])


def rearrangement(g: Loops) -> Lines:
    s = Sections(g)
    target, source, mask = s.of(g.target), s.plain(), f"{s.plain()} > 40"
    value = g.one_of(f"unpack(pack(int({source}), {mask}), {mask}, int({s.plain()}))",
                     f"reshape(cshift(reshape({source}, [size({source})]), m), shape({source}))")
    if len(s.axes) == 1:
        value = g.one_of(value, f"reversed_{tag(g.style.type)}({cast(source, g.style.type)})")
    return [f"{target} = {value}"]


def matrices(g: Loops) -> Lines:
    """Square sections along two axes, at the start of the others."""
    if g.data.rank < 2:
        return assignment(g)
    axes = g.dice.sample(g.order, 2)
    side = f"1:min({extent(axes[0])}, {extent(axes[1])}, 40)"

    def square(array: Array) -> str:
        return g.element(array, g.here | {axis: side for axis in axes})

    def line(array: Array) -> str:
        return g.element(array, g.here | {axes[0]: side, axes[1]: "1"})

    def product(left: str, right: str) -> str:
        return g.bounded(f"int(matmul(dble({left}), dble({right})))")

    one, other = (g.dice.choice(g.data.main) for _ in range(2))
    statement = g.one_of(
        f"{square(g.target)} = {g.mix(f'transpose({square(one)})', square(other))}",
        f"{square(g.target)} = {product(square(one), square(other))}",
        f"{line(g.target)} = {product(*g.dice.shuffled([square(one), line(other)]))}",
        f"w = {g.bounded(f'int(dot_product(dble({line(one)}), dble({line(other)})))')}")
    fixed = g.others(*axes)
    return g.at_least(1, g.order, [*(f"{INDICES[axis]} = 1" for axis in fixed), statement])


KINDS: Kinds = {assignment: 5, whole_arrays: 3, where: 2, forall: 3, inquiry: 3, rearrangement: 0.8,
                matrices: 1.2}
