"""Procedures: their arrays, and a body of nests, time loops, remappings and calls."""

from dataclasses import replace

import indirect
import medleys
import reductions
import sections
import stencils
import steps
import sweeps
from data import INDICES, TOP, Array, Data, Point, extent
from loops import Loops
from mappings import Mappings
from text import Lines, block, do, guarded, words

KINDS = (stencils.KINDS | sweeps.KINDS | reductions.KINDS | indirect.KINDS | sections.KINDS
         | medleys.KINDS | steps.KINDS)
PLANE_KINDS = medleys.PLANE_KINDS | {sections.assignment: 2, sections.forall: 1}
SCRATCH = {"line": "longest", "pairs": "2, longest", "plane": "longest, longest"}
LOCALS = {"integer": "i j k h l at number turn tick step1 step2 places(4)", "logical": "found",
          "real(8)": "total top bins(3) sums(longest)"}


def fill(data: Data, array: Array) -> Lines:
    dice, axes = data.dice, array.order()
    terms = " + ".join(f"{dice.randint(2, 40)} * {INDICES[axis]}" for axis in axes)
    component = "l" if array.components > 1 else "1"
    first, n = INDICES[axes[0]], extent(data.indexed_axis)
    value = f"modulo({terms} + mod({first}, 50)**2 + 29 * {component}, {TOP + 1})"
    if array == data.mask:
        value += " > 40"
    elif array == data.indices:
        value = f"mod({terms}, max({n}, 1)) + 1"
    elif array == data.permutation:
        value = f"merge({first} / 2, {n} - {first} / 2, mod({first}, 2) == 0)"
    lines = [f"{array.at({axis: INDICES[axis] for axis in axes}, component)} = {value}"]
    lines = do(f"l = 1, {array.components}", lines) if array.components > 1 else lines
    for axis in axes:
        lines = do(f"{INDICES[axis]} = {', '.join(data.ends(array, axis))}", lines)
    return lines


def show(data: Data, array: Array) -> Lines:
    if not data.style.is_large:
        edit = "i3" if array.type.startswith("integer") else "f4.0"
        return [f"print '(a, (24{edit}))', '{array.name}', {array.designator()}"]
    g = Loops(data, (0,))
    weight = " + ".join(f"{7 + 6 * axis} * {INDICES[axis]}" for axis in array.order())
    body = do(f"l = 1, {array.components}",
              [f"total = total + {array.at(g.here, 'l')} * (mod({weight} + l, 101) + 1)"])
    return ["total = 0", *g.plain(array.order()[::-1], body), f"print *, '{array.name}', total"]


