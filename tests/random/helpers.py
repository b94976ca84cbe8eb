"""The module "common": constants, tables, types, and the small procedures that nests call."""

from data import MOST_COMPONENTS, TOP, TYPES, Style, tag
from mappings import MOST_MARGIN, MOST_SCALE
from text import Lines, block, do


def scalar_helpers(kind: str) -> dict[str, Lines]:
    def function(prefix: str, name: str, body: Lines) -> Lines:
        return block(f"{prefix} {kind} function {name}(x)", [f"{kind}, intent(in) :: x", *body],
                     "end function")

    return {
        "fold": block("subroutine fold(x, y)", [f"{kind} :: x, y", f"y = abs(2 * x - {TOP})"],
                      "end subroutine"),
        "folded": function("elemental", "folded", [f"folded = {TOP} - x"]),
        "halved": function("pure", "halved", ["halved = x", "if (x < 30) return",
                                              "halved = int(x) / 2"]),
        "steps": block(f"pure recursive {kind} function steps(x) result(y)", [
            f"{kind}, intent(in) :: x", "y = x", "if (x > 30) y = x - 25",
            "if (x > 30) y = steps(y) + 1"], "end function")}


def line_helpers(kind: str) -> dict[str, Lines]:
    smooth, mirror, backwards = (f"{stem}_{tag(kind)}" for stem in ("smooth", "mirror", "reversed"))
    dummies = ["integer :: n, i", f"{kind} :: v(n)"]
    return {
        smooth: block(f"subroutine {smooth}(v, n)", [
            *dummies, *do("i = 2, n", [f"v(i) = abs(v(i) + v(i - 1) - {TOP})"])], "end subroutine"),
        mirror: block(f"subroutine {mirror}(v, n)", [
            *dummies, f"{kind} :: x",
            *do("i = 1, n / 2", ["x = v(i)", "v(i) = v(n + 1 - i)", "v(n + 1 - i) = x"])],
            "end subroutine"),
        backwards: block(f"function {backwards}(v) result(r)", [
            f"{kind}, intent(in) :: v(:)", f"{kind} :: r(size(v))", "r = v(size(v):1:-1)"],
            "end function")}


def common_module(style: Style, rooms: list[int], grids: Lines, used: set[str]) -> Lines:
    procedures, types = scalar_helpers(style.type), {}
    sequence = ["sequence"] * ("shared" in used)  # which COMMON asks for
    for kind in sorted(set(TYPES)):
        procedures |= line_helpers(kind)
        for size in range(1, MOST_COMPONENTS + 1):
            name = f"cell{size}_{tag(kind)}"
            types[name] = block(f"type {name}", [*sequence, f"{kind} :: v({size})"], "end type")

    def those_used(definitions: dict[str, Lines]) -> Lines:
        return [line for name, lines in definitions.items() if name in used for line in lines]

    constants = ", ".join(f"room{k + 1} = {room}" for k, room in enumerate(rooms))
    specifications = [
        f"integer, parameter :: longest = {style.longest}, {constants}",
        f"integer :: limit, owners({MOST_SCALE} * longest + {2 * MOST_MARGIN})",
        f"{style.type} :: table(longest)", *those_used(types),
        *those_used({f"grid{k + 1}": [line] for k, line in enumerate(grids)})]
    return [*block("module common", specifications, "contains")[:-1],
            *block("contains", those_used(procedures), "end module")]
