"""A run with no options prints a command. These tests run that command."""

import random
import shlex
from collections import defaultdict
from datetime import date, timedelta
from functools import cache

import duckdb
import pandas as pd
import pytest
from helpers import cli, one, public
from six_baskets import COLUMNS, LONG, MATRIX, NAMES, SAVED, SIX, assert_right, read

import sqlminer
from sqlminer import SqlminerError, sources
from sqlminer.api.mining import working
from sqlminer.cli.mine import mine
from sqlminer.options import SPECS, Options
from sqlminer.records import Shape
from sqlminer.sources.advice import Unclear, advised


def suggested(source, *options):
    """The options of the printed command, if there is one."""
    result = cli("mine", source, *options)
    assert result.exit_code == 1
    words = shlex.split(result.stderr.partition("This may fit: sqlminer mine ")[2])
    given = mine.make_context("mine", words).params if words else {}
    return {n: v for n, v in given.items() if n in SPECS and v not in (None, ())}


def as_suggested(source):
    options = suggested(source)
    assert options
    return sorted(map(sorted, read(source, **options)))


@pytest.mark.parametrize(
    "name",
    [
        "row-id-item.csv", "sales-order.csv", "blank-columns.csv", "no-header-hex.csv", "tags-in-cell.csv",
        "date-and-cell.csv", "pivot-quantities.csv", "onehot-nan.csv", "day-month-onehot.csv",
        "till-restarts.csv", "gbk.csv", "q-header.csv",
    ],
)  # fmt: skip
def test_the_six_baskets(name):
    found = as_suggested(SAVED / name)
    assert sorted(map(len, found)) == [1, 1, 2, 2, 2, 3]
    assert len({item for basket in found for item in basket}) == 4


def test_items_that_never_recur_are_not_the_lines_own_ids():
    assert as_suggested(SAVED / "line-id-item.csv")[:2] == [["300", "301"], ["302", "303"]]


@pytest.mark.parametrize("name", ["caddy-startup.log", "rotated-clean/*"])
def test_logs(name):
    options = suggested(SAVED / name)
    assert options == {"layout": "weblog"}
    assert len(read(str(SAVED / name), **options)) >= 3


def test_a_header_that_looks_like_its_items():
    assert len(read(SAVED / "q-header.csv", basket="respondent", item="Q1")) == 6


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "订单 商品 绿茶 牛奶 果酱 白酒"),
        ("cp932", "注文 商品 緑茶 ミルク ジャム 焼酎"),
        ("cp949", "주문 상품 녹차 우유 딸기잼 소주"),
        ("cp1251", "Заказ Товар Чай Молоко Джем Джин"),
        ("cp1253", "Απόδειξη Είδος Τσάι Γάλα Μαρμελάδα Ούζο"),
        ("cp1252", "Numéro Désignation thé crème gelée pâté"),
    ],
)
def test_encodings(tmp_path, encoding, words):
    key, item, *items = words.split()
    spelt = dict(zip(NAMES, items, strict=True))
    rows = "".join(f"{at},{spelt[i]}\n" for at, basket in enumerate(SIX, 1) for i in basket)
    (path := tmp_path / "shop.csv").write_bytes(f"{key},{item}\n{rows}".encode(encoding))
    assert as_suggested(path) == sorted(sorted(map(spelt.get, basket)) for basket in SIX)


