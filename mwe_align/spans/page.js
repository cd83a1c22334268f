"use strict";

/** For each pair: its section, its row of the overview, and what it is sorted by in each column. */
let pairs = [];
/** The span that was clicked, which stays outlined until the pointer really moves to another. */
let chosen = null;

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const piecesOf = (span, within = span.section) => all(`[data-spans~="${span.number}"]`, within);

function spanAt(element) {
  const piece = element.closest("mark");
  return piece && { section: piece.closest("section"), number: parseInt(piece.dataset.spans), piece };
}

/** Outline a span on both sides, and no other. */
function light(span) {
  for (const piece of all(".lit")) piece.classList.remove("lit");
  for (const piece of span ? piecesOf(span) : []) piece.classList.add("lit");
}

/** Bring a span into view on each side but the one that was clicked. */
function choose(span) {
  light((chosen = span));
  for (const side of all(":scope > div", span.section)) {
    if (!side.contains(span.piece ?? null)) piecesOf(span, side)[0].scrollIntoView({ block: "nearest" });
  }
}

function stepSpan(section, step) {
  const count = Math.max(-1, ...all(":scope > div:last-child mark", section).slice(-1).map((each) => spanAt(each).number)) + 1;
  const from = chosen?.section === section ? chosen.number : step > 0 ? -1 : 0;
  if (count) choose({ section, number: (from + step + count) % count });
}

function open(pair) {
  pair.section.scrollIntoView();
  pair.section.focus({ preventScroll: true });
}

/** Only one row of the overview is a tab stop. */
function makeStop(row) {
  for (const other of all('tr[tabindex="0"]')) other.tabIndex = -1;
  if (row) row.tabIndex = 0;
  return row;
}

function filter() {
  const wanted = one("[type=search]").value.trim().toLowerCase();
  const onlyDoubted = one("[type=checkbox]").checked;
  for (const pair of pairs) {
    if (wanted) pair.text ??= all("h2, p", pair.section).map((each) => each.textContent).join(" ").replace(/\s+/g, " ").toLowerCase();
    pair.row.hidden = pair.section.hidden = (onlyDoubted && !pair.isDoubted) || (wanted !== "" && !pair.text.includes(wanted));
  }
  const shown = pairs.filter((pair) => !pair.row.hidden);
  one("output").textContent = `${shown.length.toLocaleString("en")} of ${pairs.length.toLocaleString("en")}`;
  makeStop(shown[0]?.row);
}

/** Sort the overview and the sections. The first click on a heading puts the most notable first. */
function sortBy(heading) {
  const column = heading.cellIndex;
  const risesFirst = column === 0 || /support$|source$|Cluster/.test(heading.textContent);
  const rises = heading.ariaSort ? heading.ariaSort === "descending" : risesFirst;
  for (const each of all("th")) each.ariaSort = each === heading ? (rises ? "ascending" : "descending") : null;
  pairs.sort((a, b) => (a.keys[column] - b.keys[column]) * (rises ? 1 : -1) || a.keys[0] - b.keys[0]);
  for (const pair of pairs) {
    one("tbody").append(pair.row);
    one("main").append(pair.section);
  }
  one("nav > div").scrollTop = 0;
  filter();
}

function buildOverview() {
  pairs = all("section").map((section, number) => {
    const figures = all("dd", section);
    const row = document.createElement("tr");
    for (const cell of [one("h2", section), ...figures]) row.insertCell().textContent = cell.textContent;
    section.tabIndex = 0;
    for (const each of [row, ...all(":scope > div", section)]) each.tabIndex = -1;
    return { section, row, keys: [number, ...figures.map((each) => Number(each.dataset.value))], isDoubted: !!one(".doubted", section) };
  });
  for (const name of pairs.length ? all("dt", pairs[0].section) : []) {
    one("thead tr").appendChild(document.createElement("th")).appendChild(document.createElement("button")).textContent = name.textContent;
  }
  for (const pair of pairs) one("tbody").append(pair.row);
  one("label").hidden = !pairs.some((pair) => pair.isDoubted);
  one("nav").hidden = pairs.length < 2;
  filter();
}

function onClick({ target }) {
  const pair = pairs.find(({ row }) => row.contains(target));
  if (pair) open(pair);
  else if (target.closest("th")) sortBy(target.closest("th"));
  else if (spanAt(target)) choose(spanAt(target));
  else light((chosen = null));
}

function onKey(event) {
  const pair = pairs.find(({ row, section }) => row === event.target || section.contains(event.target));
  if (!pair || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const shown = pairs.filter(({ row }) => !row.hidden);
  const stepRow = (step) => makeStop((shown[shown.indexOf(pair) + step] ?? pair).row).focus();
  const actions = pair.row === event.target
    ? { Enter: () => open(pair), ArrowUp: () => stepRow(-1), ArrowDown: () => stepRow(1) }
    : { Escape: () => stepRow(0), ArrowLeft: () => stepSpan(pair.section, -1), ArrowRight: () => stepSpan(pair.section, 1) };
  if (!actions[event.key]) return;
  event.preventDefault();
  actions[event.key]();
}

// Scrolling moves text under a pointer that rests, and a browser reports that as `mouseover`.
let pointer = "";
document.addEventListener("mousemove", ({ target, screenX, screenY }) => {
  if (pointer !== (pointer = `${screenX} ${screenY}`)) light(spanAt(target) ?? chosen);
});
document.addEventListener("DOMContentLoaded", buildOverview);
document.addEventListener("input", filter);
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
