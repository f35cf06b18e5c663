from dataclasses import replace

import pytest

from sqlminer.db import templates
from sqlminer.db.steps import Topic

STEP = Topic("checks").odd_key


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(templates, "FOLDER", tmp_path / "templates")
    return templates.FOLDER


def kept(text, step=STEP, variant="duckdb"):
    return templates.kept(step, variant, lambda: [text])


def test_a_template_is_made_once():
    assert kept("first") == kept("second") == ["first"]


def test_another_text_macro_variant_or_sqlglot_makes_it_again(monkeypatch):
    kept("first")
    assert kept("text", replace(STEP, text=STEP.text + " ")) == ["text"]
    assert kept("variant", variant="spark") == ["variant"]
    step, macro = replace(STEP), STEP.macros["is_total"]
    step.macros["is_total"] = replace(macro, text="true")
    assert kept("macro", step) == ["macro"]
    monkeypatch.setattr("sqlglot.__version__", "0")
    monkeypatch.setattr(templates, "_makers", templates._makers.__wrapped__)
    assert kept("release") == ["release"]


def test_a_damaged_file_is_replaced(folder):
    kept("first")
    [file] = folder.iterdir()
    file.write_bytes(file.read_bytes()[:-2])
    assert kept("second") == kept("third") == ["second"]


def test_without_a_folder_it_is_made_each_time(folder):
    folder.write_text("a file in the way")
    assert [kept("first"), kept("second")] == [["first"], ["second"]]
