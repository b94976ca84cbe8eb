"""Nests that assign replicated variables, and print them."""

from data import INDICES, TOP, extent
from loops import Kinds, Loops
from text import Lines, guarded


def reduction(g: Loops) -> Lines:
    read = g.reader(g.near)
    updates = {
        "total": g.one_of(f"total = total + {read()}", f"total = {read()} + total - 2 * {read()}",
                          f"if ({g.condition()}) total = total - {read()}"),
        "top": g.one_of(f"top = max(top, dble({read()}))", f"top = min(dble({read()} - m), top)",
                        "if ({0} > top) top = {0}".format(read())),
        "number": g.one_of(f"if ({g.condition()}) number = number + 1",
                           f"number = {g.one_of('ieor', 'ior', 'iand')}(number, int({read()}))",
                           f"number = number * merge(-1, 1, {read()} == 7)"),
        "found": g.one_of(f"found = found .or. {read()} == 9", f"if ({read()} == 5) found = .true.",
                          f"found = found .neqv. {read()} > 9"),
        "bins": "{0} = {0} + {1}".format(g.one_of(
            "bins(2)", f"bins(mod({INDICES[g.axis()]}, 3) + 1)", f"bins(mod(int({read()}), 3) + 1)",
            "bins"), read())}
    names = g.dice.sample(list(updates), g.dice.randint(1, 3))
    body = [updates[name] for name in names] + [g.assign(g.target, read)] * g.chance(0.4)
    nest = g.varied(g.order, g.dice.shuffled(body))
    return [*(f"{name} = {'.false.' if name == 'found' else '31'}" for name in names),
            *nest, f"print *, {', '.join(names)}"]


def location(g: Loops) -> Lines:
    """An extreme and its place, or the last place that passes a test. Ties are common."""
    value = g.element(g.sources[0], g.near())
    places = [f"places({axis + 1}) = {INDICES[axis]}" for axis in g.order]
    is_last = g.chance(0.3)
    if is_last or g.chance(0.5):
        places = [f"at = {INDICES[g.axis()]}", f"number = {INDICES[g.axis()]}"]
    body = guarded(f"{value} {g.one_of('>', '>=', '<', '<=')} top", [f"top = {value}", *places])
    if is_last:
        body = guarded(g.condition(), places)
    return ["top = 40", "at = 0", "number = 0", "places = 0", *g.varied(g.order, body),
            "print *, top, at, number, places"]


def profile(g: Loops) -> Lines:
    """A replicated vector gets a result for each index of one axis."""
    axis = g.axis()
    element, read = f"sums({INDICES[axis]})", g.reader(g.near)
    inner = g.others(axis)
    nest = g.one_of(
        g.varied(g.order, [f"{element} = {element} + {read()}"]),
        g.varied(g.order, [f"{element} = max({element}, dble({read()}))"]),
        g.loop(axis, ["total = 0", *g.plain(inner, [f"total = total + {read()}"]),
                      f"{element} = total"]))
    return ["sums = 1", *nest, f"print '(12f10.0)', sums(1:min({extent(axis)}, 200))"]


def projection(g: Loops) -> Lines:
    """Lines collapse into the array that lacks their axis."""
    edge, read = g.data.edge, g.reader(g.near)
    element = g.element(edge)
    if g.chance(0.5):
        return g.varied(g.order, [f"{element} = {g.mix(element, read())}"])
    outer = [axis for axis in g.order if axis in edge.axes]
    inner = g.plain(g.others(*outer), [f"total = total + {read()}"])
    return g.varied(outer, ["total = 0", *inner, f"{element} = {g.bounded('int(total)')}"])


def normalised(g: Loops) -> Lines:
    """The result of one nest steers the next."""
    read = g.reader(g.near, g.data.main)
    return ["total = 0", *g.plain(g.order, [f"total = total + {read()}"]),
            f"w = {g.bounded('int(total)')}", *g.plain(g.order, [g.assign(g.target, lambda: "w")])]


def alarm(g: Loops) -> Lines:
    """A test that prints and stops, which can only succeed on the last line of input."""
    value = g.element(g.dice.choice(g.data.main))
    report = f"print *, 'stop', {', '.join(INDICES[axis] for axis in g.order)}, {value}"
    test = guarded(f"{value} > limit", [report, "stop"])
    return g.plain(g.order, g.one_of(test, [g.assign(g.target, g.local), *test]))


def search(g: Loops) -> Lines:
    """The nest ends at the first point that passes a test."""
    name = g.style.new_name("search")
    body = guarded(f"{g.local()} > {TOP - 5}", [f"at = {INDICES[g.axis()]}", f"exit {name}"])
    head, *rest, tail = g.plain(g.order, body + [g.assign(g.target, g.local)] * g.chance(0.3))
    return ["at = 0", f"{name}: {head}", *rest, f"{tail} {name}", "print *, at"]


KINDS: Kinds = {reduction: 5, location: 2, profile: 1.5, projection: 1.5, normalised: 1, alarm: 0.4,
                search: 0.1}
