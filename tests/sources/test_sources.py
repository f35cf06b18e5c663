"""Every kind of source gives the same model."""

import gzip

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import itemsets, one, spelt
from six_baskets import counts, read

import sqlminer
from sqlminer import SqlminerError

ROWS = {"b": [1, 1, 2, 2, 3], "i": ["A", "B", "A", "B", "A"]}
EXPECTED = {"A": 3, "B": 2, "AB": 2}


def mined(source, **options):
    options = {"basket": "b", "item": "i", "min_count": 1} | options
    return sqlminer.mine(source, **options)


def found(source, **options):
    return spelt(itemsets(mined(source, **options)))


def in_lines(source, **options):
    return spelt(counts(read(source, basket="b", item="i", **options)))


@pytest.fixture
def shop(con):
    con.from_arrow(pa.table(ROWS)).create("lines")
    con.execute('CREATE SCHEMA s; CREATE VIEW s."a view" AS FROM lines')
    con.execute('CREATE TEMP TABLE "order lines" AS FROM lines')
    return con


@pytest.mark.parametrize(
    "source",
    ["lines", 's."a view"', "order lines", "SELECT * FROM lines; -- all", "FROM lines -- é;"],
)
def test_tables_and_queries(shop, source):
    assert in_lines(source, con=shop) == EXPECTED


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_frames(frame):
    assert found(frame(ROWS)) == EXPECTED


def test_categories_are_sorted_as_text():
    frame = pd.DataFrame(ROWS).astype({"i": pd.CategoricalDtype(["B", "A"])})
    assert found(frame) == EXPECTED


def test_relations_of_any_connection(shop):
    assert found(shop.table("lines"), con=shop) == EXPECTED
    assert found(shop.table("lines")) == EXPECTED


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "parquet", "json", "json.gz"])
def test_files_and_globs(shop, tmp_path, suffix):
    for part in range(2):
        shop.execute(f"COPY (FROM lines WHERE b % 2 = {part}) TO '{tmp_path}/p[{part}].{suffix}'")
    assert in_lines(f"{tmp_path}/p*.{suffix}") == EXPECTED
    assert in_lines(tmp_path / f"p[0].{suffix}") == {"A": 1, "B": 1, "AB": 1}


def test_items_keep_their_type_and_order():
    assert (2, 10) in itemsets(sqlminer.mine([{10, 2}], min_count=1))


def test_nan_is_a_missing_item():
    assert itemsets(mined(pl.DataFrame({"b": [1, 1], "i": [1.5, float("nan")]}))) == {(1.5,): 1}


def test_weights_from_a_series():
    model = mined(pa.table(ROWS), item_weights=pd.Series({"A": 1.0, "B": 2.0}))
    assert itemsets(model, "weighted_support")["A", "B"] == 1


def test_a_list_column(con):
    source = "SELECT * FROM (VALUES (['A', 'B']), (['B', 'A']), (['A'])) t(i)"
    assert found(source, con=con, basket=None) == EXPECTED


def test_composite_keys_and_skipped_rows(con):
    source = """FROM (VALUES (1, 11, 'A'), (1, 11, 'B'), (11, 1, 'A'), (1, NULL, 'A'), (2, 2, ' '))
                t(s, r, i)"""
    for basket in (["s", "r"], "S,R"):
        model = mined(source, con=con, basket=basket)
        assert spelt(itemsets(model)) == {"A": 2, "B": 1, "AB": 1}
        assert one(model.run, "baskets, rows_read, rows_skipped") == (3, 5, 2)
    assert "no basket key 1, no item 1" in model.summary()


def test_the_commonest_label_is_shown(file):
    path = file("b,i,name\n1,A,zed\n2,A,zed\n3,A,ay\n1,B,\n")
    model = mined(path, label="name")
    assert itemsets(model, "itemset")["A", "B"] == "zed, B"


def test_codes_stay_text(file):
    codes = ["007", "7", "1.10", "1.1", "NA", "null", "tea"]
    path = file("b,i\n" + "".join(f"1,{code}\n" for code in codes))
    assert found(path, max_size=1) == dict.fromkeys(codes, 1)


def test_where_sees_numbers_while_keys_stay_as_written(file):
    path = file("b,i,q\n1.1,A,10\n1.10,A,9\n2,A,NA\n3,B,-1\n")
    assert found(path, where="q > 2 AND b < 2") == {"A": 2}


