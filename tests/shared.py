"""Published cases, oracles and real data, read in place from the folder beside the checkout."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "shared"
ABSENT = "the folder ../shared with the published test material is absent"


def path(name):
    """The path of a shared file, such as "data/us_arrests.xlsx"; skips the test without it."""
    if not (FOLDER / name).exists():
        pytest.skip(ABSENT)
    return FOLDER / name


def cases(kind):
    """Parametrize a test's `case` over the published cases of one kind."""
    found = [
        pytest.param(json.loads(file.read_text(encoding="utf-8")), id=file.stem)
        for file in sorted(FOLDER.glob(f"cases/{kind}_*.json"))
    ]
    skipped = [pytest.param(None, marks=pytest.mark.skip(reason=ABSENT))]
    return pytest.mark.parametrize("case", found or skipped)
