"""Models stored by 0.1.0 open whole, and every command works on them."""

import gzip
import json

import duckdb
import pytest
from helpers import ROOT, cli

import sqlminer

FOLDER = ROOT / "fixtures" / "format1"
ROWS = json.loads(gzip.decompress((FOLDER / "rows.json.gz").read_bytes()))


@pytest.fixture
def old(tmp_path):
    file = tmp_path / "old.duckdb"
    file.write_bytes(gzip.decompress((FOLDER / "models.duckdb.gz").read_bytes()))
    return file


def comparable(rows):
    plain = json.loads(json.dumps(rows, default=str), parse_float=lambda x: f"{float(x):.9g}")
    return sorted(plain, key=repr)


def assert_rows(model, views):
    for view, (columns, *rows) in views.items():
        found = model.view(view).select(*(f'"{column}"' for column in columns))
        assert comparable(found.fetchall()) == comparable(rows), view


@pytest.mark.parametrize("kind", ROWS)
def test_every_view_and_command(old, tmp_path, kind):
    views, where = ROWS[kind], ("--db", old, "--into", kind)
    with sqlminer.load(old, kind) as model:
        assert model.views == sorted(views)
        assert_rows(model, views)
    pair = dict(zip(*views["pairs"][:2], strict=True))

    def rows(*arguments):
        result = cli(*arguments, *where, "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    assert len(rows("show", "rules")) == len(views["rules"]) - 1
    assert cli("show", *where).stdout.count("\n") > 2
    assert rows("recommend", pair["item"], *(["--group", pair["store"]] if "store" in pair else []))
    assert cli("export", *where, "--to", tmp_path / "out").exit_code == 0
    assert len(duckdb.read_parquet(str(tmp_path / "out/rules.parquet"))) == len(views["rules"]) - 1
    assert cli("report", *where, "--to", tmp_path / "page.html").exit_code == 0
    assert (
        views["rules"][1][views["rules"][0].index("rule_id")]
        in (tmp_path / "page.html").read_text()
    )
    first_screen = cli("show", *where).stderr
    assert "stands out" not in first_screen

    assert cli("tune", *where, "--alpha", 1).exit_code == 0
    assert all(
        row["confidence"] == row["direct_confidence"] for row in rows("show", "complex_rules")
    )
    cli("tune", *where, "--alpha", 0.5)

    if kind == "weblog":
        with duckdb.connect(old) as con:
            con.execute("UPDATE weblog._run SET source = ?", [str(FOLDER.parent / "access.log")])
    with sqlminer.refresh(old, kind) as model:
        assert model.rule_changes.fetchall() == []
        assert ("findings" in model.views) == ("`sqlminer refresh` adds" in first_screen)
        assert_rows(model, {v: views[v] for v in views.keys() - {"run", "rule_changes"}})
