"""Import the dashboards into a throwaway Superset and compare their charts with the model file."""

import argparse
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import contextmanager
from math import isclose
from pathlib import Path
from signal import SIGTERM, signal

import duckdb
import requests
import yaml

DASHBOARD = Path(__file__).parent / "dashboard"
SLUG = "bought-together"
SLICE_SLUG = "mine-a-slice"
PLACEHOLDER = "/path/to/model.duckdb"

# Superset's prebuilt pages hold a Scarf pixel whatever SCARF_ANALYTICS says. This content
# security policy is what stops it: the browser may load nothing from another host.
CONFIG = """
FEATURE_FLAGS = {"SLACK_ENABLE_AVATARS": False, "ENABLE_TEMPLATE_PROCESSING": True}
TALISMAN_ENABLED = True
TALISMAN_CONFIG = {
    "force_https": False,
    "session_cookie_secure": False,
    "content_security_policy": {"default-src": "'self' 'unsafe-inline' 'unsafe-eval' data: blob:"},
}
"""
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]

# What each chart must show, read straight from the views. $item is NULL for no filter.
FINDINGS = "FROM mining.findings WHERE $item IS NULL OR item_label = $item ORDER BY rank"
EXPECTED = {
    "Top findings": f"""
        SELECT item_label, partner_label, count, expected, adjusted_lift, confidence, missed_baskets
        {FINDINGS} LIMIT 100""",
    "Confidence over time, first five findings": f"""
        SELECT epoch_ms(period), antecedent || ' → ' || consequent, confidence
        FROM mining.rule_periods WHERE rule_id IN (SELECT rule_id {FINDINGS} LIMIT 5)
        ORDER BY 1, 2""",
}

# The viewer's choices: stores, the first day, and the day after the last.
SLICES = [
    ((), None, None),
    (("Harbour",), None, None),
    (("Harbour",), "2025-07-01", None),
    (("Old Town", "Station"), "2025-03-01", "2025-06-01"),
]
# A name with the characters that SQL, Jinja, SQLAlchemy and URLs give a meaning.
ODD_STORE = r"St. Mary's (50% + \ :a {{ 1 }}); -- Café"
SLICE_FINDINGS = """
    WITH slice AS (
        FROM order_lines
        WHERE quantity > 0 AND (len($stores::TEXT[]) = 0 OR list_contains($stores::TEXT[], store))
          AND ordered_at >= coalesce($since::TIMESTAMP, '-infinity')
          AND ordered_at < coalesce($until::TIMESTAMP, 'infinity')
    )
    SELECT item_label, partner_label, count, expected, adjusted_lift, confidence, missed_baskets
    FROM sqlminer.findings('slice', 'order_id', 'sku', label := 'product', "time" := 'ordered_at')
    ORDER BY rank LIMIT 100"""


def with_odd_store(model, home):
    """Return a copy of the file in which Harbour's lines also stand under the odd name."""
    copy = Path(shutil.copy(model, home))
    with duckdb.connect(copy) as db:
        twin = "SELECT * REPLACE (? AS store) FROM order_lines WHERE store = 'Harbour'"
        db.execute(f"INSERT INTO order_lines {twin}", [ODD_STORE])
    return copy


def bundle(model, target):
    """Zip the dashboard as Superset exports it, pointing at the model."""
    with zipfile.ZipFile(target, "w") as archive:
        for path in DASHBOARD.rglob("*.yaml"):
            content = yaml.safe_load(path.read_bytes())
            if uri := content.get("sqlalchemy_uri"):
                content["sqlalchemy_uri"] = uri.replace(PLACEHOLDER, str(model))
            archive.writestr(str(path.relative_to(DASHBOARD.parent)), yaml.safe_dump(content))
    return target


