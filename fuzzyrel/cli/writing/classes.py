"""A partition's classes, as text and as JSON."""

from fuzzyrel.cli.writing.text import listing
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.relation.display import counted

# Up to this many objects, all are named.
MOST_NAMED = 60
# With more objects, the list of classes takes at most this many lines.
MOST_LINES = 12


def class_lines(partition: Partition) -> str:
    """List the members of each class or, for many objects, some members of the largest classes."""
    sizes, is_small = partition.sizes, len(partition.labels) <= MOST_NAMED
    largest = sorted(range(len(sizes)), key=lambda number: -sizes[number])
    shown = sorted(largest if is_small else largest[:MOST_LINES])
    lines_each = None if is_small else min(MOST_LINES // len(shown), 3)
    classes = partition.classes
    lines = [
        listing(f"Class {i + 1} ({counted(sizes[i], 'object')})", classes[i], lines_each)
        for i in shown
    ]
    if hidden := len(sizes) - len(shown):
        lines.append(f"Not shown: the smallest {counted(hidden, 'class')}")
    if not is_small:
        lines.append("--output classes.csv gives the class of every object.")
    return "\n".join(lines)


def class_data(partition: Partition) -> dict[str, object]:
    return {
        "classes": [list(map(str, members)) for members in partition],
        "sizes": partition.sizes,
    }
