"""What the pictures share: axes, colours, and labels that stay text in any script."""

import contextlib
import functools
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgba
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from fuzzyrel.degrees import Array
from fuzzyrel.relation.display import printable, width

GREY, INK = "#8a8a8a", "#222222"
LONGEST_LABEL = 24
# Labels smaller than this, in points, are left out.
LEAST_FONT = 5.0
# The palette leaves out its grey, which marks what belongs to no class.
_PALETTE = matplotlib.colormaps["tab10"]([0, 1, 2, 3, 4, 5, 6, 8, 9])
# Fonts with these words in their names have many letters, so they are tried first.
_LIKELY_FONTS = ("CJK", "Source Han", "YaHei", "PingFang", "Hei", "WenQuanYi", "Song", "Unicode")
# The font that Matplotlib falls back on, which has a box for every letter.
_BOXES = "Last Resort"
NO_FONT = (
    "no installed font has every letter of the labels, so the picture shows some as boxes; install "
    "a font that has them, such as Noto Sans CJK for Chinese, Japanese and Korean, and draw again"
)


def axes(ax: Axes | None, size: tuple[float, float] = (7, 4.8)) -> Axes:
    """Return the given axes, or those of a new figure of `size` inches, without their frame."""
    if ax is None:
        from matplotlib import pyplot  # It is slow to load, and a user's own figure needs none.

        ax = pyplot.figure(figsize=size, layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def colours(classes: ArrayLike) -> Array:
    """Return the colour of each class number, the same in every picture. Outliers are grey."""
    numbers = np.asarray(classes)
    return np.where(numbers[..., None] < 0, to_rgba(GREY), _PALETTE[numbers % len(_PALETTE)])


def short(label: object) -> str:
    """Return a label as printable text, cut to `LONGEST_LABEL` letters."""
    text = printable(label)
    return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"


def as_text(labels: Iterable[str]) -> dict[str, Any]:
    """Return the options that draw labels as they are, in fonts that have their letters.

    It warns if no installed font has one of the letters.
    """
    families = list(matplotlib.rcParams["font.family"])
    missing = {ord(letter) for label in labels for letter in label if not letter.isascii()}
    if missing:
        missing -= _letters(font_manager.findfont(font_manager.FontProperties()))
    for name, path in _fonts() if missing else ():
        if found := missing & _letters(path):
            families.append(name)
            if not (missing := missing - found):
                break
    if missing:
        warnings.warn(NO_FONT, stacklevel=2)
        # Asked for by name, this font draws its boxes without a further warning for each letter.
        families += {f.name for f in font_manager.fontManager.ttflist if _BOXES in f.name}
    return {"parse_math": False, "usetex": False, "fontfamily": families}


def _fonts() -> Iterator[tuple[str, str]]:
    """Yield the name and the file of each font: those that Matplotlib lists, and then newer ones.

    Matplotlib keeps its list from the day it first ran, so the system is searched once that fails.
    """
    manager = font_manager.fontManager

    def usable(fonts: Iterable[font_manager.FontEntry]) -> list[tuple[str, str]]:
        files = {f.name: f.fname for f in fonts if f.style == "normal" and _BOXES not in f.name}
        return sorted(files.items(), key=lambda f: (not any(x in f[0] for x in _LIKELY_FONTS), f))

    yield from usable(manager.ttflist)
    known = len(manager.ttflist)
    for path in sorted({*font_manager.findSystemFonts()} - {f.fname for f in manager.ttflist}):
        with contextlib.suppress(OSError, RuntimeError):  # Such as fonts of bitmaps alone.
            manager.addfont(path)
    yield from usable(manager.ttflist[known:])


@functools.lru_cache(maxsize=8)
def _letters(path: str) -> frozenset[int]:
    """Return the code points that a font file has."""
    try:
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):  # Matplotlib's list of fonts outlives their files.
        return frozenset()


def name_ticks(axis: Axis, labels: Sequence[object]) -> bool:
    """Put labels at 0, 1, …, if there is room to read them all, and tell whether there was."""
    is_x, box = axis is axis.axes.xaxis, axis.axes.bbox
    # The room for one label along the axis, in points.
    room = 72 * (box.width if is_x else box.height) / axis.axes.figure.dpi / max(len(labels), 1)
    if 0.9 * room < LEAST_FONT:
        axis.set_ticks([])
        return False
    texts, size = [short(label) for label in labels], min(0.9 * room, 10)
    widest = max(map(_width, texts), default=0)
    rotation = 90 if is_x and widest * size > room else 0
    axis.set_ticks(range(len(texts)), texts, fontsize=size, rotation=rotation, **as_text(texts))
    return True


def name_points(
    ax: Axes, points: Array, labels: Sequence[object], colour: str | None = None
) -> None:
    """Put each label at the corner of its point where it covers the fewest others."""
    texts, size = [short(label) for label in labels], 9 if len(labels) <= 20 else 7
    options = {"fontsize": size, "color": colour, "textcoords": "offset points", **as_text(texts)}
    ax.autoscale_view()
    places = ax.transData.transform(points.reshape(-1, 2)) * 72 / ax.figure.dpi
    taken = [Bbox([place - 2, place + 2]) for place in places]
    for text, point, place in zip(texts, points, places, strict=True):
        extent = np.array([_width(text), 1]) * size
        boxes = {
            corner: Bbox(np.sort([place + np.multiply(corner, gap) for gap in (3, 3 + extent)], 0))
            for corner in ((1, 1), (1, -1), (-1, 1), (-1, -1))
        }
        (x, y), box = min(boxes.items(), key=lambda each: each[1].count_overlaps(taken))
        taken.append(box)
        ha, va = "left" if x > 0 else "right", "bottom" if y > 0 else "top"
        ax.annotate(text, point, (3 * x, 3 * y), ha=ha, va=va, **options)


def _width(text: str) -> float:
    """Estimate the width of a text, as a multiple of its font size."""
    return 0.6 * width(text)
