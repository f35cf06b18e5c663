"""Which format a log has, and the step that takes its lines apart."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import product

from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Alias, Column
from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import locate
from sqlminer.sources.reader import Reader
from sqlminer.sources.text import TextFile

LOGFORMATS = Topic("logformats")
_BALANCER = '$time_iso8601 $elb $remote_addr:$port $a $b $c $d $status $e $f $g "$request" "$http_user_agent"'
_PRESETS = {"alb": "$type " + _BALANCER, "elb": _BALANCER}
_COMMON = ("common", "combined", "vhost_combined")
_COMMON_LINE = re.compile(r'[^"]+ \[\d\d/\w{3}/\d{4}:.*\] "[^"]*" \d{3} ')
_JSON_LINES = 500
_W3C_NEEDS = ("date", "time", "c-ip", "cs-method", "sc-status")
# The headers in which proxies pass on the client's address. A line's first with an address counts.
# A CDN's own come first, since a proxy behind it may put the CDN's address in the others.
_HEADERS = (
    "cf-connecting-ip", "true-client-ip", "fastly-client-ip", "fly-client-ip", "x-azure-clientip",
    "x-original-forwarded-for", "x-forwarded-for", "x-real-ip", "x-client-ip", "forwarded-for", "originalip",
)  # fmt: skip
# As Apache, nginx, Traefik, the W3C's format and JSON logs spell a header.
_SPELLINGS = "%{0} http_{1} proxy_add_{1} request_{0} cs({0}) {0} {1}"
_FORWARDED = {
    f"forwarded{at}": _SPELLINGS.format(header, header.replace("-", "_"))
    for at, header in enumerate(_HEADERS)
}
# Each field's names, the best first: Apache's, nginx's, and those in JSON logs. Those with a
# dot are the Elastic Common Schema's.
_NAMES = {
    "time": "%t time_iso8601 time_local msec time timestamp @timestamp ts startutc edgestarttimestamp",
    "date": "date",
    "host": "%a %h remote_addr client.ip source.ip client.address source.address "
    "client_ip clientip clienthost remote_ip remoteip c-ip ip client",
    "site": "%v %V %host url.domain host http_host server_name vhost x-host-header requesthost clientrequesthost",
    "login": "%u remote_user user.name user_id",
    "request": "%r request",
    "method": "%m http.request.method request_method method requestmethod clientrequestmethod cs-method",
    "target": "%U url.original url.path url.full request_uri uri url path "
    "requestpath requesturl clientrequesturi cs-uri-stem",
    "query": "%q url.query args query_string cs-uri-query",
    "status": "%>s %s http.response.status_code status status_code downstreamstatus "
    "edgeresponsestatus sc-status",
    "agent": "%user-agent user_agent.original http_user_agent user_agent useragent user-agent agent "
    "request_user-agent clientrequestuseragent cs(user-agent)",
}
_PATTERNS = {
    "%t": r"\[[^\]]*\]",
    "time_local": r"\S+ [-+]\d{4}",
    "%U": r'[^ ?"]*',
    "%q": r'(?:\?[^ "]*)?',
    "remote_addr": r"\S+",
    "status": r"\d{3}|-",
    "%s": r"\d{3}",
    "%>s": r"\d{3}",
    **dict.fromkeys(" ".join(_FORWARDED.values()).split(), r'[^ ,"]*(?:, ?[^ ,"]+)*'),
}
_DIRECTIVE = re.compile(r"%[<>!\d,]*(?:\{([^}]*)\})?[<>]?([a-zA-Z%])|\$(\{\w+\}|\w+)")
_TIME_PARTS = re.compile(r"(%\{[^}]*%[^}]*)\}t([^%]*)%\{([^}]*%[^}]*\}t)")

#: What C's strftime has and DuckDB's lacks.
_SHORTHANDS = {"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%R": "%H:%M", "%D": "%m/%d/%y", "%h": "%b"}
_SPACE_PADDED = {"%e": "%d", "%k": "%H", "%l": "%I"}
_NGINX_STRING = r"""#.*|"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([^\s;]+)"""


def is_log(file: TextFile) -> bool:
    lines = _first_lines(file)
    return (
        file.sample.startswith(("#Software", "#Version", "#Fields"))
        or any(_COMMON_LINE.match(line) or _preset(line) for line in lines[:3])
        or bool(_json_paths(file))
    )


