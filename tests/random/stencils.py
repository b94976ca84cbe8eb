"""Nests that are mostly parallel. Like all others, each is valid whatever ran before it."""

from data import INDICES, TOP, extent, tag
from loops import Kinds, Loops, cast
from text import Lines, do, guarded, plus


def stencil(g: Loops) -> Lines:
    read = g.reader(g.far if g.chance(0.3) else g.near)
    point = g.near() if g.chance(0.15) else None
    nest = g.varied(g.order, [line for _ in g.some(2) for line in
                              g.perhaps_guarded(lambda: g.assign(g.target, read, point))])
    return g.independent(nest) if g.chance(0.15) else nest


def tangle(g: Loops) -> Lines:
    """Any array at any offset on either side."""
    arrays = g.data.main

    def statement() -> str:
        return g.assign(g.dice.choice(arrays), g.reader(g.near, arrays),
                        g.near() if g.chance(0.3) else None)

    return g.varied(g.order, [line for _ in g.some(3) for line in g.perhaps_guarded(statement)])


def private_scalars(g: Loops) -> Lines:
    read = g.reader(g.near)
    body = [f"x = {g.value(read)}", *g.perhaps_guarded(lambda: f"x = {g.mix('x', read())}"),
            g.one_of(f"y = {g.mix('x', read())}", "call fold(x, y)", "y = folded(x)",
                     "y = halved(x)", "y = steps(x)"),
            *g.perhaps_guarded(lambda: f"{g.element(g.target)} = {g.mix('x', 'y')}")]
    outer, inner = g.order[:-1], g.order[-1:]
    if g.chance(0.3):
        return g.varied(outer, [f"z = {g.bounded(INDICES[outer[0]]) if outer else 'm'}",
                                *g.varied(inner, [*body, g.assign(g.sources[0], lambda: "z")])])
    if g.chance(0.25):
        index = INDICES[g.axis()]
        return ["x = 0", f"{index} = 0", *g.varied(g.order, body),
                g.one_of("w = x", f"w = modulo({index}, {TOP})")]
    return g.varied(g.order, body)


def subscript_scalars(g: Loops) -> Lines:
    """A neighbour's index is worked out first, as in old periodic codes."""
    axis = g.axis()
    i, n = INDICES[axis], extent(axis)
    g.low[axis] = g.high[axis] = 0
    setup = g.one_of([f"at = {i} + 1", f"if (at > {n}) at = 1"],
                     [f"at = {i} - 1", f"if ({i} == 1) at = {n}"], [f"at = max(1, {i} - 2)"],
                     guarded(f"{i} < {n}", [f"at = {i} + 1"], [f"at = {i}"]))
    depth = g.dice.randint(g.order.index(axis) + 1, g.data.rank)
    body = [g.assign(g.target, g.reader(lambda: g.near() | {axis: "at"}))]
    return g.varied(g.order[:depth], setup + g.plain(g.order[depth:], body))


def guarded_edges(g: Loops) -> Lines:
    """Only conditions keep the subscripts in bounds, and the divisor from zero."""
    g = g.whole()
    axis, body = g.axis(), [f"x = {g.local()}"]
    for offset in g.dice.sample([-2, -1, 1, 3], 2):
        inside = f"{INDICES[axis]} + ({offset}) " + (f"<= {extent(axis)}" if offset > 0 else ">= 1")
        read = g.element(g.sources[0], g.moved(axis, offset))
        body.append(f"if ({inside}) x = {g.mix('x', read)}")
    divisor = g.element(g.sources[1])
    if g.chance(0.5):
        body.append(f"if ({divisor} > 0) x = int(x) / int({divisor})")
    return g.varied(g.order, [*body, f"{g.element(g.target)} = x"])


def skips(g: Loops) -> Lines:
    """The rest of an iteration is skipped, or an inner loop ends early."""
    read = g.reader(g.near)
    first, second = g.assign(g.target, read), g.assign(g.target, read)
    label = g.style.new_name("1")
    inner = [f"x = {g.mix('x', read())}", f"if (x > 60) {g.one_of('exit', 'cycle')}", "x = x + 1"]
    return g.varied(g.order, g.one_of(
        [first, f"if ({g.condition()}) cycle", second],
        [f"if ({g.condition()}) goto {label}", first, f"{label} continue"],
        [f"x = {read()}", *do(f"l = 1, {g.one_of('4', 'm', '20')}", inner),
         f"{g.element(g.target)} = {g.mix('x', 'l')}"],
        [f"x = {read()}", *do("while (x > 20)", ["x = x - 13"]), f"{g.element(g.target)} = x"]))


