"""One self-contained page about a model. Plotly draws its charts."""

import json
from importlib.resources import files
from pathlib import Path
from string import Template

from sqlminer.db.foreign import is_server
from sqlminer.deliver import ownership
from sqlminer.deliver.report import contents
from sqlminer.errors import SqlminerError
from sqlminer.store.stored import Stored


def write(model: Stored, path: Path, overwrite: bool) -> Path:
    from plotly.offline import get_plotlyjs

    if path.suffix.lower() not in (".html", ".htm") or is_server(path):
        raise SqlminerError("A report is an .html file. Give --to such a name.")
    data = json.dumps(contents.of(model), allow_nan=False, separators=(",", ":"))
    page = Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        plotly=get_plotlyjs(),
        data=data.replace("<", "\\u003c"),  # no item name can end the script element
        script="\n".join(map(_asset, ("page.tables.js", "page.charts.js", "page.js"))),
    )
    with ownership.one_file(path, overwrite) as draft:
        draft.write_bytes(page.encode() + ownership.SEAL)
    return path


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
