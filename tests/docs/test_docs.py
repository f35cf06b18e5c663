"""The manual's examples run, and print what it says they print."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import duckdb
import pytest
from helpers import ROOT, cli

from sqlminer.cli import main
from sqlminer.options import Options
from sqlminer.specs import flag
from sqlminer.store.stored import object_names

pytestmark = pytest.mark.checkout
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(console|python|sql)\n(.*?)^```", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def run(command):
    """In this process, unless the command needs a shell."""
    words = shlex.split(command.replace("\\\n", ""))
    if words[0] == "sqlminer" and not {"|", ">"} & set(words):
        result = cli(*words[1:])
        assert result.exit_code == result.output.startswith("Error"), result.output
        return result.output
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    result = subprocess.run(
        command,
        shell=True,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert result.returncode == result.stdout.startswith("Error"), result.stdout
    return result.stdout


def lines(text):
    return [re.sub(r"Took [\d.]+ s", "", " ".join(line.split())) for line in text.splitlines()]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.name
)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(code, names)
        elif language == "sql":
            with duckdb.connect("shop.duckdb") as con:
                assert con.execute(code).fetchall()
        else:
            for command, shown in COMMAND.findall(code):
                printed = lines(run(command))
                assert [line for line in lines(shown) if line not in ("", "...", *printed)] == []


def test_everything_public_is_documented():
    manual = "\n".join(page.read_text() for page in PAGES)
    expected = [f"`{flag(option.name)}" for option in fields(Options)]
    expected += [f"sqlminer {command}" for command in main.commands]
    expected += [f"`{view}`" for view in object_names() if not view.startswith("_")]
    assert [name for name in expected if name not in manual] == []


def test_the_reference_is_current():
    reference = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["reference"]()
    assert (ROOT / "docs" / "reference.md").read_text() == reference, "Run: make reference"
