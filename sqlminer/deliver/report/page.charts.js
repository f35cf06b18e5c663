// Plotly reads a little HTML, and its own %{...}, in labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("%", "&#37;");
const wrapped = (text) => text.match(/.{1,24}(\s|$)|.{1,24}/gsu)?.map(plain).join("<br>") ?? "";
const BLUE = "#1f5fa6";

function plot(id, caption, traces, layout) {
  const figure = byId(id).parentElement;
  figure.hidden = !traces.length;
  figure.firstElementChild.textContent = caption;
  if (figure.hidden) return;
  const base = { height: 300, margin: { t: 8, r: 40, b: 36, l: 48 }, font: { family: "system-ui, sans-serif", size: 12 }, dragmode: false };
  Plotly.react(id, traces, { ...base, ...layout }, { displayModeBar: false, responsive: true });
}

function rowsLayout(names, more) {
  const yaxis = { tickvals: names.map((_, at) => at), ticktext: names.map(wrapped), range: [names.length - 0.5, -0.5], automargin: true, zeroline: false };
  return { height: 60 + 34 * names.length, yaxis, ...more };
}

// Of very many groups, the highest and the lowest.
function plotGroups(caption, all) {
  const ranked = all.filter((row) => row.confidence != null).sort((a, b) => b.confidence - a.confidence);
  const rows = ranked.length > 20 ? [...ranked.slice(0, 10), ...ranked.slice(-10)] : ranked;
  const colours = { stronger: "#1b7f4b", weaker: "#b3401f" };
  const bars = {
    type: "bar", orientation: "h", x: rows.map((row) => row.confidence), y: rows.map((_, at) => at), hoverinfo: "skip",
    text: rows.map((row) => `${percent(row.confidence)} of ${number(row.of)}${colours[row.verdict] ? `, ${row.verdict}` : ""}`),
    textposition: "auto", cliponaxis: false, marker: { color: rows.map((row) => colours[row.verdict] ?? BLUE) },
  };
  const cut = rows.length < ranked.length ? ` The highest and lowest ten of ${number(ranked.length)}.` : "";
  plot("groups-chart", caption + cut, rows.length ? [bars] : [], rowsLayout(rows.map((row) => row.name), { xaxis: { tickformat: ".0%", range: [0, 1] } }));
}

function plotTrends(caption, trends) {
  const lines = trends.map(({ x, y, name }) => ({ x, y, name: plain(name), mode: "lines+markers", hovertemplate: "%{x}: %{y:.2%}" }));
  plot("trend-chart", caption, lines, {
    showlegend: trends.some((trend) => trend.name), legend: { orientation: "h", y: -0.15 }, colorway: [BLUE, "#b3401f", "#1b7f4b", "#7a4fa3", "#8a6d00"],
    yaxis: { tickformat: ".2~%", rangemode: "tozero" },
  });
}

function plotLifespans(caption, spans) {
  const lines = {
    x: spans.flatMap((span) => [span.from, span.to, null]), y: spans.flatMap((_, at) => [at, at, null]),
    mode: "lines+markers", line: { color: BLUE, width: 6 }, hoverinfo: "x",
  };
  plot("lifespan-chart", caption, spans.length ? [lines] : [], rowsLayout(spans.map((span) => span.label)));
}

// A family as a list with an arc for each link, so that every name can be read whole at any width.
function drawFamily({ items, links, more }, nameOf) {
  const shape = (tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const arcs = shape("svg", { viewBox: `0 0 1 ${items.length}`, preserveAspectRatio: "none", "aria-hidden": true });
  for (const pair of links) {
    const [a, b] = pair.map((id) => items.indexOf(id) + 0.5), bulge = 0.75 - Math.abs(a - b) / items.length;
    arcs.append(shape("path", { d: `M.95 ${a}C${bulge} ${a} ${bulge} ${b} .95 ${b}` }));
  }
  arcs.append(...items.map((_, at) => shape("path", { class: "node", d: `M.95 ${at + 0.5}h.001` })));
  const list = element("ul", {}, ...items.map((id) => element("li", {}, nameOf(id))));
  return element("div", { className: "family" }, element("div", {}, arcs, list), more ? `and ${number(more)} more` : "");
}
