"""Models stored by every release open whole, and every command works on them."""

import gzip
import json
import re
import shutil

import duckdb
import pytest
from helpers import ROOT, cli

import sqlminer

FIXTURES = ROOT / "fixtures"
FORMATS = ("format1", "format2")
ROWS = {
    (format, kind): views
    for format in FORMATS
    for kind, views in json.loads(
        gzip.decompress((FIXTURES / format / "rows.json.gz").read_bytes())
    ).items()
}
every_model = pytest.mark.parametrize(("format", "kind"), ROWS)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Each format's file, byte for byte as its release wrote it."""
    folder = tmp_path_factory.mktemp("released")
    for format in FORMATS:
        packed = (FIXTURES / format / "models.duckdb.gz").read_bytes()
        (folder / f"{format}.duckdb").write_bytes(gzip.decompress(packed))
    return folder


@pytest.fixture
def old(released, tmp_path, format, kind):
    """A copy with one model left. DuckDB reads every model's views each time it opens a file."""
    file = shutil.copy(released / f"{format}.duckdb", tmp_path / "old.duckdb")
    others = [other for its_format, other in ROWS if its_format == format and other != kind]
    with duckdb.connect(file) as con:
        con.execute("".join(f'DROP SCHEMA "{other}" CASCADE;' for other in others))
    return file


def comparable(rows):
    plain = json.loads(json.dumps(rows, default=str), parse_float=lambda x: f"{float(x):.9g}")
    return sorted(plain, key=repr)


def assert_rows(model, views):
    for view, (columns, *rows) in views.items():
        found = model.view(view).select(*(f'"{column}"' for column in columns))
        assert comparable(found.fetchall()) == comparable(rows), view


def first_row(view):
    return dict(zip(*view[:2], strict=True))


@every_model
def test_every_view(released, format, kind):
    with sqlminer.load(released / f"{format}.duckdb", kind) as model:
        assert model.views == sorted(ROWS[format, kind])
        assert_rows(model, ROWS[format, kind])
        assert "Found" in model.summary()


@every_model
def test_every_command(old, tmp_path, format, kind):
    views, where = ROWS[format, kind], ("--db", old, "--into", kind)

    def rows(*arguments):
        result = cli(*arguments, *where, "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    main = "rules" if "rules" in views else "itemsets"
    assert len(rows("show", main)) == len(views[main]) - 1
    first_screen = cli("show", *where)
    assert first_screen.stdout.count("\n") > 2
    assert cli("export", *where, "--to", tmp_path / "out").exit_code == 0
    assert len(duckdb.read_parquet(str(tmp_path / f"out/{main}.parquet"))) == len(views[main]) - 1
    if format == "format1":
        assert "stands out" not in first_screen.stderr

    if "rules" in views:
        pair = first_row(views["pairs"])
        group = [f"--group={pair[name]}" for name in ("store", "half") if name in pair]
        assert rows("recommend", pair["item"], *group)
        assert cli("report", *where, "--to", tmp_path / "page.html").exit_code == 0
        listed = re.search(
            r'id="data-rules"[^>]*>(.*)</script>', (tmp_path / "page.html").read_text()
        )
        assert sorted(json.loads(listed[1])["count"]) == sorted(
            int(r["count"]) for r in rows("show", "rules")
        )

        assert cli("tune", *where, "--alpha", 1).exit_code == 0
        assert all(
            row["confidence"] == row["direct_confidence"] for row in rows("show", "complex_rules")
        )
        cli("tune", *where, "--alpha", 0.5)

    if kind == "weblog":
        with duckdb.connect(old) as con:
            con.execute("UPDATE weblog._run SET source = ?", [str(FIXTURES / "access.log")])
    with sqlminer.refresh(old, kind) as model:
        if (format, kind) == ("format2", "refreshed"):  # it keeps the last change that it found
            assert_rows(model, {"rule_changes": views["rule_changes"]})
        elif "rules" in views:
            assert model.rule_changes.fetchall() == []
        gained = "findings" in model.views and "findings" not in views
        assert gained == ("`sqlminer refresh` adds" in " ".join(first_screen.stderr.split()))
        # These two now leave out what noise, or a single basket, could have made.
        stricter = views.keys() & {"findings", "partners"}
        assert_rows(model, {v: views[v] for v in views.keys() - {"run", "rule_changes"} - stricter})
        if "findings" in stricter:
            before = {row[views["findings"][0].index("rule_id")] for row in views["findings"][1:]}
            assert {id for (id,) in model.findings.project("rule_id").fetchall()} <= before
