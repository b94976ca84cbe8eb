"""The kinds of random nest. Each is valid whatever ran before it, so any can be dropped."""

from collections.abc import Callable

from data import INDICES, TOP, Array, Data, extent, plus
from loops import Lines, Loops, block, guarded


def stencil(g: Loops) -> Lines:
    read = g.reader(g.far if g.chance(0.3) else g.near)
    body = [line for _ in range(g.random.randint(1, 2))
            for line in g.perhaps_guarded(lambda: g.assign(g.target, read))]
    return g.varied(g.order, body)


def tangle(g: Loops) -> Lines:
    """Any array at any offset on either side."""
    arrays = g.data.main

    def statement() -> str:
        return g.assign(g.random.choice(arrays), g.reader(g.near, arrays),
                        g.near() if g.chance(0.3) else None)

    return g.varied(g.order, [line for _ in range(g.random.randint(1, 3))
                              for line in g.perhaps_guarded(statement)])


def private_scalars(g: Loops) -> Lines:
    read = g.reader(g.near)
    body = [f"x = {g.value(read)}", *g.perhaps_guarded(lambda: f"x = {g.mix('x', read())}"),
            g.random.choice([f"y = {g.mix('x', read())}", "call fold(x, y)", "y = folded(x)"]),
            *g.perhaps_guarded(lambda: f"{g.element(g.target)} = {g.mix('x', 'y')}")]
    outer, inner = g.order[:-1], g.order[-1:]
    if g.chance(0.3):
        return g.varied(outer, [f"z = {INDICES[outer[0]] if outer else 'm'}",
                                *g.varied(inner, [*body, g.assign(g.sources[0], lambda: "z")])])
    if g.chance(0.2):
        return ["x = 0", "i = 0", *g.varied(g.order, body),
                g.random.choice(["print *, int(x)", "print *, i"])]
    return g.varied(g.order, body)


def components(g: Loops) -> Lines:
    source = g.sources[0]
    read = source.at(g.near(), f"min(l, {source.components})" if g.chance(0.3) else "1")
    if source.components >= g.target.components:
        read = source.at(g.near(), "l")
    element = g.target.at(g.here, "l")
    depth = g.random.choice([0, g.data.rank, g.random.randint(0, g.data.rank)])
    body = g.plain(g.order[depth:], [f"{element} = {g.mix(element, read)}"])
    return g.plain(g.order[:depth], block(f"do l = 1, {g.target.components}", body, "end do"))


def boundaries(g: Loops) -> Lines:
    """The ends of one axis are peeled off its loop."""
    axis = g.axis()
    depth = g.order.index(axis)
    g.low[axis] = g.high[axis] = 1
    inner, n = g.order[depth + 1:], extent(axis)

    def end(position: str, beside: str) -> Lines:
        read = g.reader(lambda: g.here | {axis: beside}, g.data.main)
        return g.plain(inner, [f"{g.element(g.target, g.here | {axis: position})} = {read()}"])

    wraps = g.chance(0.3)
    parts = [end("1", f"{n}-1" if wraps else "2"),
             g.plain([axis, *inner], [g.assign(g.target, g.reader(g.near))]),
             end(n, "2" if wraps else f"{n}-1")]
    if g.chance(0.3):
        g.random.shuffle(parts)
    return guarded(f"{n} >= 2", g.plain(g.order[:depth], sum(parts, [])))


def sweep(g: Loops) -> Lines:
    """Recurrences along one axis, reading behind or writing ahead, inside shared outer loops."""
    axis = g.axis()
    reach = g.low[axis] = g.high[axis] = g.random.randint(1, 2)
    depth = g.random.randint(0, g.order.index(axis))
    step = g.random.choice([1, 1, -1])
    passes: Lines = []
    for _ in range(g.random.randint(1, 2)):
        body = []
        for array in [g.target, g.sources[0]][:g.random.randint(1, 2)]:
            point = g.moved(axis, step * g.random.randint(1, reach) if g.chance(0.3) else 0)
            behind = [g.element(g.random.choice([array, g.target]), g.moved(axis, -step * distance))
                      for distance in range(point != g.here, reach + 1)]
            body += g.perhaps_guarded(
                lambda: f"{g.element(array, point)} = {g.mix(*behind, g.local())}")
        for inner in reversed(g.order[depth:]):
            body = g.loop(inner, body, step if inner == axis else 1)
        passes += body
        step = -step
    return g.varied(g.order[:depth], passes)


