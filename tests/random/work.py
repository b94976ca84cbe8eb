"""The procedure "work", which owns the arrays. The main program calls it for each line of input."""

import re
from dataclasses import replace

from data import Data, Style, extent
from mappings import Mappings
from procedures import Procedure, show
from text import Lines, block

STORAGE = {"automatic": 7.0, "allocatable": 3, "module": 2, "static": 1.5, "common": 1.5,
           "pointer": 1, "component": 0.7}


class Work(Procedure):
    def __init__(self, style: Style, rank: int, is_constant: bool, n_nests: int) -> None:
        self.storage = style.dice.weighted(STORAGE)
        self.is_constant = is_constant
        hides_sizes = self.storage in ("module", "component")  # from the directives
        has_rooms = (self.storage in ("static", "common") or style.dice.chance(0.1)
                     or hides_sizes and style.irregularity)
        data = Data(style, [f"room{k + 1}" if has_rooms else extent(k) for k in range(rank)])
        if self.storage == "component":
            data.main = [replace(array, holder="s%") for array in data.main]
        super().__init__("work", data, Mappings(data), 0)
        self.is_allocated = self.storage in ("allocatable", "module", "pointer", "component")
        self.mappings.is_dynamic &= self.storage not in ("common", "component", "pointer")
        self.mappings.has_template = self.storage != "component"
        self.template = self.mappings.template_directives()
        self.map_and_fill(data.arrays())
        if hides_sizes:
            self.rewrite_directives(r"\bn(\d)", r"room\1")
        elif self.storage in ("static", "common") and style.dice.chance(0.8):  # a constant map
            self.rewrite_directives(r"owners\(1:([^)]*)\)",
                                    r"[(mod(item / 3, 4) + 1, item = 1, \1)]")
        self.body = self.parts(n_nests)
        for array in (*data.main, data.edge):
            self.body += show(data, array)
        self.body.append("print *, int(w)")

    def rewrite_directives(self, pattern: str, replacement: str) -> None:
        for lines in (self.template, *self.directives.values()):
            lines[:] = [re.sub(pattern, replacement, line) for line in lines]

    def exchange(self) -> Lines:
        one, other = self.dice.sample(self.data.main, 2)
        if self.storage != "pointer" or replace(one, name=other.name) != other:
            return []
        spare = f"spare_{one.name}"
        return [f"{spare} => {one.name}; {one.name} => {other.name}; {other.name} => {spare}"]

    def array_declarations(self) -> Lines:
        arrays, data, bounds = self.used_arrays(), self.data, self.mappings.template_bounds()
        if not self.is_allocated:
            names = ", ".join(array.name for array in arrays)
            return [*(f"{each.declared_type()} :: {each.name}({data.bounds(each)})"
                      for each in arrays),
                    *[f"common /shared/ {names}"] * (self.storage == "common"),
                    f"!HPF$ TEMPLATE t({bounds})", *self.template,
                    *(line for array in arrays for line in self.directives[array.name])]
        attribute = "pointer" if self.storage == "pointer" else "allocatable"
        lines = [f"integer, allocatable :: t({', '.join(':' * len(self.mappings.axes))})",
                 *self.template]
        held: Lines = []
        for array in arrays:
            names = [array.name, *[f"spare_{array.name}"] * (attribute == "pointer")]
            shaped = ", ".join(f"{name}({', '.join(':' * len(array.axes))})" for name in names)
            (held if array.holder else lines).extend(
                [f"{array.declared_type()}, {attribute} :: {shaped}", *self.directives[array.name]])
        return lines + [*block("type state", held, "end type"), "type(state) :: s"] * bool(held)

    def is_global(self) -> bool:
        return self.storage in ("module", "static")

    def module(self) -> Lines:
        return block("module arrays", ["use common", *self.array_declarations()],
                     "end module") * self.is_global()

    def text(self) -> Lines:
        arrays = self.used_arrays()
        sizes = [extent(axis) for axis in self.data.axes]
        constants = ", ".join(f"{size} = room{k + 1}" for k, size in enumerate(sizes))
        allocations = [f"allocate (t({self.mappings.template_bounds()}))", *(
            f"allocate ({array.designator()}({self.data.bounds(array)}))" for array in arrays)]
        release = f"deallocate ({', '.join(array.designator() for array in arrays)}, t)"
        dummies = ", ".join(["m"] + sizes * (not self.is_constant))
        return self.definition(f"subroutine work({dummies})", [
            *self.uses(), *["use arrays"] * self.is_global(),
            f"integer, parameter :: {constants}" if self.is_constant else
            f"integer :: {', '.join(sizes)}", "integer :: m", f"{self.style.type} :: w",
            *self.local_declarations(), *self.array_declarations() * (not self.is_global()),
            *allocations * self.is_allocated, "w = 11 * m", *self.statements(),
            *[release] * self.is_allocated])
