"""Association-rule mining inside the database."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlminer.errors import SqlminerError

if TYPE_CHECKING:
    from sqlminer.api import evaluate, load, mine, sessions
    from sqlminer.model import Model

__version__ = "0.1.0"
__all__ = ["Model", "SqlminerError", "evaluate", "load", "mine", "sessions"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `sqlminer --help` does not wait for DuckDB.
    if name not in __all__:
        raise AttributeError(f"module 'sqlminer' has no attribute {name!r}")
    return getattr(import_module("sqlminer.api"), name)
