// The lists: each one's question, its rows in a view, and its columns. `none` stands in for an empty one.
const byCount = (ids) => ids.toSorted((a, b) => items.get(b).count - items.get(a).count);
const SHOWN_MEMBERS = 8;
const within = about.within && (isDate(about.now.first) || about.now.first == null ? counted(about.within, "day") : `${number(about.within)} units of time`);

// A family stays when a member is left out, without that one's money. Its baskets beyond chance are then unknown.
function familiesOf(view) {
  return rowsOf("families", { ...view, without: [] }).flatMap((row) => {
    const [gone, members] = [true, false].map((out) => row.if.filter((id) => view.without.includes(id) === out));
    if (!gone.length) return { ...row, if: byCount(members) };
    const lost = sum(gone.flatMap((id) => stockOf(id, row.group).map((own) => own.value ?? 0)));
    const value = row.value == null || about.hasHierarchy ? null : row.value - lost;
    return members.length > 1 ? { ...row, if: byCount(members), value, excess: null } : [];
  });
}

function members(row, view) {
  const isSought = (id) => id === view.item?.id || (view.found.terms.length && view.found.fits({ if: [id], then: [] }));
  const shown = row.if.filter((id, at) => at < SHOWN_MEMBERS || isSought(id)), more = row.if.length - shown.length;
  return [...itemLinks(shown, ", "), ...(more ? [" ", link(`and ${number(more)} more`, () => openFamily(row))] : [])];
}

// A rule that has gone is known only by its items' labels.
const mentions = (row, item) => [item.label, plainLabel(item)].some((label) => `, ${row.antecedent}, ${row.consequent}, `.includes(`, ${label}, `));

function changesOf({ group, item, family, without, found }) {
  const byCode = found.terms.map((term) => named(term));
  const fits = (row) => found.terms.every((term, at) => `${row.antecedent} ${row.consequent}`.toLowerCase().includes(term) || byCode[at].some((own) => mentions(row, own)));
  return list("changes").filter((row) => (!group || row.groupName === group.name) && (!item || mentions(row, item)) && fits(row)
    && (!family || family.if.some((id) => mentions(row, items.get(id))))
    && !without.some((id) => id !== item?.id && mentions(row, items.get(id))));
}

const outOf = (count, of, prefix = "") => (count == null ? [] : [`${prefix}${number(count)}${of == null ? "" : ` of ${number(of)}`}`]);
const nextColumns = (...sides) => [
  ...sides, COLUMNS.where,
  figure("Share", ratio("count", "of"), `Of the times that a customer bought the first, the part that the second followed within ${within}.`, percent),
  figure("Times", "count", "How often it followed."),
  figure("Times expected", ratio("count", "expected"), "How much more often it followed than those customers buy it anyway. 1× is only their habit.", times),
];
const NEGATED = { "a=>!b": "with the first: without the second", "!a=>b": "without the first: with the second", "!a=>!b": "without the first: without the second" };

