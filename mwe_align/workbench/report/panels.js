// What an opened row shows.

const FIRST_LISTED = 6;
const TALLEST_CHART = 20; // rows; more go on in the next column

function panel(className, heading, content) {
  return make("section", { className }, make("h2", {}, ...heading), content);
}

// A table of corpus words. In right-to-left text its columns run from the right.
function wordTable(className, dir, rows) {
  return make("table", { className, dir, lang: data.lang }, ...rows.map(tableRow));
}

function countCells([text, count]) {
  return [cell(shown(count), "end faint"), cell(text)];
}

// The commonest few of some texts, and a button for the rest. `total` also counts those not in the page.
function countList(pairs, dir, total = pairs.length) {
  const table = wordTable("counts", dir, pairs.slice(0, FIRST_LISTED).map(countCells));
  const more = make("button", { className: "link more" }, `${shown(total - FIRST_LISTED)} more`);
  more.onclick = () => {
    table.append(...pairs.slice(FIRST_LISTED).map(countCells).map(tableRow));
    const rest = `${shown(total - pairs.length)} more are not in this page`;
    more.replaceWith(total > pairs.length ? make("p", { className: "faint" }, rest) : "");
  };
  return make("div", {}, table, total > FIRST_LISTED ? more : "");
}

function exampleCells([source, line, left, ...pieces]) {
  const file = data.sources[source];
  const place = make("bdi", { dir: "ltr", title: file }, `${file.split("/").pop()}:${line}`);
  const right = pieces.pop();
  const parts = pieces.flatMap((piece, at) => {
    const [, before, words, after] = piece.match(/^( ?)(.*?)( ?)$/);
    return [before, make("span", { className: at % 2 ? "slot" : "word" }, words), after];
  });
  // One cell, so that the words keep their order however the line wraps.
  return [cell(place, "faint"), make("td", {}, left, ...parts, right)];
}

function unpackMember([cells, letters]) {
  return cells.split("\t").map((form, column) => ({ form, column, lemma: letters[column] }));
}

function starTable(members, agreeing, dir) {
  const starCell = ({ form, column }) => {
    if (agreeing.includes(column)) return cell(form, "word");
    const isInside = column > agreeing[0] && column < agreeing.at(-1);
    return isInside ? cell(form || "–", "slot") : cell(form, "faint context");
  };
  return wordTable("star", dir, members.map((member) => member.map(starCell)));
}

// A dot marks each pair of words with the same lemma; those of the expression are coloured.
function dotPlot(members, agreeing, dir) {
  const [down, across] = [members[0], members.at(-1)].map((member) => member.filter(({ form }) => form));
  const dot = (word, other) => {
    const isAligned = word.column === other.column && agreeing.includes(word.column);
    return cell(word.lemma === other.lemma ? "●" : "", isAligned ? "word" : "");
  };
  const rows = down.map((word) => [make("th", {}, word.form), ...across.map((other) => dot(word, other))]);
  const heads = across.map(({ form }) => make("th", {}, make("span", {}, form)));
  const plot = wordTable("dots", dir, rows);
  plot.prepend(make("thead", {}, tableRow([make("th", {}), ...heads])));
  return plot;
}

// A bar for each value of the field of `--by`, as long as the rate there. Years keep their order.
function rateChart(row) {
  const groups = data.by.groups.map(([value, title, words]) => {
    return { value, count: columns[title][row], rate: (1e6 * columns[title][row]) / Math.max(words, 1) };
  });
  if (!data.by.ordered) groups.sort((one, other) => other.rate - one.rate);
  const highest = Math.max(...groups.map(({ rate }) => rate));
  const rows = groups.map(({ value, count, rate }) => {
    const bar = make("div", { className: "bar" });
    bar.style.width = `${(100 * rate) / highest}%`;
    const name = make("th", { scope: "row" }, value ? quoted(value) : "(none)");
    return [name, cell(shown(count), "end faint"), cell(rate.toFixed(1), "end"), cell(bar)];
  });
  const columnCount = Math.ceil(rows.length / TALLEST_CHART), height = Math.ceil(rows.length / columnCount);
  const tables = Array.from({ length: columnCount }, (_, at) => {
    const heads = ["", "count", "per million", ""].map((text) => make("th", { scope: "col" }, text));
    const own = rows.slice(at * height, (at + 1) * height).map(tableRow);
    return make("table", {}, make("thead", {}, tableRow(heads)), ...own);
  });
  return make("div", { className: "rates" }, ...tables);
}

// The pattern, the columns that have no room in the table, and the rows that look like this one.
function factList(row, hiddenNames) {
  const fact = (name, ...value) => make("li", {}, make("span", { className: "faint" }, name), " ", ...value);
  const filled = ["pattern", ...hiddenNames].filter((name) => shown(columns[name][row]));
  const own = filled.map((name) => fact(name, quoted(shown(columns[name][row]))));
  const alike = lookalikes(row).map((other) => {
    return fact(`#${shown(other + 1)} reads alike, with the pattern`, quoted(columns.pattern[other]));
  });
  return make("ul", { className: "facts" }, ...own, ...alike);
}

function panelsOf(row, hiddenNames) {
  const { forms, slots, examples, members, agreeing, orders } = detailsOf(row);
  const dir = directionOf(examples.map(([, , ...texts]) => texts.join("")).join(""));
  const words = members.map(unpackMember);
  const extent = `${examples.length} of ${shown(Math.max(columns.count[row], examples.length))}`;
  const slotPanel = ([around, fillers, total]) => {
    return panel("fillers", ["Fillers of ", quoted(around)], countList(fillers, dir, total));
  };
  return make(
    "div",
    { className: "panels" },
    factList(row, hiddenNames),
    panel("wide", [`Examples: ${extent}`], wordTable("examples", dir, examples.map(exampleCells))),
    data.by ? panel("by", ["By ", quoted(data.by.field)], rateChart(row)) : "",
    orders.length ? panel("orders", ["Word orders"], countList(orders, dir)) : "",
    panel("forms", ["Forms"], countList(forms, dir)),
    ...slots.map(slotPanel),
    panel("", ["Star alignment"], scroller(starTable(words, agreeing, dir))),
    panel("", ["Dot plot"], scroller(dotPlot(words, agreeing, dir))),
  );
}

// A table too wide for the screen scrolls by itself, from the side on which its text starts.
function scroller(table) {
  return make("div", { className: "scroller", dir: table.dir }, table);
}
