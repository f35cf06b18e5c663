"""The report, in a real browser."""

import csv
import re
import shutil

import pytest
from helpers import ORDERS, ROOT, baskets, one

import sqlminer
from sqlminer.deliver.report import contents

SHOP = {"basket": "order_id", "item": "sku", "label": "product"}
NAMES = ["=1+1", "<b>bold</b>", "</script><img src=x onerror=alert(1)>", 'a "%{x}" & b']
PHONE = {"width": 375, "height": 700}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        no_network = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=chromium, args=no_network)


@pytest.fixture
def browse(browser, tmp_path):
    trouble = []
    with browser.new_context(offline=True, viewport={"width": 1200, "height": 700}) as context:
        page = context.new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on(
            "request",
            lambda request: (
                request.url.startswith(("file:", "blob:")) or trouble.append(request.url)
            ),
        )

        def open_report(model):
            page.goto(model.report(tmp_path / "report.html").as_uri())
            return page

        yield open_report
    assert trouble == []


@pytest.fixture(scope="module")
def shop():
    return sqlminer.mine(
        ORDERS, value="quantity * price", time="ordered_at", period="month", min_count=15, **SHOP
    )


def column(page, section, title):
    return page.locator(f"#{section} td[data-title='{title}']").all_inner_texts()


def downloaded(page, section):
    with page.expect_download() as download:
        page.click(f"#{section} >> text=Download")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def in_view(page, selector):
    box, window = page.locator(selector).first.bounding_box(), page.viewport_size
    return (
        0 <= box["y"] <= window["height"] - box["height"]
        and 0 <= box["x"] <= window["width"] - box["width"]
    )


def test_it_opens_with_findings_and_their_own_money_in_plain_words(browse, shop):
    page, best = browse(shop), shop.findings.filter("rank = 1")
    assert page.locator("h2:visible").first.inner_text() == "What stands out"
    assert column(page, "findings", "Sold together")[0] == f"{one(best, 'pair_value'):,.0f}"
    assert f"{one(best, 'adjusted_lift'):.1f} times as often" in page.inner_text("#findings")
    assert "themselves brought in" in page.inner_text("#findings")
    assert not re.search(
        r"--\w|engine|sql|growth|support|confidence", page.inner_text("body"), re.I
    )
    assert page.locator("#next, #changes, #suggestions").filter(visible=True).count() == 0


@pytest.mark.parametrize("size", [None, PHONE])
def test_every_member_of_a_family_can_be_read_even_after_a_filter(browse, shop, size):
    page = browse(shop)
    page.set_viewport_size(size or page.viewport_size)
    labels = {label for (label,) in shop.items.project("label").fetchall()}
    for search in ("", "gin"):
        page.fill("#search", search)
        names = page.locator("#network li")
        assert {"gin", "tonic"} <= set(names.all_inner_texts()) <= labels
        assert names.count() == page.locator("#network .node").count()
        assert names.evaluate_all("all => all.every(li => li.scrollWidth <= li.clientWidth)")
    assert "spaghetti" not in page.inner_text("#network")


def test_a_product_by_its_code_in_either_direction_and_back_again(browse, shop):
    page, code = browse(shop), one(shop.items.filter("label = 'gin'"), "item")
    page.fill("#search", code)
    page.keyboard.press("Enter")
    assert page.inner_text("#product h2") == "What goes with gin"
    assert in_view(page, "#product tbody tr")
    assert all("gin" in cell for cell in column(page, "product", "Baskets with"))
    page.check("text=What leads to it")
    assert set(column(page, "product", "also have")) == {"gin"}

    address, shown = page.url, page.inner_text("main")
    page.goto("about:blank")
    page.go_back()
    assert (page.url, page.inner_text("main")) == (address, shown)
    assert page.is_checked("input[value=then]")
    page.go_back()
    assert page.input_value("#search") == code
    assert page.is_hidden("#product")
    page.goto("about:blank")
    page.goto(address)
    assert page.inner_text("main") == shown


def test_the_download_and_the_print_have_every_filtered_row(browse, shop):
    page = browse(shop)
    page.fill("#search", "milk")
    page.click("#rules th >> text=Share")
    expected = shop.rules.filter("antecedent || consequent LIKE '%milk%'").order("confidence DESC")
    rows = downloaded(page, "rules")
    assert [float(row["Share"]) for row in rows] == [
        c for (c,) in expected.project("confidence").fetchall()
    ]
    assert page.locator("#rules tbody tr").count() < len(rows)
    page.evaluate(
        "addEventListener('beforeprint', () => window.printed = document.querySelectorAll('#rules tbody tr').length)"
    )
    page.pdf()
    assert page.evaluate("printed") == len(rows)


def test_stores_with_lifespans_agree_in_chart_and_table_and_a_trend_names_its_store(browse):
    options = {"time": "ordered_at", "lifespan": True, "period": "month", "by": "store"}
    page = browse(sqlminer.mine(ORDERS, min_support=0.01, max_size=2, **SHOP, **options))
    page.fill("#search", "gin tonic")
    page.locator("#rules .compare").first.click()
    rows = downloaded(page, "rules")
    table = {
        row["Where"]: float(row["Share"])
        for row in rows
        if row["Baskets with"] == rows[0]["Baskets with"]
    }
    chart = page.evaluate(
        "(c => [c.layout.yaxis.ticktext, c.data[0].x])(document.getElementById('groups-chart'))"
    )
    assert dict(zip(*chart, strict=True)) == table
    assert set(page.locator("#trend-chart .legendtext").all_text_contents()) == table.keys()
    assert len(table) > 1
    page.select_option("#group", label="Harbour")
    assert set(column(page, "rules", "Where")) == {"Harbour"}


