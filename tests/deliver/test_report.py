"""The report, by clicking and typing in real browsers. Each job ends with a turn to a phone's width."""

import base64
import io
import random
import re

import duckdb
import pytest
from browser import DESKTOP, PHONE, Keys, Reader, start
from helpers import ORDERS, ROOT, baskets, one
from pypdf import PdfReader
from selenium.webdriver import ActionChains

import sqlminer
from sqlminer.deliver.report import contents

SHOP = {"basket": "order_id", "item": "sku", "label": "product"}
MONEY = {"value": "quantity * price"}
MONTHS = {"time": "ordered_at", "period": "month"}
NAMES = ["=1+1", "<b>bold</b>", "</script><img src=x onerror=alert(1)>", 'a "%{x}" & b']


@pytest.fixture(
    scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.checkout)]
)
def reader(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with start(request.param, downloads) as driver:
        yield Reader(driver, downloads)


@pytest.fixture
def browse(reader, tmp_path):
    def open_report(model):
        reader.visit(model.report(tmp_path / "report.html").as_uri()).resize(DESKTOP)
        return reader

    reader.errors.clear()
    yield open_report
    reader.driver.switch_to.default_content()
    for size in (PHONE, DESKTOP):
        reader.resize(size)
    assert reader.errors == []


@pytest.fixture(scope="module")
def shop():
    """Its data only just enters December."""
    where = "ordered_at < '2025-12-03'"
    options = {"min_count": 15, "bundles": True, "partners": 30, "where": where}
    return sqlminer.mine(ORDERS, **SHOP, **MONEY, **MONTHS, **options)


@pytest.fixture(scope="module")
def stores():
    """The Harbour sells next to no tonic with its gin."""
    where = "store <> 'Harbour' OR product <> 'tonic' OR order_id % 20 = 0"
    options = {"lifespan": True, "by": "store", "min_count": 10, "max_size": 2, "where": where}
    return sqlminer.mine(ORDERS, **SHOP, **MONTHS, **options)


def shown(day):
    return f"{day.day} {day:%b %Y}".replace("Sep", "Sept")


def test_it_opens_with_the_period_and_the_families_with_their_money(browse, shop):
    page = browse(shop)
    assert re.match(r"[\d,]+ baskets from 1 Jan 2025 to 2 Dec 2025", page.text("#about"))
    assert page.sections() == ["families", "findings", "bundles", "rules"]
    best = shop.query("families", columns="members, value").limit(6).fetchall()
    assert page.rows("families", "Members", "Sales") == [(m, f"{value:,.0f}") for m, value in best]
    extra = one(shop.findings.filter("rank = 1"), "excess_value")
    assert page.column("findings", "Extra sales")[0] == f"{extra:,.0f}"
    assert not re.search(r"--\w|engine|sql|support|confidence|stake", page.text("body"), re.I)


def test_every_column_is_explained(browse, shop, stores):
    for model in (shop, stores):
        page = browse(model)
        page.search("gin", enter=True)
        page.click("#product", "Put it in")
        page.click("#rules", "Compare")
        for section in set(page.sections()) - {"product"}:
            page.click(f"#{section}", "What the columns mean")
            assert page.texts(f"#{section} dt") == page.texts(f"#{section} th button") != []
            assert all(len(meaning) > 12 for meaning in page.texts(f"#{section} dd"))
        if model is shop:
            assert "higher than the same pair's “Times expected”" in page.text("#rules dl")


def test_a_family_opens_whole_and_any_member_finds_it(browse):
    rng, members = random.Random(0), [f"m{n:02}" for n in range(15)]
    data = [["hub", member] for member in members for _ in range(20)]
    data += [[f"a{n}", f"b{n}"] for n in range(30) for _ in range(20)]
    data += [rng.sample("pqrstuvw", 2) for _ in range(3000)]
    page = browse(sqlminer.mine(data))
    assert page.text("#families .shown") == "6 of 31 families."
    page.search("m14")
    assert "m14" in page.column("families", "Members")[0]
    page.click("#families", "and 7 more")
    assert page.column("family", "Product") == ["hub", *members]
    assert page.in_view("#family tbody tr")
    assert page.text("#findings .shown") == "10 of 15 findings."


def test_a_rule_in_every_store_which_keeps_its_colour_and_the_rule(browse, stores):
    page = browse(stores)
    page.search("gin → tonic")
    assert "No product" not in page.text("#matches")
    assert "Harbour" not in page.column("rules", "Where")
    page.click("#rules", "Compare")
    verdicts = dict(page.rows("comparison", "Where", "Verdict"))
    assert verdicts.keys() == {"Harbour", "Old Town", "Station"} and verdicts["Harbour"] == "weaker"
    colours = {line["name"]: line["line"]["color"] for line in page.chart("comparisonTrend")}
    title = page.text("#comparison h2")
    for store in ("Station", "Old Town"):
        page.choose(store)
        assert {
            line["name"]: line["line"]["color"] for line in page.chart("comparisonTrend")
        } == colours
        assert page.text("#comparison h2") == title
        assert set(page.column("rules", "Where")) == {store}
    assert len(set(colours.values())) == 2


def test_a_product_in_a_store_has_its_trend_and_its_lifespan_as_text(browse, stores):
    page = browse(stores)
    page.choose("Station")
    page.search("milk", enter=True)
    first, last = one(
        stores.items.filter("label = 'milk' AND store = 'Station'"), "valid_from, valid_to"
    )
    assert f"first seen there on {shown(first)}, and last on {shown(last)}" in page.text("#product")
    page.click("#trend", "Show more")
    by_month = duckdb.sql(f"""SELECT count(DISTINCT order_id)::VARCHAR FROM '{ORDERS}'
        WHERE store = 'Station' AND product = 'milk' GROUP BY month(ordered_at) ORDER BY month(ordered_at)""")
    assert page.rows("trend", "Baskets") == by_month.fetchall()


def test_a_month_that_the_data_only_enters_is_not_drawn(browse, shop):
    page = browse(shop)
    page.click("#findings", "Compare")
    assert page.chart("comparisonTrend")[0]["x"][-1] == "2025-11-01"
    assert "only a part of Dec 2025" in page.text("#comparisonTrend .intro")
    page.click("#comparisonTrend", "Show more")
    assert page.rows("comparisonTrend", "Month", "Note")[-1] == (
        "Dec 2025",
        "only a part of the month",
    )


def test_two_products_in_a_basket_give_one_list_as_recommend_does(browse, shop):
    page = browse(shop)
    for name in ("gin", "spaghetti"):
        page.search(name, enter=True)
        page.click("#product", "Put it in the basket")
    best = shop.recommend(["gin", "spaghetti"]).project("label, score").fetchall()
    assert page.rows("basket", "Recommend", "Score") == [(name, f"{s:.3f}") for name, s in best]
    assert page.in_view("#basket tbody tr")
    page.click("#basket", "Take out gin")
    assert "It has spaghetti." in page.text("#basket")


def test_an_ordinary_product_has_its_facts_first_and_says_why_there_is_no_more(browse):
    data = baskets("40*AB 40*CD 9*E 2*AF")
    page = browse(sqlminer.mine(data))
    page.search("F", enter=True)
    assert page.sections()[0] == "product" and "findings" not in page.sections()
    page.search("E", enter=True)
    assert page.sections() == ["product"]
    assert re.search(r"in 9 baskets, 9.89% of all.*It is in no rule", page.text("#product"))
    page = browse(sqlminer.mine(data, min_count=5))
    page.search("F", enter=True)
    assert page.sections() == ["product"]
    assert "too few to say" in page.text("#product") and "in 5 baskets or more" in page.text(
        "#product"
    )
    page = browse(sqlminer.mine(data, min_count=5, require="A"))
    page.search("C", enter=True)
    assert "may not have looked" in page.text("#product")


def test_an_exact_name_or_code_opens_that_product(browse, con):
    con.execute("""CREATE TABLE lines AS SELECT range AS b, code, name FROM range(9), (VALUES
        ('100', 'red mug large', 9), ('10', 'red mug', 3), ('7A', 'tea, 10 bags', 8), ('7a', 'tea', 2)
        ) t(code, name, baskets) WHERE range < baskets""")
    page = browse(sqlminer.mine("lines", con=con, basket="b", item="code", label="name"))
    wanted = {
        "10": "red mug",
        "RED  mug ": "red mug",
        "7a": "tea",
        "7A": "tea, 10 bags",
        "tea": "tea",
    }
    for typed, name in (wanted | {"tea, 10 bags": "tea, 10 bags", "larg": "red mug large"}).items():
        page.search(typed, enter=True)
        assert page.text("#product h2") == name
    page.search("saucer")
    assert page.text("#matches") == "No product has that name or code."


def test_the_address_holds_the_view_its_order_and_its_length(browse, shop):
    page = browse(shop)
    page.search("milk", enter=True)
    page.click("#rules", "What leads to it")
    page.click("#rules th", "Share")
    page.click("#rules", "Show more")
    assert set(page.column("rules", "also have")) == {"milk"}
    shares = [float(share[:-1]) for share in page.column("rules", "Share")]
    assert len(shares) > 10 and shares == sorted(shares, reverse=True)
    address, text = page.driver.current_url, page.text("main")
    page.driver.back()
    assert page.find("#search").get_property("value") == "milk" and "product" not in page.sections()
    assert page.visit(address).text("main") == text


def test_a_product_can_be_left_out_with_its_money(browse, shop):
    page = browse(shop)
    name, value = one(shop.families.filter("rank = 1"), "name, value")
    own = one(shop.itemsets.filter(f"itemset = '{name}'"), "value")
    page.search(name, enter=True)
    page.click("#product", "Leave it out")
    assert name not in page.text("main")
    assert page.column("families", "Sales")[0] == f"{value - own:,.0f}"
    page.click("#narrowed", f"Left out: {name}")
    assert name in page.text("#families")


def test_a_download_has_every_row_round_money_and_a_name_of_its_own(browse, shop):
    page = browse(shop)
    page.search("milk", enter=True)
    page.click("#rules th", "Share")
    expected = shop.query("rules", "antecedent || consequent LIKE '%milk%'", "confidence DESC")
    name, rows = page.download("rules")
    assert name == "All-its-rules-milk.csv"
    shares = [share for (share,) in expected.project("confidence").fetchall()]
    assert [float(row["Share"]) for row in rows] == pytest.approx(shares, rel=1e-11)
    assert all(re.fullmatch(r"\d+(\.\d\d?)?", row["Sold together"]) for row in rows)
    assert page.download("findings")[0] == "What-stands-out-milk.csv"


def test_a_print_has_a_short_list_whole_with_its_headings_and_a_long_one_as_shown(browse, shop):
    def printed():
        pdf = PdfReader(io.BytesIO(base64.b64decode(page.driver.print_page())))
        return [" ".join(sheet.extract_text().split()) for sheet in pdf.pages]

    page = browse(shop)
    assert len(shop.rules) > 300 and len(sheets := printed()) < 8
    assert f"10 of {len(shop.rules):,} rules" in " ".join(sheets)
    page.search("butter")
    sheets, rules = printed(), len(shop.rules.filter("antecedent || consequent LIKE '%butter%'"))
    assert "Narrowed to “butter”" in sheets[0]
    assert f"{rules} rules." in sheets[-1] and f"of {rules} rules" not in sheets[-1]
    start = next(at for at, sheet in enumerate(sheets) if "All the rules" in sheet)
    assert "also have" in sheets[start + 1]


def test_a_phone_has_room_for_a_finger_and_keeps_the_search_in_view(browse, shop):
    page = browse(shop)
    page.resize(PHONE)
    page.search("gin tonic")
    page.click("#findings", "Compare")
    page.resize({"width": 700, "height": 375})
    page.resize(PHONE)
    page.run("scrollTo(0, document.body.scrollHeight)")
    assert page.run("return scrollY") > 700 and page.in_view("#search")
    heights = "[...document.querySelectorAll('button, summary')].map((each) => each.offsetHeight)"
    assert min(filter(None, page.run(f"return {heights}"))) >= 44


def test_the_keyboard_does_every_job(browse, shop):
    page = browse(shop)

    def tab_to(text):
        for _ in range(150):
            ActionChains(page.driver, duration=0).send_keys(Keys.TAB).perform()
            if page.run("return document.activeElement.textContent") == text:
                return ActionChains(page.driver, duration=0).send_keys(Keys.ENTER).perform()
        pytest.fail(f"Tab never reaches {text}.")

    page.search("gin", enter=True)
    tab_to("Baskets")
    assert page.run("return document.activeElement.textContent") == "Baskets"
    counts = [int(count) for count in page.column("findings", "Baskets")]
    assert counts == sorted(counts, reverse=True)
    tab_to("Compare")
    assert page.in_view("#comparisonTrend h2")


def test_what_changed_has_both_sides_and_their_periods(browse, con):
    def store(start, text):
        con.execute(
            f"""CREATE OR REPLACE TABLE lines AS SELECT DATE '{start}' + (range % 28)::INT AS t,
            l[range + 1] AS i FROM (SELECT ? AS l), range(?)""",
            [data := baskets(text), len(data)],
        )

    store("2024-01-01", "100*AB 2*CD 98*C 100*D 60*EZ")
    sqlminer.mine("lines", con=con, item="i", time="t", min_count=5)
    store("2024-07-01", "20*AB 80*A 90*CD 10*C 60*E")
    page = browse(sqlminer.refresh(con))
    periods = "Before: 360 baskets from 1 Jan 2024 to 28 Jan 2024. Now: 260 baskets from 1 Jul 2024"
    assert periods in page.text("#changes .intro")
    titles = "Baskets with", "Change", "Share before", "Baskets before", "Share now", "Baskets now"
    page.click("#changes", "Weaker")
    assert set(page.rows("changes", *titles)) == {
        ("A", "weaker", "100%", "100 of 100", "20%", "20 of 100"),
        ("E", "weaker", "100%", "60 of 60", "0%", "0 of 60"),
    }
    page.click("#changes", "Stronger")
    ceiling = ("C", "stronger", "at most 4%", "at most 4 of 100", "90%", "90 of 100")
    assert ceiling in page.rows("changes", *titles)
    page.click("#changes", "All changes")
    page.search("Z")  # it is no longer sold
    assert page.column("changes", "also have") == ["Z"] and page.text("#matches") == ""


def test_changes_are_found_by_a_products_code(browse, con):
    con.execute(f"CREATE TABLE lines AS FROM '{ORDERS}'")
    sqlminer.mine("lines", con=con, min_count=15, max_size=2, **SHOP)
    con.execute("DELETE FROM lines WHERE product = 'tomato sauce' AND order_id % 4 > 0")
    page, found = browse(sqlminer.refresh(con)), []
    for term in ("spaghetti", "P15"):
        page.search(term)
        found.append(page.column("changes", "Baskets with"))
    assert found[0] == found[1] != []


@pytest.mark.parametrize("planted", [False, True])
def test_next_purchases_stand_out_only_beyond_habit(browse, con, planted):
    rng, lines = random.Random(3), []
    for customer in range(60):
        habits = rng.sample("ABCDEFGH", 3)
        for day in range(0, 200, 5):
            after_printer = planted and lines and lines[-1][3] == "printer"
            item = "ink" if after_printer else rng.choice([*habits * 3, "printer", "ink"])
            lines.append((len(lines), customer, day, item))
    rows = "SELECT unnest($1) AS b, unnest($2) AS c, DATE '2024-01-01' + unnest($3) AS t, unnest($4) AS i"
    con.execute(f"CREATE TABLE lines AS {rows}", list(map(list, zip(*lines, strict=True))))
    options = {"customer": "c", "time": "t", "within": 7, "min_count": 20}
    page = browse(sqlminer.mine("lines", con=con, basket="b", item="i", **options))
    assert page.rows("next", "After", "they buy") == [("printer", "ink")] * planted
    assert "within 7 days" in page.text("#next")
    assert ("Nothing stands out beyond habit" in page.text("#next")) != planted
    assert "A" in page.column("repeats", "Product")


def test_customers_are_those_who_are_known_and_substitutes_are_shown(browse, con):
    con.execute("""CREATE TABLE lines AS
        SELECT range AS b, CASE WHEN range < 3 THEN 'one' END AS c, unnest(['A', 'B']) AS i FROM range(40)
        UNION ALL SELECT range + 100, (range % 10)::VARCHAR, unnest([if(range % 20 < 10, 'tea', 'coffee'), 'x' || range % 7])
        FROM range(400)""")
    options = {"customer": "c", "substitutes": True, "min_count": 20}
    page = browse(sqlminer.mine("lines", con=con, basket="b", item="i", **options))
    assert page.rows("findings", "Baskets", "Customers", "No customer") == [("40", "1", "37")]
    assert ("coffee", "tea", "0") in page.rows("substitutes", "This", "or that", "Together")


def test_a_log_speaks_of_visits_and_has_sequences_and_recommendations(browse):
    model = sqlminer.mine(ROOT / "fixtures" / "access.log", layout="weblog", sequences=True)
    page = browse(model)
    assert re.match(r"187 visits from \d+ Nov 2025", page.text("#about"))
    assert page.rows("sequences", "Order", "Visits", "In reverse")[0] == (
        "/stores → /stores/hours",
        "22",
        "0",
    )
    page.search("/shop/tonic", enter=True)
    best = model.recommend("/shop/tonic", k=2).project("item, score").fetchall()
    assert page.rows("suggestions", "Recommend", "Score")[:2] == [(i, f"{s:.3f}") for i, s in best]
    assert not re.search(
        "basket|product", page.run("return document.querySelector('main').textContent"), re.I
    )


def test_names_stay_text_and_a_cut_is_stated_where_it_is_missed(browse, con, monkeypatch):
    monkeypatch.setattr(contents, "MOST_ROWS", 16)
    con.execute(
        """CREATE TABLE lines AS SELECT range AS b, unnest($1) AS i, $1[range % 2 + 2] AS g,
        DATE '2024-01-01' + range::INT AS t FROM range(18)""",
        [NAMES],
    )
    options = {"by": "g", "time": "t", "period": "day", "min_count": 2, "max_size": 2}
    page = browse(sqlminer.mine("lines", con=con, basket="b", item="i", **options))
    assert all(name in page.text("#rules") for name in NAMES)
    assert "room for 16 of the model's 24 rules" in page.text("#rules .shown")
    assert "'=1+1" in {cell for row in page.download("rules")[1] for cell in row.values()}
    page.search(NAMES[0], enter=True)
    here, more = map(
        int, re.search(r"(\d+) rules. The model has (\d+) more", page.text("#rules")).groups()
    )
    assert here + more == 12
    assert NAMES[1] in page.texts("#trend .legendtext")
    assert page.texts("img, main b, tspan[style]") == []


def test_a_model_of_nothing_of_itemsets_alone_or_with_a_nameless_group(browse):
    assert "Nothing stands out" in browse(sqlminer.mine([["A"]])).text("#findings")
    alone = sqlminer.mine(baskets("2*AB"), max_consequent=0)
    assert browse(alone).column("itemsets", "Together")[0] == "A + B"
    source = f"SELECT *, nullif(store, 'Harbour') AS shop FROM '{ORDERS}'"
    catalog = ORDERS.with_name("categories.csv")
    page = browse(
        sqlminer.mine(source, by="shop", min_count=15, catalog=catalog, negative=True, **SHOP)
    )
    page.choose("(none)")
    assert set(page.column("rules", "Where")) == set(page.column("negative", "Where")) == {"(none)"}
    page.search("milk", enter=True)
    assert "Category: dairy." in page.text("#product")


def test_in_a_notebook_it_keeps_to_its_frame(browse, shop, tmp_path):
    page, notebook = browse(shop), tmp_path / "notebook.html"
    frame = shop.report()._repr_html_()
    notebook.write_text(
        f'<meta charset="utf-8"><h2>Mine</h2>{frame}<div style="height: 3000px"></div>', "utf-8"
    )
    page.visit(notebook.as_uri())
    outside = "return [location.href, history.length, scrollY, getComputedStyle(document.querySelector('h2')).fontSize]"
    before = page.run(outside)
    page.driver.switch_to.frame(0)
    page.search("gin", enter=True)
    assert page.text("#product h2") == "gin"
    assert page.run("try { return parent.document.title } catch { return 'apart' }") == "apart"
    page.driver.switch_to.default_content()
    assert page.run(outside) == before
