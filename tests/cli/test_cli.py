import csv
import io
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from unittest import mock

import duckdb
import pytest
from helpers import ORDERS, cli

import sqlminer
from sqlminer.cli import main, run
from sqlminer.options import SPECS
from sqlminer.specs import flag

SHOP = ("mine", ORDERS, "--basket", "order_id", "--item", "product")


def test_summary_goes_to_stderr_and_rules_to_stdout():
    result = cli(*SHOP)
    assert "2,555 baskets, 30 items" in result.stderr
    assert result.stdout.split()[:3] == ["rank", "item", "partner"]


def test_show_filters_sorts_and_limits(tmp_path):
    file = tmp_path / "shop.duckdb"
    everything = json.loads(cli(*SHOP, "--out", file, "--format", "json").stdout)
    clauses = ("--where", "consequent = 'milk'", "--sort", "count DESC", "--limit", 3)
    shown = json.loads(cli("show", "--db", file, *clauses, "--format", "json").stdout)
    counts = sorted(rule["count"] for rule in everything if rule["consequent"] == "milk")
    assert [rule["count"] for rule in shown] == counts[:-4:-1]
    assert all(rule["confidence"] == rule["count"] / rule["antecedent_count"] for rule in shown)
    assert "Did you mean 'pairs'" in cli("show", "pair", "--db", file).stderr
    assert "columns of rules are" in cli("show", "--db", file, "--where", "nope").stderr


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "-2+3", "+x"])
def test_csv_holds_no_formula_and_json_is_exact(name):
    arguments = ("mine", "-", "--layout", "baskets", "--min-count", 1, "--format")
    rows = csv.DictReader(io.StringIO(cli(*arguments, "csv", input=f"{name},b\n").stdout))
    assert {row["antecedent"] for row in rows} == {"'" + name, "b"}
    rows = json.loads(cli(*arguments, "json", input=f"{name},b\n").stdout)
    assert {row["antecedent"] for row in rows} == {name, "b"}


def test_the_table_prints_markup_and_escapes_as_text():
    result = cli("mine", "-", "--layout", "baskets", input="[red]a[/],\x1b[2Jb\n" * 2)
    assert "[red]a[/]" in result.stdout
    assert "\x1b" not in result.stdout


def test_an_error_is_a_message_and_an_exit_code():
    result = cli(*SHOP, "--min-support", 10)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: --min-support")


def test_show_sql_prints_each_step():
    printed = cli(*SHOP, "--show-sql", "--engine", "sql").stderr
    assert "-- apriori.candidates" in printed
    assert "BIT_COUNT" in printed


def test_help_has_examples_and_needs_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "sqlminer", "mine", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "sqlminer mine orders.csv" in result.stdout
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert not imported & {"duckdb", "sqlglot", "numba", "numpy", "pyarrow"}


def test_every_command_takes_a_memory_limit():
    assert [
        name
        for name, command in main.commands.items()
        if "memory_limit" not in [p.name for p in command.params]
    ] == []


def test_the_hint_for_a_table_runs(tmp_path):
    with duckdb.connect(file := tmp_path / "my shop.duckdb") as con:
        con.read_csv(str(ORDERS)).create("lines")
    hint = cli("mine", "lines", "--db", file).stderr.partition("This may fit: sqlminer ")[2]
    assert "2,555 baskets" in cli(*shlex.split(hint)).stderr
    assert "memory_limit" in cli("show", "--db", file, "--memory-limit", "lots").stderr


def test_a_glob_stays_one_argument_on_windows(monkeypatch, tmp_path, capsys):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"b,i\n{name},x\n{name},y\n")
    arguments = ["mine", str(tmp_path / "*.csv"), "--basket", "b", "--item", "i"]
    monkeypatch.setattr(sys, "argv", ["sqlminer", *arguments])
    monkeypatch.setattr("sqlminer.cli.gc", mock.Mock())
    windows = mock.Mock(wraps=os, environ=os.environ)
    windows.name = "nt"
    for module in ("click.core",):
        monkeypatch.setattr(f"{module}.os", windows)
    with pytest.raises(SystemExit, match="0"):
        run()
    assert "2 baskets" in capsys.readouterr().err


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    for name in ("home", "work"):
        (tmp_path / name).mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home := tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "work")
    columns = {"basket": "b", "item": "i"}
    cli("run", "--db=~/s.duckdb", input="CREATE TABLE t AS SELECT 1 b, unnest(['x', 'y']) i")
    with sqlminer.mine("t", db="~/s.duckdb", out=Path("~/m.duckdb"), min_count=1, **columns) as m:
        assert m.report("~/r.html") == home / "r.html"
        m.export("~/x")
    sqlminer.refresh("~/m.duckdb", source_db="~/s.duckdb", export_to="~/y").close()
    assert "Checked 2 rules" in cli("check", "t", "--db=~/s.duckdb", "--rules=~/m.duckdb").stderr
    assert cli("show", "--db=~/m.duckdb").exit_code == 0
    assert cli("sessions", ORDERS.with_name("access.log"), "--db=~/w.duckdb").exit_code == 0
    made = {"s.duckdb", "m.duckdb", "w.duckdb", "r.html", "x", "y"}
    assert {path.name for path in home.glob("[!.]*")} == made
    assert list(Path().iterdir()) == []


def test_help_leads_with_a_dozen_options_and_breaks_no_name():
    brief, whole = (cli("mine", flag).stdout for flag in ("--help", "--help-all"))
    assert len(re.findall(r"^  --", brief, re.M)) == 13 and brief.count("\n") < 40
    assert all(f"\n  {flag(name)}" in whole for name in SPECS)
    for name in main.commands:
        assert not re.search(r"\w-$", cli(name, "--help").stdout + whole, re.M)


def test_the_package_lists_only_its_public_names():
    assert dir(sqlminer) == sorted(sqlminer.__all__)
    assert all(callable(getattr(sqlminer, name)) for name in dir(sqlminer))


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--min-count", 20, "--value", "price"),
        ("--min-count", 20, "--bundles", "--by", "store"),
        ("--top", 50, "--across", "family", "--time", "ordered_at", "--period", "month"),
    ],
)
def test_the_printed_rules_are_the_same_whether_or_not_they_are_stored(tmp_path, options):
    command = ("mine", ORDERS, "--basket", "order_id", "--item", "sku", "--format", "csv", *options)
    unstored, stored = cli(*command), cli(*command, "--out", tmp_path / "shop.duckdb")
    assert unstored.stdout.count("\n") > 20
    assert unstored.stdout == stored.stdout
    assert unstored.stderr.splitlines()[:-1] == stored.stderr.splitlines()[:-1]