def _format_of(file: TextFile) -> str | None:
    lines = _first_lines(file)
    if re.search(r"^#Fields:", file.sample, re.M):
        return "w3c"
    if any(map(_COMMON_LINE.match, lines)):
        return "combined"
    return "json" if _json_paths(file) else next(filter(None, map(_preset, lines)), None)


def kind(file: TextFile) -> tuple[object, ...] | None:
    """Files of one kind can be read as one. None if the format is not known."""
    format = _format_of(file)
    if format == "json":
        return tuple(_json_paths(file).items())
    header = re.findall(r"^#(?:Fields|Software):.*", file.sample, re.M) if format == "w3c" else ()
    return (format, *dict.fromkeys(header)) if format else None


def fields(reader: Reader, file: TextFile) -> Call:
    format = reader.options.log_format or _format_of(file)
    name, zone = (format or "combined").lower(), reader.options.time_zone or "UTC"
    read = LOGFORMATS.lines(files=locate.pattern(file.path), w3c=name == "w3c")
    if name in _COMMON:
        return LOGFORMATS.common(log_lines=read)
    if name == "w3c":
        return _w3c(reader, file, reader.db.table(read))
    if name == "json":
        paths = _json_paths(file) or {"time": "$.time"}
        columns = (
            Alias(LOGFORMATS.json_field(place=list(paths).index(f) + 1) if f in paths else "", f)
            for f in _NAMES | paths
        )
        found = LOGFORMATS.json_values(
            log_lines=read,
            paths=tuple(paths.values()),
            fields=tuple(columns),
            status_at="status" in paths and list(paths).index("status") + 1,
        )
        return LOGFORMATS.by_name(
            fields=found, forwarded=_addresses(paths), time_formats=(), zone=zone
        )
    pattern, names, time_format = _compiled(_PRESETS.get(name, format or ""))
    return LOGFORMATS.by_name(
        fields=LOGFORMATS.matched(log_lines=read, pattern=pattern, names=names),
        forwarded=_addresses(names),
        time_formats=_strptime_formats(time_format) if time_format else (),
        zone="UTC" if re.search("%z|Z|UTC|GMT", time_format or "") else zone,
    )


def _addresses(logged: Collection[str]) -> tuple[Call, ...]:
    return tuple(LOGFORMATS.address(text=Column(field)) for field in _FORWARDED if field in logged)


def _strptime_formats(format: str) -> tuple[str, ...]:
    """A format of strftime as DuckDB's: one for each way that its numbers can be padded."""
    ways = (
        (_SPACE_PADDED[part], " " + _SPACE_PADDED[part])
        if part in _SPACE_PADDED
        else (_SHORTHANDS.get(part, part),)
        for part in re.split("(%.)", format)
    )
    return tuple(dict.fromkeys(re.sub(" +", " ", "".join(way)) for way in product(*ways)))


def _first_lines(file: TextFile) -> list[str]:
    return [line for line in file.sample.split("\n", 50)[:50] if line.strip()]


def _preset(line: str) -> str | None:
    starts = {"alb": r"\w+ \d{4}-\S+Z \S+ \S+:\d+ ", "elb": r"\d{4}-\S+Z \S+ \S+:\d+ "}
    return next((name for name, start in starts.items() if re.match(start, line)), None)


def _w3c(reader: Reader, file: TextFile, lines: Rows) -> Call:
    named = re.search(r"^#Fields:(.*)", file.sample, re.M)
    if missing := [
        name for name in _W3C_NEEDS if not named or name not in named[1].lower().split()
    ]:
        raise SqlminerError(f"{file.name} does not log the fields {listing(missing)}.")
    software = re.search(r"^#Software:(.*)", file.sample, re.M)
    directives = reader.db.table(LOGFORMATS.directives(log_lines=lines))
    logged = {
        name for line in reader.db.rows(ANY.everything(source=directives)) for name in line.names
    }
    headers = tuple(name for field, name in _best(list(logged)).items() if field in _FORWARDED)
    return LOGFORMATS.w3c(
        log_lines=lines,
        directives=directives,
        headers=headers,
        forwarded=tuple(
            LOGFORMATS.address(text=LOGFORMATS.forwarded_cell(place=at))
            for at in range(1, len(headers) + 1)
        ),
        ignores_case=bool(software and re.search("Microsoft|IIS", software[1])),
    )


