"""How a model shows itself in a notebook."""

from html import escape

from sqlminer.deliver.display import cell_text, columns_for_people
from sqlminer.deliver.shortlist import Screen


def html(screen: Screen, summary: str) -> str:
    columns = screen.rows.columns
    names = columns_for_people(screen.view, columns)
    head = "".join(f"<th>{escape(name)}</th>" for name in names)
    body = (
        "".join(f"<td>{escape(cell_text(row[columns.index(name)], name))}</td>" for name in names)
        for row in screen.rows.limit(10).fetchall()
    )
    rows = "".join(f"<tr>{cells}</tr>" for cells in (head, *body))
    return f"<pre>{escape(screen.note)}</pre><table>{rows}</table><pre>{escape(summary)}</pre>"