class Procedure:
    """Any statement of the body may be dropped. Only the arrays that it names are set up."""

    def __init__(self, name: str, data: Data, mappings: Mappings, depth: int) -> None:
        self.name, self.data, self.mappings, self.depth = name, data, mappings, depth
        self.style, self.dice = data.style, data.dice
        self.kinds = KINDS
        self.has_own_scratch = self.dice.chance(0.6)
        self.is_external = False
        self.callees: list[Procedure] = []
        self.dummies: list[Array] = []
        self.directives: dict[str, Lines] = {}
        self.fills: dict[str, Lines] = {}
        self.body: Lines = []
        self.internals: dict[str, Lines] = {}  # the bodies of internal subroutines

    def words(self) -> set[str]:
        used = words(self.body)
        for name, body in reversed(self.internals.items()):
            used |= words(body) if name in used else set()
        return used

    def map_and_fill(self, arrays: list[Array]) -> None:
        for array in arrays:
            self.directives[array.name] = self.mappings.directives(array)
            self.fills[array.name] = fill(self.data, array)

    def used_arrays(self) -> list[Array]:
        used = self.words() | {"a"}
        return [array for array in self.data.arrays()
                if array.name in used or array in self.dummies]

    def local_declarations(self) -> Lines:
        used, kind = self.words(), self.style.type
        scratch = [name for name in SCRATCH if name in used and self.has_own_scratch]
        return [*(f"{of} :: {', '.join(names.split())}" for of, names in LOCALS.items()),
                f"{kind} :: x, y, z", *(f"{kind} :: {name}({SCRATCH[name]})" for name in scratch)]

    def uses(self) -> Lines:
        return ["use common", *["use scratch"] * (not self.has_own_scratch)]

    def statements(self) -> Lines:
        """All variables get values first, so that the rest stays valid as it is shrunk."""
        used = self.words()
        names = [*"x y z i j k h at number tick total top".split(),
                 *[*SCRATCH] * self.has_own_scratch]
        return [*(f"{name} = 1" for name in names if name in used),
                *(line for array in self.used_arrays() for line in self.fills.get(array.name, [])),
                *self.body]

    def definition(self, head: str, lines: Lines) -> Lines:
        used = self.words()
        inner = [line for name, body in self.internals.items() if name in used
                 for line in block(f"subroutine {name}", body, "end subroutine")]
        return block(head, lines, "contains")[:-1] + (
            block("contains", inner, "end subroutine") if inner else ["end subroutine"])

    def text(self) -> Lines:
        raise NotImplementedError

    def called(self) -> list["Procedure"]:
        """Itself, and all that its body still reaches."""
        used = self.words()
        return [self, *(each for callee in self.callees if callee.name in used
                        for each in callee.called())]

    # The parts of a body

    def nest(self) -> Lines:
        g = Loops(self.data)
        wanted = {kind: 1.0 for kind in self.kinds if kind.__name__ in self.style.kinds}
        lines = self.dice.weighted(wanted or self.kinds)(g)
        if {"spread", "pack"} & words(lines):  # gfortran's fail on a section of negative extent
            return g.inside_margins(lines)
        return lines

    def parts(self, n_nests: int, level: int = 1) -> Lines:
        dice, lines = self.dice, []
        while n_nests > 0:
            size = 1
            if self.kinds is not KINDS:
                lines += self.nest()
            elif self.mappings.is_dynamic and dice.chance(0.35):
                lines += self.mappings.remapping()
                continue
            elif level < 3 and dice.chance(0.15):
                size = dice.randint(1, min(3, n_nests))
                lines += self.steering(self.parts(size, level + 1), f"step{level}")
            elif self.depth < 2 and dice.chance(0.13):
                size = dice.randint(1, min(2, n_nests))
                lines += self.call(size)
            elif dice.chance(0.05):
                name = self.style.new_name("inner")
                self.internals[name] = self.nest()
                lines += [f"call {name}"] * dice.randint(1, 2)
            else:
                lines += self.nest() + self.interlude()
            n_nests -= size
        return lines

    def interlude(self) -> Lines:
        dice = self.dice
        if dice.chance(0.12):
            return show(self.data, dice.choice([*self.data.main, *self.data.passing]))
        if dice.chance(0.12):
            return [dice.one_of("m = mod(m + 2, 5)", "w = folded(w)", "table(2) = w",
                                "print *, int(w)", "if (w > 90) return" if self.depth else "w = m")]
        return self.exchange() if dice.chance(0.15) else []

    def exchange(self) -> Lines:
        """Two arrays swap their storage, if they can."""
        return []

    def steering(self, body: Lines, step: str) -> Lines:
        """A time loop, perhaps with an early exit, or a condition."""
        dice, array = self.dice, self.dice.choice(self.data.main)
        whole = array.at({axis: f"1:{extent(axis)}" for axis in self.data.axes}, "1")
        test = dice.one_of(f"mod(sum(int({whole})), 3) == 0", f"{step} > m", f"{step} == 2")
        jump = [f"if ({test}) {dice.one_of('exit', 'cycle')}"]
        return dice.one_of(
            do(f"{step} = 1, 3", body), do(f"{step} = 1, {dice.one_of('m', '2', '7')}", body),
            do(f"{step} = 1, 4", dice.one_of(body + jump, jump + body)),
            do(f"{step} = 1, 3", guarded(f"{step} == 2", self.nest()) + body),
            do(f"{step} = 1, 3", [f"w = {step}", *body]),
            do(f"{step} = 1, 2", do("while (.true.)", [*body, "exit"])),
            guarded(dice.one_of("m > 1", "w < 70"), body,
                    self.nest() if dice.chance(0.4) else None))

    def call(self, n_nests: int) -> Lines:
        callee = Callee(self)
        self.callees.append(callee)
        callee.body = callee.parts(n_nests)
        return callee.calls()