def wavefront(g: Loops) -> Lines:
    g.low = g.high = [1 for _ in g.data.axes]
    offsets = [-1, 1] if g.chance(0.6) else [-1]
    reads = [g.target.at(g.moved(axis, offset), "1") for axis in g.data.axes for offset in offsets]
    body = [f"{g.target.at(g.here, '1')} = {g.mix(*reads, g.local())}"]
    for axis in reversed(g.order):
        body = g.loop(axis, body, g.random.choice([1, 1, -1]))
    return body


def scratch(g: Loops) -> Lines:
    """A line or plane is filled, perhaps swept, and then read at offsets."""
    axes = g.order[-2:] if g.chance(0.3) else [g.axis()]
    name = "plane" if len(axes) == 2 else g.random.choice(["line", "pairs"])
    array = Array(name, g.data.type, (None, *axes) if name == "pairs" else tuple(axes), 0, 2)
    inside = Loops(g.data, (0,))
    inside.sources = g.sources
    body = inside.plain(axes, [f"{array.at(g.here, str(c))} = {inside.value(inside.local)}"
                               for c in range(1, 3 if name == "pairs" else 2)])
    for step in g.random.choice([[], [], [1], [1, -1]]):
        ends = ["2", extent(axes[0])] if step > 0 else ["1", f"{extent(axes[0])}-1"]
        update = g.mix(g.element(array), g.element(array, g.moved(axes[0], -step)))
        body += g.loop(axes[0], g.plain(axes[1:], [f"{g.element(array)} = {update}"]), step, ends)
    body += g.varied(axes, [g.assign(g.random.choice(g.data.main), g.reader(g.near, [array]))])
    outer = g.others(*axes)
    if outer and g.chance(0.5):
        body = g.loop(outer.pop(), body)
        body.insert(0, f"!HPF$ INDEPENDENT, NEW({name}, {', '.join(INDICES[a] for a in axes)})")
    return g.plain(outer, body)


def producer(g: Loops) -> Lines:
    """Pointwise values that a later nest reads at offsets; their inputs may change in between."""
    whole = Loops(g.data, (0,) if g.chance(0.7) else (0, 1))
    whole.sources = g.sources
    made = g.data.passing[:g.random.randint(1, 2)]
    lines = whole.plain(g.order, [f"{array.at(g.here, str(c + 1))} = {whole.value(whole.local)}"
                                  for array in made for c in range(array.components)])
    if g.chance(0.3):
        lines += g.varied(g.order, [g.assign(g.random.choice(g.sources + made), g.local)])
    for _ in range(g.random.randint(1, 3)):
        target = g.random.choice(g.data.main) if g.chance(0.3) else g.target
        lines += g.plain(g.order, [g.assign(target, g.reader(g.near, made))])
    return lines


def reduction(g: Loops) -> Lines:
    read = g.reader(g.near)
    updates = [f"total = total + {read()}", f"top = max(top, real({read()}, 8))",
               f"if ({g.condition()}) number = number + 1", f"total = total - 2 * {read()}",
               f"bins(2) = bins(2) + {read()}", g.assign(g.target, read),
               f"bins(mod(i, 3) + 1) = bins(mod(i, 3) + 1) + {read()}"]
    if g.data.rank > 1:
        updates.append(g.assign(g.data.edge, lambda: g.mix(g.element(g.data.edge), read())))
    return ["total = 1", "top = 0", "number = 0", "bins = 0",
            *g.varied(g.order, g.random.sample(updates, g.random.randint(1, 3))),
            "print *, int(total), int(top), number, int(bins)"]


