"""No command costs a user a table, a file or a model."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import duckdb
import openpyxl
import pytest
from helpers import baskets, cli, itemsets, spelt

import sqlminer
from sqlminer import SqlminerError
from sqlminer.deliver import ownership


@pytest.fixture(scope="module")
def model():
    return sqlminer.mine(baskets("3*AB A"))


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("attached", [False, True])
def test_an_open_database_stays_locked(tmp_path, model, attached, linked):
    file = tmp_path / "rules.csv"  # a name under which every reader and writer would open it
    with sqlminer.mine(baskets("2*AB"), out=tmp_path / "k.duckdb"):
        pass
    (tmp_path / "k.duckdb").rename(file)
    holder = duckdb.connect(":memory:" if attached else file)
    if attached:
        holder.execute(f"ATTACH '{file}' AS k (TYPE duckdb)")
    if linked:
        (tmp_path / "items.csv").hardlink_to(file)
        file = tmp_path / "items.csv"
    for attempt in (
        lambda: sqlminer.mine("t", con=holder, source_db=file),
        lambda: sqlminer.mine(baskets("AB"), con=holder, out=file).close(),
        lambda: sqlminer.load(file),
        lambda: sqlminer.load(file, read_only=False).close(),
        lambda: sqlminer.mine(baskets("AB"), out=file).close(),
        lambda: sqlminer.mine("t", db=file, out=tmp_path / "other.duckdb"),
        lambda: sqlminer.mine(file, layout="baskets"),
        lambda: sqlminer.mine(f"{tmp_path}/rules*", layout="weblog"),
        lambda: sqlminer.mine(baskets("AB"), item_weights=file),
        lambda: model.export(tmp_path, "csv", overwrite=True),
    ):
        with suppress(SqlminerError):
            attempt()
    second = f"import duckdb; duckdb.connect().execute(\"ATTACH '{file}' (TYPE duckdb)\")"
    assert (
        "lock"
        in subprocess.run([sys.executable, "-c", second], capture_output=True, text=True).stderr
    )
    holder.close()


def test_a_database_given_as_the_source_is_named(tmp_path):
    duckdb.connect(tmp_path / "k.duckdb").close()
    with pytest.raises(SqlminerError, match=r"is a DuckDB database.*--db"):
        sqlminer.mine(tmp_path / "k.duckdb", layout="baskets")


def test_a_report_replaces_only_an_untouched_report(model, file):
    page = file("<h1>My site</h1>", "index.html")
    with pytest.raises(SqlminerError, match="--overwrite"):
        model.report(page)
    assert page.read_text() == "<h1>My site</h1>"
    model.report(page, overwrite=True)
    model.report(page)
    page.write_bytes(page.read_bytes().replace(b"</h1>", b", annotated</h1>"))
    with pytest.raises(SqlminerError, match="--overwrite"):
        model.report(page)


def test_a_sheet_added_to_an_export_is_kept(model, tmp_path):
    [path] = model.export(tmp_path, "xlsx")
    book = openpyxl.load_workbook(path)
    book.create_sheet("Notes")
    book.save(path)
    with pytest.raises(SqlminerError, match=r"0\.1\.0.*--overwrite"):
        model.export(tmp_path, "xlsx")
    assert "Notes" in openpyxl.load_workbook(path)
    model.export(tmp_path, "xlsx", overwrite=True)
    assert "Notes" not in openpyxl.load_workbook(path)


def test_a_file_that_only_looks_like_an_export_is_kept(model, file, tmp_path):
    mine = file("run_id,my notes\n", "run.csv")
    with pytest.raises(SqlminerError, match="--overwrite"):
        model.export(tmp_path, "csv")
    assert list(tmp_path.iterdir()) == [mine]
    assert mine.read_text() == "run_id,my notes\n"


@pytest.mark.parametrize("edited", [False, True])
def test_the_file_of_a_view_that_is_gone_is_removed_if_ours(con, model, tmp_path, edited):
    source = "SELECT ['A', 'B'] AS i, DATE '2024-01-01' AS t FROM range(2)"
    sqlminer.mine(source, con=con, item="i", time="t", period="day").export(tmp_path, "csv")
    if edited:
        (tmp_path / "rule_periods.csv").write_text("mine now")
    model.export(tmp_path, "csv")
    assert (tmp_path / "rule_periods.csv").exists() == edited


@pytest.mark.parametrize(
    "damage", ["DELETE FROM t", "UPDATE t SET i = NULL", "UPDATE t SET b = NULL"]
)
def test_an_emptied_source_does_not_empty_the_model(con, damage):
    con.execute("CREATE TABLE t AS SELECT range AS b, unnest(['A', 'B']) AS i FROM range(2)")
    expected = itemsets(sqlminer.mine("t", con=con, basket="b", item="i"))
    con.execute(damage)
    with pytest.raises(SqlminerError, match="left as it was"):
        sqlminer.refresh(con)
    assert itemsets(sqlminer.load(con)) == expected


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("SELECT * FROM 'o.csv' WHERE i <> 'o.csv'", {}),
        ("FROM o.csv", {}),
        ("WITH é AS (FROM read_csv(['./o*.csv'], header = true)) FROM é", {}),
        ("../both.csv", {"where": "i IN (SELECT i FROM 'o.csv')"}),
        ("../both.csv", {"item_weights": "SELECT i, 1 FROM 'o.csv'", "default_weight": 0}),
    ],
)
def test_refresh_reads_the_same_files_from_any_folder(tmp_path, monkeypatch, source, options):
    for month, items in (("jan", "AB"), ("feb", "XY")):
        (tmp_path / month).mkdir()
        (tmp_path / month / "o.csv").write_text("b,i\n" + "".join(f"1,{i}\n" for i in items))
    (tmp_path / "both.csv").write_text("b,i\n1,A\n1,B\n2,X\n2,Y\n")
    monkeypatch.chdir(tmp_path / "jan")
    threshold = {"min_weighted_support": 0.1} if "item_weights" in options else {"min_count": 1}
    file = tmp_path / "m.duckdb"
    sqlminer.mine(source, basket="b", item="i", out=file, **threshold, **options).close()
    monkeypatch.chdir(tmp_path / "feb")
    assert str(tmp_path / "jan") in cli("refresh", "--db", file).stderr.splitlines()[0]
    with sqlminer.load(file) as refreshed:
        assert set(spelt(itemsets(refreshed))) == {"A", "B", "AB"}


def test_a_private_file_stays_private(model, tmp_path):
    def write():
        return [
            *model.export(tmp_path),
            *model.export(tmp_path, "xlsx"),
            model.report(tmp_path / "r.html"),
        ]

    for path in write():
        path.chmod(0o600)
    assert {path.stat().st_mode & 0o777 for path in write()} == {0o600}


def test_two_exports_at_once_are_both_recorded(model, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        with ownership.several_files(tmp_path, ["first.csv"], (), False) as [draft]:
            draft.write_text("a")
            second = pool.submit(model.export, tmp_path)
            with pytest.raises(TimeoutError):
                second.result(0.5)
        written = [path.name for path in second.result()]
    assert set(ownership.written_in(tmp_path)) == {"first.csv", *written}


def test_a_killed_exports_drafts_match_no_glob_and_are_removed(model, tmp_path):
    killed = f"""
