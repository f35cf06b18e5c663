import gzip
import random
from contextlib import nullcontext, suppress
from datetime import date, datetime

import duckdb
import pytest
from helpers import ROOT, cli, itemsets, one
from xopen import xopen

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


SAVED = ROOT / "fixtures" / "saved"
THREE = ["/gin /tonic", "/tea /cups", "/tea /cups"]
NGINX = '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"'


@pytest.mark.parametrize(
    ("name", "format"),
    [
        *((name, None) for name in ("vhost.log", "forwarded-last.log", "json.json", "alb.log")),
        ("alb.log", "alb"),
        ("plain.log", NGINX),
        ("forwarded-last.log", NGINX + ' "$http_x_forwarded_for"'),
        ("vhost.log", r"%v %h %l %u %t \"%r\" %>s %b \"%{Referer}i\" \"%{User-Agent}i\""),
        ("plain.log", '%a %l %u [%{%d/%b/%Y:%T %z}t] "%m %U%q %H" %>s'),
    ],
)
def test_formats(name, format):
    assert visits(SAVED / f"log-{name}", log_format=format) == THREE


def test_a_format_that_does_not_fit_is_named():
    with pytest.raises(SqlminerError, match="does not log the client"):
        visits(SAVED / "log-plain.log", log_format='%t "%r" %s')
    with pytest.raises(SqlminerError, match="not a log in that --log-format"):
        visits(SAVED / "log-plain.log", log_format="alb")
    assert "log-plain.log --layout weblog" in cli("mine", SAVED / "log-plain.log").stderr


def test_caddy_logs_nested_json(log):
    entry = '{"ts":1709287260.5,"request":{"client_ip":"::1","method":"GET","host":"a.example","uri":"/%s","headers":{"User-Agent":["%s"]}},"status":200}\n'
    assert visits(
        log(entry % ("a", BROWSER), entry % ("b", BROWSER), entry % ("c", "Googlebot/2.1"))
    ) == ["/a /b"]


@pytest.mark.parametrize("entry", [
    '{"date":"2024-03-01","time":"10:00:00","c-ip":"::1","cs-method":"GET","cs-uri-stem":"/%s","sc-status":"200","cs(User-Agent)":"%s"}\n',
    '{"timestamp":"2024-03-01T10:00:00Z","httpRequest":{"requestUrl":"https://a.example/%s","status":200,"userAgent":"%s","remoteIp":"::1"}}\n',
])  # fmt: skip
def test_json_logs_of_cloud_services_are_recognised(log, entry):
    path = log(entry % ("a", BROWSER), entry % ("b", "Googlebot/2.1"), name="log.json")
    assert "log.json --layout weblog" in cli("mine", path).stderr
    assert sqlminer.sessions(path).fetchall() == [(1, "/a", datetime(2024, 3, 1, 10))]


def test_a_port_is_no_part_of_a_visitor(log):
    hosts = [
        "192.0.2.1:5001",
        "192.0.2.1:5002",
        "[2001:db8::1]:80",
        "2001:db8::1",
        "2001:db8::2",
        "192.0.2.1, 10.0.0.7",
    ]
    assert visits(log(*(line(f"/{at}", host=host) for at, host in enumerate(hosts)))) == [
        "/0 /1 /5",
        "/2 /3",
        "/4",
    ]
    named = [f"www.example.org {line(f'/{at}', host=f'pc{at // 2}.example')}" for at in range(4)]
    assert visits(log(*named)) == ["/0 /1", "/2 /3"]


def test_the_commonest_site_keeps_bare_paths_even_after_a_refresh(log, tmp_path):
    lines = (SAVED / "log-two-sites.log").read_text().splitlines(keepends=True)
    path, out = log(*lines, lines[0]), tmp_path / "web.duckdb"
    pages = {"/", "/about", "blog.example/", "blog.example/about"}
    with sqlminer.mine(path, layout="weblog", out=out) as model:
        assert {page for (page,) in model.items.project("item").fetchall()} == pages
    log(*lines, *lines[2:] * 3)
    with sqlminer.refresh(out) as model:
        assert {page for (page,) in model.items.project("item").fetchall()} == pages


