"""Try random cases for some minutes, and print how to repeat each one that fails."""

import argparse
import itertools
import os
import random
import sys
import time
from collections import Counter

from tests.long.worker import CHECKS, Worker


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.long", description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--only", nargs="+", choices=CHECKS, default=list(CHECKS))
    parser.add_argument("--case", type=int, help="run this case alone")
    given = parser.parse_args()
    settings = "".join(f"{k}={v} " for k, v in os.environ.items() if k.startswith("NUMBA_"))
    print(f"seed {given.seed}", flush=True)

    ran, failed, spent = Counter(), Counter(), dict.fromkeys(given.only, 0.0)
    workers = {module: Worker(module) for module in {CHECKS[name] for name in given.only}}
    if given.case is None:
        turns = itertools.takewhile(
            lambda _: sum(spent.values()) < 60 * given.minutes,
            (min(spent, key=spent.get) for _ in itertools.count()),
        )
    else:
        turns = given.only
    for name in turns:
        case, start = given.case or ran[name], time.monotonic()
        fault = workers[CHECKS[name]].run(name, given.seed, case)
        spent[name] += time.monotonic() - start
        ran[name] += 1
        if fault:
            failed[name] += 1
            command = f"{parser.prog} --seed {given.seed} --only {name} --case {case}"
            print(f"FAILED: {settings}{command}\n{fault}", flush=True)
    for name in given.only:
        print(f"{name}: {ran[name]:,} cases, {failed[name]:,} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
