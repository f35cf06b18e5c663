import gzip
import random
from contextlib import nullcontext, suppress
from datetime import date, datetime

import duckdb
import pytest
from helpers import cli, itemsets, one

import sqlminer
from sqlminer import SqlminerError

BROWSER = "Mozilla/5.0 (X11; Linux x86_64) Firefox/120.0"


def line(
    page, time="10:00:00 +0000", host="10.0.0.1", login="-", status=200, agent=BROWSER, method="GET"
):
    common = f'{host} - {login} [01/Mar/2024:{time}] "{method} {page} HTTP/1.1" {status} 512'
    return common + (f' "-" "{agent}"\n' if agent else "\n")


@pytest.fixture
def log(tmp_path):
    def write(*lines, name="access.log"):
        content = b"".join(text if isinstance(text, bytes) else text.encode() for text in lines)
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return tmp_path / name

    return write


def visits(source, **options):
    grouped = sqlminer.sessions(source, **options).aggregate(
        "list(page ORDER BY time, page)", "visit"
    )
    return sorted(" ".join(pages) for (pages,) in grouped.fetchall())


def test_a_gap_of_more_than_the_timeout_starts_a_visit(log, tmp_path):
    log(line("/c", "12:00:01 +0100"), line("/a", "05:00:00 -0500"))
    log(line("/b", "10:30:00 +0000"), name="access.log.1.gz")
    log(name="access.log.2")
    assert visits(f"{tmp_path}/access.log*") == ["/a /b", "/c"]
    assert visits(f"{tmp_path}/access.log*", timeout=31) == ["/a /b /c"]


def test_a_visitor_is_the_login_or_else_the_host_and_agent(log):
    path = log(
        line("/a", host="2001:db8::1", login="jo doe"),
        line("/b", host="10.0.0.2", login="jo doe"),
        line("/c", host="2001:db8::1"),
        line("/d", host="2001:db8::1", agent='Mozilla/5.0 \\"Other\\"'),
        "shop.example:443 " + line("/e", host="2001:db8::1"),
        line("/f", agent=None).replace("\n", "\r\n"),
    )
    assert visits(path) == ["/a /b", "/c /e", "/d", "/f"]


def test_pages(log):
    path = log(*map(line, ("/a?x=1#top", "/a?x=2", "http://shop.example/b", "/admin/x", "/c (1)")))
    assert visits(path, exclude_page=["/admin/*", "/c (1)"]) == ["/a /a /b"]
    assert visits(path, keep_query=True) == ["/a?x=1 /a?x=2 /admin/x /b /c (1)"]


def test_every_line_is_accounted_for_and_no_visitor_is_stored(log, tmp_path):
    path = log(
        *(line("/a", login="secret-user"), line("/b", status=304), line("/logo.PNG?v=2")),
        *(line("/x", status=404), line("/form", method="POST"), "\n", line("/cut")[:-20] + "\n"),
        line("/x", agent="Mozilla/5.0 (compatible; Googlebot/2.1)"),
        *(line("/x", host="secret-host"), line("/robots.txt", host="secret-host", status=404)),
        line("/caf\xe9").encode("latin-1"),
    )
    result = cli("mine", path, "--layout", "weblog", "--out", tmp_path / "web.duckdb")
    assert "Read 11 lines: kept 2, in 2 visits to 2 pages." in result.stderr
    reasons = "asset 1, blank or comment 1, failed request 1, malformed 2, not a GET 1, robot 3"
    assert f"Skipped 9 lines: {reasons}." in result.stderr
    assert b"secret" not in (tmp_path / "web.duckdb").read_bytes()


def test_w3c_fields_may_change(log):
    path = log(
        "#Software: Microsoft Internet Information Services 10.0\r\n",
        "#Fields: date time c-ip cs-method cs-uri-stem cs-uri-query sc-status cs(User-Agent)\r\n",
        "2024-03-01 10:00:00 ::1 GET /a q=1 200 Mozilla/5.0+(X11)\r\n",
        "2024-03-01 10:00:00 ::2 GET /x - 200 Googlebot/2.1\r\n",
        "#Fields: sc-status cs(User-Agent) cs-uri-stem cs-method c-ip time date\r\n",
        "200 Mozilla/5.0+(X11) /b GET ::1 10:05:00 2024-03-01\r\n",
        "200 /short\r\n",
    )
    assert visits(path, keep_query=True) == ["/a?q=1 /b"]


def test_another_format_is_refused_with_a_sample(log):
    with pytest.raises(SqlminerError, match=r'(?s)not a log.*"path": "/a"'):
        visits(log('{"path": "/a"}\n' * 3))


def test_the_time_of_a_visit_serves_lifespans_and_periods(log):
    path = log(line("/a", "23:30:00 -0200"), line("/b", "23:40:00 -0200"))
    model = sqlminer.mine(path, layout="weblog", lifespan=True, period="hour-of-day", min_count=1)
    assert itemsets(model, "valid_from")["/a", "/b"] == date(2024, 3, 2)
    assert one(model.rule_periods.limit(1), "period") == 1
    assert one(sqlminer.sessions(path, time_zone="Asia/Tokyo").limit(1), "time") == datetime(
        2024, 3, 2, 10, 30
    )


def test_sessions_replaces_only_its_own_table(log, tmp_path):
    arguments = ("sessions", log(line("/a")), "--db", tmp_path / "web.duckdb")
    assert cli(*arguments).exit_code == cli(*arguments).exit_code == 0
    with duckdb.connect(arguments[-1]) as con:
        assert con.sql("SELECT visit, page FROM visits").fetchall() == [(1, "/a")]
        con.execute("CREATE TABLE mine AS SELECT 1")
    assert "did not make" in cli(*arguments, "--table", "mine").stderr


@pytest.mark.parametrize("seed", range(8))
def test_damaged_logs_never_give_a_traceback(log, seed):
    rng = random.Random(seed)
    w3c = b"#Fields: date time c-ip cs-method cs-uri-stem sc-status\n" if seed % 2 else b""
    good = b"2024-03-01 10:00:00 ::1 GET /a 200\n" if w3c else line("/a").encode()
    lines = []
    for _ in range(2000):
        damaged = bytearray(good[:-1])
        for _ in range(rng.choice([0, 0, 0, 1, 5] if seed < 6 else [20])):
            at = rng.randrange(len(damaged) + 1)
            damaged[at : at + rng.randrange(4)] = rng.choices(
                b'\0\1\r\t "\\[]#:/-+9\xff\xc3', k=rng.randrange(4)
            )
        lines.append(bytes(damaged) + b"\n")
    with suppress(SqlminerError) if seed >= 6 else nullcontext():
        model = sqlminer.mine(log(w3c, *lines), layout="weblog")
        read, skipped = one(model.run, "rows_read, rows_skipped")
        assert read == 2000 + bool(w3c)
        assert read - skipped >= lines.count(good)


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_line_endings(log, ending):
    assert visits(log((line("/a") + line("/b")).replace("\n", ending))) == ["/a /b"]
