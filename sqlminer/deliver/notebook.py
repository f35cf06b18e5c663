"""How a model shows itself in a notebook."""

from html import escape

from sqlminer.db.duck import Relation
from sqlminer.deliver.display import cell_text, columns_for_people


def html(summary: str, view: str, rules: Relation) -> str:
    names = columns_for_people(view, rules.columns)
    head = "".join(f"<th>{escape(name)}</th>" for name in names)
    body = (
        "".join(
            f"<td>{escape(cell_text(row[rules.columns.index(name)], name))}</td>" for name in names
        )
        for row in rules.limit(10).fetchall()
    )
    rows = "".join(f"<tr>{cells}</tr>" for cells in (head, *body))
    return f"<pre>{escape(summary)}</pre><table>{rows}</table>"
