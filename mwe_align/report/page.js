"use strict";
const PAGE_ROWS = 200;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const all = data.details.map((_, row) => row);
const columns = { "#": all.map((row) => row + 1), ...data.columns };
const shownNames = Object.keys(columns).filter((name) => name !== "pattern");
const isNumeric = (name) => typeof columns[name][0] === "number";
const folded = (text) =>
  text.normalize("NFKD").replace(/\p{M}|\.{2,}|[*[\]]/gu, "").replace(/[\s-]+/g, " ").toLowerCase().trim();
const searchable = all.map((row) => `${folded(columns.expression[row])}|${folded(columns.pattern[row])}`);
const body = byId("list").tBodies[0];
const ticked = new Set();
const tickAll = make("input", { type: "checkbox", ariaLabel: "Tick all rows that match", onchange: tickMatching });
let sorted = all, matching = all, drawn = 0;

// Strings among the children become text nodes, so corpus text is never read as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function cell(content, className = "") {
  return make("td", { className }, content);
}

function table(className, rows) {
  return make("table", { className }, ...rows.map((cells) => make("tr", {}, ...cells)));
}

function panel(heading, ...content) {
  return make("section", {}, make("h2", {}, heading), ...content);
}

function shown(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value;
  if (Number.isInteger(value)) return value.toLocaleString("en");
  return Math.abs(value) < 0.01 ? value.toExponential(1) : value.toFixed(2);
}

function counted(pairs) {
  return table("", pairs.map(([text, count]) => [cell(shown(count), "right faint"), cell(text)]));
}

function exampleTable(examples) {
  return table("examples", examples.map(([source, line, left, match, right]) => {
    const parts = match.split(/ \[(.*?)\] /).map((part, at) => make("span", { className: at % 2 ? "slot" : "word" }, part));
    const place = cell(`${data.sources[source].split("/").pop()}:${line}`, "faint");
    const quoted = make("td", {}, ...parts.flatMap((part) => [part, " "]), right);
    return [Object.assign(place, { title: data.sources[source] }), cell(left, "right"), quoted];
  }));
}

function starTable(members, agreeing) {
  return table("star", members.map((member) => member.map(({ form }, column) => {
    if (agreeing.includes(column)) return cell(form, "word");
    return column > agreeing[0] && column < agreeing.at(-1) ? cell(form || "–", "slot") : cell(form, "faint");
  })));
}

// A dot marks each pair of words with the same lemma; those of the expression are coloured.
function dotPlot(members, agreeing) {
  const [down, across] = [members[0], members.at(-1)].map((member) => member.filter(({ form }) => form));
  const plot = table("dots", down.map((word) => [
    make("th", {}, word.form),
    ...across.map((other) => {
      const isAligned = word.column === other.column && agreeing.includes(word.column);
      return cell(word.key === other.key ? "●" : "", isAligned ? "word" : "");
    }),
  ]));
  const heads = across.map(({ form }) => make("th", {}, make("span", {}, form)));
  plot.prepend(make("thead", {}, make("tr", {}, make("th", {}), ...heads)));
  return plot;
}

function detailRow(row) {
  const [forms, slots, examples, packed, agreeing, orders] = data.details[row];
  const members = packed.map(([cells, keys]) => cells.split("\t").map((form, column) => ({ form, column, key: keys[column] })));
  const lemmas = columns.pattern[row].split(" ").filter((word) => !word.includes("…"));
  const mark = columns.kind[row] === "frame" ? "[…]" : "…";
  const panels = make("div", { className: "panels" },
    ...(orders.length ? [panel("Word orders", counted(orders))] : []),
    panel("Forms", counted(forms)),
    ...slots.map(([place, fillers]) => panel(`Fillers of ${lemmas[place]} ${mark} ${lemmas[place + 1]}`, counted(fillers))),
    panel("Star alignment", starTable(members, agreeing)),
    panel("Dot plot", dotPlot(members, agreeing)),
    panel("Examples", exampleTable(examples)));
  return make("tr", { className: "opened" }, make("td", { colSpan: shownNames.length + 1 }, panels));
}

