"""Looking for a counterexample, and keeping account of what was tried."""

import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from fuzzyrel.connectives import TNorm
from fuzzyrel.laws.cases import SIMPLEST, Cases
from fuzzyrel.laws.claims.claim import Claim, Values
from fuzzyrel.laws.claims.law import Assumptions, Law
from fuzzyrel.laws.outcome import Outcome
from fuzzyrel.relation.display import counted
from fuzzyrel.strategies.matrices import read_count

# Every case is tried with degrees from the first of these grids that gives few enough cases.
GRIDS = (SIMPLEST, SIMPLEST[:2])
# That is, at most this many for one size: enough for one relation on 3 objects, or two on 2.
MOST_GRID_CASES = 20_000
# Once a claim has failed, the next smaller size is sampled again, with this many times the cases.
SECOND_LOOK = 3


def refute(
    claim: Callable[..., object] | Law,
    max_size: int = 6,
    *,
    tnorm: str | TNorm = "min",
    assuming: Assumptions | None = None,
    examples: int = 150,
) -> Outcome:
    """Look for a small, exact counterexample to a claim.

    On each size, the search tries every case with degrees in {0, 1/2, 1} if there are few enough,
    and then a sample of others. It tries the same cases at every call.

    Parameters
    ----------
    claim : callable or Law
        A function that returns a comparison. Each parameter is what its annotation says: a
        `FuzzyRelation`, a `FuzzySet` or a `Degree`. Without one it is a relation, but `alpha` is a
        degree.
    max_size : int, default 6
        The search runs from 1 to this many objects.
    tnorm : str or TNorm, default "min"
        The t-norm that the arguments carry. It must have no roots or logarithms.
    assuming : mapping, optional
        For the name of a relation, the property or properties that it is assumed to have.
    examples : int, default 150
        The most cases in the sample of each size.

    Returns
    -------
    Outcome
        Its status is "refuted", or else "unknown" with an account of what was tried.

    Notes
    -----
    On each size the claim runs at most 20,000 times on the grid, and `examples` times on the
    sample.

    Examples
    --------
    >>> print(refute(lambda R: R @ R == R, assuming={"R": ["transitive"]}, tnorm="product"))
    # refuted for 1 object under product
    from fractions import Fraction
    from fuzzyrel import FuzzyRelation
    R = FuzzyRelation([[Fraction(1, 2)]], tnorm='product')
    """
    checked = Claim(claim, tnorm, assuming)
    require_exact(checked.tnorm)
    return search(checked, max_size, examples, MOST_GRID_CASES)


def require_exact(tnorm: TNorm) -> None:
    """Refuse a t-norm that cannot be computed in fractions."""
    if not tnorm.is_rational:
        raise ValueError(
            f"the {tnorm} t-norm has roots or logarithms, so nothing can be refuted or proved "
            "exactly under it; test the claim on floats, with laws.verify or fuzzyrel.strategies"
        )


class _Trial(NamedTuple):
    """What was tried on one size without finding a counterexample."""

    size: int
    # The grid of degrees that was tried in full, or () if every grid had too many cases.
    grid: Sequence[Fraction]
    # The numbers of cases on that grid, of those that met the assumptions, and of sampled ones.
    on_grid: int
    met: int
    sampled: int


def search(
    claim: Claim, max_size: int, examples: int, most_grid_cases: int, *, exact: bool = True
) -> Outcome:
    """Try one size after another, on fractions or on floats, until a case fails."""
    max_size, examples = read_count(max_size, "max_size"), read_count(examples, "examples")
    trials: list[_Trial] = []
    for size in range(1, max_size + 1):
        try:
            result = _try(Cases(claim, size, exact=exact), claim, examples, most_grid_cases)
        except LookupError as error:
            # A claim that reads R[0, 1] says nothing about one object, so it starts at two.
            if size < max_size and not trials:
                continue
            error.add_note(f"the claim was run on {counted(size, 'object')}, numbered from 0")
            raise
        if isinstance(result, _Trial):
            if result.met or result.sampled:
                trials.append(result)
            continue
        if trials and trials[-1].size == size - 1:
            smaller = find(claim, size - 1, SECOND_LOOK * examples, claim.fails_at, exact=exact)
            size, result = (size - 1, smaller) if smaller else (size, result)
        return Outcome("refuted", size, claim.tnorm, result, "" if exact else "in floats")
    if not trials:
        raise ValueError(
            f"found no relations on up to {max_size} objects that satisfy the assumptions under "
            f"{claim.tnorm}, so there is nothing to try; drop one of them"
        )
    cases = sum(trial.met + trial.sampled for trial in trials)
    reason = _account(trials, cases, max_size, any(claim.assumed.values()), exact)
    return Outcome("unknown", trials[-1].size, claim.tnorm, reason=reason, cases=cases)


def _try(cases: Cases, claim: Claim, examples: int, most_grid_cases: int) -> Values | _Trial:
    """Return a counterexample of one size, or else an account of the search for one."""
    grids = ((grid, cases.on_grid(grid, most_grid_cases)) for grid in GRIDS)
    grid, on_grid = next((each for each in grids if each[1] is not None), ((), None))
    met = sampled = 0
    for values in on_grid or ():
        if claim.fails_at(values):
            return values
        met += 1
    for draw, values in cases.sample(examples, grid):
        if claim.fails_at(values):
            return cases.simplified(draw, claim.fails_at)
        sampled += 1
    return _Trial(cases.size, grid, len(grid) ** cases.degree_count, met, sampled)


def find(
    claim: Claim, size: int, examples: int, wanted: Callable[[Values], bool], *, exact: bool = True
) -> Values | None:
    """Return simple `wanted` arguments that meet a claim's assumptions, if a sample holds any."""
    cases = Cases(claim, size, exact=exact)
    draw = next((draw for draw, values in cases.sample(examples) if wanted(values)), None)
    return None if draw is None else cases.simplified(draw, wanted)


def _account(trials: list[_Trial], cases: int, max_size: int, assumes: bool, exact: bool) -> str:
    """Say in words all that a search without a counterexample tried."""
    parts = []
    for grid in GRIDS:
        if full := [trial for trial in trials if trial.grid == grid]:
            met, total = sum(t.met for t in full), sum(t.on_grid for t in full)
            which = f"with degrees in {{{', '.join(map(str, sorted(grid)))}}} on {_objects(full)}"
            parts.append(
                f"of the {total:,} {which}, all {met:,} that meet the assumptions"
                if assumes
                else f"all {total:,} {which}"
            )
    if sampled := [trial for trial in trials if trial.sampled]:
        count, built = sum(t.sampled for t in sampled), ", built to meet the assumptions" * assumes
        parts.append(f"a sample of {count:,} on {_objects(sampled)}{built}")
    text = f"no counterexample in {counted(cases, 'exact case' if exact else 'float case')}"
    text += f" ({'; '.join(parts)})"
    if missed := sorted({*range(1, max_size + 1)} - {trial.size for trial in trials}):
        text += f". No case was run on {_sizes(missed)}"
    return f"{text}. Other cases may still fail"


def _objects(trials: list[_Trial]) -> str:
    return _sizes([trial.size for trial in trials])


def _sizes(sizes: list[int]) -> str:
    """Put ascending sizes in words, such as "1 to 3 objects"."""
    if len(sizes) == 1:
        return counted(sizes[0], "object")
    if all(larger == smaller + 1 for smaller, larger in itertools.pairwise(sizes)):
        return f"{sizes[0]} to {sizes[-1]} objects"
    return f"{', '.join(map(str, sizes[:-1]))} and {sizes[-1]} objects"