def test_rotated_logs(tmp_path):
    model = sqlminer.mine(f"{SAVED}/log-rotated/*", layout="weblog")
    assert "in 4 visits" in model.summary()
    assert "malformed 2" in model.summary()
    with xopen(tmp_path / "access.log.bz2", "w", threads=0) as packed:
        packed.write((SAVED / "log-plain.log").read_text())
    assert visits(tmp_path / "access.log.bz2") == THREE


def test_one_spelling_for_a_page_and_none_for_a_file(log):
    pages = ["/caf%C3%A9", "/caf%c3%a9;jsessionid=A1?x", "/%7Ejo", "/~jo", "/100%"]
    files = [line(f"/a.{kind}", status=206) for kind in ("mp4", "json", "wasm")]
    assert visits(log(*map(line, pages), *files)) == ["/100% /caf%C3%A9 /caf%C3%A9 /~jo /~jo"]
    assert visits(log(line(r"/caf\xc3\xa9"), line("/caf%C3%A9"))) == ["/caf%C3%A9 /caf%C3%A9"]
    iis = "#Software: Microsoft Internet Information Services\n#Fields: date time c-ip cs-method cs-uri-stem sc-status\n"
    assert visits(log(iis, *(f"2024-03-01 10:00:00 ::1 GET /{p} 200\n" for p in "Aa"))) == ["/a /a"]


@pytest.mark.parametrize(
    "shape", ['{line} "shop.example" "{client}"', "{line} {client}", "10.0.0.1 {client} {rest}"]
)
def test_the_client_behind_a_proxy(log, shape):
    lines = ((line(page).strip(), f"203.0.113.{at}") for at, page in enumerate(("/a", "/b")))
    path = log(
        *(shape.format(line=text, client=client, rest=text[9:]) + "\n" for text, client in lines)
    )
    assert visits(path) == ["/a", "/b"]


@pytest.mark.parametrize(
    "shape",
    ["2024-03-01T10:00:0{n}.123Z {line}", "access.log.{n}:{line}", "10.0.0.{n} ({client}) {rest}"],
)
def test_what_other_programs_put_in_front_of_a_line(log, shape):
    def written(n, client):
        whole = line(f"/{n}", host=client)
        return shape.format(n=n, line=whole, client=client, rest=whole.partition(" ")[2])

    clients = ["203.0.113.1", "203.0.113.1", "203.0.113.2"]
    assert visits(log(*(written(*each) for each in enumerate(clients)))) == ["/0 /1", "/2"]


def test_the_site_at_the_end_of_a_line(log):
    path = log(
        *(line("/a").strip() + f' "{site}"\n' for site in ("a.example", "a.example", "b.example"))
    )
    assert visits(path) == ["/a /a b.example/a"]


@pytest.mark.parametrize(
    ("format", "shape"),
    [
        (r'LogFormat "%{%F}t %{%T}t.%{msec_frac}t %a \"%r\" %>s" short', '{0} {1}.250 ::1 "GET {2} HTTP/2" 200'),
        ("log_format short '$time_iso8601 $remote_addr ' # who's there\n  '$uri $status'; # all", "{0}T{1}Z ::1 {2} 200"),
        ('{"t":"$time_iso8601","a":"$remote_addr","u":"$uri","s":$status}', '{{"t":"{0}T{1}Z","a":"::1","u":"{2}","s":200}}'),
    ],
)  # fmt: skip
def test_a_format_as_the_servers_configuration_has_it(log, format, shape):
    times = {"/a": "10:00:00", "/b": "10:05:00", "/c": "12:00:00"}
    path = log(*(shape.format("2024-03-01", time, page) + "\n" for page, time in times.items()))
    assert visits(path, log_format=format) == ["/a /b", "/c"]


@pytest.mark.parametrize(
    "ends",
    [
        ['"[::1]:3000"'] * 3,
        ["100.64.3.4:8080 0.1", "100.64.3.5:8080 0.2", "100.64.3.4:8080 0.3"],
        ['"198.51.100.7"', "-", '"198.51.100.7"'],
    ],
)
def test_a_servers_address_at_the_end_is_no_visitor(log, ends):
    lines = (line(f"/{at}", host=f"203.0.113.{at // 2}").strip() for at in range(3))
    path = log(*(f"{text} {end}\n" for text, end in zip(lines, ends, strict=True)))
    assert visits(path) == ["/0 /1", "/2"]


