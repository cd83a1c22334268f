// What the columns and the kinds mean, for somebody who was sent the page.

const COLUMN_MEANINGS = {
  "#": "The row’s rank in this run.",
  expression: "The form that a dictionary would print. Other words may stand at … and must at […].",
  kind: "Its grammatical shape, as listed under Kinds.",
  count: "How often it occurs, in all its forms.",
  gapped: "How many occurrences have words in a gap.",
  reordered: "How many occurrences have moved words, as in “the decision was made”.",
  score: "How likely it is to be a fixed expression or a term; higher is better. A bundle has its count.",
  tmi: "Total mutual information: pointwise mutual information, times the relative frequency.",
  me: "Mutual expectation: how well its other words predict each word, times the relative frequency.",
  rankratio: "Rank ratio: above 1, its words prefer each other more than their frequencies would suggest.",
  loglik: "Log-likelihood (G²) that its words meet by more than chance.",
  pmi: "Pointwise mutual information: the binary log of how much more often than by chance its words meet.",
  logdice: "logDice: how much of its words’ use is in this expression. 14 is all; each point less is half.",
  cvalue: "C-value: its count, less that of longer expressions which hold it, weighted by its length.",
  keyness: "Its rate here over its rate in the reference corpus, with 1 added to each rate per million.",
  new: "Whether the list of known expressions lacks it.",
  variants: "Other spellings and abbreviations.",
  reference_count: "How often it occurs in the reference corpus.",
  per_million: "Its occurrences per million words.",
  reference_per_million: "Its occurrences per million words of the reference corpus.",
  keyness_loglik: "Log-likelihood (G²) of its counts here and in the reference corpus. 3.84 is p < .05.",
  log_ratio: "The binary log of its rate here over that in the reference corpus. 1 is twice as common here.",
  range: "How many documents hold it.",
  tscore: "t-score: by how many standard errors its count exceeds what chance would give.",
  dispersion: "Gries’s DP: 0 if each part of the corpus has its due share of it, and near 1 if one has all.",
};

const KIND_MEANINGS = {
  noun: "A noun with what modifies it: “interest rate”.",
  name: "A proper name: “Bank of England”.",
  "verb-particle": "A phrasal or separable verb: “give up”.",
  "verb-object": "A verb with its noun: “make a decision”.",
  "verb-preposition": "A verb with its preposition: “rely on”, “take into account”.",
  prepositional: "A phrase that opens with a preposition, or works as one: “according to”.",
  function: "It works as a function word, or opens or closes with one: “rather than”.",
  frame: "Fixed words around long gaps: “not only […] but”.",
  word: "A single word.",
  bundle: "A sequence of word forms as written, whatever its grammar: “the end of the”.",
  other: "Any other shape.",
};

function definitions(pairs) {
  return pairs.flatMap(([name, meaning]) => [make("dt", {}, name), make("dd", {}, meaning ?? "")]);
}

function drawLegend(kinds) {
  byId("column-legend").append(...definitions(columnNames.map((name) => [name, COLUMN_MEANINGS[name]])));
  byId("kind-legend").append(...definitions(kinds.map((kind) => [kind, KIND_MEANINGS[kind]])));
}
