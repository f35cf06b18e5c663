// The columns that several lists have, each explained for a reader who knows no statistics.
const itemLink = (id) => link(items.get(id).label, () => openItem(id));
const itemLinks = (ids, between = " + ") => ids.flatMap((id, at) => [at ? element("span", { className: between === ", " ? "comma" : "" }, between) : "", itemLink(id)]);
const Baskets = `${capital(basket)}s`;

const side = (title, which, about, between = " + ") => ({
  title, about, text: true, value: (row) => names(row[which], between), show: (row) => itemLinks(row[which], between),
  also: [{ title: `${title} (code)`, value: (row) => names(row[which], between, "code") }],
});
const figure = (title, value, about, format = number) => ({ title, about, format, value: typeof value === "string" ? (row) => row[value] : value });
const words = (title, value, about) => ({ ...figure(title, value, about, String), text: true });
const action = (title, act) => ({ title, className: "action", show: (row) => [link(title, () => act(row))] });
const ratio = (above, below) => (row) => (row[below] ? row[above] / row[below] : null);
const verdictOf = (value) => (row) => (value(row) ? [element("span", { className: value(row) }, value(row))] : []);

const COLUMNS = {
  given: side(`${Baskets} with`, "if", `The ${product} to start from. Of several, a ${basket} must have them all.`),
  also: side("also have", "then", `What those ${basket}s often have too.`),
  where: has("groups") && words("Where", (row) => groups.get(row.group)?.name ?? row.groupName, `The ${about.by} that these figures are from.`),
  share: figure("Share", ratio("count", "of"), `Of the ${basket}s with the first, the part that also have the second. 60% is six in ten.`, percent),
  count: figure(Baskets, "count", `How many ${basket}s have them all.`),
  expected: figure(
    "Times expected", ratio("count", "expected"),
    `How much more often they meet than ${about.explainedBy} would explain. 1× is chance, and 3× is three times as often.`, times,
  ),
  sold: figure("Sold together", "value", `The money that these ${product}s themselves brought in, in the ${basket}s that have them all.`),
  from: figure("From", "from", `When all its ${product}s were first there. The figures count only the ${basket}s from then on.`, day),
  to: figure("To", "to", "When the first of them was last seen. The figures stop there.", day),
  customers: figure(
    "Customers", (row) => (row.customers == null ? null : row.customers - (row.anonymous ?? 0)),
    `How many different customers these ${basket}s are from. A few customers with many ${basket}s is a habit, not a trend.`,
  ),
  anonymous: figure("No customer", (row) => row.anonymous || null, `How many of these ${basket}s name no customer.`),
  compare: (has("byGroup") || has("trends")) && action("Compare", (row) => {
    go({ if: codesOf(row.if), then: codesOf(row.then) }, { focus: has("byGroup") ? "comparison" : "comparisonTrend" });
  }),
};

// Older models do not say how many baskets lack a customer.
function customerColumns(rows) {
  if (rows[0]?.anonymous != null) return [COLUMNS.customers, COLUMNS.anonymous];
  return [{ ...COLUMNS.customers, title: "Customers, at most", about: `${COLUMNS.customers.about} Each ${basket} that names no customer counts as one more.` }];
}