def test_an_address_is_a_servers_only_if_no_file_has_another(log, tmp_path):
    def written(page, client):
        return line(page).strip() + f' "198.51.100.7" "203.0.113.{client}"\n'

    log(written("/a", 1), written("/b", 2))
    log(written("/c", 1), name="access.log.1")
    assert visits(f"{tmp_path}/access.log*") == ["/a /c", "/b"]


def test_the_final_status_counts(log):
    path = log(
        *(f"::1 1709287200 /{page}\n" for page in ("a 404 200", "b 200 404", "c 200 200")),
    )
    assert visits(path, log_format="%a %{sec}t %U %s %>s") == ["/a /c"]


@pytest.mark.parametrize("entry", [
    '{"date":"2024-03-01","time":"10:00:00","c-ip":"%s","cs-uri-stem":"%s","sc-status":"200","cs(User-Agent)":"%s"}\n',
    "#Fields: date time c-ip cs-method cs-uri-stem sc-status cs(User-Agent)\n2024-03-01\t10:00:00\t%s\tGET\t%s\t200\t%s\n",
])  # fmt: skip
def test_cloudfront_escapes_its_agents_and_writes_utc(log, entry):
    agents = [
        "Mozilla/5.0%20%ff",
        "Screaming%20Frog%20SEO%20Spider",
        "Screaming%2520Frog%2520SEO%2520Spider",
    ]
    path = log(*(entry % ("::1", f"/{at}", agent) for at, agent in enumerate(agents)))
    found = sqlminer.sessions(path, time_zone="Asia/Tokyo").fetchall()
    assert found == [(1, "/0", datetime(2024, 3, 1, 19))]


@pytest.mark.parametrize("entry", [
    '{"@timestamp":"2024-03-01T10:00:00Z","host":{"ip":["::9"]},"log":{"file":{"path":"/x"}},"source":{"ip":"%s"},'
    '"url":{"original":"%s?q=1","query":"q=1"},"http":{"response":{"status_code":200}},"user_agent":{"original":"%s"}}\n',
    '{"@timestamp":"2024-03-01T10:00:00Z","client.ip":"%s","url.path":"%s","url.query":"q=1",'
    '"http.response.status_code":200,"user_agent.original":"%s"}\n',
])  # fmt: skip
def test_the_elastic_common_schema(log, entry):
    rows = [("::1", "/a", BROWSER), ("::2", "/b", BROWSER), ("::3", "/c", "Googlebot/2.1")]
    assert visits(log(*(entry % row for row in rows)), keep_query=True) == ["/a?q=1", "/b?q=1"]


@pytest.mark.parametrize(
    ("format", "written", "hour"),
    [
        ("%{%Y-%m-%d %H:%M:%S}t", "2024-03-01 10:00:00", 10),
        ("%{begin:%F %T}t %{end:%T}t", "2024-03-01 10:00:00 10:00:00", 10),
        ("%{%b %e %T %Y}t", "Mar  1 10:00:00 2024", 10),
        ("%{[%e/%h/%Y %k:%M]}t", "[ 1/Mar/2024  9:00]", 9),
        ("%{%FT%T%z}t", "2024-03-01T10:00:00+0100", 18),
        ("%{%FT%TZ}t", "2024-03-01T10:00:00Z", 19),
        ("%{%s}t", "1709287200", 19),
        ("%{end:msec}t", "1709287200000", 19),
        ("%{begin}t", "[01/Mar/2024:10:00:00 +0000]", 19),
    ],
)
def test_apaches_times_are_local_unless_they_have_a_zone(log, format, written, hour):
    options = {"log_format": f"%a {format} %U %>s", "time_zone": "Asia/Tokyo"}
    found = sqlminer.sessions(log(f"::1 {written} /a 200\n"), **options)
    assert found.fetchall() == [(1, "/a", datetime(2024, 3, 1, hour))]


@pytest.mark.parametrize(
    "format",
    [
        r'log_format main "$remote_addr $msec \"$request\" $status";',
        """log_format main escape=json "$remote_addr $msec "\n '"$request" ' $status; # short""",
    ],
)
def test_nginx_takes_either_quote(log, format):
    assert visits(log('::1 1709287200.000 "GET /a HTTP/2" 200\n'), log_format=format) == ["/a"]


