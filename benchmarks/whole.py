"""The whole job, in a new process: from a CSV file to all its rules as CSV."""

import compileall
import subprocess
import sys
import tempfile
from fractions import Fraction
from functools import partial
from math import ceil
from pathlib import Path

import duckdb

import sqlminer
from benchmarks import data
from benchmarks.timing import medians, table

CONFIDENCE = "0.3"
DEMO = Path(__file__).parents[1] / "fixtures/orders.csv"
MINE = ["-m", "sqlminer", "mine", "--basket", "basket", "--item", "item"]
JOBS = [("demo", "0.01"), ("online_retail", "0.006"), (1_000_000, "0.002"), (10_000_000, "0.002")]


def whole(repeats):
    # pip has done this for the peers, but does not for a checkout.
    compileall.compile_dir(Path(sqlminer.__file__).parent, quiet=1)
    row = table("Data", "Support", "Rules", "Polars and rusket", "sqlminer", "Ratio")
    for name, support in JOBS:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "lines.csv")
            rules, seconds = _race(file, ceil(Fraction(support) * write(name, file)), repeats)
        shown = f"Quest, {name:,} rows" if isinstance(name, int) else name
        peer, ours = seconds["peer"], seconds["sqlminer"]
        row(shown, f"{float(support) * 100:g}%", rules, peer, ours, ours / peer)


def options(repeats):
    row = table("New process, `--top 1000`", "Seconds", "Beside", "Seconds", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "lines.csv")
        top = [*MINE, file, "--top", 1000]
        load = (
            "import duckdb, sys; duckdb.execute('CREATE TABLE t AS FROM read_csv(?)', sys.argv[1:])"
        )
        rich = ["--label", "product", "--where", "quantity > 1", "--value", "quantity * price",
                "--time", "time", "--period", "month"]  # fmt: skip
        for name, title, more, other, beside in (
            (10_000_000, "Quest, 10 million rows, with a label, a filter, values and months", rich,
             "DuckDB loads the file", ["-c", load, file]),
            ("online_retail", "Online Retail, `--partners 100`", ["--partners", 100], "without it", top),
        ):  # fmt: skip
            write(name, file)
            runs = {"ours": partial(_run, [*top, *more]), "other": partial(_run, beside)}
            ours, theirs = medians(runs, repeats).values()
            row(title, ours, other, theirs, ours / theirs)


def write(name, file):
    """Writes a shop's export that has the columns basket and item, and gives its number of baskets."""
    with duckdb.connect() as con:
        con.execute("SET enable_progress_bar = false")
        if name == "demo":
            lines = con.read_csv(str(DEMO)).project("* RENAME (order_id AS basket, sku AS item)")
        elif name == "online_retail":
            data.load(con, name)
            lines = con.table("lines")
        else:
            lines = data.order_lines(con, name)
        lines.write_csv(str(file))
        return lines.aggregate("count(DISTINCT basket)").fetchall()[0][0]


def _race(file, count, repeats):
    peer = [Path(__file__).with_name("peer_job.py"), file, "basket", "item", count, CONFIDENCE]
    ours = [*MINE, file, "--min-count", count, "--min-confidence", CONFIDENCE,
            "--max-consequent", 20, "--format", "csv"]  # fmt: skip
    rules = {}
    seconds = medians(
        {"peer": partial(_run, peer), "sqlminer": partial(_run, ours)},
        repeats,
        lambda who, printed: rules.update({who: printed.count(b"\n") - 1}),
    )
    if len(set(rules.values())) > 1:
        raise SystemExit(f"The numbers of rules differ: {rules}")
    return rules["peer"], seconds


def _run(arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True)
    if done.returncode:
        raise SystemExit(done.stderr.decode())
    return done.stdout
