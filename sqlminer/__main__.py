from sqlminer.cli import run

run()
