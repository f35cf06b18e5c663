const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const items = new Map(data.items.map((item) => [item.id, item]));
const trends = new Map((data.trends ?? []).map((trend) => [trend.id, trend]));
const sides = (rule) => `${rule.antecedent} ⇒ ${rule.consequent}`;
const groups = new Map((data.groups ?? []).map((row) => [sides(row), row]));
const state = { sort: "leverage", descending: true, rows: 50, rule: null };

const number = (value, digits = 0) => value.toLocaleString("en", { maximumFractionDigits: digits });
const percent = (value) => `${Number((100 * value).toPrecision(3))}%`;
// Plotly reads a little HTML in its labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const short = (text, most) => plain(text.length > most ? `${text.slice(0, most - 1)}…` : text);

const columns = [
  ["antecedent", "Rule"],
  ["group", "Group", String],
  ["count", "Baskets", number],
  ["support", "Support", percent],
  ["confidence", "Confidence", percent],
  ["lift", "Lift", (lift) => number(lift, 2)],
  ["leverage", "Leverage", percent],
  ["value", "Basket value", number],
  ["from", "From", String],
  ["to", "To", String],
].filter(([name]) => name in (data.rules[0] ?? {}));

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function sentence(rule) {
  const [a, c] = [rule.antecedent, rule.consequent].map((text) => element("b", text));
  return [`${percent(rule.confidence)} of baskets with `, a, " also have ", c, `, ${number(rule.lift, 1)} times the usual rate.`];
}

function plot(id, traces, layout) {
  byId(id).parentElement.hidden = false;
  const base = { height: 340, margin: { t: 8, r: 16, b: 40, l: 56 }, font: { family: "system-ui, sans-serif", size: 11 } };
  Plotly.react(id, traces, { ...base, ...layout }, { displayModeBar: false, responsive: true });
}

function drawTable(rules) {
  byId("rules").tHead.rows[0].replaceChildren(...columns.map(([name, title]) => {
    const cell = element("th", element("button", title));
    if (name === state.sort) cell.ariaSort = state.descending ? "descending" : "ascending";
    cell.onclick = () => draw({ sort: name, descending: name !== state.sort || !state.descending });
    return cell;
  }));
  byId("rules").tBodies[0].replaceChildren(...rules.slice(0, state.rows).map((rule) => {
    const cells = columns.map(([name, , format]) => element("td", ...(format ? [format(rule[name])] : sentence(rule))));
    const row = element("tr", ...cells);
    row.classList.toggle("chosen", rule === state.rule);
    row.onclick = () => draw({ rule: rule === state.rule ? null : rule });
    return row;
  }));
  byId("more").hidden = rules.length <= state.rows;
}

function drawScatter(rules) {
  const of = (name) => rules.map((rule) => rule[name]);
  plot("scatter", [{
    x: of("support"), y: of("confidence"), text: rules.map((rule) => short(sides(rule), 90)), mode: "markers",
    marker: { color: of("lift"), colorscale: "Viridis", size: 7, opacity: 0.8, colorbar: { title: { text: "lift" }, thickness: 12 } },
    hovertemplate: "%{text}<br>support %{x:.2%}, confidence %{y:.0%}, lift %{marker.color:.1f}<extra></extra>",
  }], {
    xaxis: { title: { text: "support" }, tickformat: ".2~%", rangemode: "tozero" },
    yaxis: { title: { text: "confidence" }, tickformat: ".0%", range: [0, 1.05] },
  });
}

