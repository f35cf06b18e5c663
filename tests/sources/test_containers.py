"""Frames, matrices, compressed files and folders."""

import pandas as pd
import pytest
from helpers import itemsets, one
from scipy import sparse
from six_baskets import (
    COLUMNS,
    LINES,
    LONG,
    MATRIX,
    NAMES,
    SAVED,
    SIX,
    assert_read_right,
    assert_right,
    read,
)
from xopen import xopen

import sqlminer
from sqlminer import SqlminerError


def test_frames_as_pandas_users_have_them():
    numbers = pd.DataFrame(
        [(k, NAMES.index(i) + 10) for k, i in LINES] + [(6, None)], columns=["order", "item"]
    )
    model = sqlminer.mine(numbers, **COLUMNS)
    assert_right(model, 11, 10)
    assert ("11", "10") in model.rules.project("antecedent, consequent").fetchall()
    assert_right(
        sqlminer.mine(pd.DataFrame(LINES, columns=["order", "item"]).set_index("order"), **COLUMNS)
    )
    assert_read_right(read(pd.DataFrame({"item": map(set, SIX)}), item="item"))
    assert_read_right(read(pd.DataFrame({"item": map(str, SIX)}), item="item"))
    assert_read_right(read(pd.Series(map(frozenset, SIX))))
    onehot = pd.DataFrame(MATRIX, columns=NAMES).astype(pd.SparseDtype(bool, False))
    assert_right(sqlminer.mine(onehot, layout="onehot"))
    for matrix in (MATRIX, MATRIX.astype(int), sparse.coo_matrix(MATRIX)):
        assert_read_right(read(matrix), 1, 0)
    assert_right(sqlminer.mine(MATRIX * 3, layout="onehot"), 1, 0)


@pytest.mark.parametrize("suffix", ["zst", "bz2", "xz"])
def test_compressed_files(tmp_path, suffix):
    for name, content, options in [
        ("lines.csv", LONG, COLUMNS),
        ("orders.json", (SAVED / "nested.json").read_text(), {"item": "line_items.sku"}),
    ]:
        with xopen(tmp_path / f"{name}.{suffix}", "w", threads=0) as packed:
            packed.write(content)
        assert_read_right(read(tmp_path / f"{name}.{suffix}", **options))


def test_a_folder_of_partitioned_parquet(con, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    con.execute(f"COPY (FROM '{file(LONG)}') TO 'sales' (FORMAT parquet, PARTITION_BY (\"order\"))")
    file("", "sales/_SUCCESS")
    assert_right(sqlminer.mine("sales", **COLUMNS))
    (tmp_path / "sales" / "_delta_log").mkdir()
    with pytest.raises(SqlminerError, match="Delta"):
        sqlminer.mine("sales/", **COLUMNS)


def test_decoding_does_not_depend_on_other_packages(file, monkeypatch):
    monkeypatch.setattr("bs4.dammit._chardet_dammit", lambda _: "windows-1250")
    path = file("order,item\n1,paštéta ťava\n".encode("cp1250"))
    with pytest.raises(SqlminerError, match="--encoding"):
        sqlminer.mine(path, **COLUMNS)
    assert one(sqlminer.mine(path, encoding="cp1250", **COLUMNS).items, "item") == "paštéta ťava"
    assert (
        "Windows-1252"
        in sqlminer.mine(file("order,item\n1,café\n".encode("cp1252")), **COLUMNS).summary()
    )


def test_a_frame_of_baskets_whose_numbers_have_gaps():
    frame = pd.DataFrame([[10, 11], [11, 10], [11, None]])
    assert itemsets(sqlminer.mine(frame, layout="baskets")) == {(10,): 2, (11,): 3, (10, 11): 2}


def test_periods_and_intervals_in_a_frame():
    frame = pd.DataFrame(LINES, columns=["order", "item"])
    frame = frame.assign(month=pd.Period("2024-03"), band=pd.cut(frame["order"], 2))
    assert_right(sqlminer.mine(frame, by="month", **COLUMNS))


def test_more_files_than_an_expression_may_be_deep(con, file, tmp_path):
    con.execute("SET max_expression_depth = 150")  # the default of 1,000 would make this slow
    for n in range(160):
        file("gin,tonic\n", f"{n}.txt")
    model = sqlminer.mine(f"{tmp_path}/*.txt", layout="baskets", con=con)
    assert model.items.project("count").fetchall() == [(160,), (160,)]
