"""Breaking text and lists of names into lines that fit a screen."""

import textwrap
from collections.abc import Sequence

from fuzzyrel.relation.display import printable, width

WIDTH, INDENT = 100, "    "
_ROOM_FOR_THE_REST = len(" and 1,000,000 more")


def wrapped(sentences: str) -> str:
    return textwrap.fill(sentences, WIDTH, break_on_hyphens=False)


def listing(head: str, names: Sequence[object], most_lines: int | None = None) -> str:
    """List names after a head, without splitting any, and count those past `most_lines`."""
    lines = [f"{head}:"]
    for index, name in enumerate(names):
        rest = len(names) - index
        item = f" {printable(name)}," if rest > 1 else f" {printable(name)}"
        is_last_line = len(lines) == most_lines
        room = WIDTH - _ROOM_FOR_THE_REST if is_last_line and rest > 1 else WIDTH
        if index and width(lines[-1] + item) > room:
            if is_last_line:
                lines[-1] = f"{lines[-1][:-1]} and {rest:,} more"
                break
            lines.append(INDENT[1:])
        lines[-1] += item
    return "\n".join(lines)
