"""Try random cases, and print how to repeat each one that fails."""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import Counter

from tests.kernels import sources
from tests.long.worker import CHECKS, Worker

SHORT_SEED = 1


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.long", description=__doc__)
    parser.add_argument("--seed", type=int, help="the default is random, or fixed with --short")
    parser.add_argument("--only", nargs="+", choices=CHECKS, default=list(CHECKS))
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=float, default=5)
    length.add_argument("--case", type=int, help="run this case alone")
    length.add_argument(
        "--short",
        action="store_true",
        help="run a fixed number of cases of each check, on kernels compiled afresh with bounds "
        "checks, and fail if some kernel is never reached",
    )
    given = parser.parse_args()
    if given.seed is None:
        given.seed = SHORT_SEED if given.short else random.randrange(10**6)
    if not given.short:
        return _run(given, parser.prog)
    os.environ["NUMBA_BOUNDSCHECK"] = "1"
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        return _run(given, parser.prog)


def _run(given, program):
    """Run the cases, print a summary, and return whether anything failed."""
    settings = "".join(
        f"{name}={value} "
        for name, value in os.environ.items()
        if name.startswith("NUMBA_") and name != "NUMBA_CACHE_DIR"
    )
    print(f"seed {given.seed}", flush=True)
    ran, failed, spent = Counter(), Counter(), dict.fromkeys(given.only, 0.0)
    workers = {is_reader: Worker(is_reader) for is_reader in (False, True)}
    for name in _turns(given, spent):
        case, start = given.case or ran[name], time.monotonic()
        fault = workers[CHECKS[name].module == "readers"].run(name, given.seed, case)
        spent[name] += time.monotonic() - start
        ran[name] += 1
        if fault:
            failed[name] += 1
            command = f"{program} --seed {given.seed} --only {name} --case {case}"
            print(f"FAILED: {settings}{command}\n{fault}", flush=True)
    for name in given.only:
        print(f"{name}: {ran[name]:,} cases, {failed[name]:,} failed, {spent[name]:.0f} s")
    for worker in workers.values():
        worker.close()

    missed = []
    if given.short and given.only == list(CHECKS):
        kernels = {f"{path.stem}.{function.name}" for path, _, function in sources.functions()}
        missed = sorted(kernels - workers[False].kernels)
        print(f"kernels: {len(kernels) - len(missed)} of {len(kernels)} reached")
        for name in missed:
            print(f"FAILED: no case reached the kernel {name}; add a check or more cases")
    return bool(failed or missed)


def _turns(given, spent):
    """Yield the check of each next case. A timed run gives each check an equal share of time."""
    if given.short:
        for name in given.only:
            yield from [name] * CHECKS[name].short_cases
    elif given.case is not None:
        yield from given.only
    else:
        while sum(spent.values()) < 60 * given.minutes:
            yield min(spent, key=spent.get)


if __name__ == "__main__":
    sys.exit(main())
