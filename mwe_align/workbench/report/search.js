// Finding rows by what a user types: a part of an expression, or a stretch of text that holds one.

const UNSPACED = "[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Mymr}]";
const SPACE_IN_UNSPACED = new RegExp(` (?=${UNSPACED})|(?<=${UNSPACED}) `, "gu");
// Only scripts with letter case mark each word's edge. Hebrew writes “to the house” as one word.
const INSIDE_WORD = /^[\p{Ll}\p{N}]{2}$/u;
const spellings = [];
const foldedExpressions = [];

// Text without all that a user need not type: case, accents, punctuation, and the style of apostrophe.
function folded(text) {
  const plain = text.replace(/[‘’ʼ`´′]/g, "'").normalize("NFKD").toLowerCase();
  const letters = plain.replace(/[\p{M}\p{Cf}ـ]/gu, "").replaceAll("ß", "ss").replaceAll("ς", "σ");
  return letters.replace(/(?:(?!['#%&@])[\p{P}\s])+/gu, " ").replace(SPACE_IN_UNSPACED, "").trim();
}

// An example's form with the letters that are written onto it, as `cannot` is for `not`.
function formOfExample([, , ...texts]) {
  const word = (at) => texts[at - 1].match(/\p{L}*$/u)[0] + texts[at] + texts[at + 1].match(/^\p{L}*/u)[0];
  return texts.flatMap((_, at) => (at % 2 ? [word(at)] : [])).join("…");
}

// “shook … head” for “shook her head”, if the pattern is “shake one's head”.
function withoutPossessive(form, pattern) {
  const lemmas = pattern.split(" ");
  return form.split(" ").map((word, at) => (lemmas[at] === "one's" ? "…" : word)).join(" ");
}

// Each way to write a row: as the runs of words between its gaps, and all of them as one text.
// They are folded on first use, so that the page opens sooner.
function spellingsOf(row) {
  if (!spellings[row]) {
    const { forms, examples } = detailsOf(row), variants = columns.variants?.[row]?.split("; ") ?? [];
    const listed = [columns.expression[row], columns.pattern[row], ...variants];
    const written = [...listed, ...forms.map(([form]) => form)];
    const withAnyOwner = written.map((text) => withoutPossessive(text, columns.pattern[row]));
    const texts = [...new Set([...written, ...withAnyOwner, ...examples.map(formOfExample)])];
    const runs = texts.map((text) => text.split("…").map(folded).filter(Boolean)).filter((own) => own.length);
    const whole = runs.map((own) => own.join(" ")).join(" | ");
    spellings[row] = { runs, text: ` ${whole.replace(SPACE_IN_UNSPACED, "")} ` };
  }
  return spellings[row];
}

// Whether a text has these runs of whole words in this order, with anything between them.
function hasRuns(text, runs) {
  const isEdge = (at) => !INSIDE_WORD.test(text.slice(Math.max(at - 1, 0), at + 1));
  let end = 0;
  return runs.every((run) => {
    let at = text.indexOf(run, end);
    while (at >= 0 && !(isEdge(at) && isEdge(at + run.length))) at = text.indexOf(run, at + 1);
    end = at + run.length;
    return at >= 0;
  });
}

// The rows that hold the query or that it holds. If there are none, those that have all its words.
function search(query) {
  const phrase = folded(query), words = phrase.split(" ").map((word) => ` ${word} `);
  if (!phrase) return allRows;
  const found = allRows.filter((row) => {
    const { runs, text } = spellingsOf(row);
    return text.includes(phrase) || runs.some((own) => hasRuns(phrase, own));
  });
  if (found.length) return found;
  return allRows.filter((row) => words.every((word) => spellingsOf(row).text.includes(word)));
}

// Other rows that read the same but for case, accents, slots and hyphens.
function lookalikes(row) {
  const spelling = (each) => (foldedExpressions[each] ??= folded(columns.expression[each]));
  return allRows.filter((other) => other !== row && spelling(other) === spelling(row));
}
