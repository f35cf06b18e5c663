"""Writes reference.md from the commands, the options and the views of real models."""

from itertools import groupby
from pathlib import Path

import click
import duckdb

import sqlminer
from sqlminer.analyses import VIEWS
from sqlminer.cli import main
from sqlminer.options import SPECS
from sqlminer.specs import flag

LINES = """
    SELECT range AS b, unnest(['A', 'B']) AS i, 1 AS n, 'x' AS "(each --by column)",
      DATE '2025-01-01' + range::INT AS t
    FROM range(4)"""
#: What each of these adds to a plain model.
VARIANTS = {
    "--by": {"by": "(each --by column)"},
    "--lifespan": {"time": "t", "lifespan": True},
    "--period": {"time": "t", "period": "month"},
    "weights": {"basket_weight": "n"},
    "--value": {"value": "n"},
    "--customer": {"customer": "n"},
    "--within": {"customer": "n", "time": "t", "within": 1},
    "--partners": {"partners": 1},
    "--bundles": {"bundles": True},
    "--substitutes": {"customer": "n", "substitutes": True},
    "--sequences": {"time": "t", "sequences": True},
    "--negative": {"negative": True},
}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines
    )


def commands():
    for name, command in sorted(main.commands.items()):
        arguments = [p.human_readable_name for p in command.params if isinstance(p, click.Argument)]
        options = [p for p in command.params if isinstance(p, click.Option)]
        own = [p for p in options if p.name not in SPECS]
        shared = [f"`{flag(p.name)}`" for p in options if p.name in SPECS]
        yield f"### {' '.join(['sqlminer', name, *arguments])}\n\n{command.help.splitlines()[0]}\n"
        yield table(["Option", "Meaning"], [[f"`{', '.join(p.opts)}`", p.help or ""] for p in own])
        yield f"Also {'the options below' if len(shared) > 25 else ', '.join(shared)}.\n"


def options():
    for topic, specs in groupby(SPECS.items(), lambda option: option[1].topic):
        yield f"### {topic}\n"
        rows = [[f"`{flag(name)} {'|'.join(spec.choices) or spec.kind.replace('FLAG', '')}".strip() + "`",
                 spec.help + (f" Default: {spec.default}." if spec.default else ""), rules(spec)]
                for name, spec in specs]  # fmt: skip
        yield table(["Option", "Meaning", "Limits"], rows)


def rules(spec):
    parts = {
        "needs": " or ".join(f"`{flag(name)}`" for name in spec.needs),
        "layouts:": ", ".join(spec.layouts),
        "not with": ", ".join(f"`{flag(name)}`" for name in spec.conflicts),
        f"only {', '.join(spec.but)} in" if spec.but else "not in": ", ".join(spec.not_in),
    }
    return "; ".join(f"{word} {text}" for word, text in parts.items() if text)


def views():
    con, found = duckdb.connect(), {}
    for when, more in {"": {}, "refresh": {}, **VARIANTS}.items():
        model = sqlminer.mine(LINES, con=con, basket="b", item="i", **more)
        model = sqlminer.refresh(con) if when == "refresh" else model
        for view in model.views:
            first, columns = found.setdefault(view, (when, {}))
            for column in model.view(view).columns:
                columns.setdefault(column, "" if when == first else when)
    described = {}
    for view, (when, columns) in found.items():
        yield f"### `{view}`\n\n{VIEWS[view].about}{f' With {when}.' if when else ''}\n"
        if (twin := described.setdefault(tuple(columns), view)) != view:
            yield f"Its columns are those of `{twin}`.\n"
            continue
        texts = VIEWS[view].comments
        rows = [
            [f"`{c}`", texts[c], extra]
            for c, extra in columns.items()
            if view == "groups" or extra != "--by"
            if c in texts
        ]
        yield table(["Column", "Meaning", "With"], rows)


def reference():
    return "\n".join(
        [
            "# Reference\n\n`make reference` writes this page from the code.\n\n## Commands\n",
            *commands(),
            "## Options\n\nIn Python and in `CREATE MODEL`, `--min-support` is `min_support`, and an "
            "option that may be repeated takes a list.\n",
            *options(),
            "## Views\n\nWith `--by`, every view but `run` starts with `group_id` and the group's columns.\n",
            *views(),
        ]
    )


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
