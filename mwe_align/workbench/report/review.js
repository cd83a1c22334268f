// What a reviewer does, and what the page says about it.

function say(message, isError = false) {
  byId("message").textContent = message;
  byId("message").className = isError ? "error" : "";
}

function progressText() {
  const count = (status) => shown(allRows.filter((row) => statusOf(row) === status).length);
  const counts = [ACCEPTED, REJECTED, UNDECIDED].map((status) => `${count(status)} ${status}`).join(", ");
  const others = [...decisions.keys()].filter((key) => !rowByKey.has(key)).length;
  return others ? `${counts}; ${shown(others)} more decided that this page does not list` : counts;
}

// A row stays where it is when it is decided, whatever the filter, so that nothing moves under the pointer.
function drawReview() {
  for (const row of lines.keys()) drawStatus(row);
  byId("progress").textContent = progressText();
  byId("download").textContent = `Download ${shown(decisions.size)} decided`;
  byId("download").disabled = !decisions.size;
  byId("undo").disabled = !undoSteps.length;
  byId("unsaved").hidden = isSaved;
}

function drawAfterMany(message) {
  if (view.status) redrawView();
  drawReview();
  say(message);
}

function decide(row, status) {
  change([changeOfRow(row, status)]);
  drawReview();
  say("");
}

// Accepting or rejecting many rows never overrules a decision that was made for one.
function decideListed(status) {
  readDecisions();
  const rows = listedRows.filter((row) => status === UNDECIDED || statusOf(row) === UNDECIDED);
  const lost = rows.filter((row) => statusOf(row) !== UNDECIDED).length;
  if (lost && !confirm(`Clear your ${counted(lost, "decision")}? Undo can bring them back.`)) return;
  const count = change(rows.map((row) => changeOfRow(row, status)));
  drawAfterMany(count ? `${counted(count, "row")} now ${status}. Undo takes that back.` : "No row changed.");
}

function undo() {
  if (!undoSteps.length) return say("There is nothing to undo.");
  const undone = undoStep(), row = rowByKey.get(undone[0]);
  if (undone.length !== 1 || row === undefined) {
    return drawAfterMany(`Undone for ${counted(undone.length, "row")}.`);
  }
  if (statusOf(row) === view.status && !listedRows.includes(row)) redrawView();
  drawReview();
  say(`“\u2068${columns.expression[row]}\u2069” is ${statusOf(row)} again.`);
  if (listedRows.includes(row)) moveBy(listedRows.indexOf(row) - listedRows.indexOf(currentRow));
}

function download() {
  readDecisions();
  if (!decisions.size) return say("No row is decided yet, so there is nothing to download.");
  // The byte order mark tells Excel the encoding.
  const file = new Blob(["\ufeff", reviewText()], { type: "text/tab-separated-values" });
  make("a", { href: URL.createObjectURL(file), download: "lexicon.tsv" }).click();
}

function loadReview(name, { valid, unclear }) {
  const changes = changesOfFile(valid), changed = change(changes);
  const others = changes.filter(([key]) => !rowByKey.has(key)).length;
  const notes = [`${name}: loaded ${counted(changes.length, "decision")}, ${shown(changed)} new or changed.`];
  if (others) notes.push(`The download will keep the ${shown(others)} that this page does not list.`);
  if (unclear.length) {
    notes.push(`Skipped ${counted(unclear.length, "row")} with a status like “${unclear[0].slice(0, 30)}”.`);
  }
  drawAfterMany(notes.join(" "));
}

async function loadFile(file) {
  try {
    loadReview(file.name, parseReview(new Uint8Array(await file.arrayBuffer())));
  } catch (error) {
    const cause = error instanceof FileError ? error.message : `cannot be read (${error.name})`;
    say(`${file.name} ${cause}. Nothing was loaded.`, true);
  }
}

function startReview() {
  restoreUndoSteps();
  readDecisions();
  const overruled = takeInKnown();
  if (overruled) {
    say(`This run’s --known file changed ${counted(overruled, "decision")} made here. Undo takes that back.`);
  }
}

function catchUpWithOtherTabs() {
  readDecisions();
  drawReview();
}
