// The page is drawn from its address alone, so that Back works and a view can be shared.
const data = JSON.parse(byId("data").textContent), { about, totals } = data;
const indexed = (rows, key = "id") => new Map((rows ?? []).map((row) => [row[key], row]));
const items = indexed(data.items), codes = indexed(data.items, "code"), rules = indexed(data.rules), groups = indexed(data.groups), trends = indexed(data.trends);
const sidesOf = (rule) => `${rule.if}>${rule.then}`;
const byGroup = new Map((data.byGroup ?? []).map(({ id, rows }) => [sidesOf(rules.get(id)), rows]));
const findings = data.findings?.map((finding) => ({ ...rules.get(finding.id), ...finding }));
const [basket, product] = about.visits ? ["visit", "page"] : ["basket", "product"];
const Baskets = about.visits ? "Visits" : "Baskets";
const comparable = Boolean(data.trends || data.byGroup || data.rules?.[0]?.from);
const tables = Object.fromEntries(["product", "findings", "suggestions", "changes", "next", "rules", "itemsets"].map((id) => [id, new Table(id)]));

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function go(changes, { replace, focus } = {}) {
  const hash = new URLSearchParams(Object.entries({ ...address(), ...changes }).filter(([, value]) => value));
  history[replace ? "replaceState" : "pushState"](null, "", `#${hash}`);
  draw();
  if (focus) reveal(focus);
}

function reveal(id) {
  Object.assign(byId(id).querySelector("h2"), { tabIndex: -1 }).focus({ preventScroll: true });
  byId(id).scrollIntoView();
}

const names = (ids, field = "label") => ids.map((id) => items.get(id)[field]).join(", ");
const choose = (id) => go({ item: items.get(id).code, search: "", rule: "" }, { focus: "product" });
const itemLink = (id) => link(items.get(id).label, () => choose(id));

const side = (title, which) => ({
  title, text: true, value: (row) => names(row[which]), also: [{ title: `${title} (code)`, value: (row) => names(row[which], "code") }],
  show: (row) => row[which].flatMap((id, at) => [at ? " + " : "", itemLink(id)]),
});
const figure = (title, name, format = number) => ({ title, value: (row) => row[name], format });
const words = (title, name) => ({ title, text: true, value: (row) => row[name] });
const where = data.groups && { title: "Where", text: true, value: (row) => groups.get(row.group)?.name ?? row.groupName };
const compare = comparable && {
  title: "Compare", show: (row) => [link("Compare", () => go({ rule: row.id }, { focus: "differences" }), { className: "link compare" })],
};
const sold = figure("Sold together", "value"), customers = figure("Customers", "customers");
const ruleColumns = [
  side(`${Baskets} with`, "if"), side("also have", "then"), where, figure("Share", "confidence", percent), figure(Baskets, "count"),
  figure("Times the usual", "lift", times), sold, customers, figure("From", "from", String), figure("To", "to", String), compare,
];
const money = (rows, more = "") => (rows?.[0]?.value == null ? "" : ` “Sold together” is what these ${product}s themselves brought in, in the ${basket}s that have them all.${more}`);
const cut = (name) => (totals[name] > data[name].length ? ` This page holds the strongest ${number(data[name].length)} of ${number(totals[name])}.` : "");

// A rule that has gone is known only by its items' labels.
const changed = (row, item) => `, ${row.antecedent}, ${row.consequent}, `.includes(`, ${item.label.replace(` (${item.code})`, "")}, `);

function findingsIntro() {
  if (!findings.length) return `Nothing stands out beyond ${about.explainedBy}.`;
  const [best] = findings;
  return `${about.visits ? "Long" : "Large"} ${basket}s hold more of everything, so these are the pairs that meet more often than ${about.explainedBy} would explain`
    + `${about.across ? `, and that differ in ${about.across}` : ""}. For example, ${names(best.if)} and ${names(best.then)} are together in `
    + `${counted(best.count, basket)} where ${number(best.expected, 1)} would be expected: ${number(best.times, 1)} times as often.`
    + money(findings, ` “At stake” is what the second would have added to the ${basket}s that missed it: a ceiling, not a forecast.`);
}

