"""Looking for a counterexample with Hypothesis."""

import contextlib
import random
import tempfile
import threading
from collections.abc import Callable, Iterator
from typing import Any

import hypothesis
from hypothesis import configuration
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from fuzzyrel import strategies
from fuzzyrel.degrees.terms import check_deadline
from fuzzyrel.laws.claim import LEVEL, Assumptions, Claim, Law, Values
from fuzzyrel.laws.outcome import Outcome
from fuzzyrel.strategies.matrices import read_count
from fuzzyrel.strategies.shaping import plain_example
from fuzzyrel.tnorms import TNorm

_LOCK = threading.RLock()


def refute(
    claim: Callable[..., Any] | Law,
    max_size: int = 6,
    *,
    tnorm: str | TNorm = "min",
    assuming: Assumptions | None = None,
    examples: int = 150,
) -> Outcome:
    """Look for a small exact counterexample: the status is "refuted", or else "unknown".

    Each parameter of `claim` is a relation on the same objects, but `alpha` is a degree. It tries
    `examples` cases of each size from 1 to `max_size`, the same ones at every call.

    >>> print(refute(lambda R: R @ R == R, assuming={"R": ["transitive"]}, tnorm="product"))
    # refuted for 1 object under product
    from fractions import Fraction
    from fuzzyrel import FuzzyRelation
    R = FuzzyRelation([[Fraction(1, 2)]], tnorm='product')
    """
    checked = Claim(claim, tnorm, assuming)
    require_exact(checked.tnorm)
    return search(checked, max_size, examples)


def require_exact(tnorm: TNorm) -> None:
    if not tnorm.is_rational:
        raise ValueError(
            f"the {tnorm} t-norm has roots or logarithms, so nothing can be refuted or proved "
            "exactly under it; test the claim on floats, with laws.verify or fuzzyrel.strategies"
        )


def search(claim: Claim, max_size: int, examples: int, floats: Any = None) -> Outcome:
    """Try one size after another, on exact degrees or on those of the strategy `floats`."""
    sizes = range(1, read_count(max_size, "max_size") + 1)
    examples = read_count(examples, "examples")
    possible = [size for size in sizes if can_build(claim, size)]
    if not possible:
        raise ValueError(
            f"found no relations on up to {max_size} objects that satisfy the assumptions under "
            f"{claim.tnorm}, so there is nothing to try; drop one of them"
        )
    for size in possible:
        if found := find(claim, size, examples, claim.fails_at, floats):
            # Now that the claim is known to be false, a longer look one size down is worth it.
            if size - 1 in possible and (
                less := find(claim, size - 1, 3 * examples, claim.fails_at, floats)
            ):
                size, found = size - 1, less
            return Outcome("refuted", size, claim.tnorm, found, "in floats" * (floats is not None))
    kind = "exact" if floats is None else "float"
    reason = f"no counterexample among {kind} degrees, up to that size"
    return Outcome("unknown", possible[-1], claim.tnorm, reason=reason)


def can_build(claim: Claim, size: int) -> bool:
    shape = size, size
    return all(plain_example(shape, p, claim.tnorm) is not None for p in claim.assumed.values())


def find(
    claim: Claim, size: int, examples: int, wanted: Callable[[Values], bool], floats: Any = None
) -> Values | None:
    """Simple `wanted` arguments for a claim that satisfy its assumptions, if a search meets any."""
    exact = floats is None
    degrees = strategies.degrees(exact=True) if exact else floats
    arguments = [
        degrees
        if name == LEVEL
        else strategies.relations(
            size, properties=properties, tnorm=claim.tnorm, exact=exact, elements=degrees
        )
        for name, properties in claim.assumed.items()
    ]
    cases = st.tuples(*arguments).map(lambda drawn: dict(zip(claim.assumed, drawn, strict=True)))
    # Each setting that matters is given, or it would come from the user's profile.
    settings = hypothesis.settings(
        max_examples=examples,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
        database=None,
        deadline=None,
        derandomize=False,
        backend="hypothesis",
    )
    errors: list[Exception] = []

    def is_wanted(values: Values) -> bool:
        # Hypothesis would shrink an error too, and wrap it in a report of its own.
        try:
            check_deadline()
            return wanted(values)
        except Exception as error:
            errors.append(error)
            raise _Stop from None

    with _files_aside(), contextlib.suppress(NoSuchExample, _Stop):
        return hypothesis.find(cases, is_wanted, settings=settings, random=random.Random(0))
    if errors:
        raise errors[0]
    return None


class _Stop(BaseException):
    """Leaves a search at once, as Hypothesis lets all but an `Exception` through."""


@contextlib.contextmanager
def _files_aside() -> Iterator[None]:
    """Hypothesis writes caches to the working directory even when it has no database."""
    with _LOCK, tempfile.TemporaryDirectory() as folder:
        home: Any = configuration.storage_directory(intent_to_write=False)
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(getattr(home, "path", home))
