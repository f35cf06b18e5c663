import json
from datetime import date

import pytest
from helpers import itemsets
from six_baskets import read

import sqlminer
from sqlminer import SqlminerError

NAMES = {"basket": "b", "item": "i", "min_count": 1}


def items_read(source, **options):
    return sorted(set().union(*read(source, **options)))


def items(model):
    return sorted(item for (item,) in model.items.project("item").fetchall())


@pytest.mark.parametrize(
    ("times", "options", "first"),
    [
        (["03-04-2024", "03-25-2024"], {}, date(2024, 3, 4)),
        (["03-04-24", "05-04-24"], {"date_format": "day-first"}, date(2024, 4, 3)),
        (["2024-03-04T23:00:00Z"] * 2, {"time_zone": "Asia/Tokyo"}, date(2024, 3, 5)),
        (["03-04-2023", "03-25-2024"], {"where": "year(t) = 2024 AND z LIKE '1%'"}, date(2024, 3, 25)),
    ],
)  # fmt: skip
def test_dates_in_json_are_read_as_in_a_csv(file, times, options, first):
    rows = [{"b": at, "i": "tea", "t": time, "z": "12"} for at, time in enumerate(times)]
    rows += [row | {"i": "milk"} for row in rows]
    path = file(json.dumps(rows), "lines.json")
    model = sqlminer.mine(path, **NAMES, time="t", lifespan=True, **options)
    assert itemsets(model, "valid_from")["milk", "tea"] == first


@pytest.mark.parametrize(
    "codes",
    [
        ["10-11-12", "10-11-13"],
        ["03:16", "10:11"],
        [f"550E8400-E29B-41D4-A716-44665544000{n}" for n in (0, 1)],
    ],
)
def test_text_in_json_stays_text(file, codes):
    flat = file("\n".join(json.dumps({"b": 1, "i": code}) for code in codes), "flat.json")
    assert items_read(flat, **NAMES) == codes
    nested = file(json.dumps([{"lines": [{"UUID": code} for code in codes]}]), "nested.json")
    assert items_read(nested, item="lines.UUID", min_count=1) == codes
    lists = file(json.dumps([codes, codes]), "lists.json")
    assert items_read(lists, layout="baskets", min_count=1) == codes


def test_no_value_is_lost_to_a_key_in_another_case(file, tmp_path):
    file('{"b": 1, "i": "03:16"}', "1.json")
    file('{"b": 1, "I": "10:11"}', "2.json")
    with pytest.raises(SqlminerError, match="letter case"):
        sqlminer.mine(f"{tmp_path}/*.json", **NAMES)


@pytest.mark.parametrize("format", ["parquet", "json", "csv"])
def test_only_folders_below_the_named_one_are_partitions(con, tmp_path, format):
    folder = tmp_path / "i=run7" / "n=0" / "sales"
    for n, pair in ((9, ["gin", "tonic"]), (10, ["milk", "tea"])):
        (path := folder / f"n={n}" / f"part.{format}").parent.mkdir(parents=True)
        con.execute(f"COPY (SELECT {n} AS b, unnest({pair}) AS i) TO '{path}'")
    assert items_read(path, **NAMES) == ["milk", "tea"]
    sources = {"parquet": [folder, f"{folder}/*/*"], "json": [f"{folder}/**/*.json"], "csv": []}
    for source in sources[format]:
        assert items_read(source, **NAMES, where="n > 9") == ["milk", "tea"]


@pytest.mark.parametrize("mark", [".hoodie/x", "_delta_log/x", "metadata/v1.metadata.json"])
def test_a_table_with_superseded_rows_is_refused_however_it_is_named(con, tmp_path, mark):
    table = tmp_path / "lake" / "sales"
    for path in (table / mark, table / "data" / "part.parquet"):
        path.parent.mkdir(parents=True)
        con.execute(f"COPY (SELECT 1 AS b, 'tea' AS i) TO '{path}' (FORMAT parquet)")
    for source in (table, table / "data", table.parent, f"{table}/**/*.parquet"):
        with pytest.raises(SqlminerError, match="sales is a Delta, Iceberg or Hudi table"):
            sqlminer.mine(source, **NAMES)


@pytest.mark.parametrize("fuzzy", [False, True])
def test_huge_numbers_in_the_wide_layout(con, fuzzy):
    rows = con.sql("SELECT 1e17 + 16 * (range % 3) AS x, 2e20 AS y FROM range(9)")
    model = sqlminer.mine(rows, layout="wide", fuzzy=fuzzy, min_count=1)
    assert [item[0] for item in items(model)] == ["x", "x", "x", "y"]


def test_dates_before_year_1_in_the_kernel(con):
    rows = con.sql("""
        SELECT b, i, make_date(CAST(b % 3 * 40 - 44 AS INTEGER), 3, 15) AS t
        FROM range(90) AS baskets(b), range(6) AS items(i) WHERE hash(b, i // 2) % 3 = 0
    """).to_arrow_table()
    expected = [
        sorted(sqlminer.mine(rows, **NAMES, time="t", engine=engine).findings.project("round(expected, 6)").fetchall())
        for engine in ("sql", "fpgrowth")
    ]  # fmt: skip
    assert expected[0] == expected[1] != []