def _best(logged: list[str]) -> dict[str, str]:
    """For each field, the name that it is logged under."""
    found = {
        field: next((n for n in names.split() if n in logged), None)
        for field, names in (_NAMES | _FORWARDED).items()
    }
    return {field: name for field, name in found.items() if name}


def _lacking(found: dict[str, str]) -> list[str]:
    needs = {
        "the time": ["time"],
        "the client": ["host", *_FORWARDED],
        "the request": ["request", "target"],
        "the status": ["status"],
    }
    return [what for what, either in needs.items() if found.keys().isdisjoint(either)]


def _compiled(format: str) -> tuple[str, tuple[str, ...], str | None]:
    """A format string as a pattern, the field of each of its groups, and its own format of times."""
    format = _bare(format).replace('\\"', '"').replace("\\t", "\t")
    format = re.sub(r"%\{(begin|end)(:|(?=\}t))", "%{", format).replace("%{%s}t", "%{sec}t")
    format = format.replace("%{msec_frac}t", "%{%g}t").replace("%{usec_frac}t", "%{%f}t")
    while _TIME_PARTS.search(format):
        format = _TIME_PARTS.sub(r"\1\2\3", format)
    directives, time_format = list(_DIRECTIVE.finditer(format)), None
    logged = list(map(_logged_name, directives))
    if lacking := _lacking(found := _best(logged)):
        raise SqlminerError(
            f"--log-format must be one of {listing([*_COMMON, *_PRESETS, 'json', 'w3c'])}, or a format "
            f"string of Apache or nginx. {format!r} does not log {' or '.join(lacking)}."
        )
    pattern, names, end = "^", [], 0
    field_of = {name: field for field, name in found.items()}
    for directive, name in zip(directives, logged, strict=True):
        pattern += _literal(format[end : directive.start()])
        end, body = directive.end(), _PATTERNS.get(name, ".*?")
        if name == "%t" and directive[1]:
            body = r" ?\S+?".join(map(_literal, re.split("%.", directive[1])))
            body = body if "%" in directive[1] else r"\d+"
            if "%" in directive[1] and "time" not in names:
                time_format = directive[1]
        field = field_of.pop(name, None)
        pattern += f"({body})" if field else f"(?:{body})"
        names += [field] if field else []
    absent = [field for field in _NAMES if field not in names]
    return (
        pattern + _literal(format[end:]) + "(?: .*)?$" + "()" * len(absent),
        (*names, *absent),
        time_format,
    )


def _logged_name(directive: re.Match[str]) -> str:
    argument, letter, variable = directive.groups("")
    if letter == "s" and ">" in directive[0]:  # the status after any internal redirect
        return "%>s"
    return variable.strip("{}").lower() or "%" + (argument.lower() if letter == "i" else letter)


def _bare(format: str) -> str:
    """The format alone, from the whole line of a server's configuration."""
    if re.match(r"\s*LogFormat\s|\s*\".*\\\"", format):
        return re.split(r'(?<!\\)"', format + '""')[1]
    if start := re.match(r"\s*(log_format\s+\S+\s+(escape=\w+)?|(?='))", format):
        strings = re.findall(_NGINX_STRING, format[start.end() :])
        return "".join(map("".join, strings)).replace("\\'", "'")
    return format


def _literal(text: str) -> str:
    return re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", text)


def _json_paths(file: TextFile) -> dict[str, str]:
    """The path of each field, if some of the first lines are JSON with all that is needed."""

    def leaves(value: object, keys: tuple[str, ...], path: str) -> Iterator[tuple[str, str]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from leaves(inner, (*keys, key.lower()), f"{path}.{json.dumps(key)}")
        elif isinstance(value, list):
            yield from leaves(value[0] if value else None, keys, path + "[0]")
        elif keys:
            yield keys[-1], path
            yield ".".join(keys), path

    paths: dict[str, str] = {}
    for line in re.findall(r"^[ \t]*\{.*", file.sample, re.M)[:_JSON_LINES]:
        with suppress(ValueError):
            own = dict(sorted(leaves(json.loads(line), (), "$"), key=lambda leaf: -len(leaf[1])))
            if not _lacking(_best(list(own))):  # a server's own messages are no requests
                paths = own | paths
    found = _best(list(paths))
    return {} if _lacking(found) else {field: paths[name] for field, name in found.items()}
