"""Imports run one way, and each option is declared once."""

import ast
import inspect
from pathlib import Path

import sqlminer
from sqlminer.options import SPECS

PACKAGE = Path(sqlminer.__file__).parent
#: A layer may import only those before it, so there can be no cycle.
LAYERS = [
    "sqlfiles",  # sql/, which is inside the package once that is installed from a wheel
    *("errors", "signals", "specs", "options", "kernel", "db", "records"),
    *("sources", "encode", "counts", "search", "store", "analyses", "pipeline"),
    *("deliver", "questions", "api", "cli", "__init__", "__main__"),
]
BASE = {"errors", "signals", "specs", "options", "db", "records"}
#: Some may import fewer still.
ONLY = {
    "kernel": {"errors"},
    "db": {"errors", "signals"},
    "sources": BASE,
    "encode": BASE | {"kernel"},
    "counts": BASE | {"kernel", "encode"},
    "search": BASE | {"kernel", "encode", "counts"},
    "store": BASE,
    "analyses": BASE | {"kernel", "encode", "counts", "store"},
    "deliver": BASE | {"store", "analyses"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_run_one_way():
    wrong = set()
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        below = set(LAYERS[: LAYERS.index(layer)])
        allowed = (below & ONLY.get(layer, below)) | {layer, "__version__"}
        for package, *inner in imports(path):
            if package == "sqlglot" and layer != "db":
                wrong.add((layer, package))
            elif package == "sqlminer" and inner[0] not in allowed:
                wrong.add((layer, inner[0]))
    assert wrong == set()


def test_mine_shows_its_options():
    parameters = inspect.signature(sqlminer.mine).parameters
    assert parameters.keys() == {"source", "con", "db", "out", "source_db", "into", *SPECS}
    assert parameters["min_support"].annotation == float | None