@contextmanager
def superset(model, home, password):
    """Set up Superset in home, import the dashboard, and yield the running server's URL."""
    (home / "config.py").write_text(CONFIG)
    # Inherit nothing that could point at a real installation.
    env = {k: v for k, v in os.environ.items() if not k.startswith(("SUPERSET", "FLASK"))} | {
        "HOME": str(home),
        "SUPERSET_HOME": str(home),
        "SUPERSET_CONFIG_PATH": str(home / "config.py"),
        "SUPERSET_SECRET_KEY": secrets.token_hex(32),
        "SCARF_ANALYTICS": "false",
    }
    programs = Path(sys.executable).parent
    admin = "--username admin --firstname Admin --lastname User --email admin@example.invalid"
    for step in (
        ["db", "upgrade"],
        ["fab", "create-admin", *admin.split(), "--password", password],
        ["init"],
        ["import-dashboards", "-u", "admin", "-p", bundle(model, home / "dashboard.zip")],
    ):
        done = subprocess.run(
            [programs / "superset", *step], env=env, cwd=home, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"superset {step[0]} failed:\n{done.stderr[-4000:]}")

    # The server inherits a listening socket, so requests wait for it and the port stays ours.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, fd = listener.getsockname()[1], listener.fileno()
        serve = [programs / "gunicorn", f"--bind=fd://{fd}", "--threads=4", "--graceful-timeout=5"]
        with (home / "server.log").open("w") as log:
            server = subprocess.Popen(
                [*serve, "superset.app:create_app()"],
                env=env,
                cwd=home,
                pass_fds=[fd],
                stdout=log,
                stderr=log,
            )
    try:
        yield f"http://127.0.0.1:{port}"
    except Exception:
        print((home / "server.log").read_text()[-4000:], file=sys.stderr)
        raise
    finally:
        server.terminate()
        server.wait()


def connect(url, password):
    """Log in, and return a function that calls Superset's API: GET, or POST with a body."""
    session = requests.Session()
    session.trust_env = False  # no proxy

    def api(path, body=None):
        reply = session.request(
            "POST" if body else "GET", f"{url}/api/v1/{path}", json=body, timeout=120
        )
        if not reply.ok:
            sys.exit(f"{path}: HTTP {reply.status_code}: {reply.text[:2000]}")
        return reply.json()

    login = api("security/login", {"username": "admin", "password": password, "provider": "db"})
    session.headers["Authorization"] = f"Bearer {login['access_token']}"
    session.headers["X-CSRFToken"] = api("security/csrf_token/")["result"]
    return api


def chart_rows(api, form, filters, time_range="No filter"):
    """Run the query that Superset's front end makes of a chart's saved settings."""
    if form["viz_type"] == "table":
        query = {
            "columns": form["all_columns"],
            "orderby": [json.loads(column) for column in form["order_by_cols"]],
        }
    else:
        query = {
            "columns": [form["x_axis"], *form["groupby"]],
            "metrics": form["metrics"],
            "series_columns": form["groupby"],
            "series_limit": form["limit"],
            "series_limit_metric": form["timeseries_limit_metric"],
            "order_desc": form["order_desc"],
            "orderby": [[column, True] for column in (form["x_axis"], *form["groupby"])],
        }
    query |= {"filters": filters, "time_range": time_range, "row_limit": form["row_limit"]}
    source = {"id": int(form["datasource"].split("__")[0]), "type": "table"}
    result = api("chart/data", {"datasource": source, "queries": [query]})["result"][0]
    return [[row[column] for column in result["colnames"]] for row in result["data"]]


def same(a, b):
    return a == b or (isinstance(a, float) and isinstance(b, float) and isclose(a, b))


def compare(title, got, want):
    if not got or len(got) != len(want):
        sys.exit(f"{title}: {len(got)} rows in Superset, {len(want)} in the file.")
    for ours, theirs in zip(want, got, strict=True):
        if len(ours) != len(theirs) or not all(map(same, ours, theirs)):
            sys.exit(f"{title}: {theirs} in Superset, {ours} in the file.")
    print(f"{title}: {len(got)} rows match.")


def first_filter_column(api, slug):
    metadata = json.loads(api(f"dashboard/{slug}")["result"]["json_metadata"])
    return metadata["native_filter_configuration"][0]["targets"][0]["column"]["name"]


def check(api, expected):
    charts = {c["slice_name"]: c["form_data"] for c in api(f"dashboard/{SLUG}/charts")["result"]}
    if charts.keys() != EXPECTED.keys():
        sys.exit(f"The dashboard's charts are {sorted(charts)}, not {sorted(EXPECTED)}.")
    column = first_filter_column(api, SLUG)
    for (name, value), want in expected.items():
        title = f"{name} ({'all items' if value is None else value})"
        filters = [] if value is None else [{"col": column, "op": "IN", "val": [value]}]
        compare(title, chart_rows(api, charts[name], filters), want)


def check_slices(api, expected):
    """Change the filters: each slice must show its own pairs, as a direct call gives them."""
    (chart,) = api(f"dashboard/{SLICE_SLUG}/charts")["result"]
    column = first_filter_column(api, SLICE_SLUG)

    def rows(stores, since=None, until=None):
        filters = [{"col": column, "op": "IN", "val": stores}] if stores else []
        dates = f"{since or ''} : {until or ''}" if since or until else "No filter"
        return chart_rows(api, chart["form_data"], filters, dates)

    seen = []
    for (stores, since, until), want in expected.items():
        title = f"{' and '.join(stores) or 'All stores'}, {since or 'start'} to {until or 'end'}"
        compare(title, got := rows(stores, since, until), want)
        if (pairs := {frozenset(row[:2]) for row in got}) in seen:
            sys.exit(f"{title}: the same pairs as another slice.")
        seen.append(pairs)
    compare(ODD_STORE, rows([ODD_STORE]), expected[("Harbour",), None, None])


