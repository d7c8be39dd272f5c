"""Z3 as a program of its own, which answers each line of JSON with one.

It imports nothing of this package, so that it starts quickly. Its argument is the folder of Z3.
"""

import json
import sys
from typing import Any


def answer(script: str, seconds: float) -> tuple[str, dict[str, str]]:
    """Return "sat", "unsat" or "unknown", and after "sat" a fraction near each variable's value."""
    import z3

    solver = z3.Solver()
    solver.set(timeout=int(min(1000 * seconds + 1, 2**31)))
    solver.from_string(script)
    status = str(solver.check())
    model: Any = solver.model() if status == "sat" else []
    values = {each.name(): model[each] for each in model if not each.arity()}
    return status, {
        name: (value.approx(30) if z3.is_algebraic_value(value) else value).as_string()
        for name, value in values.items()
    }


if __name__ == "__main__":
    sys.path.append(sys.argv[1])
    for line in sys.stdin:
        print(json.dumps(answer(*json.loads(line))), flush=True)
