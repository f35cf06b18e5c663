"""Hides the passwords, tokens, keys and signatures in an address, a query or a message."""

import re
from collections.abc import Collection
from urllib.parse import unquote

MASK = "***"

# A text that starts as a URL is one to its end, since a password may hold a space or a quote.
_URL = re.compile(
    r"""\A[\w+:]+://.*|(?:\b\w[\w+]{0,30}://|\b(?:md|motherduck):)(?:[^\s'"]|'')*""", re.I | re.S
)
# Up to the last @, in case one is left unescaped. A colon before a port's digits starts no
# password, if what follows is a web server's path, or a database and its settings.
_LOGIN = re.compile(
    r"""(?!https?://[^/]*:\d+/)\b\w+://[^:/?\[]*:(?!\d+/[^@?]*\?\w+=|\d+/;)
        (?:([^/?]*)@(?=[^@]*\?)|(.*)@)
      | https?://([^:/?@]+)@(?![^/]*@)""",
    re.I | re.S | re.X,
)
_PARAMETER = re.compile(
    r"""[?&;\#](?:[\w.-]*(?:pass(?:word|wd)?|pwd|token|secret|key(?:_?id)?|signature|credentials?)
                |sig|sas|jwt|hmac|code|auth(?:orization)?)=([^&]+)""",
    re.I | re.X,
)
# A connection string's value is joined on, quoted, quoted inside an SQL literal, in braces, or bare.
_PASSWORD = re.compile(
    r"""(?:password|passwd|\bpwd)\s*:?=>?\s*
        (?:'\s*\|\|\s*'((?:''|[^'])+)|''((?:\\''|[^'])+)''|'(?!\s*\|\|)((?:\\.|''|[^'\\])+)'|"([^"]+)"|\{((?:\}\}|[^}])+)\}
          |((?:\\.|[^\s'])+))""",
    re.I | re.X,
)
# `token` may also be a column, so only the tight and unquoted form of a setting counts.
_SETTING = re.compile(
    r"""(?<![\w.])\w*(?:token|secret|signature|(?:account|access|api|private|secret)_?key)
        =(?!\w+\.(?:token|secret|signature)\b)(?:'\s*\|\|\s*')?([^\s'";&]+)
      | \bBearer\ ([\w.~+/=-]{16,})""",
    re.I | re.X,
)


def masked(text: str, words: Collection[int] = ()) -> str:
    """The text with MASK in place of each secret. Text without one comes back unchanged.

    In SQL, `words` are where its own words start. `has_password = true` holds no secret.
    """
    pieces, done = [], 0
    for start, end in _places(text):
        if start in words or text[start:end].lower() in ("true", "false"):
            continue
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def scrubbed(message: str, address: str) -> str:
    """A library's message without the address's secrets, of which it may quote any piece."""
    found = [address[start:end] for start, end in _places(address)]
    pieces = {p for whole in found for p in (whole, unquote(whole), *re.split("[@/?:;=&]", whole))}
    for piece in sorted(filter(None, pieces), key=len, reverse=True):
        message = re.sub(rf"(?<!\w){re.escape(piece)}(?!\w)", MASK, message)
    return message


def _places(text: str) -> list[tuple[int, int]]:
    urls = [url.span() for url in _URL.finditer(text)]
    found = [
        *(match for url in urls for match in _LOGIN.finditer(text, *url)),
        *(match for url in urls for match in _PARAMETER.finditer(text, *url)),
        *(m for m in _PASSWORD.finditer(text) if not any(a <= m.start() < b for a, b in urls)),
        *_SETTING.finditer(text),
    ]
    return sorted(match.span(match.lastindex or 0) for match in found)
