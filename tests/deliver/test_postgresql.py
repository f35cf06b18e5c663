"""PostgreSQL as the place for an export, and the nightly job."""

import secrets

import pytest
from adbc_driver_postgresql import dbapi
from helpers import ORDERS, cli, every_row, one
from postgres import PASSWORD

import sqlminer
from sqlminer import SqlminerError
from sqlminer.deliver import postgresql, workbook

SHOP = {"basket": "order_id", "item": "sku", "min_count": 20}
FLAGS = ("--basket", "order_id", "--item", "sku", "--min-count", 20)


def test_the_nightly_job_keeps_no_password_and_its_readers_views(pg, tmp_path, monkeypatch):
    db, said = tmp_path / "shop.duckdb", []

    def run(*arguments, fails=False):
        result = cli(*arguments)
        assert result.exit_code == fails, result.stderr
        said.append(result.output)
        return result.stderr

    run(
        "mine",
        "lines",
        "--source-db",
        pg.url,
        *FLAGS,
        "--time",
        "ordered_at",
        "--last",
        200,
        "--out",
        db,
    )
    run("export", "--db", db, "--to", pg.url)
    reader = "r" + secrets.token_hex(4)
    pg.run(
        "CREATE VIEW mine AS SELECT * FROM mining.rules",
        f"CREATE ROLE {reader}",
        f"GRANT SELECT ON mining.rules TO {reader}",
    )
    assert pg.rows("SELECT count(*) FROM mine WHERE antecedent = 'new'") == [(0,)]
    assert pg.rows(
        "SELECT col_description('mining.rules'::regclass, 2), pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'mining.rules'::regclass"
    ) == [("Identifies the rule; the same in every run.", "PRIMARY KEY (rule_id)")]
    pg.run(
        "INSERT INTO lines SELECT order_id, ordered_at, store, 'new' FROM lines WHERE sku = 'P01'"
    )
    assert "PGPASSWORD" in run("refresh", "--db", db, fails=True)
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    with dbapi.connect(pg.url) as dashboard, dashboard.cursor() as cursor:
        cursor.executescript("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        old = cursor.execute("SELECT count(*) FROM mine").fetchall()
        run("refresh", "--db", db, "--export-to", pg.bare)
        assert cursor.execute("SELECT count(*) FROM mine").fetchall() == old
    assert pg.rows(
        "SELECT confidence FROM mine WHERE antecedent = 'new' AND consequent = 'P01'"
    ) == [(1,)]
    assert pg.rows(f"SELECT has_table_privilege('{reader}', 'mining.rules', 'SELECT')") == [(True,)]

    changes = pg.rows("SELECT rule_id, change, verdict FROM mining.rule_changes ORDER BY 1")
    assert "Nothing is new" in run(
        "refresh", "--db", db, "--source-db", pg.url, "--export-to", pg.url
    )
    assert (
        pg.rows("SELECT rule_id, change, verdict FROM mining.rule_changes ORDER BY 1")
        == changes
        != []
    )
    run("report", "--db", db, "--to", tmp_path / "page.html")
    stored = db.read_bytes() + (tmp_path / "page.html").read_bytes()
    assert PASSWORD not in "".join(said) + stored.decode("latin-1") + str(
        pg.rows("SELECT * FROM mining.run")
    )


def test_a_failure_changes_nothing_on_either_side(pg, con):
    model = sqlminer.mine("lines", source_db=pg.url, con=con, **SHOP)
    model.export(pg.url)
    before, exported = (
        every_row(model),
        pg.rows("SELECT run_id, count(*) FROM mining.rules GROUP BY 1"),
    )
    cut_off = "SELECT order_id, CASE WHEN n = 6000 THEN pg_terminate_backend(pg_backend_pid())::text ELSE sku END AS sku FROM (SELECT *, row_number() OVER () AS n FROM lines) AS l"
    for source, url, cause in [
        ("nowhere", pg.url, '"nowhere" does not exist'),
        ("lines", pg.url.replace(PASSWORD, "wr0ng"), "password authentication failed"),
        ("lines", pg.url.replace(PASSWORD, "wr0ng%zz"), "percent-encoded"),
        (cut_off, pg.url, "terminat|connection"),
    ]:
        with pytest.raises(SqlminerError, match=cause) as error:
            sqlminer.mine(source, source_db=url, con=con, **SHOP)
        assert "wr0ng" not in str(error.value) and PASSWORD not in str(error.value)
    assert every_row(model) == before

    other = sqlminer.mine(ORDERS, **SHOP | {"min_count": 100})
    pg.run(f"CREATE ROLE {(guest := 'g' + secrets.token_hex(4))} LOGIN PASSWORD '{PASSWORD}'")
    with pytest.raises(SqlminerError, match="permission denied"):
        other.export(pg.url.replace("owner", guest))
    pg.run("ALTER TABLE mining.run ADD CHECK (min_count < 50)")  # the last table to be written
    with pytest.raises(SqlminerError, match="check constraint"):
        other.export(pg.url)
    pg.run("COMMENT ON TABLE mining.pairs IS 'mine now'")
    with pytest.raises(SqlminerError, match="'pairs', which sqlminer did not make"):
        other.export(pg.url)
    assert pg.rows("SELECT run_id, count(*) FROM mining.rules GROUP BY 1") == exported


def test_an_export_loses_nothing_that_users_added(pg):
    model = sqlminer.mine(ORDERS, by="store", catalog=ORDERS.with_name("categories.csv"), **SHOP)
    model.export(pg.url)
    for added, undone, cause in [
        (
            "ALTER TABLE mining.rules ADD note text DEFAULT 'x'",
            "UPDATE mining.rules SET note = NULL",
            "column 'note'",
        ),
        (
            "CREATE TABLE notes (id text REFERENCES mining.rules ON DELETE CASCADE)",
            "DROP TABLE notes",
            "into 'notes'",
        ),
    ]:
        pg.run(added)
        with pytest.raises(SqlminerError, match=cause):
            model.export(pg.url)
        pg.run(undone, "ALTER TABLE mining.rules ALTER note DROP DEFAULT")
    sqlminer.mine(ORDERS, **SHOP).export(pg.url)
    assert pg.rows("SELECT count(store), count(*) > 0 FROM mining.rules") == [(0, True)]


def test_columns_change_only_when_nobody_is_reading(pg, monkeypatch):
    monkeypatch.setattr(postgresql, "_PATIENCE", 0)
    sqlminer.mine(ORDERS, **SHOP).export(pg.url)
    numbered = sqlminer.mine(f"SELECT order_id, sku[2:]::INT AS sku FROM '{ORDERS}'", **SHOP)
    with dbapi.connect(pg.url) as dashboard, dashboard.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM mining.rules").fetchall()
        with pytest.raises(SqlminerError, match="still reading"):
            numbered.export(pg.url)
    pg.run("CREATE VIEW mine AS SELECT item FROM mining.pairs")
    with pytest.raises(SqlminerError, match="Drop the view"):
        numbered.export(pg.url)
    pg.run("DROP VIEW mine")
    numbered.export(pg.url)
    assert pg.rows("SELECT min(item) FROM mining.items") == [(1,)]


def test_a_refresh_exports_the_views_that_are_there(pg, con, tmp_path):
    model = sqlminer.mine(ORDERS, con=con, by="store", **SHOP)
    for place in (pg.url, tmp_path, book := tmp_path / "other" / "book.xlsx"):
        model.export(place, views=["rule_groups"])
        run_id = one(sqlminer.refresh(con, export_to=place).run, "run_id")
        if place == pg.url:
            assert pg.rows("SELECT DISTINCT run_id FROM mining.rule_groups") == [(run_id,)]
        elif place == book:
            assert workbook.sheets(book) == ["rule_groups", "run"]
        else:
            assert con.sql(f"SELECT DISTINCT run_id FROM '{place}/*.parquet'").fetchall() == [
                (run_id,)
            ]
            assert len(list(place.glob("*.parquet"))) == 2


@pytest.mark.parametrize(
    "to", ["host=x password=secret", "postgresql:/u:secret@x/d.html", "z.csv.gz", "z.ods"]
)
def test_what_is_no_folders_name_is_refused_and_no_password_shown(tmp_path, monkeypatch, to):
    monkeypatch.chdir(tmp_path)
    model = sqlminer.mine([["A", "B"]])
    for deliver in (model.export, model.report):
        with pytest.raises(SqlminerError) as error:
            deliver(to)
        assert "secret" not in str(error.value)
    assert list(tmp_path.iterdir()) == []


def primary_keys(pg):
    return dict(
        pg.rows(
            "SELECT relname::text, pg_get_constraintdef(k.oid) FROM pg_class AS c "
            "LEFT JOIN pg_constraint AS k ON conrelid = c.oid AND contype = 'p' "
            "WHERE relnamespace = 'mining'::regnamespace AND relkind = 'r'"
        )
    )


def test_every_table_has_a_key_and_can_be_published(pg):
    pg.run("CREATE PUBLICATION everything FOR ALL TABLES")
    options = SHOP | {"min_count": 60, "time": "ordered_at", "engine": "sql"}
    source = f"SELECT *, hash(order_id) % 50 AS who FROM '{ORDERS}'"
    plain = sqlminer.mine(source, customer="who", within=30, partners=3, **options)
    grouped = sqlminer.mine(ORDERS, by="store", period="month", **options)
    for model in (plain, grouped, plain):  # a key gains group_id, and loses it again
        model.export(pg.url, views=model.views)
        assert all(primary_keys(pg).values())
    assert primary_keys(pg)["partners"] == "PRIMARY KEY (item, partner)"
    pg.run("ALTER TABLE mining.partners DROP CONSTRAINT partners_pkey")  # as 0.2.0 left it
    plain.export(pg.url)
    assert primary_keys(pg)["partners"] == "PRIMARY KEY (item, partner)"


def test_items_too_long_for_a_key_can_be_published(pg):
    pg.run("CREATE PUBLICATION everything FOR ALL TABLES")
    for item in ("B", secrets.token_hex(3000), secrets.token_hex(3000)):
        sqlminer.mine([["A", item]], min_count=1).export(pg.url, views=["complex_rules"])
        assert pg.rows("SELECT partner FROM mining.complex_rules WHERE item = 'A'") == [(item,)]


def test_long_column_names_are_cut_and_stay_distinct(pg):
    long = "é" * 40
    catalog = f"SELECT 'A' AS item, 'x' AS {long}1, 'y' AS {long}2"
    model = sqlminer.mine([["A", "B"]], catalog=catalog)
    for _ in range(2):
        model.export(pg.url)
        assert pg.rows("SELECT * FROM mining.items WHERE item = 'A'")[0][-2:] == ("x", "y")


@pytest.mark.parametrize("type", ["DATE", "TIMESTAMP", "TIMESTAMPTZ"])
def test_infinite_times_stay_infinite(pg, type):
    pg.run("CREATE PUBLICATION everything FOR ALL TABLES")
    ends = "('A', 'infinity'), ('B', '-infinity'), ('C', '2024-01-01'), ('D', NULL)"
    catalog = f"SELECT item, ends::{type} AS ends FROM (VALUES {ends}) AS t(item, ends)"
    model = sqlminer.mine([list("ABCD")], catalog=catalog)
    for _ in range(2):
        model.export(pg.url)
        found = pg.rows("SELECT left(ends::text, 10) FROM mining.items ORDER BY item")
        assert found == [("infinity",), ("-infinity",), ("2024-01-01",), (None,)]


def test_a_column_that_is_named_like_one_of_postgresqls_own(pg):
    sqlminer.mine([["A"]], catalog="SELECT 'A' AS item, 7 AS xmin").export(pg.url)
    assert pg.rows("SELECT xmin_ FROM mining.items") == [(7,)]
