"""From logs to visits, and from rules to recommendations."""

import tempfile
from functools import partial
from pathlib import Path

import duckdb

import sqlminer
from benchmarks import contestants, data
from benchmarks.timing import command, medians, table


def logs(repeats):
    row = table("Combined Log Format, --memory-limit 2GB", "Seconds", "Peak memory (GB)")
    for lines in (1_000_000, 10_000_000):
        with tempfile.TemporaryDirectory() as folder:
            duckdb.execute(f"""COPY (
                SELECT '2001:db8::' || hash(range // 20) % {lines // 50} || ' - - ['
                  || strftime(TIMESTAMP '2024-01-01' + to_seconds(range // 4), '%d/%b/%Y:%H:%M:%S')
                  || ' +0100] "GET /docs/page' || hash(range) % 5000 || if(range % 2 = 0, '.png', '')
                  || ' HTTP/1.1" 200 5120 "-" "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/'
                  || hash(range // 20) % {lines // 50} % 3000 || '.0"'
                FROM range({lines})) TO '{folder}/access.log' (HEADER false, QUOTE '', DELIMITER '|')""")
            store = ("--db", Path(folder, "web.duckdb"), "--memory-limit", "2GB", "--limit", 1)
            row(f"{lines:,} lines", *command("sessions", Path(folder, "access.log"), *store))


def recommend(repeats):
    row = table("Quest-style", "Rules", "Mining", "Top 5 for every basket", "Ratio")
    with duckdb.connect() as con:
        con.register("generated", data.quest(4_000_000))
        con.execute("""CREATE TABLE lines AS FROM generated
            WHERE basket IN (SELECT DISTINCT basket FROM generated ORDER BY 1 LIMIT 300000)""")
        contestants.ours(con, min_support=0.002, min_confidence=0.5)
        # The support that gives about 1,000 rules.
        [(count,)] = con.sql(
            "SELECT count FROM mining.rules ORDER BY 1 DESC LIMIT 1 OFFSET 999"
        ).fetchall()
        model = sqlminer.load(con)
        runs = {
            "mine": partial(contestants.ours, con, min_count=count, min_confidence=0.5),
            "score": partial(model.recommend, "lines", basket="basket", item="item"),
        }
        seconds = medians(runs, repeats)
        row(
            "300,000 baskets",
            len(model.rules),
            *seconds.values(),
            seconds["score"] / seconds["mine"],
        )

        row = table("A hub with 5,000 partners", "Seconds for the hub", "For one partner")
        con.execute(
            "CREATE OR REPLACE TABLE lines AS SELECT range AS basket, unnest([-1, range]) AS item FROM range(5000)"
        )
        for norm in ("mean", "max"):
            contestants.ours(con, min_count=1, min_confidence=0, indirect_norm=norm)
            queries = (f"FROM mining.complex_rules WHERE item = {item}" for item in (-1, 7))
            row(
                norm,
                *medians({q: lambda q=q: con.sql(q).fetchall() for q in queries}, repeats).values(),
            )