def masks(g: Loops) -> Lines:
    mask = g.data.mask
    return [*g.varied(g.order, [f"{g.element(mask)} = {g.condition()}"]),
            *g.plain(g.order, guarded(f"{g.element(mask, g.near())} .neqv. {g.element(mask)}",
                                      [g.assign(g.target, g.local)]))]


def complex_values(g: Loops) -> Lines:
    waves = g.data.waves
    product = f"{g.element(waves, g.near())} * conjg({g.element(waves, g.near())})"
    value = g.bounded(f"abs(int({g.one_of('real', 'aimag')}({product})))")
    return [*g.varied(g.order, [f"{g.element(waves)} = cmplx({g.local()}, {g.local()})"]),
            *g.varied(g.order, [f"{g.element(g.target)} = {value}"])]


def components(g: Loops) -> Lines:
    source = g.sources[0]
    component = g.one_of(f"min(l, {source.components})", f"mod(l, {source.components}) + 1", "1")
    read = source.at(g.near(), "l" if source.components >= g.target.components else component)
    element = g.target.at(g.here, "l")
    other = g.target.at(g.here, g.one_of("l", "max(l - 1, 1)", "1"))
    depth = g.one_of(0, g.data.rank, g.dice.randint(0, g.data.rank))
    body = g.plain(g.order[depth:], [f"{element} = {g.mix(other, read)}"])
    return g.plain(g.order[:depth], do(f"l = 1, {g.target.components}", body))


def fluxes(g: Loops) -> Lines:
    """The components of one neighbour are read in different parts of the space."""
    source = max(g.sources, key=lambda array: array.components)
    point, axis = g.near(), g.axis()
    first, second = (g.assign(g.target, lambda: source.at(point, str(component)))
                     for component in g.dice.shuffled([1, source.components]))
    return g.plain(g.order, [first, *guarded(f"{INDICES[axis]} > {g.one_of(2, 3)}", [second])])


def convolution(g: Loops) -> Lines:
    axis = g.axis()
    reach = f"{-g.low[axis]}, {g.one_of(str(g.high[axis]), f'min(m, {g.high[axis]})')}"
    read = g.element(g.sources[0], g.here | {axis: f"{INDICES[axis]} + l"})
    return g.varied(g.order, ["x = 0", *do(f"l = {reach}", [f"x = {g.mix('x', read)}"]),
                              f"{g.element(g.target)} = x"])


def boundaries(g: Loops) -> Lines:
    """The ends of one axis are peeled off its loop."""
    axis = g.axis()
    depth = g.order.index(axis)
    g.low[axis] = g.high[axis] = 1
    inner, n = g.order[depth + 1:], extent(axis)

    def end(position: str, beside: str) -> Lines:
        read = g.reader(lambda: g.here | {axis: beside}, g.data.main)
        if g.chance(0.2):
            return [f"{INDICES[axis]} = {position}",
                    *g.plain(inner, [f"{g.element(g.target)} = {read()}"])]
        return g.plain(inner, [f"{g.element(g.target, g.here | {axis: position})} = {read()}"])

    wraps = g.chance(0.3)
    parts = [end("1", f"{n}-1" if wraps else "2"),
             g.plain([axis, *inner], [g.assign(g.target, g.reader(g.near))]),
             end(n, "2" if wraps else f"{n}-1")]
    parts = g.dice.shuffled(parts) if g.chance(0.3) else parts
    if g.chance(0.3):
        return g.at_least(2, [axis], sum((g.plain(g.order[:depth], part) for part in parts), []))
    return g.at_least(2, [axis], g.plain(g.order[:depth], sum(parts, [])))


def producer(g: Loops) -> Lines:
    """Pointwise values that a later nest reads at offsets; their inputs may change in between."""
    whole = g.whole() if g.chance(0.7) else g
    made = g.data.passing[:g.dice.randint(1, 2)]
    lines = whole.plain(g.order, [f"{array.at(g.here, str(c + 1))} = {whole.value(whole.local)}"
                                  for array in made for c in range(min(3, array.components))])
    if g.chance(0.3):
        lines += g.one_of(g.varied(g.order, [g.assign(g.dice.choice(g.sources + made), g.local)]),
                          ["w = folded(w)", "m = mod(m + 1, 5)"])
    for _ in g.some(3):
        target = g.dice.choice(g.data.main) if g.chance(0.3) else g.target
        lines += g.plain(g.order, [g.assign(target, g.reader(g.near, made))])
    return lines


