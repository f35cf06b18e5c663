"""python -m benchmarks [SUITE ...]: prints each suite's table as Markdown."""

import logging

import click

from benchmarks import commands, features, measures, peers, report, scale, sequences, web, whole

SUITES = {
    "whole": whole.whole,
    "options": whole.options,
    "commands": commands.commands,
    "dense": peers.dense,
    "sparse": peers.sparse,
    "large": peers.large,
    "billion": scale.billion,
    "memory": scale.memory,
    "questions": scale.questions,
    "lifespans": measures.lifespans,
    "weights": measures.weights,
    "variants": measures.variants,
    "launch": measures.launch,
    "keep": features.keep,
    "features": features.features,
    "postgresql": features.postgresql,
    "sequences": sequences.sequences,
    "logs": web.logs,
    "recommend": web.recommend,
    "report": report.report,
    "cold": scale.cold,
}


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(list(SUITES)))
@click.option("--repeats", default=5, help="Timed laps after the warm-up.")
def main(suites, repeats):
    logging.getLogger("sqlminer").setLevel(logging.ERROR)
    for name in suites or SUITES:
        print(f"\n## {name}")
        SUITES[name](repeats)


main()