import os, pathlib
from sqlminer.deliver import ownership
with ownership.several_files(pathlib.Path({str(tmp_path)!r}), ["rules.csv"], (), False) as [draft]:
    draft.write_text("half")
    os._exit(9)"""
    assert subprocess.run([sys.executable, "-c", killed]).returncode == 9
    assert list(tmp_path.iterdir()) and not list(tmp_path.rglob("*.csv"))
    written = model.export(tmp_path, "csv")
    assert set(tmp_path.iterdir()) == {*written, tmp_path / ".sqlminer.json"}


def test_a_tilde_is_the_home_folder(con, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(tmp_path)
    sqlminer.mine(baskets("2*AB"), out="~/m.duckdb").close()
    options = {"basket": "item_id", "item": "item", "layout": "long", "source_db": "~/m.duckdb"}
    sqlminer.mine("mining.items", con=con, out="~/n.duckdb", **options).close()
    with sqlminer.load("~/m.duckdb") as model:
        model.export("~/x", "csv")
        model.export_again("~/x")
        model.report("~/r.html")
    assert list(tmp_path.iterdir()) == [home]
    assert {path.name for path in home.iterdir()} == {"m.duckdb", "n.duckdb", "x", "r.html"}
    assert not list(home.glob("x/*.parquet"))
