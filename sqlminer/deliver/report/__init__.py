"""One self-contained page about a model."""

import json
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from sqlminer.db.duck import DuckDB
from sqlminer.db.foreign import is_server
from sqlminer.deliver import ownership
from sqlminer.deliver.report import contents
from sqlminer.errors import SqlminerError
from sqlminer.store.stored import Stored

#: Each may use what those before it declare.
_SCRIPTS = (
    "data",
    "address",
    "tables",
    "columns",
    "search",
    "trends",
    "lists",
    "basket",
    "product",
    "main",
)


@dataclass(frozen=True)
class Page:
    """A report, which displays in a notebook."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # Without allow-same-origin, neither the page nor the notebook can reach into the other.
        return (
            '<iframe title="What goes together" sandbox="allow-scripts allow-downloads allow-modals" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{escape(self.html)}"></iframe>'
        )


def page(db: DuckDB, model: Stored) -> Page:
    parts = contents.of(db, model)
    if "trends" in parts:
        from plotly.offline import get_plotlyjs

        parts["plotly"] = get_plotlyjs()
    return Page(
        Template(_asset("page.html")).substitute(
            style=_asset("page.css"),
            data="\n".join(_as_element(name, part) for name, part in parts.items()),
            script="\n".join(_asset(f"page.{name}.js") for name in _SCRIPTS),
        )
    )


def write(db: DuckDB, model: Stored, path: Path, overwrite: bool) -> Path:
    if path.suffix.lower() not in (".html", ".htm") or is_server(path):
        raise SqlminerError("A report is an .html file. Give --to such a name.")
    html = page(db, model).html
    with ownership.one_file(path, overwrite) as draft:
        draft.write_bytes(html.encode() + ownership.SEAL)
    return path


def _as_element(name: str, part: object) -> str:
    """The page parses a part only when it is needed. No item's name can end the element."""
    text = json.dumps(part, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script id="data-{name}" type="application/json">{text}</script>'


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
