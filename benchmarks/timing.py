import gc
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def medians(contestants, repeats, check=None, before=None):
    """Times the contestants in turn, after a warm-up whose results `check` sees."""
    seconds = {name: [] for name in contestants}
    for lap in range(repeats + 1):
        for name, run in contestants.items():
            # One lap shows well enough that a contestant is far behind.
            if lap > 1 and seconds[name][0] > 4 * min(s[0] for s in seconds.values()) + 1:
                continue
            gc.collect()  # so that nobody pays for another's garbage
            if before:
                before()
            started = time.perf_counter()
            result = run()
            if lap:
                seconds[name].append(time.perf_counter() - started)
            elif check:
                check(name, result)
    return {name: statistics.median(laps) for name, laps in seconds.items()}


def command(*arguments, env=None):
    """Runs the CLI in a new process: its seconds, and its peak memory in GB (Linux)."""
    # A child's own high-water mark; getrusage would count this process's memory too.
    script = """
import atexit, sys
from pathlib import Path
from sqlminer.cli import run
report = Path(sys.argv.pop(1))
atexit.register(lambda: report.write_text(Path("/proc/self/status").read_text()))
run()"""
    with tempfile.NamedTemporaryFile() as report:
        started = time.perf_counter()
        run = [sys.executable, "-c", script, report.name, *map(str, arguments)]
        result = subprocess.run(run, capture_output=True, text=True, env=env)
        seconds = time.perf_counter() - started
        if result.returncode:
            raise SystemExit(result.stderr)
        peak = Path(report.name).read_text().split("VmHWM:")[1].split()[0]
    return seconds, int(peak) * 1024 / 1e9


def table(*header):
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    return lambda *cells: print("| " + " | ".join(map(_cell, cells)) + " |", flush=True)


def _cell(value):
    if isinstance(value, float):
        return f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
