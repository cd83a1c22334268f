// A review as a file: what the page downloads, and what a spreadsheet makes of that.

const DELIMITERS = ["\t", ",", ";"];
const TITLE_ROWS = 10; // how far down the header may stand
const GARBLED_SLOT = /â€¦|‚Ä¶/; // UTF-8 opened as Windows or Mac text, then saved again
const SAVE_AGAIN = "save it as “CSV UTF-8”";

class FileError extends Error {}

// The space keeps a spreadsheet from running a cell, and `mwe` from taking it for a comment.
function safeCell(value) {
  if (typeof value !== "string") return value ?? "";
  return value.replace(/\s/g, " ").replace(/^[=+@#-]/, " $&").replace(/^"/, "“");
}

// The decided rows in the order of the page, and then those that it does not list.
function reviewText() {
  const names = Object.keys(data.columns);
  const listed = allRows
    .filter((row) => decisions.has(keys[row]))
    .map((row) => [...names.map((name) => columns[name][row]), statusOf(row)]);
  const others = [...decisions]
    .filter(([key]) => !rowByKey.has(key))
    .map(([, decision]) => [...names.map((name) => decision[name]), decision.status]);
  const rows = [[...names, "status"], ...listed, ...others];
  return rows.map((cells) => `${cells.map(safeCell).join("\t")}\n`).join("");
}

function decoded(bytes) {
  const start = String.fromCharCode(...bytes.slice(0, 4));
  if (start === "PK\x03\x04" || start === "\xd0\xcf\x11\xe0") {
    throw new FileError(`is a workbook; ${SAVE_AGAIN}`);
  }
  const encoding = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" }[start.slice(0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new FileError(`is not UTF-8 text; ${SAVE_AGAIN}`);
  }
}

// The rows that are not empty. A quote is plain text unless it encloses a whole cell.
function splitCells(text, delimiter) {
  const inQuotes = delimiter === "\t" ? '[^"\\t]' : '[^"]';
  const content = `"((?:${inQuotes}|"")*)"|([^${delimiter}\\r\\n]*)`;
  const cellPattern = new RegExp(` *(?:${content})(${delimiter}|\\r\\n?|\\n|$)`, "gy");
  const rows = [[]];
  for (const [, enclosed, plain, end] of text.matchAll(cellPattern)) {
    rows.at(-1).push(cleanCell(enclosed?.replaceAll('""', '"') ?? plain));
    if (end !== delimiter) rows.push([]);
  }
  return rows.filter((cells) => cells.some(Boolean));
}

// The apostrophe is the one that keeps a spreadsheet from running the cell.
function cleanCell(text) {
  return text.replace(/\s+/g, " ").trim().replace(/^'(?=[=+@-])/, "");
}

// The rows below the header, each as an object by title. The header tells the delimiter.
function splitRecords(text) {
  const isHeader = (cells) => cells.some((title) => /^(expression|pattern)$/i.test(title));
  for (const delimiter of DELIMITERS) {
    const rows = splitCells(text, delimiter);
    const header = rows.slice(0, TITLE_ROWS).findIndex((cells) => cells.length > 1 && isHeader(cells));
    if (header < 0) continue;
    const titles = rows[header].map((title) => title.toLowerCase());
    if (!titles.includes("status")) throw new FileError("has no column “status”");
    const record = (cells) => Object.fromEntries(titles.map((title, at) => [title, cells[at] ?? ""]));
    return rows.slice(header + 1).map(record);
  }
  throw new FileError("has no header with “status” and “pattern” or “expression”");
}

function decisionOfRecord({ expression = "", pattern = "", kind = "", status }) {
  return { expression: expression || pattern, pattern, kind, status: status.toLowerCase() };
}

// A file's decisions, and the statuses in it that mean nothing. Throws FileError if it has no decision.
function parseReview(bytes) {
  const text = decoded(bytes);
  if (!text.trim()) throw new FileError("is empty");
  if (/^\s*<(!doctype|html)/i.test(text)) throw new FileError("is a web page; load a report’s download");
  if (GARBLED_SLOT.test(text)) {
    throw new FileError("was opened in the wrong encoding; import the original as UTF-8");
  }
  // Files that were joined repeat their header.
  const hasStatus = ({ expression, status }) => expression && !["", UNDECIDED, "status"].includes(status);
  const marked = splitRecords(text).map(decisionOfRecord).filter(hasStatus);
  const isValid = ({ status }) => status === ACCEPTED || status === REJECTED;
  const valid = marked.filter(isValid);
  if (!valid.length) throw new FileError(`has no row whose status is “${ACCEPTED}” or “${REJECTED}”`);
  return { valid, unclear: marked.filter((each) => !isValid(each)).map(({ status }) => status) };
}