function drawNetwork(rules, chosen) {
  const pairs = [...new Set(rules.filter((rule) => rule.items.length === 2).map((rule) => String(rule.items)))];
  let links = data.links.filter((link) => pairs.includes(String([...link].sort((a, b) => a - b))));
  let places = data.places;
  if (chosen) {
    // The chosen item in the middle, and its strongest partners around it.
    const partners = [...new Set(rules.flatMap((rule) => rule.items))].filter((id) => id !== chosen).slice(0, 16);
    const around = partners.map((id, at) => [id, [Math.cos, Math.sin].map((f) => f((2 * Math.PI * at) / partners.length))]);
    places = Object.fromEntries([[chosen, [0, 0]], ...around]);
    links = partners.map((id) => [chosen, id]);
  }
  const nodes = [...new Set(links.flat())].map((id) => items.get(id));
  const most = Math.max(...nodes.map((item) => item.count));
  // Commonest first, an item gets its name if that would not run into another's.
  const named = new Set();
  const apart = (a, b) => [0.007 * (short(a.label, 16).length + short(b.label, 16).length), 0.05].some((gap, axis) => Math.abs(places[a.id][axis] - places[b.id][axis]) > gap);
  for (const item of [...nodes].sort((a, b) => b.count - a.count)) {
    if (chosen || [...named].every((other) => apart(item, other))) named.add(item);
  }
  const [x, y] = [0, 1].map((axis) => links.flatMap((link) => [...link.map((id) => places[id][axis]), null]));
  plot("network", [{ x, y, mode: "lines", line: { color: "#cbd2d9", width: 1 }, hoverinfo: "skip" }, {
    x: nodes.map((item) => places[item.id][0]), y: nodes.map((item) => places[item.id][1]),
    text: nodes.map((item) => (named.has(item) ? short(item.label, 16) : "")), customdata: nodes.map((item) => item.id),
    hovertext: nodes.map((item) => plain(item.label)), hoverinfo: "text", mode: "markers+text", textposition: "top center",
    cliponaxis: false, marker: { color: "#2f6fb2", size: nodes.map((item) => 6 + 12 * Math.sqrt(item.count / most)) },
  }], { showlegend: false, margin: { t: 16, r: 48, b: 8, l: 48 }, xaxis: { visible: false }, yaxis: { visible: false } });
}

function drawLifespans(rules) {
  const shown = [...new Set(rules.flatMap((rule) => rule.items))].slice(0, 16).map((id) => items.get(id));
  plot("lifespans", [{
    x: shown.flatMap((item) => [item.from, item.to, null]), y: shown.flatMap((_, at) => [at, at, null]),
    mode: "lines+markers", line: { color: "#2f6fb2", width: 6 }, hoverinfo: "x",
  }], {
    xaxis: { autotypenumbers: "convert types" },
    yaxis: { tickvals: shown.map((_, at) => at), ticktext: shown.map((item) => short(item.label, 28)), autorange: "reversed", automargin: true, zeroline: false },
  });
}

// One series for each of the first few rules that has one; a rule and its reverse count as one.
function drawSeries(id, rules, seriesOf, type) {
  const firsts = new Map();
  for (const rule of rules) if (firsts.size < 4 && seriesOf(rule) && !firsts.has(String(rule.items))) firsts.set(String(rule.items), rule);
  const traces = [...firsts.values()].map((rule) => ({ x: seriesOf(rule).x.map(plain), y: seriesOf(rule).y, type, name: short(sides(rule), 70) }));
  plot(id, traces, {
    showlegend: true, legend: { orientation: "h", y: -0.15 }, xaxis: type === "bar" ? { type: "category" } : {},
    yaxis: { tickformat: ".2~%", rangemode: "tozero" },
  });
}

function draw(changes = {}) {
  Object.assign(state, changes);
  const chosen = Number(byId("item").value), group = byId("group").value, words = byId("search").value.toLowerCase().split(/\s+/);
  const rules = data.rules.filter((rule) =>
    (!chosen || rule.items.includes(chosen)) && (!group || rule.group === group) && (rule.key || !byId("key").checked)
    && words.every((word) => sides(rule).toLowerCase().includes(word)));
  const order = (a, b) => (a[state.sort] > b[state.sort]) - (a[state.sort] < b[state.sort]);
  rules.sort((a, b) => (state.descending ? order(b, a) : order(a, b)));
  const featured = rules.includes(state.rule) ? [state.rule] : rules;

  const cut = data.total > data.rules.length ? `, from the ${number(data.rules.length)} of most leverage among ${number(data.total)}` : "";
  byId("shown").textContent = `${number(rules.length)} ${rules.length === 1 ? "rule" : "rules"}${cut}`;
  drawTable(rules);
  drawScatter(rules);
  drawNetwork(rules, chosen);
  if (data.items[0]?.from) drawLifespans(featured);
  if (data.trends) drawSeries("trends", featured, (rule) => trends.get(rule.id), "scatter");
  if (data.groups) drawSeries("groups", featured, (rule) => groups.get(sides(rule)), "bar");
}

byId("summary").textContent = data.summary;
for (const item of data.items) byId("item").add(new Option(item.label, item.id));
for (const group of [...new Set(data.rules.map((rule) => rule.group))].sort()) if (group) byId("group").add(new Option(group, group));
byId("group-control").hidden = !data.groups;
byId("key").checked = data.rules.some((rule) => rule.key);
for (const id of ["item", "group", "search", "key"]) byId(id).oninput = () => draw({ rows: 50 });
byId("more").onclick = () => draw({ rows: state.rows + 200 });
draw();
byId("network").on("plotly_click", ({ points }) => {
  byId("item").value = points[0].customdata;
  draw({ rows: 50 });
});
