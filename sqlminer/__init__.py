"""Association-rule mining inside the database."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlminer.errors import SqlminerError

if TYPE_CHECKING:
    from sqlminer.api.compiler import compile
    from sqlminer.api.functions import install
    from sqlminer.api.jobs import sql
    from sqlminer.api.mining import load, mine, refresh
    from sqlminer.api.model import Model
    from sqlminer.api.questions import check, evaluate
    from sqlminer.api.visits import sessions

__version__ = "0.3.0"
__all__ = [
    "Model",
    "SqlminerError",
    "check",
    "compile",
    "evaluate",
    "install",
    "load",
    "mine",
    "refresh",
    "sessions",
    "sql",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `sqlminer --help` does not wait for DuckDB.
    if name not in __all__:
        raise AttributeError(f"module 'sqlminer' has no attribute {name!r}")
    home = {
        "compile": "compiler",
        "install": "functions",
        "sql": "jobs",
        "sessions": "visits",
        "Model": "model",
        "check": "questions",
        "evaluate": "questions",
    }.get(name, "mining")
    return getattr(import_module(f"sqlminer.api.{home}"), name)


def __dir__() -> list[str]:
    return list(__all__)
