"""Time loops around stencils, with the scalar work and the output that real ones hold."""

from data import TOP, Array, Data, extent
from loops import Kinds, Loops
from text import Lines, block, do, guarded


def stage(g: Loops, target: Array, source: Array, clock: str) -> Lines:
    """One parallel nest, whose values change with the time."""
    own = g.component(target)
    reads = [g.element(source, g.near()) for _ in g.some(3)]
    other = g.one_of("w", g.bounded(clock), target.at(g.here, own), g.element(g.sources[-1]), "m")
    body = [f"{target.at(g.here, own)} = {g.mix(*reads, other)}"]
    if g.chance(0.15):
        body = guarded(g.one_of(f"{reads[0]} > w", f"mod({clock}, 2) == 0", f"{clock} > m",
                                f"{g.here[g.axis()]} > 3"), body)
    if g.chance(0.3):
        body.append(g.one_of("total = total + {}", "top = max(top, dble({}))",
                             "top = min(top, dble({}))").format(target.at(g.here, own)))
    return g.varied(g.order, body) if g.chance(0.1) else g.plain(g.order, body)


def face(g: Loops, target: Array, clock: str) -> Lines:
    """A boundary condition."""
    axis = g.axis()
    end, beside = g.one_of(("1", "2"), (extent(axis), f"{extent(axis)}-1"))
    value = g.one_of(g.bounded(clock), g.element(target, g.here | {axis: beside}))
    return g.at_least(2, [axis], g.plain(
        g.others(axis), [f"{g.element(target, g.here | {axis: end})} = {value}"]))


def probe(data: Data, array: Array) -> str:
    whole = array.at({axis: f"1:{extent(axis)}" for axis in data.axes}, "1")
    return f"sum(dble({whole}))"


def aside(g: Loops, clock: str) -> Lines:
    """What stands between the nests."""
    return g.dice.weighted({
        lambda: [g.one_of(f"w = mod(int(w) + 7, {TOP})", f"w = {g.bounded(clock)}",
                          "w = folded(w)", "if (w > 50) w = 3")]: 5.0,
        lambda: [g.one_of("total = 0", "top = 40")]: 3,
        lambda: [f"print *, {clock}, {g.one_of('total', 'top', 'int(w)')}"]: 3,
        lambda: [f"if (mod({clock}, 3) == 0) print *, total, top"]: 2,
        lambda: [f"bins(mod({clock}, 3) + 1) = total"]: 1,
        lambda: [g.one_of("m = mod(m + 1, 5)", "table(1) = w",
                          f"w = {g.bounded('int(total)')}")]: 1,
        lambda: [f"if (mod({clock}, 5) == m) print *, {probe(g.data, g.target)}"]: 1.5,
        lambda: [f"if ({g.one_of(f'{clock} == 7 + m', 'w > 80', 'top > 95')}) exit"]: 1.5})()


def time_steps(g: Loops) -> Lines:
    clock = "tick"
    arrays = [g.target, *g.sources[:g.one_of(1, 1, 2)]]
    parts: list[Lines] = []
    for source, target in zip(arrays, arrays[1:] + arrays[:1]):
        part = g if g.chance(0.6) else Loops(g.data)
        part.order, part.sources = g.order, g.sources
        parts.append(stage(part, target, source, clock))
        if g.chance(0.15):
            parts.append(face(g, target, clock))
    for _ in range(g.dice.randint(0, 3)):
        parts.insert(g.one_of(0, len(parts), len(parts), g.dice.randint(0, len(parts))),
                     aside(g, clock))
    body, last = sum(parts, []), g.one_of("2", "5", "8", "9", "17", "3 * m")
    loop = g.one_of(*3 * [do(f"{clock} = 1, {last}", body)], do(f"{clock} = {last}, 0, -2", body),
                    do(f"while ({clock} < {last})", [f"{clock} = {clock} + 1", *body]),
                    block("do", [f"{clock} = {clock} + 1", *body, f"if ({clock} >= {last}) exit"],
                          "end do"))
    return [f"{clock} = 0", "total = 0", "top = 0", "bins = 0", *loop,
            f"print *, {clock}, total, top, bins"]


KINDS: Kinds = {time_steps: 6}
