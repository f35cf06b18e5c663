"""Mines most baskets, and asks how often each ranking foresees an item of the others."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

from sqlminer import analyses, pipeline, sources
from sqlminer.analyses import families, findings, indirect, itemsets, partners, rules
from sqlminer.analyses.base import Run
from sqlminer.counts import long_baskets
from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import SqlminerError, log
from sqlminer.options import Options
from sqlminer.questions import recommend
from sqlminer.records import Baskets, Shape
from sqlminer.store.stored import Stored
from sqlminer.store.views import Writer

EVALUATE = Topic("evaluate")


@dataclass(frozen=True)
class Trial:
    k: int
    holdout: int
    alphas: Sequence[float]
    question: str
    holdout_by: str

    def __post_init__(self) -> None:
        if self.question not in ("item", "hidden") or self.holdout_by not in ("key", "time"):
            raise SqlminerError("--question must be item or hidden, and --holdout-by key or time.")


def evaluate(db: DuckDB, source: object, options: Options, trial: Trial) -> Relation:
    options.refuse_for("evaluate")
    by_time, hidden = trial.holdout_by == "time", trial.question == "hidden"
    if not options.max_consequent:
        raise SqlminerError("--max-consequent 0 cannot be used with evaluate.")
    if by_time and not (options.time or options.layout == "weblog"):
        raise SqlminerError("--holdout-by time needs --time.")
    if not (options.top_k or hidden):
        options = replace(options, max_size=2)  # every ranking is made from pairs
    shape = Shape.of(options)
    shape = replace(shape, timed=shape.timed or by_time)
    lines = sources.read(db, source, options, shape, "evaluate")
    split = db.table(EVALUATE.split_in_order(lines=lines.table, n=trial.holdout, by_time=by_time))
    held_out = EVALUATE.part(lines=lines.table, split=split, held_out=True)
    if not (questions := db.table(EVALUATE.questions(held_out=held_out))).rows:
        raise SqlminerError("No held-out basket has two items. There is too little to evaluate.")
    rest = db.table(EVALUATE.part(lines=lines.table, split=split, held_out=False))
    db.drop(lines.table)
    baskets, found = pipeline.find(db, replace(lines, table=rest), options, shape)
    if not hidden:  # one ranking is made from all pairs
        long_baskets.refuse(db, baskets, shape, "evaluate", remedy="Or use --question hidden.")
    run = Run(
        db=db, options=options, shape=shape, by=(), clock=lines.clock, baskets=baskets, found=found
    )
    needed = [module.ANALYSIS for module in (itemsets, rules, indirect, partners)]
    if shape.is_open:
        needed += [families.ANALYSIS, findings.ANALYSIS]
    model = analyses.write_model(run, nullcontext(), needed)
    if hidden:
        answers = _for_hidden_items(
            db, model, db.table(EVALUATE.hidden(questions=questions, split=split)), trial
        )
    else:
        answers = _for_single_items(db, model, baskets, questions, trial)
    hits = []
    for rows, name, norm, alpha in answers:
        log.info("Evaluating %s", name)
        hits.append(db.table(EVALUATE.hits(answers=rows, name=name, norm=norm, share=alpha)))
    return db.result(EVALUATE.report(hits=db.union(hits)))


_Answers = Iterator[tuple[Call, str, str | None, float | None]]


def _for_hidden_items(db: DuckDB, model: Stored, questions: Table, trial: Trial) -> _Answers:
    given = EVALUATE.given(hidden=questions)
    for method in ("popular", "rules", *["partners"] * bool(model.options.partners)):
        suggestions = recommend.for_lines(db, model, given, recommend.Request(trial.k, method))
        rows = EVALUATE.hidden_answers(
            hidden=questions, suggestions=suggestions, fills=method != "popular"
        )
        yield rows, method.replace("popular", "most popular"), None, None


def _for_single_items(
    db: DuckDB, model: Stored, baskets: Baskets, questions: Table, trial: Trial
) -> _Answers:
    def answers(ranking: Rows) -> Call:
        return EVALUATE.answers(questions=questions, ranking=ranking, k=trial.k)

    write = Writer(db)
    model = write.tables(model, {"pairs": model["pairs"]}, {"pairs": ""})
    rankings: dict[str, Rows] = {
        "most popular": model.bind(EVALUATE.popular, questions=questions, k=trial.k),
        "all pairs, no threshold": EVALUATE.all_pairs(
            occurrences=baskets.occurrences.table, items=baskets.items
        ),
        "direct": model["pairs"],
    }
    if model.options.partners:
        rankings["partners"] = model.bind(EVALUATE.by_weight)
    for name, ranking in rankings.items():
        yield answers(ranking), name, None, None
    for norm in ("mean", "max"):
        normed = replace(model, options=replace(model.options, indirect_norm=norm))
        tuned = write.views(normed, indirect.ANALYSIS.views)
        complete = db.table(ANY.everything(source=tuned["indirect_rules"]))
        for alpha in trial.alphas:
            ranking = tuned.derive(indirect.INDIRECT.complex, indirect_rules=complete, alpha=alpha)
            yield answers(ranking), "complex", norm, alpha
