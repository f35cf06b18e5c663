"""Every command and interface, on a small shop and a large one."""

import tempfile
from functools import partial
from pathlib import Path

import duckdb
import xlsxwriter

import sqlminer
from benchmarks import data
from benchmarks.timing import command, medians, table
from benchmarks.whole import DEMO

KEYS = ("--basket", "basket", "--item", "item")
RICH = (*KEYS, "--label", "product", "--time", "time", "--value", "quantity * price")
SHOPS = {
    "the demo shop": f"""SELECT order_id AS basket, sku AS item, product, quantity, price,
        ordered_at AS time, hash(order_id) % 200 AS customer FROM '{DEMO}'""",
    "Online Retail": """SELECT InvoiceNo AS basket, StockCode AS item, Description AS product,
        Quantity AS quantity, UnitPrice AS price, InvoiceDate AS time, CustomerID AS customer
        FROM read_csv('{}', types = {{'InvoiceNo': 'VARCHAR'}}) WHERE Quantity > 0 AND UnitPrice > 0""",
}


def commands(repeats):
    seconds = []
    for query in SHOPS.values():
        with tempfile.TemporaryDirectory() as folder, duckdb.connect() as con:
            source = query.format(data.public("retail/online_retail.csv.gz"))
            con.execute("CREATE TABLE lines AS " + source)
            runs = _new_processes(con, Path(folder)) | _in_python(con)
            seconds.append(
                {name: medians({name: run}, repeats)[name] for name, run in runs.items()}
            )
    row = table("With no threshold", *SHOPS)
    for name in seconds[0]:
        row(name, *(shop[name] for shop in seconds))


def _new_processes(con, folder):
    csv, book, db = folder / "lines.csv", folder / "lines.xlsx", ("--db", folder / "shop.duckdb")
    lines = con.table("lines")
    lines.write_csv(str(csv))
    with xlsxwriter.Workbook(book, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for at, cells in enumerate([("basket", "item"), *lines.project("basket, item").fetchall()]):
            sheet.write_row(at, 0, cells)
    arguments = {
        "mine": ("mine", csv, *KEYS),
        "mine, from a workbook": ("mine", book, *KEYS),
        "mine --lifespan": ("mine", csv, *KEYS, "--time", "time", "--lifespan"),
        "mine --bundles": ("mine", csv, *KEYS, "--bundles"),
        "mine --customer --substitutes": ("mine", csv, *KEYS, "--customer", "customer", "--substitutes"),
        "mine --out, with labels, values and months": ("mine", csv, *RICH, "--period", "month", "--out", db[1]),
        "show": ("show", *db),
        "check": ("check", csv, *db),
        "refresh": ("refresh", *db),
        "recommend, for every basket": ("recommend", *db, "--baskets", csv, *KEYS, "--format", "csv"),
        "export": ("export", *db, "--to", folder / "parquet"),
        "export --format xlsx": ("export", *db, "--to", folder / "xlsx", "--format", "xlsx"),
        "report": ("report", *db, "--to", folder / "report.html"),
    }  # fmt: skip
    return {f"`{name}`": partial(command, *given) for name, given in arguments.items()}


def _in_python(con):
    create = (
        "CREATE OR REPLACE MODEL mining OPTIONS (basket = 'basket', item = 'item') AS FROM lines"
    )
    return {
        "`sqlminer.mine` of a table, warm": partial(sqlminer.mine, "lines", con=con, basket="basket", item="item"),
        "`CREATE MODEL`, warm": partial(sqlminer.sql, con, create),
        "all of the view `findings`": lambda: con.sql("FROM mining.findings").fetchall(),
        "all of the view `rules`": lambda: con.sql("FROM mining.rules").fetchall(),
    }  # fmt: skip
