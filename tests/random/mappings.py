"""The directives that map one procedure's arrays, mostly onto its template t, and remap them."""

from data import INDICES, Array, Data
from text import Lines, guarded, plus

FORMATS = {"BLOCK": 20, "*": 7, "CYCLIC": 2, "CYCLIC(2)": 1, "CYCLIC(5)": 1, "CYCLIC(11)": 0.5,
           "BLOCK(({n}) / 3 + 1)": 1, "GEN_BLOCK([({n}) / 4, ({n}) - ({n}) / 4])": 1,
           "GEN_BLOCK([({n}) / 2, 0, ({n}) / 5, ({n}) - ({n}) / 2 - ({n}) / 5])": 1,
           "INDIRECT(owners(1:{n}))": 2}
MOST_OFFSET = 2
MOST_SCALE = 3
MOST_MARGIN = 3 * MOST_SCALE + MOST_OFFSET


class Mappings:
    def __init__(self, data: Data, has_template: bool = True) -> None:
        self.data, self.style, self.dice = data, data.style, data.dice
        is_odd = self.style.is_odd
        self.has_template = has_template  # if not, local arrays follow the dummy a
        self.strides = [self.dice.one_of(2, MOST_SCALE, -1, -2) if is_odd() else 1
                        for _ in data.axes]
        self.axes: list[int | None] = list(self.dice.shuffled(data.axes) if is_odd() else data.axes)
        if is_odd():
            self.axes.insert(self.dice.randint(0, data.rank), None)
        self.is_dynamic = has_template and self.dice.chance(0.15)
        self.roots: list[Array] = []  # the arrays that are distributed on their own
        self.movable: list[Array] = []  # those that REALIGN may move

    def template_ends(self, axis: int | None) -> tuple[str, str]:
        if axis is None:
            return "1", "3"
        scale, room = abs(self.strides[axis]), self.data.rooms[axis]
        margin = 3 * scale + MOST_OFFSET if self.style.irregularity else 0
        return str(1 - margin), plus(room if scale == 1 else f"{scale}*{room}", margin)

    def template_bounds(self) -> str:
        return ", ".join(":".join(self.template_ends(axis)) for axis in self.axes)

    def formats(self, ends: list[tuple[str, str] | None]) -> list[str]:
        """Components, which have no ends here, are seldom distributed."""
        axes = [k for k, pair in enumerate(ends) if pair]
        if len(axes) > 1 and self.dice.chance(0.3):
            chosen = self.dice.sample(axes, self.dice.randint(2, min(3, len(axes))))
            return ["MULTI" if k in chosen else "*" for k in range(len(ends))]
        formats = [self.dice.weighted(FORMATS).format(n=plus(pair[1], 1 - int(pair[0]))) if pair
                   else "BLOCK" if self.dice.chance(0.02) else "*" for pair in ends]
        return formats if any(formats[k] != "*" for k in axes) else self.formats(ends)

    def distribution(self, array: Array | None) -> str:
        """Of an array, or of the template."""
        formats = self.formats([None if axis is None else self.data.ends(array, axis)
                                for axis in array.axes] if array else
                               [self.template_ends(axis) for axis in self.axes])
        cut = [name for name in formats if name != "*"]
        is_plain = all(name.startswith("CYCLIC") or name == "BLOCK" for name in cut)
        onto = f" ONTO grid{len(cut)}" * (is_plain and len(cut) < 3 and self.dice.chance(0.2))
        return f"{array.name if array else 't'}({', '.join(formats)}){onto}"

    def position(self, array: Array, axis: int | None) -> str:
        dice, is_odd = self.dice, self.style.is_odd
        if axis is None or axis not in array.axes:
            return dice.one_of("*", "*", "1") if self.style.irregularity else "*"
        stride = self.strides[axis]
        if is_odd() and is_odd():
            stride = dice.one_of(1, -1, -stride)
        offset = dice.randint(-MOST_OFFSET, MOST_OFFSET) if is_odd() else 0
        term = INDICES[axis] if abs(stride) == 1 else f"{abs(stride)}*{INDICES[axis]}"
        if stride < 0:
            term = f"{-stride}*{self.data.rooms[axis]}+1-{term}"
        return plus(term, offset - stride * array.shift)

    def alignment(self, array: Array, target: Array | None = None) -> str:
        dummies = ", ".join("*" if axis is None else INDICES[axis] for axis in array.axes)
        if not target:
            positions = [self.position(array, axis) for axis in self.axes]
        else:
            positions = [plus(INDICES[axis], target.shift - array.shift)
                         if axis is not None and axis in array.axes else "*"
                         for axis in target.axes]
        return (f"{array.name}({dummies}) WITH {target.name if target else 't'}"
                f"({', '.join(positions)})")

    def directives(self, array: Array) -> Lines:
        dice, first = self.dice, self.data.main[0]
        can_follow = array != first and array.pad <= first.pad and not first.holder
        if dice.chance({"iv": 0.3, "q": 0.05, "mask": 0.03}.get(array.name, 0)):
            return []
        if array.holder or self.style.is_odd() or not (self.has_template or can_follow):
            self.roots.append(array)
            lines = [f"!HPF$ DISTRIBUTE {self.distribution(array)}"]
        elif can_follow and (not self.has_template or dice.chance(0.15)):
            lines = [f"!HPF$ ALIGN {self.alignment(array, first)}"]
        else:
            self.movable += [array] if array != first else []
            lines = [f"!HPF$ ALIGN {self.alignment(array)}"]
        if self.is_dynamic:
            lines.append(f"!HPF$ DYNAMIC {array.name}")
        if dice.chance(0.05):
            widths = ("0" if axis is None else dice.one_of("1", "0:2", "3") for axis in array.axes)
            lines.append(f"!HPF$ SHADOW {array.name}({', '.join(widths)})")
        return lines

    def template_directives(self) -> Lines:
        return [f"!HPF$ DISTRIBUTE {self.distribution(None)}",
                *(["!HPF$ DYNAMIC t"] if self.is_dynamic else [])]

    def remapping(self) -> Lines:
        choices = 2 * [f"REDISTRIBUTE {self.distribution(None)}"]
        if self.roots:
            choices.append(f"REDISTRIBUTE {self.distribution(self.dice.choice(self.roots))}")
        if self.movable:
            choices.append(f"REALIGN {self.alignment(self.dice.choice(self.movable))}")
        lines = [f"!HPF$ {self.dice.choice(choices)}"]
        return guarded("m > 1", lines) if self.dice.chance(0.25) else lines
