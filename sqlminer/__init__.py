"""Association-rule mining inside the database."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlminer.errors import SqlminerError

if TYPE_CHECKING:
    from sqlminer.api import load, mine
    from sqlminer.model import Model

__version__ = "0.1.0"
__all__ = ["Model", "SqlminerError", "load", "mine"]

# Imported on first use, so that `sqlminer --help` does not wait for DuckDB.
_HOMES = {"Model": "model", "load": "api", "mine": "api"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sqlminer' has no attribute {name!r}")
    return getattr(import_module(f"sqlminer.{_HOMES[name]}"), name)
