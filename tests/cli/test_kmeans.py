import numpy as np
import pytest

from fuzzyrel import read_table


@pytest.fixture(autouse=True)
def three_groups(save):
    rows = (
        f"{name}{i},{x + i * i / 10}"
        for name, x in zip("abc", (0, 50, 99), strict=True)
        for i in range(7)
    )
    save("t.csv", "\n".join(["name,x", *rows]))


def test_the_elbow_chooses_k(run):
    found = run.json("kmeans t.csv")
    assert found["partition"]["classes"] == [[f"{name}{i}" for i in range(7)] for name in "abc"]
    assert [row["k"] for row in found["elbow"]] == list(range(2, 10))


@pytest.mark.parametrize(("metric", "centre"), [("euclidean", 1.3), ("manhattan", 0.9)])
def test_the_metric_decides_the_centre(run, metric, centre):
    assert run.json(f"kmeans t.csv -k 3 --metric {metric}")["centers"][0] == [pytest.approx(centre)]


def test_memberships_are_printed_and_written(run):
    memberships = run.json("kmeans t.csv -k 3 --fuzzy --output out.csv")["memberships"]
    written = read_table("out.csv")
    assert written.values[:, 1:].tolist() == list(memberships.values())
    np.testing.assert_array_equal(written.values[:, 0], 1 + written.values[:, 1:].argmax(axis=1))
    assert "Membership" in run.text("kmeans t.csv --fuzzy")
