// Finding rows by what a user types.

const UNSPACED = "[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Mymr}]";
const SPACE_IN_UNSPACED = new RegExp(` (?=${UNSPACED})|(?<=${UNSPACED}) `, "gu");
const searchTexts = [];
const foldedExpressions = [];

// Text without all that a user need not type: case, accents, slots, and the style of apostrophe or hyphen.
function folded(text) {
  const plain = text.replace(/[‘’ʼ`´′]/g, "'").normalize("NFKD").toLowerCase();
  const letters = plain.replace(/[\p{M}\p{Cf}ـ]/gu, "").replaceAll("ß", "ss").replaceAll("ς", "σ");
  return letters.replace(/\.{2,}|[*[\]\s\p{Pd}]/gu, " ").replace(/ +/g, " ").replace(SPACE_IN_UNSPACED, "");
}

// Each way to write a row. They are folded on first use, so that the page opens sooner.
function searchText(row) {
  if (!searchTexts[row]) {
    const forms = detailsOf(row).forms.map(([form]) => form);
    const texts = [columns.expression[row], columns.pattern[row], columns.variants?.[row] ?? "", ...forms];
    searchTexts[row] = folded(` ${texts.join(" | ")} `);
  }
  return searchTexts[row];
}

// Where no row holds the phrase, its words will do: `took a decision` is in no single form of its row.
function search(rows, query) {
  const phrase = folded(query).trim();
  if (!phrase) return rows;
  const hasPhrase = (row) => searchText(row).includes(phrase);
  const words = phrase.split(" ").map((word) => ` ${word} `);
  const hasWords = (row) => words.every((word) => searchText(row).includes(word));
  return rows.filter(allRows.some(hasPhrase) ? hasPhrase : hasWords);
}

// Other rows that read the same but for case, accents, slots and hyphens.
function lookalikes(row) {
  const spelling = (each) => (foldedExpressions[each] ??= folded(columns.expression[each]));
  return allRows.filter((other) => other !== row && spelling(other) === spelling(row));
}
