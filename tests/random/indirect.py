"""Nests whose subscripts depend on data."""

from data import INDICES, Point, extent
from loops import Kinds, Loops, cast
from text import Lines, do


def permuted(g: Loops) -> Point:
    return g.here | {g.data.indexed_axis: g.element(g.data.permutation)}


def scattered(g: Loops) -> Point:
    data = g.data
    axis = data.indexed_axis
    index = g.element(data.indices, g.near() if g.chance(0.2) else None)
    if g.chance(0.25):
        other = g.axis()
        return g.here | {other: f"mod(int({g.local()}), max({extent(other)}, 1)) + 1"}
    twice = g.element(g.one_of(data.indices, data.permutation), g.here | {axis: index})
    return g.near() | {axis: g.one_of(index, index, permuted(g)[axis], twice)}


def gather(g: Loops) -> Lines:
    read = g.reader(lambda: scattered(g) if g.chance(0.7) else g.near())
    return g.varied(g.order, g.perhaps_guarded(lambda: g.assign(g.target, read)))


def scatter(g: Loops) -> Lines:
    """Where several iterations store to one element, the last wins."""
    if g.chance(0.4):
        element = g.element(g.target, permuted(g))
        return g.independent(g.plain(g.order[:1], [
            *g.independent(g.plain(g.order[1:], [f"{element} = {g.mix(element, g.local())}"]))]))
    store = g.assign(g.target, g.reader(g.near), scattered(g))
    return g.varied(g.order, g.perhaps_guarded(lambda: store))


def accumulate(g: Loops) -> Lines:
    own, kind = g.component(g.target), g.target.type
    form = g.one_of("{0} = {0} + {1}", "{0} = max({0}, {2})")
    if kind == "integer(2)" and g.style.is_large:
        form = "{0} = min({0}, {2})"
    body = [form.format(g.target.at(scattered(g), own), cast(f"iand(int({g.local()}), 7)", kind),
                        cast(g.local(), kind))
            for _ in g.some(2)]
    element = g.target.at(g.here, own)
    return [*g.varied(g.order, body),
            *g.whole().plain(g.order, [f"{element} = {g.bounded(f'int({element})')}"])]


def sparse_rows(g: Loops) -> Lines:
    """An inner loop whose bounds come from an array."""
    data, axis = g.data, g.data.indexed_axis
    start = g.element(data.indices)
    column = g.element(data.permutation, {axis: "l"})
    read = g.element(g.sources[0], g.here | {axis: g.one_of("l", column)})
    row = do(f"l = {start}, min({start} + {g.one_of('m', '6')}, {extent(axis)})",
             [f"total = total + {read}"])
    store = f"{g.element(g.target)} = {g.bounded('int(total)')}"
    return g.plain(g.order, ["total = 0", *row, store])


def running_lines(g: Loops) -> Lines:
    """Each line gathers into a scalar, or into itself, in order."""
    axis = g.axis()
    read = g.reader(lambda: scattered(g) if g.chance(0.7) else g.near())
    own = g.reader(lambda: g.moved(axis, g.offset(axis)), [g.target])
    steps = [lambda: f"at = {g.mix('at', g.value(read))}", lambda: g.assign(g.target, read),
             lambda: f"{g.element(g.target)} = {g.mix(g.one_of('at', own()), g.value(read))}"]
    body = [line for _ in g.some(2) for line in g.perhaps_guarded(g.dice.choice(steps))]
    first = g.element(g.target, g.here | {axis: "1"})
    return g.plain(g.others(axis), ["at = m", *g.loop(axis, body),
                                    *g.at_least(1, [axis], [f"{first} = {g.bounded('at')}"])])


def lookup(g: Loops) -> Lines:
    """Each point looks along an axis, and uses the index at which it stopped."""
    axis = g.axis()
    n = extent(axis)
    read = g.element(g.sources[0], g.here | {axis: "l"})
    found = g.element(g.sources[1], g.here | {axis: f"max(min(l, {n}), 1)"})
    test = f"{g.one_of(read, g.mix(g.bounded('l'), g.local()))} > {g.one_of('70', g.local())}"
    look = do(f"l = {g.one_of(f'1, {n}', f'{n}, 1, -2', f'2, min({n}, m)')}", [f"if ({test}) exit"])
    value = g.mix(g.bounded("l + 2"), g.one_of(found, g.local(), g.local()))
    return g.plain(g.order, [*look, f"{g.element(g.target)} = {value}"])


def vector_subscript(g: Loops) -> Lines:
    axis, target = g.data.indexed_axis, g.target
    whole = {each: f"1:{extent(each)}" for each in g.order}
    source = g.dice.choice([array for array in g.data.main if array.order() == target.order()])
    vector = g.element(g.data.permutation, whole).replace(":", ";")  # which is no triplet
    points = g.dice.shuffled([whole, whole | {axis: vector}])
    return [f"{g.element(target, points[0])} = {g.element(source, points[1])}".replace(";", ":")]


def reindex(g: Loops) -> Lines:
    """The indices change, so that no schedule may be used again."""
    g = g.whole()
    data, n = g.data, extent(g.data.indexed_axis)
    ones = {axis: "1" for axis in g.order}
    index, last = g.element(data.indices), f"iv({n})"
    return g.one_of(
        g.plain(g.order, [f"{index} = mod({index} + int({g.local()}), {n}) + 1"]),
        [f"iv(1:{n}) = {n} + 1 - iv(1:{n})"], [f"iv(1:{n}) = cshift(iv(1:{n}), 1)"],
        g.at_least(1, g.order, [f"{g.element(data.indices, ones)} = mod(m, {n}) + 1"]),
        g.at_least(1, g.order, ["at = iv(1)", f"iv(1) = {last}", f"{last} = at"]))


def reuse(g: Loops) -> Lines:
    """One loop runs again with new values, and once with new indices."""
    nest = g.one_of(gather, gather, scatter, accumulate, sparse_rows)(g)
    update = g.plain(g.order, [g.assign(g.sources[0], lambda: g.element(g.target))])
    change = reindex(g)
    return do("turn = 1, 3", [*nest, *update, *do("number = 2, min(turn, 4 - turn)", change)])


def packing(g: Loops) -> Lines:
    """The elements of a line that pass a test move to its start."""
    axis = g.axis()
    store = f"{g.element(g.target, g.here | {axis: 'at'})} = {g.local()}"
    body = [f"if ({g.bounded(INDICES[axis])} + {g.local()} < 70) cycle", "at = at + 1", store]
    return g.plain(g.others(axis), ["at = 0", *g.loop(axis, body)])


KINDS: Kinds = {gather: 2.5, scatter: 1.5, accumulate: 1.5, sparse_rows: 1, vector_subscript: 1,
                running_lines: 1, lookup: 0.7, reindex: 0.5, reuse: 1.5, packing: 0.2}
