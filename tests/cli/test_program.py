"""The command among terminals, pipes and pictures."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from fuzzyrel.cli import progress
from fuzzyrel.kernels import threads

ODD_LABELS = "name,x,y\n北京,1,2\n[red]$x^$,2,9\n\x1b[2J,8,4\n=1+1,9,5\n"


def process(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    )


def test_a_small_table_loads_nothing_heavy(run):
    imports = process("-X", "importtime", "-m", "fuzzyrel", "cluster", "sites.csv").stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "fuzzyrel.cli.cluster" in loaded
    assert not loaded & {"numba", "sympy", "pandas", "matplotlib", "scipy.stats", "rich"}


def test_an_ascii_terminal(save):
    save("t.csv", ODD_LABELS)
    done = process("-m", "fuzzyrel", "kmeans", "t.csv", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, "") and r"\u5317" in done.stdout


def test_a_closed_pipe(run):
    reading, writing = os.pipe()
    os.close(reading)
    done = process("-m", "fuzzyrel", "check", "alike.csv", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, "")


def test_an_interrupt_writes_nothing(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("fuzzyrel.cli.outputs._save_picture", interrupt)
    monkeypatch.setattr("fuzzyrel.cli.outputs.check", lambda _: None)
    before = set(os.listdir())
    assert run("cluster sites.csv --output out.csv --plot out.png") == (130, "", "")
    assert set(os.listdir()) == before


@pytest.mark.parametrize("command", ["cluster --steps", "kmeans -k 2 --fuzzy"])
def test_labels_stay_text(run, save, command):
    save("t.csv", ODD_LABELS)
    report = run.text(f"{command} t.csv")
    assert "\x1b" not in report and "[red]$x^$" in report


@pytest.mark.parametrize(
    "line",
    [
        "cluster sites.csv --classes 4",
        "cluster apart.csv --input distances",
        "kmeans sites.csv --fuzzy",
        "kmeans sites.csv -k 2 --columns air,soil",
        "check alike.csv",
        "closure alike.csv",
    ],
)
def test_pictures(run, line):
    pytest.importorskip("matplotlib")
    run.text(line, "--plot", "out.svg")
    assert 'id="axes_1"' in Path("out.svg").read_text("utf-8")


def test_missing_letters_give_one_note(run, save):
    pytest.importorskip("matplotlib")
    save("t.csv", "name,x\na\U0010fffd,1\nb\U0010fffc,2\nc,9\n")
    status, _, err = run("cluster t.csv --encoding utf-8 --plot out.png")
    assert status == 0 and err.count("\n") == 1 and "font" in err


def test_the_bar_waits_for_a_terminal_and_for_long_work(capsys, monkeypatch):
    with progress.progress_bar("work"):
        assert threads.progress.get() is None
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "DELAY_SECONDS", 3600)
    with progress.progress_bar("work"):
        threads.progress.get()(0.5)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    with progress.progress_bar("work"):
        for _ in range(1000):
            if "work" in capsys.readouterr().err:
                return
            time.sleep(0.02)
    pytest.fail("no bar appeared")
