"""Imports run one way, and each option is declared once."""

import ast
import inspect
from pathlib import Path

import sqlminer
from sqlminer.options import SPECS

PACKAGE = Path(sqlminer.__file__).parent
BASE = {"errors", "signals", "db"}
STAGE = BASE | {"specs", "options", "records"}
STAGES = {"sources", "encode", "search", "counts", "store"}
MAY_IMPORT = {
    **dict.fromkeys(BASE, BASE - {"db"}),
    **dict.fromkeys(STAGE - BASE, STAGE),
    **dict.fromkeys(STAGES, STAGE),
    "kernel": {"errors"},
    "records": STAGE | {"kernel"},
    "encode": STAGE | {"kernel"},
    "counts": STAGE | {"encode", "kernel"},
    "search": STAGE | {"encode", "counts", "kernel"},  # some measures count what was found
    "deliver": STAGE | {"store"},
    "recommend": STAGE | {"sources", "store", "kernel"},
    "pipeline": STAGE | STAGES,
    "evaluation": STAGE | STAGES | {"pipeline", "recommend"},
    "model": STAGE | {"store", "deliver", "recommend"},
    "compiler": STAGE | {"pipeline", "sources"},
    "checking": STAGE | STAGES,
    "api": STAGE | {"pipeline", "model", "sources", "store"},
    "questions": STAGE | {"api", "checking", "evaluation", "model"},
    "jobs": STAGE | {"api", "model", "store"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_run_one_way():
    wrong = set()
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for package, *inner in imports(path):
            if package == "sqlglot" and layer != "db":
                wrong.add((layer, package))
            elif package == "sqlminer" and layer not in ("cli", "__init__", "__main__"):
                wrong |= {(layer, inner[0])} - {
                    (layer, ok) for ok in (*MAY_IMPORT[layer], layer, "__version__")
                }
    assert wrong == set()


def test_mine_shows_its_options():
    parameters = inspect.signature(sqlminer.mine).parameters
    assert parameters.keys() == {"source", "con", "db", "out", "source_db", "into", *SPECS}
    assert parameters["min_support"].annotation == float | None
