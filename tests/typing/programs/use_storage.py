from typing import assert_type

from fuzzyrel import FuzzyRelation
from fuzzyrel.extension import require_memory


def main(R: FuzzyRelation) -> None:
    assert_type(R.storage, str)
    require_memory(8 * R.shape[0] ** 3, "a table of all triples", "use fewer objects")
    require_memory(1e9, what="a table", alternative="use fewer objects")
    require_memory("8 GB", "a table", "use fewer objects")  # type: ignore[arg-type]
    require_memory(1e9, "a table")  # type: ignore[call-arg]