function entryRow(row) {
  const tick = make("input", { type: "checkbox", checked: ticked.has(row), ariaLabel: `Tick ${columns.expression[row]}` });
  const opener = make("button", { ariaExpanded: "false", dir: "auto" }, columns.expression[row]);
  const cells = shownNames.map((name) => cell(name === "expression" ? opener : shown(columns[name][row]), isNumeric(name) ? "number" : ""));
  const line = make("tr", { className: "entry" }, cell(tick), ...cells);
  line.onclick = (event) => {
    if (event.target === tick) {
      tick.checked ? ticked.add(row) : ticked.delete(row);
      return showTicks();
    }
    const wasOpen = opener.ariaExpanded === "true";
    wasOpen ? line.nextSibling.remove() : line.after(detailRow(row));
    opener.ariaExpanded = String(!wasOpen);
  };
  return line;
}

function drawMore() {
  body.append(...matching.slice(drawn, drawn += PAGE_ROWS).map(entryRow));
  byId("more").hidden = drawn >= matching.length;
}

function refresh() {
  const wanted = folded(byId("search").value), kind = byId("kind").value, gapped = byId("gapped").checked;
  matching = sorted.filter((row) =>
    searchable[row].includes(wanted) && (!kind || columns.kind[row] === kind) && (!gapped || columns.gapped[row] + columns.reordered[row] > 0));
  byId("matching").textContent = `${shown(matching.length)} row${matching.length === 1 ? "" : "s"}`;
  body.replaceChildren();
  drawn = 0;
  drawMore();
  showTicks();
}

function showTicks() {
  tickAll.checked = matching.length > 0 && matching.every((row) => ticked.has(row));
  byId("download").disabled = !ticked.size;
  byId("download").textContent = `Download ${shown(ticked.size)} ticked`;
}

function tickMatching() {
  matching.forEach((row) => (tickAll.checked ? ticked.add(row) : ticked.delete(row)));
  refresh();
}

function sortBy(name, head) {
  const ascending = head.ariaSort ? head.ariaSort === "descending" : name === "#" || !isNumeric(name);
  for (const other of head.parentNode.children) other.ariaSort = null;
  head.ariaSort = ascending ? "ascending" : "descending";
  const values = columns[name];
  const compare = typeof values[0] === "string" ? new Intl.Collator().compare : (one, other) => one - other;
  sorted = [...all].sort((one, other) => (ascending ? 1 : -1) * compare(values[one], values[other]));
  refresh();
}

// The space keeps a spreadsheet from running a cell; `mwe annotate` takes it off again.
function download() {
  const names = Object.keys(data.columns);
  const safe = (value) => (typeof value === "string" ? value.replace(/^[=+@-]/, " $&").replace(/^"/, "“") : value);
  const rows = all.filter((row) => ticked.has(row)).map((row) => names.map((name) => safe(columns[name][row])));
  const text = [names, ...rows].map((cells) => `${cells.join("\t")}\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/tab-separated-values" }));
  make("a", { href, download: "lexicon.tsv" }).click();
}

const origin = data.sources.length === 1 ? data.sources[0] : `${shown(data.sources.length)} files`;
byId("summary").textContent = `${shown(all.length)} of ${shown(data.found)} expressions in ${shown(data.words)} words of ${origin}`;
byId("signature").textContent = data.signature;
byId("sources").textContent = data.sources.join(", ");
byId("kind").append(...[...new Set(columns.kind)].sort().map((kind) => make("option", {}, kind)));
byId("list").tHead.rows[0].append(make("th", {}, tickAll), ...shownNames.map((name) => {
  const head = make("th", { className: isNumeric(name) ? "number" : "", ariaSort: name === "#" ? "ascending" : null });
  head.append(make("button", { onclick: () => sortBy(name, head) }, name));
  return head;
}));
for (const id of ["search", "kind", "gapped"]) byId(id).oninput = refresh;
byId("more").onclick = drawMore;
byId("download").onclick = download;
refresh();