def test_no_page_has_a_session_id(log):
    pages = {
        "/a?PHPSESSID=1&x=1": "/a?x=1",
        "/b?x=1&jsessionid=2&y=2": "/b?x=1&y=2",
        "/c?CFID=1&CFTOKEN=2": "/c",
        f"/d?sid=7&sid={'a1' * 16}": "/d?sid=7",
        "/(S(lit3py55t21z5v55vlm25s55))/e": "/e",
        "/f/(X(1)S(abc))/g.aspx": "/f/g.aspx",
        "/h/(draft)/": "/h/(draft)/",
    }
    assert visits(log(*map(line, pages)), keep_query=True) == [" ".join(pages.values())]


def test_keep_page_overrides_the_list_of_assets(log):
    path = log(*map(line, ("/wiki/Node.js", "/wiki/Vue.js", "/app.js", "/a")))
    assert visits(path, keep_page="/wiki/*", exclude_page="*/Vue.js") == ["/a /wiki/Node.js"]
    model = sqlminer.mine(path, layout="weblog", keep_page="*/Node.js", min_count=1)
    assert ("/a", "/wiki/Node.js") in itemsets(model)
    assert "/wiki/Node.js" in cli("sessions", path, "--keep-page", "/wiki/*").stdout
    assert "--keep-page" in cli("check", "--help-all").stdout


@pytest.mark.parametrize(
    "name", ["traefik-real-ip", "traefik-xff", "iis-cf", "caddy-cf", "caddy-startup"]
)
def test_forwarding_headers_and_messages_in_any_format(name):
    assert len(visits(SAVED / f"{name}.log")) == 3


def test_each_line_has_its_own_best_forwarding_header(log):
    format = (
        '$remote_addr [$time_local] "$request" $status "$http_x_real_ip" "$http_true_client_ip"'
    )
    entry = '10.0.0.1 [01/Mar/2024:10:00:00 +0000] "GET /%s HTTP/1.1" 200 "%s" "%s"\n'
    lines = [
        ("a", "192.0.2.1", "-"),
        ("b", "192.0.2.9", "192.0.2.1"),
        ("c", "192.0.2.9", "192.0.2.2"),
    ]
    assert visits(log(*(entry % each for each in lines)), log_format=format) == ["/a /b", "/c"]


def test_a_servers_messages_may_outnumber_its_requests(log):
    start = '{"ts": 1, "msg": "loaded", "uri": "/config", "host": "admin"}\n' * 80
    assert len(visits(log(start, (SAVED / "caddy-cf.log").read_text()))) == 3


def test_a_glob_is_judged_as_a_whole():
    summary = sqlminer.mine(f"{SAVED}/rotated/*", layout="weblog").summary()
    assert "in 50 visits" in summary
    assert "malformed 30" in summary
    with pytest.raises(SqlminerError, match="not a log"):
        sqlminer.mine(SAVED / "rotated/access.log.2", layout="weblog")
    model = sqlminer.mine(SAVED / "rotated/access.log.2", layout="weblog", as_is=True)
    assert one(model.run, "baskets") == 10


def test_many_small_files_are_read_with_few_queries(tmp_path):
    shapes = (
        '::{0} - - [01/Mar/2024:10:00:0{1} +0000] "GET /{1} HTTP/1.1" 200 5',
        "#Fields: date time c-ip cs-method cs-uri-stem sc-status\n2024-03-01 10:00:0{1} ::{0} GET /{1} 200\n",
        "#Fields: c-ip date time sc-status cs-method cs-uri-stem\n::{0} 2024-03-01 10:00:0{1} 200 GET /{1}",
    )
    for visitor in range(40):
        for page, shape in enumerate(shapes):
            (tmp_path / f"{visitor}-{page}.log").write_text(shape.format(visitor, page))
        (tmp_path / f"{visitor}-empty.log").touch()
    assert visits(str(tmp_path / "*.log")) == ["/0 /1 /2"] * 40
    steps = cli("mine", tmp_path / "*.log", "--layout", "weblog", "--show-sql").stderr
    assert steps.count("-- weblog.requests\n") == 4
