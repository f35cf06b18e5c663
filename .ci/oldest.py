"""Prints the lowest version that pyproject.toml allows of each dependency, as pins for pip."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in (*project["dependencies"], *extras["postgresql"]):
    bound = re.match(r"([\w-]+)>=([\w.]+)", requirement)
    if not bound:
        raise SystemExit(f"{requirement} has no lower bound.")
    print(f"{bound[1]}=={bound[2]}")