def test_a_log_speaks_of_visits_and_recommends_pages(browse):
    page = browse(sqlminer.mine(ROOT / "fixtures" / "access.log", layout="weblog"))
    page.fill("#search", "/shop/tonic")
    page.keyboard.press("Enter")
    assert column(page, "suggestions", "Recommend")[:2] == ["/recipes/cocktails", "/shop/gin"]
    assert column(page, "suggestions", "Direct")[:2] == ["100%", ""]
    assert "basket" not in page.inner_text("body").lower()


def test_the_keyboard_does_every_job_and_a_phone_shows_every_figure(browse, shop):
    page = browse(shop)
    page.set_viewport_size(PHONE)
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator("td").evaluate_all(
        "all => all.every(td => td.getBoundingClientRect().right <= innerWidth)"
    )

    def tab_to(text, times=1):
        for _ in range(200):
            page.keyboard.press("Tab")
            if not (times := times - (page.evaluate("document.activeElement.textContent") == text)):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {text}.")

    second = [column(page, "findings", title)[1] for title in ("Baskets with", "also have")]
    tab_to("Compare", times=2)
    assert page.inner_text("#featured b") == " → ".join(second)
    assert in_view(page, "#featured")
    tab_to("gin")
    assert in_view(page, "#product tbody tr")
    tab_to("Baskets")
    counts = [int(count) for count in column(page, "product", "Baskets")]
    assert counts == sorted(counts, reverse=True)


def test_changes_next_purchases_and_partners(browse, con):
    def store(text):
        query = "CREATE OR REPLACE TABLE lines AS SELECT range AS t, range % 7 AS c, l[range + 1] AS i FROM (SELECT ? AS l), range(300)"
        con.execute(query, [baskets(text)])

    store("100*AB 100*C 100*D")
    sqlminer.mine(
        "lines", con=con, item="i", customer="c", time="t", within=7, partners=3, min_count=5
    )
    store("20*AB 80*A 100*C 100*D")
    page = browse(sqlminer.refresh(con))
    assert [
        column(page, "changes", title) for title in ("Change", "Share before", "Share now")
    ] == [["weaker"], ["100%"], ["20%"]]
    assert "C" in column(page, "next", "they buy")
    assert set(column(page, "suggestions", "Recommend")) == {"A", "B"}


def test_names_stay_text_and_a_cut_is_stated(browse, con, monkeypatch):
    monkeypatch.setattr(contents, "MOST_ROWS", 5)
    rows = [(b, name, NAMES[b % 2 + 1], b) for b in range(18) for name in NAMES] + [
        (99, "other", NAMES[1], 0)
    ]
    values = ", ".join(["(?, ?, ?, ?)"] * len(rows))
    source = con.sql(
        f"FROM (VALUES {values}) t(b, i, g, t)", params=[cell for row in rows for cell in row]
    )
    page = browse(
        sqlminer.mine(
            source, basket="b", item="i", by="g", time="t", lifespan=True, min_count=2, max_size=2
        )
    )
    assert all(name in page.inner_text("#rules") for name in NAMES[:3])
    assert page.locator("img, main b b, #groups-chart tspan[style]").count() == 0
    assert NAMES[1] in page.locator("#groups-chart .ytick").all_text_contents()
    assert re.search(r"the strongest \d+ of 24", page.inner_text("#rules .shown"))
    assert "'=1+1" in {cell for row in downloaded(page, "rules") for cell in row.values()}
    page.click("#rules td button")
    assert "only the strongest rules" in page.inner_text("#product .shown")


def test_a_model_of_nothing_or_of_itemsets_alone(browse):
    assert "Nothing stands out" in browse(sqlminer.mine([["A"]])).inner_text("#findings")
    assert (
        column(browse(sqlminer.mine(baskets("2*AB"), max_consequent=0)), "itemsets", "Together")[0]
        == "A + B"
    )


def test_a_group_without_a_name_and_a_print_that_names_its_filter(browse):
    source = f"SELECT *, nullif(store, 'Harbour') AS shop FROM '{ORDERS}'"
    page = browse(sqlminer.mine(source, by="shop", min_count=15, **SHOP))
    page.select_option("#group", label="(none)")
    assert set(column(page, "rules", "Where")) == {"(none)"}
    page.fill("#search", "milk")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert "Narrowed to (none) and “milk”" in page.inner_text("#about")


def test_changes_are_found_by_a_products_code(browse, con):
    con.execute(f"CREATE TABLE lines AS FROM '{ORDERS}'")
    sqlminer.mine("lines", con=con, min_count=15, **SHOP)
    con.execute("DELETE FROM lines WHERE product = 'tomato sauce' AND order_id % 4 > 0")
    page, found = browse(sqlminer.refresh(con)), []
    for term in ("spaghetti", "P15"):
        page.fill("#search", term)
        found.append(column(page, "changes", "Baskets with"))
    assert found[0] == found[1] != []