def array_syntax(g: Loops) -> Lines:
    alike = [array for array in g.data.main if array.order() == g.target.order()]
    steps = [g.random.choice(["", "", "", ":2"]) for _ in g.data.axes]

    def section(array: Array) -> str:
        offsets = [g.offset(axis) for axis in g.data.axes]
        return g.element(array, {a: f"{plus(g.first(a), o)}:{plus(g.last(a), o)}{steps[a]}"
                                 for a, o in enumerate(offsets)})

    def read() -> str:
        return section(g.random.choice(alike))

    def update() -> str:
        return f"{section(g.target)} = {g.mix(read(), read())}"

    dim = g.axis() + 1
    return g.random.choice([
        [update()], [update()], [f"where ({read()} > 40) {update()}"],
        [f"where ({read()} > 40)", update(), "elsewhere", update(), "end where"],
        [f"{section(g.target)} = cshift({read()}, {g.random.choice(['1', '-2', 'm'])}, {dim})"],
        [f"{section(g.target)} = eoshift({read()}, -1, dim={dim})"],
        [f"print *, int(sum({read()})), count({read()} > {read()})"]])


def forall(g: Loops) -> Lines:
    header = [f"{INDICES[axis]} = {g.first(axis)}:{g.last(axis)}" for axis in g.order]
    header += [g.condition()] if g.chance(0.3) else []
    read = g.reader(g.far if g.chance(0.3) else g.near, g.data.main)
    return block(f"forall ({', '.join(header)})",
                 [g.assign(array, read) for array in g.data.main[:g.random.randint(1, 2)]],
                 "end forall")


def transposed(g: Loops) -> Lines:
    one, other = g.axis(), g.axis()
    side = f"min({extent(one)}, {extent(other)})"
    read = g.reader(lambda: g.here | {one: INDICES[other], other: INDICES[one]}, g.data.main)
    body = [g.assign(g.target, read)]
    for axis in reversed(g.order):
        body = g.loop(axis, body, ends=["1", side] if axis in (one, other) else None)
    return body


def line_call(g: Loops) -> Lines:
    axis = g.axis()
    line = g.element(g.target, g.here | {axis: f"1:{extent(axis)}"})
    helper = "smooth_" + "".join(filter(str.isalnum, g.target.type))
    return g.plain(g.others(axis), [f"call {helper}({line}, {extent(axis)})"])


def one_element(g: Loops) -> Lines:
    g.here = {axis: f"({extent(axis)} + 1) / 2" for axis in g.data.axes}
    return guarded(" .and. ".join(f"{extent(axis)} > 0" for axis in g.data.axes),
                   [g.assign(g.target, g.local), f"print *, int({g.local()})"])


def repeated(g: Loops) -> Lines:
    body = random_nest(g.data) + random_nest(g.data)
    if g.chance(0.3):
        body += guarded("step == 2", random_nest(g.data))
    return block("do step = 1, 3", body, "end do")


KINDS: dict[Callable[[Loops], Lines], int] = {
    stencil: 4, tangle: 3, private_scalars: 2, components: 1, boundaries: 2, sweep: 4, wavefront: 1,
    scratch: 4, producer: 3, reduction: 2, array_syntax: 2, forall: 1, transposed: 1, line_call: 1,
    one_element: 1}


def random_nest(data: Data) -> Lines:
    return data.random.choices(list(KINDS), list(KINDS.values()))[0](Loops(data))


def random_part(data: Data) -> Lines:
    return repeated(Loops(data)) if data.random.random() < 0.12 else random_nest(data)


def fill(data: Data, array: Array) -> Lines:
    g = Loops(data, (0,))
    terms = [f"{data.random.randint(2, 40)} * {INDICES[axis]}" for axis in array.order()]
    value = f"mod({' + '.join(terms)} + {INDICES[array.order()[0]]}**2 + 29 * l, {TOP + 1})"
    return g.plain(array.order()[::-1], block(f"do l = 1, {array.components}",
                                              [f"{array.at(g.here, 'l')} = {value}"], "end do"))


def show(array: Array) -> Lines:
    edit = "i3" if array.type.startswith("integer") else "f4.0"
    return [f"print '(a, (24{edit}))', '{array.name}', {array.name}"]
