import os
import sys

import pytest


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "fuzzyrel --help"),
        ("cluster absent.csv", "absent.csv: No such file"),
        ("cluster sites.csv --linkage median", "ward"),
        ("cluster sites.csv --similarity correlation", "signed_correlation"),
        ("cluster sites.csv --standardize zscore --similarity max_min", "negative data"),
        ("cluster sites.csv --c 9", "at most"),
        ("cluster sites.csv --level nan", "nan"),
        ("cluster sites.csv --level 0.5 --classes 2", "not allowed"),
        ("cluster sites.csv --classes 9", "nearest count is 5"),
        ("cluster sites.csv --max-classes 1", "--max-classes must"),
        ("cluster sites.csv --decimals -1", "--decimals must"),
        ("cluster sites.csv --decimals 2 --linkage ward", "--decimals has no meaning"),
        ("cluster sites.csv --symmetric", "--symmetric has no meaning"),
        ("cluster sites.csv --input distances", "use --input samples"),
        ("cluster sites.csv --similarity cosine --linkage ward", "use --linkage average"),
        ("cluster alike.csv", "square and symmetric"),
        ("cluster alike.csv --input distances", "use --input relation"),
        ("cluster alike.csv --input relation --by xie_beni", "--by has no meaning"),
        ("cluster apart.csv --input distances --c 0", "--c has no meaning"),
        ("cluster apart.csv --input relation", "--weights distance"),
        ("cluster trips.csv --input relation --weights max", "add --symmetric"),
        ("kmeans sites.csv -k 6", "distinct samples"),
        ("kmeans sites.csv --fuzzy --metric manhattan", "no meaning"),
        ("kmeans sites.csv --seed -1", "fuzzyrel: --seed must be at least 0"),
        ("kmeans sites.csv -k 0", "fuzzyrel: -k must be at least 1"),
        ("kmeans sites.csv --c 2", "unrecognized"),
        ("check alike.csv --tnorm best", "lukasiewicz"),
        ("check alike.csv --property nice", "transitive"),
        ("closure trips.csv", "pass --weights max"),
        ("cluster absent.csv --output out.txt", ".xlsx"),
        ("cluster absent.csv --plot out.csv", ".png"),
        ("cluster absent.csv --output nowhere/out.csv", "does not exist"),
        ("cluster sites.csv --output sites.csv", "overwrite the input"),
        ("cluster sites.csv --classes 9 --output out.csv", "no cut"),
    ],
)
def test_bad_options(run, line, words):
    assert words in run.error(line)


@pytest.mark.parametrize(
    ("command", "text", "words"),
    [
        ("cluster", "name,x,y\na,1,2\nb,,3\nc,4,5\n", "row 3, column 2"),
        ("cluster --encoding ascii", "name,x\x1b\na,1\nb,\x1b[2J\nc,4\n", r"\x1b[2J"),
        ("cluster", ",a,b,c\nb,9,0,1\na,0,9,8\nc,8,1,0", "square and symmetric"),
        ("cluster", "name,x,y\na,1,2\n", "at least 2"),
        ("cluster", "n,x\n11,5\n12,3\n13,9\n", "pass --id 1 for ids, or --id none for"),
        ("check", "a,b\nc,d\n", "say with --header or --no-header"),
        ("check", "from,to,p\na,b,0.1\na,b,0.2\n", "use --weights max"),
    ],
)
def test_bad_files(run, save, command, text, words):
    save("t.csv", text)
    assert words in run.error(f"{command} t.csv")


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_no_link_leads_over_another_file(run, save, link):
    link("sites.csv", "link.csv")
    assert "overwrite the input" in run.error("cluster sites.csv --output link.csv")
    save("out.csv", "kept")
    link("out.csv", "link.png")
    assert "of --output" in run.error("cluster sites.csv --output out.csv --plot link.png")


def test_a_failed_picture_leaves_no_table(run, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("fuzzyrel.cli.commands.cluster.ClusterReport.draw", fail)
    assert "memory" in run.error("cluster sites.csv --output out.csv --plot out.png")


def test_too_little_memory(run, monkeypatch):
    monkeypatch.setattr("fuzzyrel.storage.memory.UNCHECKED_BYTES", 0)
    monkeypatch.setattr("fuzzyrel.storage.memory.available_bytes", lambda: 10)
    assert "use --linkage single" in run.error(
        "cluster sites.csv --similarity gaussian --linkage average"
    )
    assert "fuzzyrel cluster --input relation" in run.error("closure alike.csv --tnorm product")


def test_a_missing_extra(run, monkeypatch):
    monkeypatch.delitem(sys.modules, "fuzzyrel.plot", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "[plot]" in run.error("cluster sites.csv --plot out.png")