const LISTS = {
  families: (view) => ({
    title: view.item ? "Its family" : "Which families there are", noun: ["family", "families"], first: 6, rows: view.family ? [] : familiesOf(view),
    intro: `A family is a set of ${product}s that belong together: each is there because its strongest partner is.`,
    columns: [
      { ...side("Members", "if", `Its ${product}s, the most common first.`, ", "), show: (row) => members(row, view) }, COLUMNS.where,
      figure(`${capital(product)}s`, (row) => row.if.length, "How many members it has."),
      figure(`${Baskets} beyond chance`, "excess", `How many more ${basket}s its members share with their strongest partners than chance would give. It is empty if you have left one out.`),
      figure("Sales", "value", `The money that all its members brought in, together or not.`), action("Open", openFamily),
    ],
  }),
  sequences: (view) => ({
    title: "In which order", noun: "sequence", rows: rowsOf("sequences", view).filter((row) => row.directed || view.isNarrowed),
    intro: `${Baskets} that have these ${product}s in this order, with anything in between.${view.isNarrowed ? "" : " These are the orders that are clearly more common than their reverse."}`,
    none: "No order stands out: none is clearly more common than its reverse.",
    columns: [
      side("Order", "if", `The ${product}s, first to last.`, " → "), COLUMNS.where, figure(Baskets, "count", `How many ${basket}s have them in this order.`),
      figure("In reverse", "reverse", "How many have them in the opposite order."),
      figure("Go on to the last", "confidence", `Of the ${basket}s that got as far as the one before last, the part that went on.`, percent),
      figure("In this order", "inOrder", `Of the ${basket}s with all these ${product}s, the part that have them in this order.`, percent),
      view.isNarrowed && figure("Order matters", (row) => (row.directed ? "yes" : "not clearly"), "Whether this order is more common than its reverse, beyond chance.", String),
    ],
  }),
  findings: (view, rows = rowsOf("findings", view), [best] = rows) => ({
    title: "What stands out", noun: "finding", rows, none: `Nothing stands out beyond ${about.explainedBy}.`,
    intro: best && `${about.visits ? "Long" : "Large"} ${basket}s hold more of everything, so these are the pairs that meet more often than ${about.explainedBy} would explain`
      + `${about.across ? `, and that differ in ${about.across}` : ""}. For example, ${names(best.if)} and ${names(best.then)} are together in `
      + `${counted(best.count, basket)} where ${number(best.expected, 1)} would be expected: ${number(best.count / best.expected, 1)} times as often.`,
    columns: [
      COLUMNS.given, COLUMNS.also, COLUMNS.where, COLUMNS.share, COLUMNS.count, COLUMNS.expected,
      figure("Missed it", (row) => row.of - row.count, `How many ${basket}s have the first without the second.`), COLUMNS.sold,
      figure("Extra sales", "extra", `The money that the second brought in from the ${basket}s beyond chance. It is about the past, and no forecast.`),
      ...customerColumns(rows), COLUMNS.compare,
    ],
  }),
  bundles: (view) => ({
    title: "Which three belong together", noun: "bundle", rows: rowsOf("bundles", view), none: `No three ${product}s stand out beyond their pairs.`,
    intro: `Three ${product}s that meet more often than any two of them would explain.`,
    columns: [
      side("Bundle", "if", `Its three ${product}s.`), COLUMNS.where, COLUMNS.count,
      { ...COLUMNS.expected, about: "How much more often the three meet than two of them and chance would explain. 1× is chance." }, COLUMNS.sold,
    ],
  }),
  substitutes: (view) => ({
    title: "What stands in for what", noun: "pair", rows: rowsOf("substitutes", view), none: `No two ${product}s clearly stand in for each other.`,
    intro: "The same customers buy both, but seldom on the same trip.",
    columns: [
      side("This", "if", `One ${product}.`), side("or that", "then", "The one that is bought in its place."), COLUMNS.where,
      figure("Together", "count", `How many ${basket}s have both.`), figure("Expected", "expected", "How many would, if each were bought without regard to the other."),
      figure("Customers", "customers", "How many customers have bought both, on any trips."),
    ],
  }),
  next: (view) => ({
    title: "What is bought next", noun: "purchase", rows: rowsOf("next", view).filter((row) => row.if[0] !== row.then[0] && (row.standsOut || view.isNarrowed)),
    intro: `Other ${product}s that the same customer buys within ${within}.${view.isNarrowed ? "" : " These follow clearly more often than the customers' habits explain."}`,
    none: `Nothing stands out beyond habit: within ${within}, no ${product} follows another clearly more often than those customers buy it anyway.`
      + (about.minCount ? ` Only what followed ${counted(view.group?.least ?? about.minCount, "time")} or more was looked at.` : ""),
    columns: [
      ...nextColumns(side("After", "if", `The ${product} that was bought first.`), side("they buy", "then", "What the same customer bought later.")),
      view.isNarrowed && figure("Beyond habit", (row) => (row.standsOut ? "yes" : "not clearly"), "Whether that is more than chance.", String),
    ],
  }),
  repeats: (view) => ({
    from: "next", title: "What is bought again", noun: product, rows: rowsOf("next", view).filter((row) => row.if[0] === row.then[0]),
    intro: `${capital(product)}s that the same customer buys again within ${within}.`,
    columns: nextColumns(side(capital(product), "if", "It is both the first purchase and the second.")),
  }),
  changes: (view, all = changesOf(view), kinds = [...new Set(list("changes").map((row) => row.change))].sort()) => ({
    title: "What changed", noun: "change", rows: all.filter((row) => !view.change || row.change === view.change), stays: all.length > 0,
    intro: `${about.before ? `Before: ${covered(about.before)}. ` : ""}Now: ${covered(about.now)}. These are the rules whose share changed by more than chance.`,
    none: `No rule's share has changed by more than chance${about.before ? `, from ${covered(about.before)} to ${covered(about.now)}` : ""}.`,
    actions: choices("change", view.change, { "": "All changes", ...Object.fromEntries(kinds.map((kind) => [kind, capital(kind)])) }),
    columns: [
      words(COLUMNS.given.title, "antecedent", COLUMNS.given.about), words(COLUMNS.also.title, "consequent", COLUMNS.also.about), COLUMNS.where,
      { ...figure("Change", "change", "Whether the share rose or fell."), show: verdictOf((row) => row.change) },
      {
        ...figure("Share before", (row) => row.before ?? row.atMost, `${COLUMNS.share.about} “At most” is where it was too rare to be counted exactly.`),
        show: (row) => [row.before != null ? percent(row.before) : row.atMost != null ? `at most ${percent(row.atMost)}` : "not counted"],
        also: [{ title: "Before is a ceiling", value: (row) => (row.atMost == null ? "no" : "yes") }],
      },
      {
        ...figure(`${Baskets} before`, (row) => row.countBefore ?? row.countAtMost, `How many ${basket}s had both, of those with the first.`),
        show: (row) => outOf(row.countBefore ?? row.countAtMost, row.ofBefore, row.countBefore == null ? "at most " : ""),
        also: [{ title: "Out of, before", value: (row) => row.ofBefore }],
      },
      { ...figure("Share now", "now", "The same share, in the new data."), show: (row) => [row.now == null ? "not counted" : percent(row.now)] },
      { ...figure(`${Baskets} now`, "count", "The same count, in the new data."), show: (row) => outOf(row.count, row.of), also: [{ title: "Out of, now", value: (row) => row.of }] },
    ],
  }),
  negative: (view) => ({
    title: "What is not found together", noun: "rule", rows: rowsOf("negative", view), intro: `Rules about what a ${basket} lacks.`,
    columns: [
      side("First", "if", `One or more ${product}s.`), side("Second", "then", "The other side."), COLUMNS.where,
      words("Rule", (row) => NEGATED[row.form], `Which ${basket}s it starts from, and what it says of them.`),
      figure("Share", "confidence", `The part of those ${basket}s that it is true of.`, percent), figure(Baskets, "count", `How many ${basket}s it is true of.`),
    ],
  }),
  rules: (view, all = rowsOf("rules", view)) => ({
    title: view.item ? "All its rules" : "All the rules", noun: "rule", stays: all.length > 0,
    rows: view.item ? all.filter((row) => !view.side || row[view.side]?.includes(view.item.id)).sort((a, b) => a.if.length - b.if.length) : all,
    intro: `Every rule that is common enough, whether or not it is news. ${about.visits ? "Long" : "Large"} ${basket}s hold more of everything, and these figures do not allow for that.`,
    none: `No two ${product}s are together often enough to make a rule.`,
    actions: view.item ? choices("side", view.side, { "": "Both ways", if: "What it leads to", then: "What leads to it" }) : [],
    columns: [
      COLUMNS.given, COLUMNS.also, COLUMNS.where, COLUMNS.share, COLUMNS.count,
      figure("Times the usual", "lift", `How much more often those ${basket}s have the second than all ${basket}s do.${has("findings") ? ` It is often higher than the same pair's “Times expected”, which allows for ${about.explainedBy} and is the fairer figure.` : ""}`, times),
      figure("Weighted share", "weighted", `The part of all ${basket}s that have them all, with the weights that the run was given.`, percent),
      COLUMNS.sold, ...customerColumns(all), COLUMNS.from, COLUMNS.to, COLUMNS.compare,
    ],
  }),
  itemsets: (view) => ({
    title: "What is found together", noun: "set", rows: rowsOf("itemsets", view), none: `No ${product} is common enough.`,
    columns: [
      side("Together", "if", `${capital(product)}s that are in the same ${basket}s.`), COLUMNS.where, COLUMNS.count,
      figure("Share of all", "support", `The part of all ${basket}s that have them all.`, percent), COLUMNS.sold,
    ],
  }),
};

// Shows the lists that have something to say, and returns their names.
function showLists(view) {
  return Object.keys(LISTS).filter((name) => {
    if (!has(name === "repeats" ? "next" : name)) return false;
    const own = LISTS[name](view), cut = cutOf(own.from ?? name, view, own.noun);
    if (own.rows.length || own.stays || (cut && view.item)) sections[name].show({ ...own, intro: own.intro ?? "", cut });
    else if (own.none && !view.isNarrowed) sections[name].show({ title: own.title, intro: view.group ? `${view.group.name}: ${own.none}` : own.none, cut });
    return own.rows.length || own.stays;
  });
}
