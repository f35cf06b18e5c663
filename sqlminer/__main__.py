from sqlminer.cli import main

main(prog_name="sqlminer")
