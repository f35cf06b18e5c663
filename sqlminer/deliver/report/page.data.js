// The model's figures, and the words for them. A part of the data is parsed when it is first needed.
const byId = (id) => document.getElementById(id);
const has = (name) => Boolean(byId(`data-${name}`));
const parsed = (name) => JSON.parse(byId(`data-${name}`).textContent);

function remembered(make) {
  const made = new Map();
  return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key);
}

// A list arrives column by column. Most have rows with the ids of items on an `if` and a `then` side.
const list = remembered((name) => {
  const columns = has(name) ? parsed(name) : {}, names = Object.keys(columns);
  return (columns[names[0]] ?? []).map((_, at) => {
    const row = {};
    for (const each of names) row[each] = columns[each][at];
    return row;
  });
});

const about = parsed("about");
const items = new Map(list("items").map((item) => [item.id, item]));
const codes = new Map(list("items").map((item) => [item.code, item]));
const groups = new Map(list("groups").map((group) => [group.id, group]));
const stockByItem = remembered(() => Map.groupBy(list("stock"), (row) => row.if[0]));
const stockOf = (id, group) => (stockByItem().get(id) ?? []).filter((row) => !group || row.group === group);
const sameItems = (a, b) => a.length === b.length && a.every((id) => b.includes(id));
const sum = (values) => values.reduce((total, value) => total + value, 0);

const [basket, product] = about.visits ? ["visit", "page"] : ["basket", "product"];
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const formats = remembered((digits) => new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }));
const number = (value, digits = 0) => formats(digits).format(value);
const percent = (value) => `${Number((100 * value).toPrecision(3))}%`;
const times = (value) => `${number(value, value < 1 ? 2 : 1)}×`;
const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;
const names = (ids, between = " + ", field = "label") => ids.map((id) => items.get(id)[field]).join(between);

// Times are dates, or whole numbers of the user's own.
const isDate = (time) => /^\d{4}-\d\d-\d\d/.test(time ?? "");
const asDate = (time) => new Date(`${time.slice(0, 10)}T00:00Z`);
const dateAs = (time, parts) => asDate(time).toLocaleDateString("en-GB", { timeZone: "UTC", year: "numeric", ...parts });
const day = (time) => (isDate(time) ? dateAs(time, { day: "numeric", month: "short" }) : time);

function covered({ baskets, first, last, day: mined }) {
  const size = counted(baskets, basket);
  if (first == null) return `${size}, without dates, read on ${day(mined)}`;
  return day(first) === day(last) ? `${size} of ${day(first)}` : `${size} from ${day(first)} to ${day(last)}`;
}
