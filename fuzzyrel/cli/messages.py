"""The library's errors in the words of the command line."""

import re

from fuzzyrel.relation.display import printable
from fuzzyrel.remedies import Advice, Message, Remedy

# The readers give each way out twice, as in "id=1 (--id 1)".
_BOTH_SPELLINGS = re.compile(r"(?:\w+=\S* (?:or|and) )?\w+=\S* \((--[^)]*)\)")
# The command line's wording for each piece of the library's advice. {} stands for its value.
_ADVICE = {
    "add_counts": "use --weights max",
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


def _spelt(remedy: Remedy) -> str:
    if isinstance(remedy, Advice):
        return _ADVICE[remedy.name].format(remedy.value)
    option = "-k" if remedy.name == "k" else "--" + remedy.name.replace("_", "-")
    return option if remedy.value is ... else f"{option} {remedy.value}"


def respelt(message: str) -> str:
    """A message with options where it named Python's functions and arguments."""
    text = Message(message).worded(_spelt)
    text = text.replace("symmetric and weights need", "--symmetric and --weights need")
    return _BOTH_SPELLINGS.sub(lambda found: found[1].replace(", ", " or "), text)


def explain(error: Exception) -> str:
    """One line that is safe to show on a terminal."""
    if isinstance(error, OSError) and error.filename:
        return printable(f"{error.filename}: {error.strerror}")
    if isinstance(error, MemoryError) and not str(error):
        return "there is not enough memory"
    return printable(respelt(Message.of(error)))
