"""Imperfect nests that follow no pattern, and so test what the compiler must not accept."""

import stencils
import sweeps
from data import INDICES, Array
from loops import Kinds, Loops
from text import Lines, guarded

PLANE_KINDS: Kinds = {
    stencils.stencil: 4, stencils.boundaries: 1, stencils.skips: 1, stencils.private_scalars: 1,
    stencils.producer: 1, sweeps.sweep: 3, sweeps.scratch: 1, sweeps.carried: 1}


def planes(g: Loops) -> Lines:
    """Several nests share their outermost loop."""
    if g.data.rank == 1:
        return stencils.relay(g)
    outer, *inner = g.order
    g.low[outer], g.high[outer] = (g.one_of(0, 0, 0, 1) for _ in range(2))
    body: Lines = []
    for _ in range(g.dice.randint(2, 3)):
        part = Loops(g.data)
        part.order, part.low[outer], part.high[outer] = inner, g.low[outer], g.high[outer]
        body += g.dice.weighted(PLANE_KINDS)(part)
    return g.loop(outer, body, g.one_of(1, 1, 1, -1))


class Jumble:
    """Statements stand at any depth, and assign arrays, scalars and a scratch line alike."""

    def __init__(self, g: Loops) -> None:
        self.g = g
        self.line = Array("line", g.style.type, (g.order[-1],))
        self.written = [g.target, *g.sources[:g.chance(0.5)]]
        self.scalars = ["x", "y"][:g.dice.randint(0, 2)]
        self.has_line = g.data.rank > 1 and g.chance(0.4)
        self.nearness = g.one_of(0.1, 0.5)

    def variable(self, arrays: list[Array], nearness: float) -> str:
        g = self.g
        if self.scalars and g.chance(0.3):
            return g.dice.choice(self.scalars)
        array = self.line if self.has_line and g.chance(0.3) else g.dice.choice(arrays)
        return g.element(array, g.near() if g.chance(nearness) else None)

    def statement(self) -> str:
        g = self.g
        operands = (self.variable(g.data.main, self.nearness) for _ in g.some(3))
        return f"{self.variable(self.written, 0.15)} = {g.mix(*operands, g.local())}"

    def items(self, axes: list[int]) -> Lines:
        """Outside the loop of an axis, statements stand at one of its ends."""
        g, lines = self.g, []
        has_loop = g.dice.shuffled([True, *(g.chance(0.4) for _ in range(g.dice.randint(0, 2)))])
        for is_loop in has_loop:
            if axes and is_loop:
                g.here = g.here | {axes[0]: INDICES[axes[0]]}
                item = g.varied(axes[:1], self.items(axes[1:]))
            g.here = g.here | {axis: g.one_of(g.first(axis), g.last(axis)) for axis in axes}
            if not (axes and is_loop):
                item = [self.statement()]
            lines += guarded(g.condition(), item) if g.chance(0.12) else item
        return lines


def jumble(g: Loops) -> Lines:
    maker = Jumble(g)
    nest = g.varied(g.order[:1], maker.items(g.order[1:]))
    start = [f"{name} = m" for name in maker.scalars + ["line"] * maker.has_line]
    ends = ["w = x"] * bool(maker.scalars) + ["print *, int(line(:2))"] * maker.has_line
    return g.inside_margins([*start, *nest, *(line for line in ends if g.chance(0.3))])


KINDS: Kinds = {planes: 3, jumble: 0.7}
