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

from sqlminer.analyses import VIEWS
from sqlminer.cli import main
from sqlminer.options import Options
from sqlminer.specs import flag

pytestmark = pytest.mark.checkout
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(console|python|sql)\n(.*?)^```", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def run(command):
    """The exit code and output: from this process, unless the command needs a shell."""
    words = shlex.split(command.replace("\\\n", ""))
    if words[0] == "sqlminer" and not {"|", ">"} & set(words):
        result = cli(*words[1:])
        return result.exit_code, result.output
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    result = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", command],  # no part of it may fail unseen
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return result.returncode, result.stdout


def lines(text):
    return [re.sub(r"Took [\d.]+ s", "", " ".join(line.split())) for line in text.splitlines()]


def check(command, shown):
    """A command succeeds, unless the page shows its error, and prints the lines shown."""
    exit_code, output = run(command)
    assert exit_code == (1 if shown.startswith("Error") else 0), f"$ {command}\n{output}"
    assert [line for line in lines(shown) if line not in ("", "...", *lines(output))] == []


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("sqlminer mine missing.csv", ""),
        ("sqlminer mine missing.csv", "..."),
        ("sqlminer mine --no-such-option", ""),
        ("false | cat", ""),
        ("echo Error", "Error"),
        ("echo this", "that"),
    ],
)
def test_a_wrong_example_is_caught(command, shown):
    with pytest.raises(AssertionError):
        check(command, shown)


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
                check(command, shown)


def test_everything_public_is_documented():
    manual = "\n".join(page.read_text() for page in PAGES)
    expected = [f"`{flag(option.name)}" for option in fields(Options)]
    expected += [f"sqlminer {command}" for command in main.commands]
    expected += [f"`{view}`" for view in VIEWS if not view.startswith("_")]
    assert [name for name in expected if name not in manual] == []


def test_the_reference_is_current():
    reference = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["reference"]()
    assert (ROOT / "docs" / "reference.md").read_text() == reference, "Run: make reference"
