"""Asking Z3 whether a condition on terms can hold."""

import contextlib
import importlib.util
import json
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

from fuzzyrel.degrees import terms
from fuzzyrel.degrees.symbolic import expanded
from fuzzyrel.degrees.terms import Node

_OPERATORS = {"product": "*", "where": "ite", "at_most": "<=", "and": "and", "not": "not"}
_PRELUDE = """
(define-fun least ((x Real) (y Real)) Real (ite (<= x y) x y))
(define-fun greatest ((x Real) (y Real)) Real (ite (<= x y) y x))
(define-fun divide ((x Real) (y Real)) Real (ite (= y 0.0) 0.0 (/ x y)))
"""


class Solver:
    """Z3 in a process that is ended at `deadline`, since its own time-out is only a request."""

    def __init__(self, deadline: float) -> None:
        found = importlib.util.find_spec("z3")
        if found is None or found.origin is None:
            raise ImportError('laws.prove needs Z3; install it with pip install ".[prove]"')
        program, z3_home = Path(__file__).with_name("z3_process.py"), Path(found.origin).parents[1]
        self._deadline = deadline
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", program, z3_home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        seconds = min(deadline - time.monotonic(), threading.TIMEOUT_MAX)
        self._timer = threading.Timer(seconds, self._process.kill)
        self._timer.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._timer.cancel()
        with contextlib.suppress(OSError), self._process:
            self._process.kill()

    def ask(
        self, condition: Node, unknowns: Sequence[Node], seconds: float = float("inf")
    ) -> tuple[str, dict[Node, Fraction]]:
        """Return Z3's "sat", "unsat" or "unknown", and after "sat" degrees for the unknowns."""
        names = {node: f"x{index}" for index, node in enumerate(unknowns)}
        question = _script(condition, names), min(seconds, self._deadline - time.monotonic())
        with contextlib.suppress(OSError):
            print(json.dumps(question), file=self._process.stdin, flush=True)
        reply = self._process.stdout.readline()
        terms.check_deadline()
        if not reply:
            raise RuntimeError(f"Z3 stopped without an answer. {self._process.stderr.read()}")
        status, model = json.loads(reply)
        return status, {node: Fraction(model.get(name, 0)) for node, name in names.items()}


def _script(condition: Node, names: dict[Node, str]) -> str:
    """Write SMT-LIB that asserts a condition, with each of its shared parts bound once."""
    bindings: list[str] = []

    def bind(node: Node, arguments: list[str]) -> str:
        terms.check_deadline()
        bindings.append(f"(let ((t{len(bindings)} {_written(node, arguments)}))")
        return f"t{len(bindings) - 1}"

    root = terms.fold(expanded(condition, {}), bind, dict(names))
    degrees = (f"(declare-const {x} Real) (assert (<= 0.0 {x} 1.0))" for x in names.values())
    return " ".join([_PRELUDE, *degrees, "(assert", *bindings, root, ")" * len(bindings), ")"])


def _number(value: Fraction) -> str:
    if value < 0:
        return f"(- {_number(-value)})"
    return f"(/ {value.numerator}.0 {value.denominator}.0)"


def _written(node: Node, arguments: list[str]) -> str:
    """Write one node as SMT-LIB, given the names of its arguments."""
    match node.kind:
        case "number":
            return _number(node.value)
        case "truth":
            return str(node.value).lower()
        case "degree":
            return arguments[0]
        case "sum":
            constant, weights = node.value
            scaled = (f"(* {_number(w)} {x})" for w, x in zip(weights, arguments, strict=True))
            return f"(+ {_number(constant)} {' '.join(scaled)})"
        case "min" | "max" | "divide":
            name = {"min": "least", "max": "greatest"}.get(node.kind, node.kind)
            *others, last = arguments
            return "".join(f"({name} {x} " for x in others) + last + ")" * len(others)
        case kind if kind in _OPERATORS:
            return f"({_OPERATORS[kind]} {' '.join(arguments)})"
    raise TypeError(
        f"the claim uses {node.value}, which cannot be translated for Z3; a proof takes the "
        "claim's own parameters with + - * /, whole powers, np.minimum, np.maximum and np.where"
    )
