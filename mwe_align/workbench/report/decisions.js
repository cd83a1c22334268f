// The decisions of a review, their storage and their undoing.
//
// A decision is {expression, pattern, kind, status}: enough to download a row that the page does
// not list. A change is a pair of a key and a decision, or null to make the row undecided.

const ACCEPTED = "accepted", REJECTED = "rejected", UNDECIDED = "undecided";
const STORAGE_NAME = `mwe-align review ${data.review}`;
const UNDO_PREFIX = "mwe-align undo ", UNDO_NAME = UNDO_PREFIX + data.review;
const UNDO_STEPS = 500, KEPT_CHANGES = 25000;

let decisions = new Map();
let knownDigests = new Set(); // of the `--known` files that have been taken in
let undoSteps = []; // each is a list of [key, decision before, status after]
const unsaved = new Map(); // changes that the browser has refused to keep
let isSaved = true;

function statusOfKey(key) {
  return decisions.get(key)?.status ?? UNDECIDED;
}

function statusOf(row) {
  return statusOfKey(keys[row]);
}

function changeOfRow(row, status) {
  if (status === UNDECIDED) return [keys[row], null];
  const [expression, pattern, kind] = ["expression", "pattern", "kind"].map((name) => columns[name][row]);
  return [keys[row], { expression, pattern, kind, status }];
}

// The changes that decisions from a file ask for. One with no pattern finds its row by its expression.
function changesOfFile(fileDecisions) {
  const rowByExpression = new Map(allRows.map((row) => [keyOf(columns.expression[row]), row]).reverse());
  const changes = fileDecisions.map((decision) => {
    const key = keyOf(decision.pattern || decision.expression);
    const row = (decision.pattern ? undefined : rowByExpression.get(key)) ?? rowByKey.get(key);
    return row === undefined ? [key, decision] : changeOfRow(row, decision.status);
  });
  return [...new Map(changes)];
}

function applyUnsaved() {
  for (const [key, decision] of unsaved) {
    if (decision) decisions.set(key, decision);
    else decisions.delete(key);
  }
}

// Every change reads first, so that it builds on what another tab has stored.
function readDecisions() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_NAME)) ?? { decisions: [], known: [] };
    decisions = new Map(stored.decisions.map(unpacked));
    knownDigests = new Set([...knownDigests, ...stored.known]);
  } catch {
    isSaved = false;
  }
  applyUnsaved();
}

function storeChanges(changes) {
  for (const [key, decision] of changes) unsaved.set(key, decision);
  applyUnsaved();
  const stored = JSON.stringify({ decisions: [...decisions].map(packed), known: [...knownDigests] });
  const store = () => localStorage.setItem(STORAGE_NAME, stored);
  isSaved = succeeds(store) || (succeeds(dropKeptSteps) && succeeds(store));
  if (isSaved) unsaved.clear();
}

// Storage may be off or full.
function succeeds(action) {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

// Arrays take half the room, and Chromium has 5 MB for all local files together.
function packed([key, { expression, pattern, kind, status }]) {
  return [key, expression, pattern, kind, status];
}

// A review that an earlier release stored has one more cell before the status.
function unpacked([key, expression, pattern, kind, ...rest]) {
  return [key, { expression, pattern, kind, status: rest.at(-1) }];
}

// Make changes as one step that can be undone. Returns how many of them changed a status.
function change(changes) {
  readDecisions();
  const step = changes
    .map(([key, decision]) => [key, decisions.get(key) ?? null, decision?.status ?? UNDECIDED])
    .filter(([key, , status]) => status !== statusOfKey(key));
  if (step.length) undoSteps = [...undoSteps, step].slice(-UNDO_STEPS);
  storeChanges(changes);
  if (step.length) keepUndoSteps();
  return step.length;
}

// Take back the last step, but for rows that another tab has changed since. Returns the keys.
function undoStep() {
  readDecisions();
  const step = (undoSteps.pop() ?? []).filter(([key, , status]) => statusOfKey(key) === status);
  storeChanges(step);
  keepUndoSteps();
  return step.map(([key]) => key);
}

// The `--known` file counts once only, or each reload would take back what was decided since.
// Returns how many stored decisions it overrules. Only those can be undone.
function takeInKnown() {
  const isNew = !knownDigests.has(data.known.digest);
  const changes = isNew ? changesOfFile(data.known.decisions) : [];
  knownDigests.add(data.known.digest);
  storeChanges(changes.filter(([key]) => !decisions.has(key)));
  return change(changes);
}

// Each tab has its own steps, in its session. A new tab goes on with those of the tab that was used last.
// If there is too little room, the newest are kept.
function keepUndoSteps() {
  let changes = 0;
  const tooOld = undoSteps.slice(0, -1).findLastIndex((step) => (changes += step.length) > KEPT_CHANGES);
  for (const storage of ["sessionStorage", "localStorage"]) {
    let steps = undoSteps.slice(tooOld + 1);
    const store = () => window[storage].setItem(UNDO_NAME, JSON.stringify(steps));
    while (!succeeds(store) && steps.length) steps = steps.slice(Math.ceil(steps.length / 2));
  }
}

function restoreUndoSteps() {
  succeeds(() => (undoSteps = JSON.parse(sessionStorage[UNDO_NAME] ?? localStorage[UNDO_NAME] ?? "[]")));
}

// Decisions come before the undoing of any review.
function dropKeptSteps() {
  for (const name of Object.keys(localStorage)) if (name.startsWith(UNDO_PREFIX)) localStorage.removeItem(name);
}