@cache
def shop(orders, seed=1):
    """Order lines, with every kind of column that could be taken for the key or the item."""
    rng, tills, lines = random.Random(seed), defaultdict(int), []
    word = lambda: "".join(rng.choices("aeioubdklmnrst", k=7))  # noqa: E731
    products = [
        (f"{rng.randrange(10**5, 10**6)}", f"{word()} {word()}", rng.randrange(50, 2000) / 100)
        for _ in range(120)
    ]
    members = rng.sample(range(10_000, 99_999), orders // 3)
    for order in range(orders):
        day, store = (
            date(2025, 3, 1) + timedelta(order * 20 // orders),
            rng.choice(["nord", "sud", "est"]),
        )
        tills[store] += 1
        tills[store, day] += 1
        member, size = rng.choice(members), rng.randint(1, 6)
        chosen = dict.fromkeys(rng.choices(products, [1 / (n + 5) for n in range(120)], k=size))
        for at, (sku, name, price) in enumerate(chosen, 1):
            quantity = rng.choice([1, 1, 1, 2, 2, 3, 6])
            lines.append({
                "id": len(lines) + 1, "order": 7000 + order, "line": at, "day": day, "store": store,
                "receipt": tills[store], "daily": tills[store, day], "member": member, "sku": sku, "name": name,
                "aisle": "abcdefg"[int(sku) % 7], "quantity": quantity, "price": f"{price:.2f}",
                "total": f"{price * quantity:.2f}", "stars": rng.randint(1, 5), "halves": rng.randint(1, 10) / 2,
                "unix": rng.randrange(10**9, 15 * 10**8),
            })  # fmt: skip
    return pd.DataFrame(lines)


def nameless(lines, columns, path, shuffled=False):
    """Saves them under names that say nothing. Returns how to spell them back."""
    lines = lines.sample(frac=1, random_state=2) if shuffled else lines
    titles = [f"fält_{letter}" for letter in "abcdefghijklmn"[: len(columns)]]
    lines[columns].to_csv(path, header=titles, index=False)
    return dict(zip(titles, columns, strict=True))


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("orders", [150, 12_000])
@pytest.mark.parametrize(
    ("columns", "key", "item"),
    [
        ("order sku", "order", "sku"),
        ("name order", "order", "name"),
        ("id order line sku quantity price", "order", "sku"),
        ("day store member order aisle name quantity total", "order", "name"),
        ("order quantity price sku name member day", "order", "sku"),
        ("member sku stars unix", "member", "sku"),
        ("member halves sku", "member", "sku"),
        ("member day name", "member,day", "name"),
        ("store receipt name quantity", "store,receipt", "name"),
        ("day store daily sku price", "day,store,daily", "sku"),
    ],
)
def test_the_data_decides_without_names(tmp_path, columns, key, item, orders, shuffled):
    lines = shop(orders)
    spelt = nameless(lines, columns.split(), path := tmp_path / "lines.csv", shuffled)
    options = suggested(path)
    keys = [spelt[name] for name in options["basket"][0].split(",")]
    assert (",".join(keys), spelt[options["item"]]) == (key, item)
    if orders < 1000:
        assert len(read(path, **options)) == lines.groupby(key.split(",")).ngroups


def numbered_within(lines, *scopes):
    """Sorted by the scopes, with receipts that start again in each."""
    lines = lines.assign(till=lines["order"] % 2 + 1).sort_values([*scopes, "id"])
    return lines.assign(receipt=lines.groupby([*scopes])["order"].rank("dense").astype(int))


@pytest.mark.parametrize(
    ("orders", "columns", "scopes"),
    [
        (150, "store till receipt name quantity", "store till"),
        (150, "receipt name quantity store", "store"),
        (12_000, "store receipt line sku name quantity price total", "store"),  # past the sample
    ],
)
def test_receipts_that_start_again(tmp_path, orders, columns, scopes):
    lines = numbered_within(shop(orders), *scopes.split())
    nameless(lines, columns.split(), path := tmp_path / "lines.csv")
    options = suggested(path)
    assert (len(read(path, **options)), options.get("customer")) == (orders, None)


@pytest.mark.parametrize(
    ("orders", "columns", "of"),
    [
        (12_000, "part order line sku name quantity price total", "sku"),
        (12_000, "part order line sku name quantity price total", "id"),
        (300, "order sku quantity part", "id"),
    ],
)
def test_a_file_sorted_by_department_or_warehouse_keeps_orders_whole(tmp_path, orders, columns, of):
    lines = shop(orders)
    lines = lines.assign(part=[random.Random(seed).choice(["ost", "west"]) for seed in lines[of]])
    spelt = nameless(lines.sort_values(["part", "id"]), columns.split(), tmp_path / "lines.csv")
    assert spelt.get(*suggested(tmp_path / "lines.csv")["basket"]) == "order"


def test_an_order_that_is_sent_on_several_days(tmp_path):
    lines = shop(300).assign(
        sent=lambda t: t.apply(lambda r: r.day + timedelta(r.line // 3), axis=1)
    )
    lines[["order", "sent", "sku"]].to_csv(path := tmp_path / "lines.csv", index=False)
    assert suggested(path)["basket"] == ("order",)


@pytest.mark.parametrize("per", ["id", "order"])
def test_extras_and_tags_in_a_cell_are_not_the_items(tmp_path, per):
    def tags(seed):
        return ", ".join(random.Random(seed).sample(["oat", "decaf", "hot", "to go"], seed % 3 + 1))

    lines = shop(150).assign(tags=lambda lines: lines[per].map(tags))
    nameless(lines, ["order", "name", "quantity", "tags"], path := tmp_path / "lines.csv")
    assert suggested(path) == {"basket": ("fält_a",), "item": "fält_b"}


def test_codes_in_steps_of_ten_are_no_prices(tmp_path):
    lines = shop(150).assign(sku=lambda lines: 1000 + 10 * lines["sku"].factorize()[0])
    nameless(lines, ["order", "sku", "aisle"], path := tmp_path / "lines.csv")
    assert suggested(path)["item"] == "fält_b"


def test_ratings_that_are_sorted_by_product(tmp_path):
    lines = shop(300).drop_duplicates(["sku", "member"]).sort_values("sku")
    lines[["sku", "member", "stars"]].to_csv(path := tmp_path / "ratings.csv", index=False)
    assert suggested(path) == {"basket": ("member",), "item": "sku"}
    shop(300)[["order", "sku", "stars"]].to_csv(
        path, header=["a", "Custom Label", "b"], index=False
    )
    assert suggested(path) == {"basket": ("a",), "item": "Custom Label"}


@pytest.mark.parametrize("name", ["orders.json", "orders.csv"])
def test_a_nested_item_is_chosen_by_its_values(tmp_path, name):
    def lines(at, basket):
        return [
            {"item_id": 10 * at + n, "product_exists": True, "goods": {"title": item}, "n": 1}
            for n, item in enumerate(basket)
        ]

    orders = pd.DataFrame(
        {"taxes": [{"item": "VAT"}, {"item": "city"}], "lines": lines(at, basket)}
        for at, basket in enumerate(SIX)
    )
    if name.endswith(".json"):
        orders.to_json(tmp_path / name, orient="records")
    else:
        orders[["lines"]].to_csv(tmp_path / name)
    assert as_suggested(tmp_path / name) == sorted(map(sorted, SIX))


@pytest.mark.parametrize(
    ("separator", "written", "meant"),
    [
        (", ", "{} (large, hot)", "{} (large, hot)"),
        ("; ", "{} ({})", "{}"),
        (", ", "{} (x{})", "{}"),
    ],
)
def test_brackets_in_a_packed_cell(file, separator, written, meant):
    rng = random.Random(1)
    baskets = [rng.sample(NAMES, rng.randint(1, 3)) for _ in range(30)]
    cells = (separator.join(written.format(i, rng.randint(1, 3)) for i in b) for b in baskets)
    path = file("order,goods\n" + "".join(f'{at},"{cell}"\n' for at, cell in enumerate(cells)))
    assert as_suggested(path) == sorted(sorted(map(meant.format, basket)) for basket in baskets)


def test_numbered_columns_of_names_and_quantities(file):
    baskets = [*SIX, *SIX, ["ham", *NAMES]]
    titles = (f"Line {n} {what}" for n in range(1, 6) for what in ("Name", "Quantity"))
    rows = (
        [str(900 + at), "paid", *(cell for item in basket for cell in (item, str(at % 2 + 1)))]
        for at, basket in enumerate(baskets)
    )
    text = "".join(
        ",".join((row + [""] * 8)[:12]) + "\n" for row in [["id", "status", *titles], *rows]
    )
    assert as_suggested(file(text)) == sorted(map(sorted, baskets))


@pytest.mark.parametrize("marks", [("nein", "ja"), ("Non", "Oui"), ("no", "sí")])
def test_yes_and_no_in_other_languages(file, marks):
    rows = (",".join(marks[bool(cell)] for cell in row) for row in MATRIX)
    assert as_suggested(file("\n".join([",".join(NAMES), *rows]))) == sorted(map(sorted, SIX))


def test_a_pivots_total_row_gets_a_command(file):
    rows = [[f"R{at}", *row] for at, row in enumerate(MATRIX.astype(int))]
    rows = [["Row Labels", *NAMES], *rows, ["Grand Total", *MATRIX.sum(axis=0)]]
    path = file("".join(",".join(map(str, row)) + "\n" for row in rows))
    options = suggested(path, "--layout", "onehot", "--ignore", "Row Labels")
    assert sorted(map(sorted, read(path, **options))) == sorted(map(sorted, SIX))


@pytest.mark.parametrize(("money", "value"), [("price", "fält_g * fält_h"), ("total", "fält_h")])
def test_label_time_value_and_customer(tmp_path, money, value):
    columns = f"order day store member sku name quantity {money}".split()
    nameless(shop(400), columns, path := tmp_path / "lines.csv")
    options = suggested(path)
    assert (options["label"], options["time"], options["customer"]) == (
        "fält_f",
        "fält_b",
        "fält_d",
    )
    assert options["value"] == value
    assert one(sqlminer.mine(path, **options).run, "baskets") == 400


@pytest.mark.parametrize(
    "columns",
    [
        "id price total",
        "id order line",
        "order quantity price",
        "id stars halves store",
        "sku name price",
    ],
)
def test_no_command_is_better_than_a_wrong_one(tmp_path, columns):
    nameless(shop(300), columns.split(), path := tmp_path / "lines.csv")
    message = cli("mine", path).stderr
    assert "may fit" not in message
    assert "No reading" in message
    assert "'fält_c'" in message


def test_a_survey_has_no_baskets(file):
    rng = random.Random(3)
    answers = [range(17, 80), range(10**4, 10**6), "abcdefg", range(10, 60), "mf"]
    rows = (",".join(str(rng.choice(some)) for some in answers) for _ in range(3000))
    assert not suggested(file("age,weight,work,hours,sex\n" + "\n".join(rows)))


def test_shuffled_ratings_without_a_header(tmp_path):
    ratings = shop(3000).sample(frac=1, random_state=1)[["member", "sku", "stars", "unix"]]
    ratings.loc[ratings.index[:20], "unix"] = 1_200_000_000
    ratings.to_csv(path := tmp_path / "u.data", sep="\t", header=False, index=False)
    assert suggested(path) == {"basket": ("column1",), "item": "column2", "header": False}


def test_titles_are_no_items():
    assert not suggested(SAVED / "double-colon.dat")


def test_baskets_are_shown(file):
    assert "['tea', 'milk'] and ['tea', 'milk', 'jam']" in cli("mine", file(LONG)).stderr


def test_in_python_the_advice_is_python(file):
    for source in (pd.DataFrame(MATRIX, columns=NAMES), str(file(LONG))):
        with pytest.raises(SqlminerError) as stop:
            sqlminer.mine(source)
        assert "--" not in str(stop.value).replace(str(source), "")
        call = str(stop.value).partition("This may fit: ")[2]
        assert_right(eval(call, {"sqlminer": sqlminer, "source": source}))


def test_in_sql_the_advice_is_sql(file):
    con, query = duckdb.connect(), f"AS SELECT * FROM '{file(LONG)}'"
    with pytest.raises(SqlminerError) as stop:
        sqlminer.sql(con, f"CREATE MODEL m {query}")
    options = str(stop.value).partition("This may fit: ")[2]
    assert_right(sqlminer.sql(con, f"CREATE MODEL m {options} {query}"))


def test_the_command_that_failed_is_not_suggested():
    options = Options.parse({"basket": "a,b", "item": "c"})
    stop = Unclear("Odd.", basket=("A", "b"), item="c", split=None, ignore=())
    assert "may fit" not in str(advised(None, "mine", "x.csv", options, stop))


def test_only_a_guess_names_as_is(file):
    path = file(LONG + "Total,11\n")
    assert "--as-is" in cli("mine", path, "--basket", "order", "--item", "item").stderr
    assert "--as-is" not in cli("mine", path).stderr
    with pytest.raises(SqlminerError, match="as_is=True"):
        sqlminer.mine(path, **COLUMNS)


def likely_customer(source, con=None, **given):
    options = Options.parse({"basket": "order", "item": "sku", **given})
    with working(source, con, None, None, options) as db:
        return sources.read(db, source, options, Shape.of(options)).likely_customer


def test_a_likely_customer_is_handed_on(tmp_path):
    lines = shop(300)[["order", "day", "store", "member", "sku"]].rename(columns={"member": "kdnr"})
    lines.to_csv(text := tmp_path / "lines.csv", index=False)
    lines.to_parquet(typed := tmp_path / "lines.parquet")
    con = duckdb.connect()
    con.from_df(lines).create("lines")
    assert {likely_customer(source, con) for source in (text, typed, lines, "lines")} == {"kdnr"}
    assert likely_customer(text, customer="kdnr") is None
    assert likely_customer(lines.drop(columns="kdnr")) is None
    for query in ("SELECT * FROM lines", con.sql("FROM lines")):  # which might be slow
        assert likely_customer(query, con) is None


RETAIL = {"basket": ("InvoiceNo",), "item": "StockCode", "label": "Description", "customer": "CustomerID", "value": "Quantity * UnitPrice"}  # fmt: skip


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((f"fimi/{name}.dat.gz", {"layout": "baskets"}) for name in ("retail", "T10I4D100K", "BMS1", "chess", "mushroom", "connect")),
        ("retail/groceries.csv.gz", {"layout": "baskets"}),
        ("retail/online_retail.csv.gz", RETAIL | {"time": "InvoiceDate"}),
        ("retail/groceries_hierarchy.csv.gz", {}),
        ("retail/online_retail_weights.csv", {}),
        ("as-saved/Market_Basket_Optimisation.csv", {"layout": "baskets"}),
        ("as-saved/Market_Basket_Optimisation.xlsx", {"layout": "baskets"}),
        ("as-saved/Groceries_dataset.csv.gz", {"basket": ("Member_number,Date",), "item": "itemDescription", "time": "Date", "customer": "Member_number"}),
        ("as-saved/basket_analysis.csv", {"layout": "onehot"}),
        ("as-saved/OnlineRetail_semicolon.csv", RETAIL),
        ("weblogs/msweb.csv.gz", {"basket": ("visit",), "item": "page"}),
        ("weblogs/nasa.log.gz", {"layout": "weblog"}),
        ("weblogs/combined.log.gz", {"layout": "weblog"}),
    ],
)  # fmt: skip
def test_public_files(name, options):
    assert suggested(public(name)) == options
    if options:
        given = Options.parse(options)
        with working(public(name), None, None, None, given) as db:
            assert sources.read(db, public(name), given, Shape.of(given)).table


def test_a_list_of_items_beside_a_list_of_payments(tmp_path):
    orders = pd.DataFrame({"goods": basket, "payments": [{"method": "cash"}]} for basket in SIX)
    orders.to_json(path := tmp_path / "orders.json", orient="records")
    assert as_suggested(path) == sorted(map(sorted, SIX))