function drawDifferences(rule) {
  byId("differences").hidden = !(comparable && rule);
  if (byId("differences").hidden) return;
  const nameOf = (id) => groups.get(id)?.name ?? "", [a, b] = [names(rule.if), names(rule.then)];
  const twins = [rule, ...data.rules.filter((other) => other.id !== rule.id && sidesOf(other) === sidesOf(rule))];
  const lines = twins.filter((twin) => trends.has(twin.id)).slice(0, 5).map((twin) => ({ ...trends.get(twin.id), name: nameOf(twin.group) }));
  plotGroups(
    `The share of ${basket}s with ${a} that have ${b}${rule.from ? ", while all were on sale, where there are enough to tell" : ""}.`,
    (byGroup.get(sidesOf(rule)) ?? []).map((row) => ({ ...row, name: nameOf(row.group) })),
  );
  plotTrends(
    `The share of all ${basket}s that have ${a} and ${b}, by ${about.period?.replaceAll("-", " ")}.`
      + (lines.length < twins.length ? ` It shows ${lines.length} of the ${number(twins.length)} places that list this rule; “Compare” in another’s row shows that.` : ""),
    lines,
  );
  plotLifespans("When each was first and last seen.", rule.from ? [...rule.if, ...rule.then].map((id) => items.get(id)) : []);
  const none = byId("differences").querySelector("figure:not([hidden])") ? "" : " This page has no room for its figures.";
  byId("featured").replaceChildren(element("b", {}, `${a} → ${b}`), `.${none} Choose “Compare” in any row to see another.`);
}

