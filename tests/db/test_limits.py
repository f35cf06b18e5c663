"""One budget, from a command's start to its end."""

import duckdb
import pytest
from helpers import ORDERS, cli
from threadpoolctl import threadpool_info, threadpool_limits

import sqlminer
from sqlminer import analyses
from sqlminer.analyses import groups
from sqlminer.cli import output
from sqlminer.db import settings
from sqlminer.deliver import export, summary
from sqlminer.errors import DoesNotFit
from sqlminer.kernel import workers

SHOP = {"basket": "order_id", "item": "sku", "max_size": 2}
COLUMNS = ("--basket", "order_id", "--item", "sku")
LIMITS, HELD = {"memory_limit": "512MiB", "threads": 3}, (2**29, 3)


@pytest.fixture
def spy(monkeypatch):
    """Notes what `look` makes of the arguments, whenever a function is called."""

    def watch(module, name, look):
        seen, function = [], getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *a, **k: seen.append(look(*a)) or function(*a, **k)
        )
        return seen

    return watch


@pytest.mark.parametrize(
    "command",
    [
        ("mine", ORDERS, *COLUMNS, "--max-size", 2),
        ("evaluate", ORDERS, *COLUMNS, "--max-size", 2, "--alpha", 1),
        ("check", ORDERS, *COLUMNS, "--rules", "SELECT 'a' AS antecedent, 'b' AS consequent"),
        ("sessions", ORDERS.with_name("access.log")),
        ("run",),
    ],
    ids=lambda command: command[0],
)
def test_rows_are_printed_within_the_limits(spy, command):
    names = "current_setting('memory_limit'), current_setting('threads')"
    seen = spy(
        output, "_print_table", lambda rows, *_: rows.query("r", f"SELECT {names}").fetchall()
    )
    cli(*command, "--memory-limit", "512MiB", "--threads", 3, input="SELECT 1")
    seen = [(settings.in_bytes(memory), threads) for [(memory, threads)] in seen]
    assert seen == [HELD]


def test_refresh_exports_and_sums_up_within_the_stored_limits(spy, tmp_path):
    sqlminer.mine(ORDERS, out=tmp_path / "m.duckdb", **SHOP, **LIMITS).close()
    exported = spy(export, "write", lambda db, *_: db.resources)
    summed = spy(summary, "describe", lambda model: model.db.resources)
    cli("refresh", "--db", tmp_path / "m.duckdb", "--export-to", tmp_path / "out")
    assert exported == summed == [HELD]


def test_the_callers_connection_has_them_only_while_the_model_works(spy, con):
    before = settings.resources(con)
    model = sqlminer.mine(ORDERS, con=con, **SHOP, **LIMITS)
    seen = spy(summary, "describe", lambda model: model.db.resources)
    model.summary()
    assert (seen, settings.resources(con)) == ([HELD], before)


def test_our_connection_keeps_them_until_the_model_is_closed(tmp_path):
    with duckdb.connect(file := tmp_path / "m.duckdb") as other:
        before = settings.resources(other)
        with sqlminer.mine([[1, 2]], db=file, **LIMITS) as model:
            assert settings.resources(model.con) == HELD
        assert settings.resources(other) == before


def test_a_connection_closed_behind_the_models_back_hinders_no_other_run():
    (first := sqlminer.mine([[1, 2]], **LIMITS)).con.close()
    assert settings.resources(sqlminer.mine([[1, 2]], **LIMITS).con) == HELD
    first.close()


def test_a_models_own_limits_end_with_its_statement():
    script = """CREATE MODEL m OPTIONS (basket = 'b', item = 'i', threads = 1) AS SELECT 1 b, 2 i;
        SELECT current_setting('threads') AS threads"""
    assert cli("run", "--threads", 3, "--format", "csv", input=script).stdout.split()[-1] == "3"


@pytest.mark.parametrize("limit", [None, "512MiB"])
def test_duckdb_and_the_kernel_share_the_limit(spy, limit):
    con = duckdb.connect()
    before = settings.resources(con)
    whole = 2**29 if limit else before[0]
    seen = spy(workers, "mine", lambda *a: a[-1].memory + settings.resources(con.cursor())[0])
    sqlminer.mine(ORDERS, con=con, engine="fpgrowth", memory_limit=limit, **SHOP)
    assert seen == [pytest.approx(whole, rel=0.06)]  # DuckDB shows one decimal
    assert settings.resources(con) == before


def test_sql_has_the_whole_limit_once_the_kernel_gives_up(spy, monkeypatch):
    def give_up(*_):
        raise DoesNotFit

    monkeypatch.setattr(workers, "mine", give_up)
    monkeypatch.setattr("sqlminer.pipeline.Engine", lambda *_: sqlminer.records.Engine("fpgrowth"))
    seen = spy(analyses, "write_model", lambda run, *_: run.db.resources)
    sqlminer.mine(ORDERS, **SHOP, **LIMITS)
    assert seen == [HELD]


def test_the_kernel_runs_where_the_settings_are_locked(con):
    con.execute("SET lock_configuration = true")
    assert len(sqlminer.mine([[1, 2]] * 2, con=con, engine="fpgrowth").rules) == 2


def test_numpy_keeps_to_the_threads(spy):
    import numpy

    def threads(*_):
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    if not threads():
        pytest.skip("this NumPy's BLAS has no threads to set")
    seen = spy(numpy.linalg, "inv", threads)
    with threadpool_limits(2):
        sqlminer.mine(ORDERS, partners=5, threads=1, **SHOP)
        assert (seen, threads()) == ([{1}], {2})


def test_the_summary_counts_verdicts_only_while_they_are_few(monkeypatch):
    model = sqlminer.mine(f"SELECT *, order_id % 2 AS g FROM '{ORDERS}'", by="g", **SHOP)
    assert "Against the other groups: 0 rules stronger" in model.summary()
    monkeypatch.setattr(groups, "_MOST_COMPARISONS", 10)
    monkeypatch.delattr(groups, "GROUPS")
    assert "The view group_differences" in model.summary()
