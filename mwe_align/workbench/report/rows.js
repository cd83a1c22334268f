// The rows of the report. A row is its number, from 0, in each column.

const data = JSON.parse(byId("data").textContent);
const allRows = data.details.map((_, row) => row);
const columns = { "#": allRows.map((row) => row + 1), ...data.columns };
// The counts of `--by`, such as `genre=news`, are drawn in an opened row.
const columnNames = Object.keys(columns).filter((name) => name !== "pattern" && !name.includes("="));
const gappyRows = new Set(data.gappy);
const keys = columns.pattern.map(keyOf);
const rowByKey = new Map(keys.map((key, row) => [key, row]));

// What names a row in every run, even after a spreadsheet has had its way with the pattern.
function keyOf(pattern) {
  const plain = pattern.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  return plain.replace(/\s+/g, " ").trim();
}

function isNumeric(name) {
  return columns[name].some((value) => typeof value === "number");
}

function detailsOf(row) {
  const [forms, slots, examples, members, agreeing, orders] = data.details[row];
  return { forms, slots, examples, members, agreeing, orders };
}

function sortedRows(name, descending) {
  const values = columns[name], sign = descending ? -1 : 1;
  const compare = typeof values[0] === "string" ? new Intl.Collator().compare : (one, other) => one - other;
  return [...allRows].sort((one, other) => sign * compare(values[one], values[other]));
}

// Words of the corpus, which keep their own direction and glyphs amid the page's English.
function quoted(text) {
  return make("bdi", { dir: directionOf(text), lang: data.lang }, text);
}
