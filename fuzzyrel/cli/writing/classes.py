"""A partition's classes by name, and the notes on them."""

from typing import Any

from fuzzyrel.cli.writing.text import listing
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.relation.display import counted

# Past so many objects, the classes share so many lines.
MOST_NAMED, MOST_LINES = 60, 12


def class_lines(partition: Partition) -> str:
    sizes, is_small = partition.sizes, len(partition.labels) <= MOST_NAMED
    largest = sorted(range(len(sizes)), key=lambda number: -sizes[number])
    shown = sorted(largest if is_small else largest[:MOST_LINES])
    each = None if is_small else min(MOST_LINES // len(shown), 3)
    classes = partition.classes
    lines = [
        listing(f"Class {i + 1} ({counted(sizes[i], 'object')})", classes[i], each) for i in shown
    ]
    if hidden := len(sizes) - len(shown):
        lines.append(f"Not shown: the smallest {counted(hidden, 'class')}")
    if not is_small:
        lines.append("--output classes.csv gives the class of every object.")
    return "\n".join(lines)


def class_data(partition: Partition) -> dict[str, Any]:
    return {
        "classes": [list(map(str, members)) for members in partition],
        "sizes": partition.sizes,
    }
