"""What a refresh cannot repeat safely, it refuses."""

import traceback

import duckdb
import pytest
from helpers import cli

import sqlminer
from sqlminer import SqlminerError

COLUMNS = {"basket": "b", "item": "i", "min_count": 1}
SECRET = "hunter2hunter2"


@pytest.fixture
def months(tmp_path, monkeypatch):
    """Two folders with a file of one name, and the first is the current one."""
    for month, items in (("feb", "XY"), ("jan", "AB")):
        (tmp_path / month).mkdir()
        monkeypatch.chdir(tmp_path / month)
        (tmp_path / month / "o.csv").write_text("b,i\n" + "".join(f"1,{i}\n" for i in items))
    return tmp_path / "jan", tmp_path / "feb"


def items(model):
    return {item for (item,) in model.items.project("item").fetchall()}


READINGS = [
    ("", "FROM read_csv('{}o' || '.csv')", None),
    ("", "FROM read_csv(format('{}{{}}.csv', 'o'))", None),
    ("", "FROM read_csv('{}../jan/' || 'o.csv')", None),
    ("", "FROM read_csv(format('{}{{}}/{{}}', '.', 'o.csv'))", None),
    ("CREATE VIEW v AS FROM '{}o.csv'", "v", None),
    ("CREATE VIEW v AS FROM read_csv(['{}o.csv'], header = true)", "main.V", None),
    ("CREATE VIEW v AS FROM read_csv('{}*.csv'); CREATE VIEW \"a b\" AS FROM v", "a b", None),
    ("CREATE MACRO m() AS TABLE FROM '{}o.csv'", "FROM m()", None),
    ("CREATE VIEW v AS FROM '{}o.csv'", "t", "i IN (SELECT i FROM v)"),
]


@pytest.mark.parametrize("absolute", [False, True])
@pytest.mark.parametrize(("setup", "source", "where"), READINGS)
def test_another_folder_gives_the_same_file_or_an_error(
    con, months, monkeypatch, setup, source, where, absolute
):
    jan, feb = months
    start = f"{jan}/" if absolute else ""
    con.execute(f"CREATE TABLE t AS FROM '../*/o.csv'; {setup.format(start)}")
    sqlminer.mine(source.format(start), con=con, where=where, **COLUMNS)
    monkeypatch.chdir(feb)
    if not absolute:
        with pytest.raises(SqlminerError, match=r"mined in the folder .*jan"):
            sqlminer.refresh(con)
        monkeypatch.chdir(jan)
    assert items(model := sqlminer.refresh(con)) == {"A", "B"}
    assert "folder" not in model.run.columns  # which is exported


@pytest.mark.parametrize(
    "text",
    [
        f"host=nowhere password={SECRET}",
        f"host=nowhere password=' || '{SECRET}",
        f"https://files.invalid/a.csv?X-Amz-Signature={SECRET}",
        f"https://files.invalid/a.csv?token=' || '{SECRET}",
    ],
)
@pytest.mark.parametrize("place", ["source", "where", "comment", "value", "catalog"])
def test_a_secret_is_not_stored_and_refresh_says_so(tmp_path, file, text, place):
    lines = file("b,i\n1,A\n1,B\n")
    given = {
        "source": f"/* café */ FROM '{lines}' WHERE i <> 'lake/*/o.csv' AND i <> '{text}'",
        "where": f"i <> '{text}'",
        "comment": f"i <> '' /* it's {text} */",
        "value": f"len('{text}')",
        "catalog": f"SELECT 'A' AS i, 1 AS shelf WHERE i <> '{text}'",
    }
    model = tmp_path / "m.duckdb"
    option = "where" if place == "comment" else place
    sqlminer.mine(**{"source": lines, option: given[place]}, out=model, **COLUMNS).close()
    assert SECRET.encode() not in model.read_bytes()
    with duckdb.connect(model) as con:
        assert SECRET not in str(con.sql("FROM mining._run").fetchall())
    result = cli("refresh", "--db", model)
    assert (result.exit_code, "CREATE SECRET" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    "where",
    [
        "has_password = 'true'",
        "/* é */ token=5 /* b */",
        "has_password = (b > 0)",
        "i <> 'password=' || b",
    ],
)
def test_a_column_named_like_a_secret_is_none(con, where):
    source = "SELECT 1 AS b, 'A' AS i, true AS has_password, 5 AS token"
    sqlminer.mine(source, con=con, where=where, **COLUMNS)
    assert items(sqlminer.refresh(con)) == {"A"}


def test_stars_of_the_users_own_are_no_secret(con):
    sqlminer.mine("SELECT 1 AS b, unnest(['A', '***']) AS i", con=con, **COLUMNS)
    assert items(sqlminer.refresh(con)) == {"A", "***"}


TEXT = f"'password={SECRET}'"


@pytest.mark.parametrize(
    "job",
    [
        lambda con: sqlminer.mine(f"SELECT {TEXT} AS b, FROM FROM", **COLUMNS),
        lambda con: sqlminer.mine(f"SELECT 1 AS b, {TEXT}::INT AS i", **COLUMNS),
        lambda con: sqlminer.mine(f"SELECT 1 AS order_id, 'a' AS sku WHERE sku <> {TEXT}"),
        lambda con: sqlminer.mine("SELECT 1 AS b, 2 AS i", where=f"{TEXT} = = 1", **COLUMNS),
        lambda con: sqlminer.check([[1]], rules=f"SELECT {TEXT}::INT, 2"),
        lambda con: sqlminer.mine([[1, 2]]).recommend(f"SELECT 1 b, {TEXT}::INT i", basket="b", item="i"),
        lambda con: sqlminer.sql(con, f"SELECT {TEXT}::INT"),
    ],
)  # fmt: skip
def test_no_error_shows_a_secret(con, job):
    with pytest.raises(SqlminerError) as error:
        job(con)
    assert "hunter" not in "".join(traceback.format_exception(error.value))
