"""Fortran as lists of lines, whose indentation shows their nesting."""

import re

Lines = list[str]


def block(head: str, body: Lines, tail: str) -> Lines:
    return [head, *("  " + line for line in body), tail]


def guarded(condition: str, body: Lines, orelse: Lines | None = None) -> Lines:
    lines = block(f"if ({condition}) then", body, "end if")
    return lines[:-1] + block("else", orelse, "end if") if orelse else lines


def do(control: str, body: Lines) -> Lines:
    return block(f"do {control}", body, "end do")


def plus(text: str, offset: int) -> str:
    if text.lstrip("-").isdigit():
        return str(int(text) + offset)
    return f"{text}{offset:+}" if offset else text


def words(lines: Lines) -> set[str]:
    return set(re.findall(r"\w+", " ".join(lines)))
