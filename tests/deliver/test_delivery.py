"""Exports, and the notebook view."""

import csv

import duckdb
import openpyxl
import pytest
from helpers import ORDERS, one

import sqlminer
from sqlminer import SqlminerError
from sqlminer.deliver import files, workbook

NAMES = ["=1+1", "{=2}", "</script><img src=x onerror=document.title='run'>", "<b>bold</b> & co"]


@pytest.fixture(scope="module")
def awkward():
    return sqlminer.mine([NAMES] * 9 + [["other"]] * 30, min_count=2, max_size=2)


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_files_have_scalar_columns_and_the_runs_id(awkward, tmp_path, format):
    awkward.export(tmp_path, format)
    written = awkward.export(tmp_path, format)
    assert sorted(tmp_path.iterdir()) == sorted([*written, tmp_path / ".sqlminer.json"])
    for path in written:
        rows = duckdb.sql(f"FROM '{path}'")
        assert rows.project("run_id").fetchall() == [(one(awkward.run, "run_id"),)] * len(rows)
        assert not any(str(type).endswith("]") for type in rows.types)
        assert len(rows) == len(awkward.view(path.stem))
    if format == "csv":
        with (tmp_path / "items.csv").open() as file:
            assert "'=1+1" in [row["item"] for row in csv.DictReader(file)]


def test_a_workbook_holds_no_formula(awkward, tmp_path):
    awkward.export(tmp_path, "xlsx")
    book = openpyxl.load_workbook(awkward.export(tmp_path, "xlsx")[0])
    assert {row[2].value for row in book["items"]} >= set(NAMES)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {*"snbd"}


def test_a_failed_export_changes_no_file_and_a_users_file_is_kept(awkward, tmp_path, monkeypatch):
    awkward.export(tmp_path, "csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    write = files.write

    def fail_late(db, rows, format, path):
        if "format_version" in db.columns(rows):
            raise OSError("full")
        write(db, rows, format, path)

    monkeypatch.setattr(files, "write", fail_late)
    with pytest.raises(SqlminerError, match="full"):
        sqlminer.mine([["A", "B"]] * 2).export(tmp_path, "csv")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    (tmp_path / "items.csv").write_text("my,own\n")
    with pytest.raises(SqlminerError, match="not an export"):
        awkward.export(tmp_path, "csv")


def test_an_export_is_what_its_name_says(awkward, tmp_path):
    assert "rules" in openpyxl.load_workbook(*awkward.export(tmp_path / "b.xlsx"))
    for name, format in (("c.xlsx", "csv"), ("rules.csv", None), ("rules.csv", "csv")):
        with pytest.raises(SqlminerError, match="says otherwise"):
            awkward.export(tmp_path / name, format)
    with pytest.raises(SqlminerError, match="says otherwise"):
        sqlminer.mine([["A"]], out=tmp_path / "rules.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["b.xlsx"]


def test_a_grouped_export_has_unique_keys_and_no_secret(tmp_path):
    source = f"SELECT * FROM '{ORDERS}' WHERE 'secret' <> sku"
    options = {"where": "sku <> 'secret'", "item_weights": ORDERS.with_name("prices.csv"), "top": 9}
    model = sqlminer.mine(source, basket="order_id", item="sku", by="store", **options)
    written = [*model.export(tmp_path, "csv"), model.report(tmp_path / "report.html")]
    for name, key in (("items", "item_id"), ("rules", "rule_id"), ("groups", "group_id")):
        keys = duckdb.read_csv(str(tmp_path / f"{name}.csv")).project(key).fetchall()
        assert len(set(keys)) == len(keys) > 0
    assert len(duckdb.read_csv(str(tmp_path / "item_groups.csv"))) == 90
    keys = model.rules.project("rule_key, antecedent, consequent").distinct()
    assert len(keys) == len(keys.project("rule_key").distinct()) < len(model.rules)
    for path in written:
        assert "'secret'" not in path.read_text()
        assert str(ORDERS.parent) not in path.read_text()


def test_what_a_workbook_cannot_hold_is_refused_first(awkward, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_fill", None)
    with pytest.raises(SqlminerError, match="32,767 characters"):
        sqlminer.mine([["x" * 32_768, "y"]] * 2).export(tmp_path, "xlsx")
    monkeypatch.setattr(workbook, "_SHEET_ROWS", 20)
    with pytest.raises(SqlminerError, match="rule_items has more rows"):
        awkward.export(tmp_path, "xlsx")
    assert list(tmp_path.iterdir()) == []


def test_a_notebook_shows_the_summary_and_rules_as_text(awkward):
    html = awkward._repr_html_()
    assert "39 baskets" in html
    assert "&lt;b&gt;bold" in html
    assert "<img" not in html


def test_a_refresh_exports_in_the_format_that_is_there(file, tmp_path):
    path, model, folder = file("A,B\nA,B\n"), tmp_path / "m.duckdb", tmp_path / "out"
    with sqlminer.mine(path, layout="baskets", out=model) as first:
        first.export(folder, "csv")
    file("A,C\nA,C\n")
    sqlminer.refresh(model, export_to=folder).close()
    assert ",A,C," in (folder / "rules.csv").read_text()
    assert not list(folder.glob("*.parquet"))


def test_a_note_in_an_export_names_no_folder(file, tmp_path):
    model = sqlminer.mine(file("b,i\n1,café\n".encode("cp1252")), basket="b", item="i")
    model.export(tmp_path / "out", "csv")
    run = (tmp_path / "out" / "run.csv").read_text()
    assert "data.csv is not UTF-8" in run
    assert tmp_path.name not in run
