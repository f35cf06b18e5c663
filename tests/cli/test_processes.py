"""What only a new process shows."""

import os
import signal
import subprocess
import sys

import pytest
from helpers import ORDERS, itemsets

import sqlminer


def run(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env=os.environ | environment)


def test_output_is_utf8_whatever_the_locale(con, file):
    path, windows = file("b,i\n1,牛奶\n1,é\n2,牛奶\n2,é\n"), {"PYTHONIOENCODING": "cp1252"}
    options = (path, "--basket", "b", "--item", "i", "--max-size", 2)
    assert "牛奶" in run("-m", "sqlminer", "mine", *options, **windows).stdout.decode()
    script = run("-m", "sqlminer", "compile", *options, "--where", "i <> 'é'", **windows).stdout
    con.execute(script.decode())
    assert itemsets(sqlminer.load(con)) == {("牛奶",): 2}


@pytest.mark.parametrize(
    ("moment", "job"),
    [
        (
            "sqlminer.sources.weblog._robot_tests",
            "sqlminer.mine(log, layout='weblog', out=folder + '/new.duckdb')",
        ),
        (
            "sqlminer.deliver.files._for_spreadsheet",
            "sqlminer.mine([[1, 2]]).export(folder, 'csv')",
        ),
    ],
)
def test_sigterm_leaves_no_file(tmp_path, moment, job):
    script = f"""
import os, sqlminer, unittest.mock
log, folder = {str(ORDERS.with_name("access.log"))!r}, {str(tmp_path)!r}
with unittest.mock.patch({moment!r}, lambda *_: os.kill(os.getpid(), 15)):
    {job}"""
    assert run("-c", script, TMPDIR=str(tmp_path)).returncode == -signal.SIGTERM
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_numba_cache_is_recompiled(tmp_path, file):
    script = file(
        "from sqlminer.kernel.compiled import compiled\n"
        "@compiled\ndef twice(x):\n    return 2 * x\nprint(twice(21))",
        "script.py",
    )
    assert run(script, NUMBA_CACHE_DIR=str(tmp_path)).stdout == b"42\n"
    [index] = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert run(script, NUMBA_CACHE_DIR=str(tmp_path)).stdout == b"42\n"
    assert index.stat().st_size


def test_a_full_disk_under_a_workbook_is_named(tmp_path):
    script = f"""
import resource, sqlminer
model = sqlminer.mine({str(ORDERS)!r}, basket="order_id", item="sku", max_size=2)
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    model.export({str(tmp_path)!r}, "xlsx")
except sqlminer.SqlminerError as error:
    print(error)"""
    result = run("-Bc", script)
    assert (result.stdout[:15], result.stderr) == (b"Cannot write to", b"")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "obstacle",
    [
        "resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))",
        "shutil.rmtree(cache); open(cache, 'w').close()",
    ],
)
@pytest.mark.parametrize("when", ["before", "after"])
def test_the_kernel_runs_uncached_if_its_cache_cannot_be_written(tmp_path, file, obstacle, when):
    (cache := tmp_path / "cache").mkdir()
    file("", "__pycache__")  # a file, where Numba would next try a folder
    script = f"""
import resource, shutil
from sqlminer.kernel.compiled import compiled
cache = {str(cache)!r}
{obstacle if when == "before" else ""}
@compiled
def twice(x):
    return 2 * x
{obstacle if when == "after" else ""}
print(twice(21))"""
    places = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"), str(cache))
    assert run("-B", file(script, "script.py"), **places).stdout == b"42\n"
    assert list(tmp_path.rglob("*.nbc")) == []


def test_without_numbas_compiler_the_kernel_is_refused():
    options = (ORDERS, "--basket", "order_id", "--item", "sku", "--engine", "fpgrowth")
    said = run("-m", "sqlminer", "mine", *options, NUMBA_DISABLE_JIT="1").stderr.decode()
    assert said.startswith("Error: ")
    assert "NUMBA_DISABLE_JIT" in said


def test_a_command_imports_neither_pandas_nor_what_it_does_not_print():
    script = """
import atexit, sys
from sqlminer.cli import run
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
run()"""
    mine = ["mine", ORDERS, "--basket", "order_id", "--item", "sku", "--engine", "fpgrowth"]
    done = subprocess.run(
        [sys.executable, "-c", script, *mine, "--format", "csv"], capture_output=True, text=True
    )
    modules = set(done.stderr.splitlines()[-1].split())
    assert done.returncode == 0 and "pyarrow" in modules
    assert modules.isdisjoint({"pandas", "rich.table", "sqlminer.deliver.export"})
