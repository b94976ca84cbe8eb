"""Make a failing program small, by dropping whatever its failure does not need."""

from collections.abc import Callable
from itertools import pairwise

from program import Program
from text import Lines

Test = Callable[[], bool]  # whether the program, as it now is, still fails


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def statements(lines: Lines) -> list[Lines]:
    """Split lines into the outermost statements. A directive stays with its loop."""
    starts = [k for k, line in enumerate(lines) if indentation(line) == indentation(lines[0])
              and not line.lstrip().startswith(("end", "else", "case"))
              and not (k > 0 and "INDEPENDENT" in lines[k - 1])]
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def fewest(items: list[Lines], fails_with: Callable[[Lines], bool]) -> list[Lines]:
    """Drop runs of items, ever shorter ones."""
    length = len(items)
    while length > 1:
        length = (length + 1) // 2
        for start in reversed(range(0, len(items), length)):
            rest = items[:start] + items[start + length:]
            if rest and fails_with(sum(rest, [])):
                items = rest
    return items


def shrunk(lines: Lines, fails_with: Callable[[Lines], bool]) -> Lines:
    """Drop statements, and then those inside the ones that are left.

    A loop with INDEPENDENT stays whole, since the directive might become false.
    """
    kept = fewest(statements(lines), fails_with)
    for k, (head, *rest) in enumerate(kept):
        inner = rest[:-1]
        if inner and all(indentation(line) > indentation(head) for line in inner):
            before, after = sum(kept[:k], []) + [head], rest[-1:] + sum(kept[k + 1:], [])
            inner = shrunk(inner, lambda part: fails_with(before + part + after))
            kept[k] = [head, *inner, rest[-1]]
    return sum(kept, [])


def shrink_list(items: list, still_fails: Test, least: int = 0) -> None:
    for item in items[::-1]:
        before = items.copy()
        items.remove(item)
        if len(items) < least or not still_fails():
            items[:] = before


def shrink(program: Program, still_fails: Test) -> None:
    shrink_list(program.rank_counts, still_fails, least=1)
    done = []
    while waiting := [each for each in program.work.called() if each not in done]:
        procedure = waiting[0]

        def fails_with(body: Lines) -> bool:
            procedure.body = body
            return still_fails()

        procedure.body = shrunk(procedure.body, fails_with)
        done.append(procedure)
    shrink_list(program.inputs, still_fails, least=1)
    shrink_list(program.settings, still_fails)
    flags = program.flags[1:]
    for flag in flags:
        program.flags.remove(flag)
        if not still_fails():
            program.flags.append(flag)
