"""The library's errors and notes in the words of the command line.

A message carries its ways out as data (see `fuzzyrel.remedies`). A `Keyword` becomes the option of
the same name, and an `Advice` is looked up in `ADVICE`.
"""

from argparse import Namespace
from collections.abc import Iterable

from fuzzyrel.clustering.notes import Note
from fuzzyrel.relation.display import printable
from fuzzyrel.remedies import Advice, Keyword, Message, Remedy

# The command line's wording for each piece of the library's advice. {} stands for its value.
ADVICE = {
    "add_counts": "use --weights max",
    "as_array": "",
    "as_relation": "use --input relation",
    "check_property": "ask with --property {}",
    "mean_of_directions": "Correct it, or pass --directions mean for the mean of the two",
    "negative_distance": (
        "Correct it or, if these are correlations, pass --input relation --weights abs_correlation "
        "for |r|, or --input relation --weights signed_correlation for (1 + r) / 2"
    ),
    "no_dense_similarity": "use --linkage single, which needs no such matrix",
    "not_ward": (
        "use --linkage average, or samples with --similarity euclidean, or --input distances"
    ),
    "smaller_relation": (
        "use fewer objects, or find the cuts with fuzzyrel cluster --input relation --symmetric"
    ),
    "standardize": "--standardize {}",
    "zero_diagonal": "",
}


def worded(message: str) -> str:
    """Return a message with an option for each of its remedies. All other text stays as it is."""
    return Message(message).worded(_spell)


def worded_notes(notes: Iterable[str], options: Namespace) -> list[str]:
    """Word the notes on a result, and leave out any remedy that the command has no option for."""
    texts = []
    for note in notes:
        if (
            isinstance(note, Note)
            and isinstance(note.remedy, Keyword)
            and note.remedy.name not in options
        ):
            note = note.finding
        texts.append(worded(note))
    return texts


def _spell(remedy: Remedy) -> str:
    """Word one remedy. The values True and False give flags, such as --header and --no-header."""
    if isinstance(remedy, Advice):
        return ADVICE[remedy.name].format(remedy.value)
    name = remedy.name.replace("_", "-")
    if remedy.value is False:
        return f"--no-{name}"
    option = "-k" if name == "k" else f"--{name}"
    return option if remedy.value is ... or remedy.value is True else f"{option} {remedy.value}"


def explain(error: Exception) -> str:
    """Return an error as one line that is safe to show on a terminal."""
    if isinstance(error, OSError) and error.filename:
        return printable(f"{error.filename}: {error.strerror}")
    if isinstance(error, MemoryError) and not str(error):
        return "there is not enough memory"
    return printable(worded(Message.of(error)))
