"""Side notes, stacked headers, invisible marks and the encodings of small tables."""

import numpy as np
import pytest

from fuzzyrel.files import read_relation, read_table
from tests import shared


@pytest.mark.parametrize(
    "text",
    [
        "u,v,,\n3,2,,\n7,1,,in metres\n5,5,,",
        "u,v\n3,2\n7,1,,in metres\n5,5",
        "u,v,\n3,2,in metres\n7,1,in metres\n5,5,",
        "u,v,comment\n3,2,\n7,1,in metres\n5,5,",
        "u,v,,Legend\n3,2,,\n7,1,,\n5,5,,\n,,,\n,,,in metres",
        "u,v,,,\n3,2,,mean,5\n7,1,,,\n5,5,,,",
        "u,v\n3,2\n7,1\n5,5\n" + ",,,,,,\n" * 50,
    ],
)
def test_side_notes_are_not_read(text_file, monkeypatch, text):
    monkeypatch.setattr("fuzzyrel.files.cells.limits.MAX_CELLS", 30)
    table = read_table(text_file(text))
    assert (table.labels, table.values.tolist()) == ([1, 2, 3], [[3, 2], [7, 1], [5, 5]])
    assert table.skipped_lines or table.unused_columns or "\n,,,,,," in text


def test_a_column_with_gaps_beyond_a_spacer_is_no_side_note(text_file):
    with pytest.raises(ValueError, match=r"row 3, column 4 \('w'\) is empty"):
        read_table(text_file("u,v,,w\n3,2,,8\n7,1,,\n5,5,,\n4,4,,"))


@pytest.mark.parametrize("index", [None, ["p", "q", "r"]])
@pytest.mark.parametrize("index_name", [None, "site"])
@pytest.mark.parametrize(
    "levels",
    [[[1, 2], ["l", "r"]], [["A", "B"], [2019, 2020]], [["A", "B"], ["l", "r"], ["lo", "hi"]]],
)
@pytest.mark.parametrize("named", [False, True])
def test_the_stacked_headers_of_pandas(tmp_path, index, index_name, levels, named):
    pd = pytest.importorskip("pandas")
    columns = pd.MultiIndex.from_product(levels, names=[*"fgh"[: len(levels)]] if named else None)
    values = np.random.default_rng(0).random((3, len(columns)))
    pd.DataFrame(values, index, columns).rename_axis(index_name).to_csv(tmp_path / "t.csv")
    table = read_table(tmp_path / "t.csv")
    assert table.columns == [" ".join(map(str, parts)) for parts in columns]
    assert (table.labels, table.values.tolist()) == (index or [*"012"], values.tolist())


@pytest.mark.parametrize("mark", ["\u200d", "\u200b", "\u200e ", "\ufeff", "\u2060", "\u202c"])
def test_invisible_marks_around_names_are_trimmed(text_file, workbook, mark):
    inner = "می\u200cرود"  # Within a word, such a mark is spelling.
    rows = [["", "a", inner], [f"{mark}a", 1, 0.5], [f"{inner}{mark}", 0.25, 1]]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    for path in text_file(text), workbook(data=rows):
        relation = read_relation(path)
        assert relation.rows == relation.columns == ("a", inner)


def test_a_heading_that_wraps_still_matches_its_row(text_file):
    path = text_file(',"New\nYork",Rio\nNew York,1,0.5\nRio,0.5,1')
    assert read_relation(path).columns == ("New York", "Rio")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Évry Mâcon Créteil Lyon Châlons Alençon Metz Fréjus"),
        ("cp1252", "Málaga León Cádiz Madrid Córdoba Logroño Sevilla Jaén"),
        ("cp1252", "Malmö Göteborg Västerås Örebro Umeå Lund Gävle Borås"),
        ("cp1250", "Łódź Kraków Gdańsk Poznań Wrocław Białystok Toruń Radom"),
        ("cp1251", "Москва Казань Самара Омск Пермь Уфа Тверь Тула"),
        ("cp1253", "Αθήνα Πάτρα Λάρισα Βόλος Χανιά Ρόδος Καβάλα Σέρρες"),
        ("gbk", " ".join(f"方案{i}" for i in range(12))),
        ("gbk", "张伟 王芳 李娜 刘洋 陈静 杨磊 赵敏 黄强"),
        ("big5", " ".join(f"樣本{i}" for i in range(12))),
        ("cp932", " ".join(f"サンプル{i}" for i in range(12))),
        ("cp949", "서울 부산 대구 인천 광주 대전 울산 수원"),
        ("utf-16-le", "Zoë Ann Bo"),
    ],
)
def test_a_few_names_among_many_numbers(text_file, encoding, names):
    rows = (f"{name},{i}1.25,{i}7.51,{i}3.75\r\n" for i, name in enumerate(names.split(), 1))
    path = text_file("name,x,y,z\r\n" + "".join(rows), encoding)
    assert read_table(path).labels == names.split()


@pytest.mark.parametrize("name", ["towns-cp1252.csv", "samples-gbk.csv"])
def test_reported_encodings(name):
    path = shared.path(f"faults/{name}")
    lines = path.read_text(name[:-4].partition("-")[2]).splitlines()
    assert read_table(path).labels == [line.partition(",")[0] for line in lines[1:]]


def test_a_cell_past_the_limit_of_csv(text_file):
    with pytest.raises(ValueError, match="row 3 has a cell of more than 131,072 characters"):
        read_table(text_file(f"name,x\na,1\n{'b' * 140_000},2"))
    assert len(read_table(text_file(f"name,x\na,1\n{'b' * 131_072},2"))) == 2
