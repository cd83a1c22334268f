// The table: which columns fit, the rows drawn so far, and the current row.

const PAGE_ROWS = 200;
const WIDTHS = { status: 5.4, leastExpression: 9, variants: 11, character: 0.6, padding: 1 }; // in rem
// The order in which columns get room. The others, which the user has asked for, come between these.
const FIRST_COLUMNS = ["count", "#", "kind", "score"];
const LAST_COLUMNS = [
  "per_million", "reference_per_million", "variants", "gapped", "reordered", "tmi", "me", "rankratio",
];
const BUTTONS = { [ACCEPTED]: ["Accept", "✓"], [REJECTED]: ["Reject", "✕"] };

const list = byId("list");
const columnWidths = new Map(columnNames.map((name) => [name, columnWidth(name)]));
const lines = new Map(); // the element of each row that is drawn
const openRows = new Set();
let fittingNames = [];
let listedRows = [];
let currentRow;

function columnWidth(name) {
  if (name === "expression") return WIDTHS.leastExpression;
  if (name === "variants") return WIDTHS.variants;
  // A heading is in smaller type, which leaves room for its arrow. It may break at an underscore.
  const heading = Math.max(...name.split("_").map((part) => part.length + 1));
  const longest = columns[name].reduce((most, value) => Math.max(most, shown(value).length), heading);
  return longest * WIDTHS.character * (name === "kind" ? 0.9 : 1) + WIDTHS.padding;
}

// As many columns as the window has room for, so that the page never scrolls sideways.
function namesThatFit(sortedName) {
  const needed = ["expression", sortedName];
  const others = columnNames.filter((name) => !LAST_COLUMNS.includes(name));
  const wanted = [...new Set([...needed, ...FIRST_COLUMNS, ...others, ...LAST_COLUMNS])];
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  let room = list.parentNode.clientWidth / rem - WIDTHS.status;
  const kept = wanted.filter((name) => name in columns).filter((name) => {
    room -= columnWidths.get(name);
    return room >= 0 || needed.includes(name);
  });
  return columnNames.filter((name) => kept.includes(name));
}

function heading(name) {
  const words = name.split(/(?<=_)/).flatMap((part) => [part, make("wbr", {})]);
  const button = make("button", { name, title: COLUMN_MEANINGS[name] ?? "" }, ...words.slice(0, -1));
  const head = make("th", { scope: "col", className: isNumeric(name) ? "number" : "" }, button);
  if (name !== "expression") head.style.width = `${columnWidths.get(name)}rem`;
  return head;
}

function drawHeadings(sortedName, descending) {
  const focused = list.tHead.contains(document.activeElement) && document.activeElement.name;
  fittingNames = namesThatFit(sortedName);
  const status = make("th", { scope: "col" }, "status"), heads = fittingNames.map(heading);
  status.style.width = `${WIDTHS.status}rem`;
  heads[fittingNames.indexOf(sortedName)].ariaSort = descending ? "descending" : "ascending";
  list.tHead.replaceChildren(tableRow([status, ...heads]));
  heads[fittingNames.indexOf(focused)]?.firstChild.focus({ preventScroll: true });
}

function valueCell(row, name) {
  const value = columns[name][row];
  if (name === "variants") return cell(quoted(shown(value)));
  if (name !== "expression") return cell(shown(value), typeof value === "number" ? "number" : "");
  return cell(make("button", { className: "expression link", ariaExpanded: "false" }, quoted(value)));
}

function entryLine(row) {
  const buttons = Object.entries(BUTTONS).map(([value, [verb, mark]]) => {
    return make("button", { value, title: verb, ariaLabel: `${verb} ${columns.expression[row]}` }, mark);
  });
  const cells = fittingNames.map((name) => valueCell(row, name));
  const line = make("tr", { className: "entry" }, make("td", { className: "status" }, ...buttons), ...cells);
  line.dataset.row = row;
  return line;
}

function drawStatus(row) {
  const line = lines.get(row), status = statusOf(row);
  if (line.dataset.status === status) return;
  line.dataset.status = status;
  for (const button of line.firstChild.children) button.ariaPressed = String(button.value === status);
}

// Draw whole pages until the first `count` listed rows are there.
function drawUpTo(count) {
  for (const row of listedRows.slice(lines.size, Math.ceil(count / PAGE_ROWS) * PAGE_ROWS)) {
    lines.set(row, list.tBodies[0].appendChild(entryLine(row)));
    drawStatus(row);
  }
  byId("more").hidden = lines.size >= listedRows.length;
}

function drawRows(rows) {
  listedRows = rows;
  lines.clear();
  openRows.clear();
  list.tBodies[0].replaceChildren();
  drawUpTo(PAGE_ROWS);
  setCurrent(rows[0]);
  byId("matching").textContent = counted(rows.length, "row");
}

function setOpen(row, isOpen) {
  const line = lines.get(row);
  if (!line || openRows.has(row) === isOpen) return;
  line.querySelector(".expression").ariaExpanded = String(isOpen);
  if (isOpen) {
    const panels = panelsOf(row, columnNames.filter((name) => !fittingNames.includes(name)));
    line.after(make("tr", { className: "opened" }, make("td", { colSpan: line.cells.length }, panels)));
    openRows.add(row);
  } else {
    line.nextSibling.remove();
    openRows.delete(row);
  }
}

function setCurrent(row) {
  lines.get(currentRow)?.classList.remove("current");
  lines.get(row)?.classList.add("current");
  currentRow = row;
}

// The last element of a row, which is its panels if it is open.
function lastLine(row) {
  return openRows.has(row) ? lines.get(row).nextSibling : lines.get(row);
}

function isBelowHeadings(row) {
  return lastLine(row).getBoundingClientRect().bottom > list.rows[0].cells[0].getBoundingClientRect().bottom;
}

function isInSight(row) {
  return isBelowHeadings(row) && lines.get(row).getBoundingClientRect().top < innerHeight;
}

// Make a listed row the current one, with the focus, and scroll no more than is needed to show it.
function goToRow(row, isOpen = openRows.has(row)) {
  drawUpTo(listedRows.indexOf(row) + 2);
  setCurrent(row);
  setOpen(row, isOpen);
  lines.get(row).querySelector(".expression").focus({ preventScroll: true });
  for (const line of [lastLine(row), lines.get(row)]) line.scrollIntoView({ block: "nearest" });
}

// An open row passes that on, so that each row of a review can be judged by its examples.
function moveBy(step) {
  const next = listedRows[listedRows.indexOf(currentRow) + step], wasOpen = openRows.has(currentRow);
  if (next === undefined) return;
  setOpen(currentRow, false);
  goToRow(next, wasOpen || openRows.has(next));
}
