"""The report of an open run of 70,000 products: writing it, and using it in a browser."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import duckdb

import sqlminer
from benchmarks import data
from benchmarks.timing import medians, table


def report(repeats):
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    import browser

    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as con:
        con.register("generated", data.quest(3_000_000, items=110_000, patterns=60_000))
        con.execute("""CREATE TABLE lines AS SELECT basket, 'SKU-' || item AS item, item % 50 + 0.99 AS price,
            'A product with the number ' || item AS product, DATE '2024-01-01' + basket % 365 AS time FROM generated""")
        about = {"label": "product", "value": "price", "time": "time", "period": "month"}
        model = sqlminer.mine("lines", con=con, basket="basket", item="item", **about)
        file = Path(folder, "report.html")
        [written] = medians({"write": partial(model.report, file)}, 1).values()
        print(
            f"\n{len(model.items):,} products, {len(model.findings):,} findings, {len(model.rules):,} rules: "
            f"{file.stat().st_size / 1e6:.0f} MB, written in {written:.1f} s."
        )
        [(code,)] = model.findings.filter("rank = 1").project("item").fetchall()
        row = table("Browser", "Open the page", "Open it at a product", "Type a code, and Enter")
        for name in ("chromium", "firefox"):
            with browser.start(name, folder) as driver:
                reader = browser.Reader(driver, Path(folder))
                jobs = {
                    "page": partial(_open, reader, file.as_uri()),
                    "product": partial(_open, reader, f"{file.as_uri()}#item={code}"),
                    "search": partial(reader.search, code, enter=True),
                }
                row(name, *medians(jobs, repeats).values())


def _open(reader, url):
    assert reader.visit(url).column("findings", "Share")