class Callee(Procedure):
    """Its arrays a to d are the caller's, or sections of them, or one plane after another."""

    def __init__(self, caller: Procedure) -> None:
        outer, dice = caller.data, caller.dice
        self.outer = outer
        self.is_whole = dice.chance(0.45)
        dropped = not self.is_whole and outer.rank > 1 and dice.chance(0.35)
        self.dropped = [dice.one_of(outer.rank - 1, dice.choice(outer.axes))] * dropped
        self.kept = [axis for axis in outer.axes if axis not in self.dropped]
        self.point: Point = {axis: INDICES[axis] for axis in self.dropped}
        self.sizes = [self.cut(axis) for axis in self.kept]
        data = Data(outer.style,
                    outer.rooms if self.is_whole else [extent(k) for k in range(len(self.kept))])
        self.actuals = dice.shuffled(outer.main)
        data.main = [self.dummy(actual, name) for actual, name in zip(self.actuals, "abcd")]
        is_prescriptive = dice.chance(0.35)
        super().__init__(outer.style.new_name("part"), data, Mappings(data, is_prescriptive),
                         caller.depth + 1)
        self.dummies = data.main
        self.kinds = PLANE_KINDS if dropped else KINDS
        self.is_external, self.is_recursive = dice.chance(0.25), dice.chance(0.15)
        self.is_assumed = not self.is_external and dice.chance(0.6)
        inherits = dice.chance(0.4)
        for array in self.dummies:
            self.directives[array.name] = (self.mappings.directives(array) if is_prescriptive else
                                           [f"!HPF$ INHERIT {array.name}"] * inherits)
        self.template = [f"!HPF$ TEMPLATE t({self.mappings.template_bounds()})",
                         *self.mappings.template_directives()] * is_prescriptive
        self.map_and_fill([array for array in data.arrays() if array not in self.dummies])

    def cut(self, axis: int) -> str:
        """Choose the triplet along a kept axis, and return its length."""
        n, dice = extent(axis), self.outer.dice
        cuts = {(f"1:{n}", n): 6.0, (f"2:{n}-1", f"max({n} - 2, 0)"): 3,
                (f"1+m:{n}", f"max({n} - m, 0)"): 1, (f"1:{n}:2", f"({n} + 1) / 2"): 1,
                (f"{n}:1:-1", n): 0.7}
        self.point[axis], size = (f"1:{n}", n) if self.is_whole else dice.weighted(cuts)
        return size

    def dummy(self, actual: Array, name: str) -> Array:
        dice = self.outer.dice
        dummy = replace(actual, name=name, holder="", shift=dice.one_of(0, 0, actual.shift, -1))
        if self.is_whole:
            return dummy
        axes = [axis if axis is None else self.kept.index(axis)
                for axis in actual.axes if axis not in self.dropped]
        if None in axes and dice.chance(0.3):
            axes.remove(None)
            dummy = replace(dummy, components=1)
        return replace(dummy, axes=tuple(axes), pad=0)

    def call_with(self, actuals: list[Array]) -> str:
        def argument(actual: Array, dummy: Array) -> str:
            component = ":" if None in dummy.axes else str(actual.components)
            return actual.designator() + f"({actual.subscripts(self.point, component)})" * (
                not self.is_whole)

        arguments = [*map(argument, actuals, self.dummies), *(f"({size})" for size in self.sizes)]
        return f"call {self.name}({', '.join(arguments)}, m, w{', 1' * self.is_recursive})"

    def rotated(self, arrays: list[Array]) -> list[Array]:
        return [arrays[1], arrays[0], *arrays[2:]] if arrays[0].is_like(arrays[1]) else arrays

    def calls(self) -> Lines:
        lines = [self.call_with(self.actuals)]
        if self.dice.chance(0.3):
            lines.append(self.call_with(self.rotated(self.actuals)))
        return Loops(self.outer, (0, 1)).plain(self.dropped, lines)

    def declaration(self, array: Array) -> str:
        bounds = self.data.bounds(array)
        if self.is_assumed and array in self.dummies:
            bounds = array.subscripts({axis: str(1 - array.pad) for axis in self.data.axes}, "1")
            bounds = bounds.replace(",", ":,") + ":"
        return f"{array.declared_type()} :: {array.name}({bounds})"

    def text(self) -> Lines:
        arrays = self.used_arrays()
        integers = ", ".join([*map(extent, self.data.axes), "m"])
        depth, again = "", []
        if self.is_recursive:
            names = ", ".join(array.name for array in self.rotated(self.dummies))
            depth = ", depth"
            again = [f"if (depth > 0) call {self.name}({names}, {integers}, w, depth - 1)"]
        head = f"{'recursive ' * self.is_recursive}subroutine {self.name}"
        return self.definition(f"{head}(a, b, c, d, {integers}, w{depth})", [
            *self.uses(), *["use nests"] * self.is_external, f"integer :: {integers}{depth}",
            f"{self.style.type} :: w", *self.local_declarations(), *map(self.declaration, arrays),
            *self.template, *(line for array in arrays for line in self.directives[array.name]),
            *self.statements(), *again])