def relay(g: Loops) -> Lines:
    """Each nest reads the results of the last at offsets, which makes a chain."""
    lines: Lines = []
    for _ in range(g.dice.randint(2, 4)):
        lines += g.plain(g.order, [g.assign(g.target, g.reader(g.near, g.sources[:1]))])
        g.target, *g.sources = g.one_of([g.sources[0], g.target, *g.sources[1:]],
                                        [g.sources[-1], g.target, *g.sources[:-1]])
    return lines


def red_black(g: Loops) -> Lines:
    g.low = g.high = [1 for _ in g.data.axes]
    *outer, inner = g.order
    reads = [g.target.at(g.moved(axis, offset), "1") for axis in g.order for offset in (-1, 1)]
    body = [f"{g.target.at(g.here, '1')} = {g.mix(*reads, g.local())}"]
    parity = " + ".join(["l", *(INDICES[axis] for axis in outer)])
    row = g.one_of(g.loop(inner, body, 2, [f"2 + mod({parity}, 2)", g.last(inner)]),
                   g.loop(inner, guarded(f"mod({parity} + {INDICES[inner]}, 2) == 0", body)))
    return do("l = 0, 1", g.plain(outer, row))


def grids(g: Loops) -> Lines:
    """Restriction to a coarser grid, or prolongation from it."""
    g = g.whole()
    coarse = g.dice.sample(g.order, g.dice.randint(1, g.data.rank))

    def fine() -> dict[int, str]:
        return g.here | {axis: plus(f"2*{INDICES[axis]}", g.one_of(0, -1)) for axis in coarse}

    body = [g.assign(g.target, g.reader(fine))] if g.chance(0.5) else [
        g.assign(g.target, g.local, fine()) for _ in g.some(2)]
    for axis in reversed(g.order):
        body = g.loop(axis, body, ends=["1", f"{extent(axis)} / 2"] if axis in coarse else None)
    return body


def transposed(g: Loops) -> Lines:
    one, other = g.axis(), g.axis()
    side = f"min({extent(one)}, {extent(other)})"
    swapped = g.here | {one: INDICES[other], other: INDICES[one]}
    body = [g.assign(g.target, g.reader(lambda: swapped, g.data.main if g.chance(0.2) else None))]
    if g.chance(0.25):
        body = [f"{g.element(g.target, swapped)} = {g.element(g.sources[0])}"]
    for axis in reversed(g.order):
        body = g.loop(axis, body, ends=["1", side] if axis in (one, other) else None)
    return body


def product(g: Loops) -> Lines:
    """A matrix product, with the inner sum at any depth."""
    g = g.whole()
    one, other = g.order[-1], g.order[0]
    element = g.element(g.target)
    factors = [g.element(array, g.here | {axis: "l"})
               for array, axis in zip(g.sources, (one, other))]
    term = " * ".join(cast(factor, "integer") for factor in factors)
    depth = g.dice.randint(0, g.data.rank)
    body = g.plain(g.order[depth:], [f"{element} = {g.bounded(f'int({element}) + {term}')}"])
    return g.plain(g.order[:depth], do(f"l = 1, min({extent(one)}, {extent(other)}, 20)", body))


def line_call(g: Loops) -> Lines:
    if g.data.rank == 1:
        return stencil(g)
    axis = g.axis()
    line = g.element(g.target, g.here | {axis: f"1:{extent(axis)}"})
    helper = f"{g.one_of('smooth', 'mirror')}_{tag(g.target.type)}"
    nest = g.plain(g.others(axis), [f"call {helper}({line}, {extent(axis)})"])
    return g.independent(nest) if g.chance(0.5) else nest


def one_element(g: Loops) -> Lines:
    g.here = {axis: g.one_of("1", extent(axis), f"({extent(axis)} + 1) / 2")
              for axis in g.data.axes}
    return g.at_least(1, g.data.axes, g.dice.shuffled([g.assign(g.target, g.local),
                                                       f"w = {g.local()}"]))


KINDS: Kinds = {
    stencil: 8, tangle: 1, private_scalars: 3, subscript_scalars: 1.5, guarded_edges: 1.5, skips: 2,
    masks: 1, complex_values: 1, components: 2, convolution: 1, boundaries: 3, producer: 4,
    relay: 3, red_black: 1, grids: 1.5, transposed: 1.5, product: 1, line_call: 1.5,
    one_element: 1.5, fluxes: 2}
