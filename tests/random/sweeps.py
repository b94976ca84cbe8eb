"""Nests with recurrences, scratch arrays and carried scalars."""

from dataclasses import replace

from data import INDICES, Array, extent
from loops import Kinds, Loops
from text import Lines, do, plus


def sweep(g: Loops) -> Lines:
    """Recurrences along one axis, reading behind or writing ahead, inside shared outer loops."""
    axis = g.axis()
    reach = g.low[axis] = g.high[axis] = g.one_of(1, 1, 2, 2, 3)
    depth = g.dice.randint(0, g.order.index(axis))
    step = g.one_of(1, 1, -1)
    passes: Lines = []
    for _ in g.some(2):
        body = []
        for array in [g.target, g.sources[0]][:g.dice.randint(1, 2)]:
            point = g.moved(axis, step * g.dice.randint(1, reach) if g.chance(0.3) else 0)
            behind = [g.element(g.one_of(array, g.target), g.moved(axis, -step * distance))
                      for distance in range(point != g.here, reach + 1)]
            other = g.element(g.sources[1], g.near()) if g.chance(0.3) else g.local()
            body += g.perhaps_guarded(
                lambda: f"{g.element(array, point)} = {g.mix(*behind, other)}")
        for inner in reversed(g.order[depth:]):
            body = g.loop(inner, body, step if inner == axis else 1)
        passes += body
        step = -step
    return g.varied(g.order[:depth], passes)


def wavefront(g: Loops) -> Lines:
    g.low = g.high = [1 for _ in g.data.axes]
    offsets = [-1, 1] if g.chance(0.6) else [-1]
    reads = [g.target.at(g.moved(axis, offset), "1") for axis in g.data.axes for offset in offsets]
    if g.chance(0.25):
        corner = {axis: plus(INDICES[axis], g.offset(axis)) for axis in g.order}
        reads.append(g.target.at(corner, "1"))
    body = [f"{g.target.at(g.here, '1')} = {g.mix(*reads, g.local())}"]
    for axis in reversed(g.order):
        body = g.loop(axis, body, g.one_of(1, 1, -1))
    return body


def scratch_array(g: Loops, axes: list[int]) -> Array:
    if len(axes) == g.data.rank:  # no loop is left to share out, so the array is distributed
        return replace(g.data.passing[0], components=min(2, g.data.passing[0].components))
    name = "plane" if len(axes) == 2 else g.one_of("line", "pairs")
    if name == "pairs":
        return Array(name, g.style.type, (None, *axes), components=2)
    return Array(name, g.style.type, tuple(axes))


def around_scratch(g: Loops, array: Array, body: Lines) -> Lines:
    """The loops over the other axes. The last contents are sometimes used."""
    outer = g.others(*array.order())
    if outer and g.chance(0.4):
        new = ", ".join([array.name, "x", *(INDICES[axis] for axis in array.order())])
        return g.plain(outer[:-1], g.independent(g.loop(outer[-1], body), f", NEW({new})"))
    if outer and g.chance(0.05):
        corner = g.element(array, {axis: "2" for axis in g.order})
        return [f"{array.name} = 0", *g.plain(outer, body), f"w = {corner}"]
    return g.varied(outer, body)


def scratch(g: Loops) -> Lines:
    """A line or plane is filled, perhaps swept, and then read at offsets."""
    axes = g.order[-2:] if g.chance(0.3) else [g.axis()]
    array, inside = scratch_array(g, axes), g.whole()
    body = inside.plain(axes, [f"{array.at(g.here, str(c + 1))} = {inside.value(inside.local)}"
                               for c in range(array.components)])
    for step in g.dice.choice([[], [], [1], [1, -1]]):
        ends = ["2", extent(axes[0])] if step > 0 else ["1", f"{extent(axes[0])}-1"]
        update = g.mix(g.element(array), g.element(array, g.moved(axes[0], -step)))
        body += g.loop(axes[0], g.plain(axes[1:], [f"{g.element(array)} = {update}"]), step, ends)
    read = g.reader(g.near, [array])
    return around_scratch(g, array,
                          body + g.varied(axes, [g.assign(g.dice.choice(g.data.main), read)]))


def line_solve(g: Loops) -> Lines:
    """An elimination with peeled ends into a scratch line, and the back-substitution."""
    axis = g.axis()
    g.low[axis] = g.high[axis] = 0
    array, n = scratch_array(g, [axis]), extent(axis)
    own = g.component(g.target)

    def eliminate(position: str, *behind: str) -> Lines:
        point = g.here | {axis: position}
        earlier = [g.element(array, g.here | {axis: place}) for place in behind]
        solved = [g.target.at(g.here | {axis: place}, own) for place in behind]
        return [f"x = {g.mix(g.element(g.sources[0], point), *earlier)}",
                *(f"{array.at(point, str(c + 1))} = {g.mix('x', g.element(g.sources[c], point))}"
                  for c in range(array.components)),
                f"{g.target.at(point, own)} = {g.mix(g.target.at(point, own), 'x', *solved)}"]

    i = INDICES[axis]
    element = g.target.at(g.here, own)
    back = f"{element} = {g.mix(element, g.element(array), g.target.at(g.moved(axis, 1), own))}"
    if g.chance(0.5):
        forward = g.loop(axis, eliminate(i, f"{i}-1"), ends=["2", n])
    else:
        forward = [*eliminate("2", "1"),
                   *g.loop(axis, eliminate(i, f"{i}-1", f"{i}-2"), ends=["3", f"{n}-1"]),
                   *eliminate(n, f"{n}-1")]
    body = eliminate("1") + forward + g.loop(axis, [back], -1, ["1", f"{n}-1"])
    return g.at_least(2, [axis], around_scratch(g, array, body))


def carried(g: Loops) -> Lines:
    """Scalars take values from one point of a line to the next."""
    axis = g.axis()
    element, read = g.element(g.target), g.reader(g.near)
    body = g.one_of([f"x = {g.mix('x', read())}", f"{element} = x"],
                    [f"y = {element}", f"{element} = {g.mix('x', 'y', read())}", "x = y"],
                    [f"{element} = {g.mix('x', 'y')}", "x = y", f"y = {read()}"],
                    [f"if ({g.condition()}) x = {read()}", f"{element} = x"])
    return g.varied(g.others(axis), ["x = 5", "y = m", *g.loop(axis, body, g.one_of(1, 1, -1))])


def running(g: Loops) -> Lines:
    """A counter or a seed goes through the whole nest."""
    update = g.one_of("number = number + 1", "number = m + number", "number = number + 3",
                      "number = mod(13 * number + 7, 1009)",
                      f"if ({g.local()} > 48) number = number + 1")
    store = g.assign(g.target, lambda: g.bounded("number"))
    return ["number = m", *g.plain(g.order, [update, store]), f"w = {g.bounded('number')}"]


def elimination(g: Loops) -> Lines:
    """Each step updates what lies beyond its pivot, as in a factorisation."""
    g = g.whole()
    axes = g.order[-2:]
    own = g.component(g.target)
    body = [f"{g.target.at(g.here, own)} = " + g.mix(
        g.target.at(g.here, own), *(g.target.at(g.here | {axis: "l"}, own) for axis in axes))]
    for axis in reversed(g.order):
        body = g.loop(axis, body, ends=["l + 1", extent(axis)] if axis in axes else None)
    return do(f"l = 1, min({', '.join(extent(axis) for axis in axes)}, 12)", body)


KINDS: Kinds = {sweep: 6, wavefront: 2, scratch: 5, line_solve: 3, carried: 2, running: 0.5,
                elimination: 1}
