import runpy
import sys
from pathlib import Path

import matplotlib
import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
# A line that each example prints, and the number of pictures that it writes.
EXPECTED = {
    "backbone": ("hamacher: 169 of 254 ties", 0),
    "conjecture": ("proved for 3 objects under min", 0),
    "diagnosis": ("At least: {'bearing': 0.0, 'shaft': 0.6, 'seal': 0.3}", 0),
    "iris_kmeans": ("3  78.8514  knee", 2),
    "min_against_max": ("complete: classes of [8, 10, 17, 25]", 1),
    "own_clustering": ("equivalence under lukasiewicz", 0),
    "ranking": ("tram > bus > ferry > cable car", 0),
    "relations": ("equivalence under min", 0),
    "workbook": ("Partition of 150 into 2 classes", 2),
}


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_example(script, tmp_path, monkeypatch, capsys):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [str(script)])
    runpy.run_path(str(script), run_name="__main__")
    line, pictures = EXPECTED[script.stem]
    assert line in capsys.readouterr().out and len(list(tmp_path.glob("*.png"))) == pictures
    assert f"({script.name})" in (EXAMPLES / "README.md").read_text(encoding="utf-8")
