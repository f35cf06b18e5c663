"""A missing cell means the same in every column and source."""

from datetime import datetime

import pandas as pd
import pytest
from helpers import rules
from six_baskets import COLUMNS, LINES

import sqlminer
from sqlminer import SqlminerError, sources
from sqlminer.api.mining import working
from sqlminer.db.render import Renderer
from sqlminer.db.steps import ANY, Topic
from sqlminer.options import Options
from sqlminer.records import Shape
from sqlminer.sources.missing import is_missing

MARKS = [
    "NA",
    "n/a",
    "#N/A",
    "NULL",
    "null",
    "None",
    "NaN",
    "nan",
    "NaT",
    "<NA>",
    "\\N",
    "-",
    "#REF!",
]


def test_python_and_sql_agree(con):
    values = ["0", "-1", "Nan", "Nat", "Namibia", "A", "#1", "\\n"]
    for cell in ["", " ", *MARKS, *values]:
        kept = Renderer("duckdb").statement(Topic("cells").unless_missing(column=cell))
        assert con.sql(f"SELECT {kept} IS NULL").fetchall() == [(cell not in values,)], cell
        assert is_missing(cell) == (cell not in values), cell


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_values_times_and_customers(con, tmp_path, suffix):
    rows = [(key, item, "2.5", "2024-03-01", "c1") for key, item in LINES]
    rows += [(100 + n, "tea", mark, mark, mark) for n, mark in enumerate(MARKS)]
    frame = pd.DataFrame(rows, columns=["order", "item", "v", "t", "who"])
    con.from_df(frame).query("f", f"COPY f TO '{tmp_path}/f.{suffix}'")
    model = sqlminer.mine(tmp_path / f"f.{suffix}", value="v", time="t", customer="who", **COLUMNS)
    assert f"no number in {len(MARKS)} of the rows" in model.summary()
    assert rules(model, "consequent_value")[("milk",), ("tea",)] == (7.5,)
    options = Options.parse({"time": "t", "customer": "who", **COLUMNS})
    with working(tmp_path / f"f.{suffix}", None, None, None, options) as db:
        lines = sources.read(db, tmp_path / f"f.{suffix}", options, Shape.of(options))
        found = {(r.customer, r.moment) for r in db.rows(ANY.everything(source=lines.table))}
    assert found == {("c1", datetime(2024, 3, 1)), (None, None)}


@pytest.mark.parametrize("value", ["price", "qty * price"])
def test_a_stray_word_is_named_with_its_line(file, value):
    rows = [f"{key},{item},call,1,$2.50\n" for key, item in LINES]
    rows[4] = rows[4].replace("$2.50", "call")
    path = file("Sales\n\norder,item,note,qty,price\n" + "".join(rows))
    with pytest.raises(SqlminerError, match=r"'price' has 'call' in line 8 of .*cell\.$"):
        sqlminer.mine(path, value=value, **COLUMNS)


def test_a_stray_word_in_a_frame_is_named_with_its_row():
    frame = pd.DataFrame(LINES, columns=["order", "item"]).assign(price="2")
    frame.loc[2, "price"] = "free"
    with pytest.raises(SqlminerError, match="'free' in row 3"):
        sqlminer.mine(frame, value="price", **COLUMNS)
