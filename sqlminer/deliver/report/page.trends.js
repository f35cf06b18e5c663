// Where and when: a rule in every group, and a rule's or a product's share in every period.
const COLOURS = ["#1f5fa6", "#b3401f", "#1b7f4b", "#7a4fa3", "#8a6d00", "#00838f", "#c2185b"];
// The largest groups are drawn, each always in its own colour. Any other is drawn, in black, while it is chosen.
const drawnGroups = [...groups.values()].sort((a, b) => b.baskets - a.baskets).slice(0, COLOURS.length).map(({ id }) => id);
const periodName = about.period?.replace("-of-year", "").replace("-of-day", "");
const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

function periodText(period) {
  if (about.period === "weekday") return WEEKDAYS[period - 1];
  if (about.period === "hour-of-day") return `${period}:00`;
  if (about.period === "month-of-year") return new Date(2000, period - 1).toLocaleDateString("en-GB", { month: "long" });
  return about.period === "month" ? dateAs(period, { month: "short" }) : day(period);
}

// Whether the data covers under three quarters of a period. Older models do not say what they cover.
function isPartial(period, baskets, usual) {
  const days = { week: 7, month: 30, quarter: 91, year: 365 }[about.period], { first, last } = about.now;
  if (!days) return false;
  if (!isDate(first)) return baskets < usual / 2;
  const since = (time) => (asDate(time) - asDate(period)) / 864e5;
  return Math.min(since(last) + 1, days) - Math.max(since(first), 0) < 0.75 * days;
}

function pointsOf(trend) {
  const { periods, baskets } = list("periods").find((row) => row.group_id === trend.group);
  const usual = [...baskets].sort((a, b) => a - b)[baskets.length >> 1];
  return periods.map((period, at) => ({
    period, group: trend.group, count: trend.counts[at], of: baskets[at], partial: isPartial(period, baskets[at], usual),
  }));
}

// Plotly reads a little HTML, and its own %{...}, in labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("%", "&#37;");

function plot(section, lines, view) {
  if (!window.Plotly) document.head.append(element("script", { textContent: parsed("plotly") }));
  if (!section.extra.firstChild) section.extra.append(element("div", { className: "chart" }));
  const traces = lines.map(({ group, points }) => ({
    x: points.map(({ period }) => (isDate(period) ? period : periodText(period))), y: points.map(ratio("count", "of")),
    text: points.map(({ period }) => periodText(period)), name: plain(groups.get(group)?.name ?? ""),
    mode: "lines+markers", hovertemplate: "%{text}: %{y:.2%}",
    line: { color: groups.size ? COLOURS[drawnGroups.indexOf(group)] ?? "black" : COLOURS[0], width: group === view.group?.id ? 4 : 2 },
  }));
  const layout = {
    margin: { t: 8, r: 24, b: 36, l: 52 }, font: { family: "system-ui, sans-serif", size: 12 }, dragmode: false,
    showlegend: groups.size > 0, legend: { orientation: "h", y: -0.15 }, yaxis: { tickformat: ".2~%", rangemode: "tozero" },
  };
  Plotly.react(section.extra.firstChild, traces, layout, { displayModeBar: false, responsive: true });
}

function showTrend(section, title, ids, view) {
  const trends = list("trends").filter((row) => sameItems(row.if, ids));
  const own = trends.filter((row) => !view.group || row.group === view.group.id), rows = own.flatMap(pointsOf);
  const ranked = trends.filter((row) => !groups.size || drawnGroups.includes(row.group) || row.group === view.group?.id).sort((a, b) => a.group - b.group);
  const lines = (ranked.length ? ranked : trends.slice(0, 1)).map((row) => ({ group: row.group, points: pointsOf(row).filter((point) => !point.partial) }));
  const partial = [...new Set(trends.flatMap(pointsOf).filter((point) => point.partial).map(({ period }) => periodText(period)))];
  const room = about.cuts.trends ? ", and the page has room only for the commonest of those" : "";
  const intro = [
    own.length
      ? `The share of all ${basket}s that have ${names(ids, " and ")}, by ${periodName}.`
      : `There is none${view.group ? ` for ${view.group.name}` : ""}. The model counts by ${periodName} only what is in a rule there${room}.`,
    partial.length && `The data covers only a part of ${partial.join(" and of ")}, which the chart leaves out.`,
    lines.length < trends.length && `The chart has ${lines.length} of ${number(trends.length)} places; choose one at the top to add it.`,
  ];
  section.show({
    title, rows, noun: periodName, first: 6, intro: intro.filter(Boolean).join(" "),
    columns: [
      { ...words(capital(periodName), "period", `A week, month, quarter or year goes by its first day.`), format: periodText }, COLUMNS.where,
      figure("Share of all", ratio("count", "of"), `The part of all that ${periodName}'s ${basket}s that have it.`, percent),
      figure(Baskets, "count", `How many ${basket}s have it.`), figure("Out of", "of", `All the ${basket}s of that ${periodName}.`),
      words("Note", (row) => (row.partial ? `only a part of the ${periodName}` : null), "Where the data starts or ends, a figure rests on less."),
    ],
  });
  section.extra.hidden = !lines.some(({ points }) => points.length);
  if (!section.extra.hidden) plot(section, lines, view);
}

const VERDICTS = { steady: "not clearly different", unseen: "too few to tell" };

function showComparison(view) {
  const { rule } = view, title = `${names(rule.if)} → ${names(rule.then)}`;
  const isRule = (row) => sameItems(row.if, rule.if) && sameItems(row.then, rule.then);
  if (has("trends")) showTrend(sections.comparisonTrend, `When: ${title}`, [...rule.if, ...rule.then], view);
  if (!has("byGroup")) return;
  const compared = list("byGroup").find(isRule), listed = list("rules").filter(isRule);
  const everywhere = compared && list("groups").map(({ id }, at) => {
    const own = listed.find((row) => row.group === id), verdict = compared.verdicts[at];
    return { group: id, count: compared.counts[at], of: compared.of[at], verdict: VERDICTS[verdict] ?? verdict, from: own?.from, to: own?.to, within: own && own.count / own.of };
  });
  const share = COLUMNS.share.value, bar = (row) => (row.of ? [percent(share(row)), element("meter", { value: share(row) })] : []);
  const reason = about.cuts.byGroup ? "the page has no room for the others" : `only the ${number(about.compared)} strongest rules were counted everywhere`;
  sections.comparison.show({
    title: `Where: ${title}`, noun: "place", first: 25, isChosen: (row) => row.group === view.group?.id,
    rows: (everywhere ?? listed).toSorted((a, b) => (share(b) ?? -1) - (share(a) ?? -1)),
    intro: `The share of the ${basket}s with ${names(rule.if, " and ")} that also have ${names(rule.then, " and ")}. `
      + (compared ? `It is counted in every ${about.by}, over the whole time.` : `These are only the places where it is common enough to be a rule: ${reason}.`),
    columns: [
      COLUMNS.where, { ...COLUMNS.share, show: bar }, COLUMNS.count, figure("Out of", "of", `How many ${basket}s there have the first.`),
      { ...figure("Verdict", "verdict", "Stronger or weaker, if the share differs from that of all other places by more than chance."), show: verdictOf((row) => row.verdict) },
      ...(about.lifespan ? [figure("Share while all were there", "within", "The same share between From and To, where that makes it a rule.", percent), COLUMNS.from, COLUMNS.to] : []),
    ],
  });
}