function draw() {
  const state = address(), chosen = codes.get(state.item), towards = state.side === "then" ? "then" : "if";
  const group = data.groups?.find(({ name }) => name === state.group), terms = (state.search ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  if (byId("search").value !== (state.search ?? "")) byId("search").value = state.search ?? "";
  byId("group").value = group?.id ?? "";
  for (const radio of document.getElementsByName("side")) radio.checked = radio.value === towards;

  const filters = [group?.name, chosen?.label, terms.length && `“${state.search}”`].filter(Boolean);
  byId("about").textContent = `From ${counted(about.baskets, basket)} and ${counted(about.items, product)}, as of ${about.day}.`
    + (Table.printing && filters.length ? ` Narrowed to ${filters.join(" and ")}.` : "");

  const fits = (text) => terms.every((term) => text.toLowerCase().includes(term));
  const mentions = (ids) => (!chosen || ids.includes(chosen.id)) && (!terms.length || fits(`${names(ids)} ${names(ids, "code")}`));
  const kept = (rows) => rows.filter((row) => (!group || row.group === group.id) && mentions([...row.if, ...row.then]));
  const matches = terms.length ? data.items.filter((item) => fits(`${item.label} ${item.code}`)) : [];
  matches.sort((a, b) => (b.code.toLowerCase() === terms[0]) - (a.code.toLowerCase() === terms[0]));
  byId("matches").replaceChildren(...matches.slice(0, 8).map((item) => itemLink(item.id)));
  if (terms.length && !matches.length) byId("matches").append(`No ${product} on this page matches.`);

  const shownRules = kept(data.rules ?? []), shownFindings = kept(findings ?? []);
  const featured = rules.get(state.rule) ?? shownFindings[0] ?? shownRules[0];
  const show = (id, settings) => tables[id].show({ chosen: comparable && featured?.id, ...settings });
  byId("product").hidden = true;
  if (chosen) {
    byId("product").firstElementChild.textContent = `What goes with ${chosen.label}`;
    show("product", {
      rows: shownRules.filter((rule) => rule[towards].includes(chosen.id)).sort((a, b) => a.if.length - b.if.length), columns: ruleColumns, noun: "rule",
      cut: cut("rules") && " It may have more: this page holds only the strongest rules.",
      intro: `${chosen.code === chosen.label ? "It" : `Code ${chosen.code}. It`} is in ${counted(chosen.count, basket)}${data.groups ? ", all places together" : ""}.${money(data.rules)}`,
    });
  }
  if (findings) show("findings", {
    rows: shownFindings, intro: findingsIntro(), noun: "finding", cut: cut("findings"),
    columns: [
      side(`${Baskets} with`, "if"), side("also have", "then"), where, figure("Share", "confidence", percent), figure(Baskets, "count"),
      figure("Times expected", "times", times), figure("Missed it", "missed"), sold, figure("At stake", "stake"), customers, compare,
    ],
  });
  if (data.suggestions) show("suggestions", {
    rows: kept(data.suggestions).filter((row) => !chosen || row.if[0] === chosen.id), noun: "suggestion",
    intro: `The best five for each of the commoner ${product}s.${data.suggestions.every((row) => (row.direct ?? row.indirect) == null) ? "" : ` “Direct” is the share of its ${basket}s that have the other. “Indirect” is the same by way of a third ${product}. Either is empty where it is too weak to count.`}`,
    columns: [side("From", "if"), side("Recommend", "then"), where, figure("Score", "score", (score) => number(score, 3)), figure("Direct", "direct", percent), figure("Indirect", "indirect", percent)],
  });
  if (data.changes) show("changes", {
    rows: data.changes.filter((row) => (!group || row.groupName === group.name) && (!chosen || changed(row, chosen))
      && (fits(`${row.antecedent} ${row.consequent}`) || matches.some((item) => changed(row, item)))),
    intro: "The rules that really changed since the data before. A figure is empty where the rule was too weak to be listed.", noun: "change", cut: cut("changes"),
    columns: [words(`${Baskets} with`, "antecedent"), words("also have", "consequent"), where, figure("Change", "change", String), figure("Share before", "before", percent), figure("Share now", "confidence", percent)],
  });
  if (data.next) show("next", {
    rows: kept(data.next), noun: "rule", cut: cut("next"),
    intro: "What the same customer buys soon after. “Times expected” allows for what each customer would have bought anyway.",
    columns: [side("After", "if"), side("they buy", "then"), where, figure("Share", "confidence", percent), figure("Occasions", "count"), figure("Times expected", "times", times)],
  });
  if (data.rules) show("rules", {
    rows: shownRules, columns: ruleColumns, noun: "rule", cut: cut("rules"),
    intro: `“Times the usual” compares with all ${basket}s, whatever their size, so some of these are no news.${money(data.rules)}`,
  });
  if (data.itemsets) show("itemsets", {
    rows: kept(data.itemsets), noun: "set", cut: cut("itemsets"), intro: money(data.itemsets),
    columns: [side("Together", "if"), where, figure(Baskets, "count"), figure("Share of all", "support", percent), sold],
  });
  drawDifferences(featured);

  const families = (data.families ?? []).filter((family) => mentions(family.items));
  byId("families").hidden = !families.length;
  byId("families").children[1].textContent = `The best families. An arc joins each ${product} to its strongest partner.`;
  byId("network").replaceChildren(...families.map((family) => drawFamily(family, itemLink)));
  const sections = [...document.querySelectorAll("section:not([hidden])")];
  byId("questions").replaceChildren(...sections.map((section) => link(section.firstElementChild.textContent, () => reveal(section.id))));
}

byId("search-label").textContent = `Find a ${product}, by name or code`;
byId("group-control").hidden = !data.groups;
for (const { id, name } of data.groups ?? []) byId("group").add(new Option(name, id));
byId("search").oninput = ({ target }) => go({ search: target.value, item: "", rule: "" }, { replace: !address().item });
byId("group").onchange = ({ target }) => go({ group: groups.get(Number(target.value))?.name, rule: "" });
byId("controls").onsubmit = (event) => {
  event.preventDefault();
  byId("matches").querySelector("button")?.click();
};
for (const radio of document.getElementsByName("side")) radio.onchange = () => go({ side: radio.value }, { replace: true });
byId("clear").onclick = () => {
  go({ item: "", side: "", rule: "" });
  byId("search").focus();
};
byId("print").onclick = () => print();
for (const [event, printing] of [["beforeprint", true], ["afterprint", false]]) {
  addEventListener(event, () => {
    Table.printing = printing;
    draw();
  });
}
for (const event of ["popstate", "pageshow"]) addEventListener(event, draw);