@contextmanager
def browse(url, password, chromium):
    """Yield a logged-in page that shows the first dashboard."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1500, "height": 1050}, locale="en-US")
        page.goto(f"{url}/login/?next=/superset/dashboard/{SLUG}/")
        page.fill("#username", "admin")
        page.fill("#password", password)
        page.press("#password", "Enter")
        yield page


def choose(page, value):
    """Pick the value in the first filter, and return the cells of the table's first column."""
    items = page.locator(".chart-container tbody td:first-child")
    items.first.wait_for()
    box = page.get_by_role("combobox").first
    box.focus()
    box.press("ArrowDown")
    box.fill(value)
    page.locator(".ant-select-dropdown").get_by_text(value, exact=True).last.click()
    box.press("Escape")
    page.get_by_role("button", name="Apply filters").click()
    return items


def screenshot(page, item, target):
    from playwright.sync_api import expect

    items = choose(page, item)
    expect(items.filter(has_not_text=item)).to_have_count(0)
    expect(items.first).to_be_visible()
    expect(page.locator(".chart-container canvas")).to_be_visible()
    page.evaluate("scrollTo(0, 0)")
    time.sleep(2)  # the lines are animated
    page.screenshot(path=target)
    print(f"Wrote {target}.")


def screenshot_slice(page, url, expected, target):
    from playwright.sync_api import expect

    page.goto(f"{url}/superset/dashboard/{SLICE_SLUG}/")
    items = choose(page, "Harbour")
    expect(items).to_have_text([row[0] for row in expected[("Harbour",), None, None]])
    page.get_by_text("No filter", exact=True).click()
    editor = page.locator(".ant-popover, .ant-modal").filter(has_text="Range type")
    editor.locator(".ant-select").first.click()
    page.locator(".ant-select-dropdown").get_by_text("Advanced", exact=True).last.click()
    since, until = editor.locator("input.ant-input").all()
    since.fill("2025-07-01")
    until.fill("")
    expect(editor).to_contain_text("2025-07-01 ≤")
    editor.get_by_role("button", name="Apply").click()
    page.get_by_role("button", name="Apply filters").click()
    expect(items).to_have_text([row[0] for row in expected[("Harbour",), "2025-07-01", None]])
    page.screenshot(path=target)
    print(f"Wrote {target}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model mined with --time and --period month")
    parser.add_argument("--screenshot", type=Path, metavar="FILE.png")
    parser.add_argument(
        "--slices", action="store_true", help="the file has the functions and the demo order_lines"
    )
    args = parser.parse_args()
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if args.screenshot and not chromium:
        parser.error("--screenshot needs chromium on PATH")
    signal(SIGTERM, lambda *_: sys.exit("Terminated."))  # unwind, so that the server stops

    try:
        with duckdb.connect(args.model, read_only=True) as db:
            # The item with the most partners.
            top = "SELECT item_label FROM mining.findings GROUP BY 1 ORDER BY count(*) DESC, 1"
            (item,) = db.execute(top).fetchone() or sys.exit("The model has no findings.")
            expected = {
                (name, value): db.execute(sql, {"item": value}).fetchall()
                for value in (None, item)
                for name, sql in EXPECTED.items()
            }
            slices = {
                (stores, since, until): db.execute(
                    SLICE_FINDINGS, {"stores": list(stores), "since": since, "until": until}
                ).fetchall()
                for stores, since, until in (SLICES if args.slices else ())
            }
    except duckdb.Error as error:
        sys.exit(f"Cannot read findings and trends from {args.model}: {error}")

    password = secrets.token_hex(16)
    with (
        tempfile.TemporaryDirectory() as home,
        superset(
            with_odd_store(args.model, home) if slices else args.model.resolve(),
            Path(home),
            password,
        ) as url,
    ):
        api = connect(url, password)
        check(api, expected)
        if slices:
            check_slices(api, slices)
        if picture := args.screenshot:
            with browse(url, password, chromium) as page:
                screenshot(page, item, picture)
                if slices:
                    screenshot_slice(page, url, slices, picture.with_stem(f"{picture.stem}-slice"))


if __name__ == "__main__":
    main()