def test_awkward_names_and_values_stay_text(con):
    names = ["it's", 'say "x"', "a, b", "'); DROP TABLE t; --", "$item", "%s {0}"]
    frame = pa.table({'the "b", $x': [1] * 6, "i; --": names})
    model = mined(
        frame, con=con, basket='the "b", $x', item="i; --", into="my 'model\"", max_size=1
    )
    assert set(itemsets(model)) == {(name,) for name in names}


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("A\n\nA,B\n , B ,A,,\n,,\n", {}, EXPECTED),
        ("A;B\r\nA\r\nB;A\r\n", {}, EXPECTED),
        ("1 2 \r\n1\r\n2  1\r\n", {}, {"1": 3, "2": 2, "12": 2}),
        ("ice cream\n1 2\n", {}, {"ice cream": 1, "1 2": 1}),
        ("A B\nA\nB A\n", {"separator": "space"}, EXPECTED),
        ('"x,""y""",5" nail\n', {"max_size": 1}, {'x,"y"': 1, '5" nail': 1}),
        ("id,x,y\n1,A,B\n2,A\n2,B\n3,A\n", {"header": True, "basket": "ID"}, EXPECTED),
    ],
)
def test_a_basket_a_line(file, content, options, expected):
    path = file(gzip.compress(content.encode()), "data.dat.gz")
    baskets = read(path, layout="baskets", **options)
    assert spelt(counts(baskets, options.get("max_size"))) == expected
    assert len(baskets) == (3 if len(expected) == 3 else content.count("\n"))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("nowhere.csv", {}, "no file nowhere.csv"),
        ("line", {}, "Did you mean 'lines'"),
        ("lines", {"item": "sku"}, "no column 'sku'.*'b', 'i'"),
        ("lines", {"basket": None}, "basket= and item="),
        ("lines", {"where": "q > 0"}, "(?s)--where.*'b', 'i'"),
        ("lines", {"where": "true); DROP TABLE lines; --"}, "not an SQL expression"),
        ("SELECT 1; DROP TABLE lines", {}, "single SELECT"),
        ("lines", {"sheet": "x"}, "--sheet is for a workbook"),
        (None, {}, "Cannot read a NoneType"),
        pytest.param("x" * 5000, {}, "no file or table", id="long name"),
        ("lines", {"into": "temp"}, "keeps the name"),
        ("lines", {"top": 5, "max_size": 1}, "raise --max-size"),
        (42, {}, "Cannot read a int"),
        (["AB"], {"basket": None, "item": None}, "list or set"),
        ([["A", 1]], {"basket": None, "item": None}, "all be text"),
    ],
)
def test_bad_sources(shop, source, options, message):
    with pytest.raises(SqlminerError, match=message):
        mined(source, con=shop, **options)


@pytest.mark.parametrize("row", ["2,B,extra", "2", '2,"B'])
def test_a_malformed_row_is_named(file, row):
    with pytest.raises(SqlminerError, match=r"Line 3 of .*data.csv"):
        mined(file(f"b,i\n1,A\n{row}\n3,A\n"))


def test_an_open_quote_among_baskets(file):
    with pytest.raises(SqlminerError, match="quote is not closed"):
        sqlminer.mine(file('A,B\nA,"B\n'), layout="baskets")


def test_a_data_file_is_not_a_database(file):
    path = file("b,i\n1,A\n")
    with pytest.raises(SqlminerError, match="not a DuckDB database"):
        mined(path, out=path)
    assert duckdb.read_csv(str(path)).fetchall() == [(1, "A")]


@pytest.mark.parametrize("name", ["orders.csv", "orders.json", "orders.parquet"])
def test_an_empty_file_is_named(file, name):
    with pytest.raises(SqlminerError, match=f"{name} is empty"):
        sqlminer.mine(file("", name), basket="b", item="i")


def test_a_relation_keeps_its_collation_or_is_refused(con):
    con.execute("CREATE TABLE t (b TEXT COLLATE NOCASE, i TEXT)")
    con.execute("INSERT INTO t VALUES ('Ann', 'a'), ('ann', 'b')")
    assert one(sqlminer.mine(con.table("t"), con=con, basket="b", item="i").run, "baskets") == 1
    with pytest.raises(SqlminerError, match=r"'b' has a collation.*con="):
        sqlminer.mine(con.table("t"), basket="b", item="i")


def test_a_glob_skips_what_spark_has_not_committed(con, tmp_path):
    (drafts := tmp_path / "_temporary" / "0").mkdir(parents=True)
    for folder in (tmp_path, drafts):
        con.sql("SELECT 1 AS b, 2 AS i").write_parquet(str(folder / "part.parquet"))
    model = sqlminer.mine(f"{tmp_path}/**/*.parquet", basket="b", item="i")
    assert one(model.run, "rows_read") == 1
