"""A single degree as text."""

import numpy as np


def format_degree(value: object, digits: int = 4) -> str:
    """Return a degree to some significant digits, or to more where those would round it to 1."""
    if not isinstance(value, float | np.floating):
        return str(value)
    number = float(str(value))  # Through text, a float32 gains no false digits.
    for count in range(digits, 17):
        text = f"{number:.{count}g}"
        if text != "1" or number == 1:
            return text
    return repr(number).removesuffix(".0")
