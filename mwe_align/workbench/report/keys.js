// The keyboard.

const STATUS_KEYS = { a: ACCEPTED, r: REJECTED, c: UNDECIDED };
const STEP_KEYS = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 };

// The letter that was typed or, on a layout without Latin letters, that which a US layout has there.
function keyName({ key, code }) {
  if (/^[ -~]$/.test(key)) return key.toLowerCase();
  return /^Key[A-Z]$/.test(code) ? code.at(-1).toLowerCase() : key;
}

// After scrolling away, the first key only picks a row on the screen, so that none is decided unseen.
function onCurrentRow(action) {
  if (currentRow === undefined) return;
  if (isInSight(currentRow)) action();
  else goToRow([...lines.keys()].find(isBelowHeadings) ?? currentRow);
}

function decideAndMove(status) {
  decide(currentRow, status);
  moveBy(1);
}

function searchKeyAction(key) {
  if (key === "Enter" || key === "ArrowDown") return () => listedRows.length && goToRow(listedRows[0]);
}

// What a key does, or nothing if it is the browser's.
function actionOf(event) {
  const key = keyName(event), { target } = event;
  if (event.isComposing || event.altKey) return;
  if (target.id === "search") return searchKeyAction(key);
  if (event.ctrlKey || event.metaKey) return key === "z" && !event.shiftKey && undo;
  if (target.tagName === "SELECT") return;
  if (key === "u") return undo;
  if (key === "d") return () => event.repeat || download();
  const isPress = (key === "Enter" || key === " ") && target.closest(".status button");
  if (isPress && !isInSight(currentRow)) return () => goToRow(currentRow);
  if (key === "/") return () => byId("search").focus({ preventScroll: true });
  if (key === "o") return () => onCurrentRow(() => goToRow(currentRow, !openRows.has(currentRow)));
  // A key that is held down would decide rows faster than they can be read.
  if (key in STATUS_KEYS) return () => event.repeat || onCurrentRow(() => decideAndMove(STATUS_KEYS[key]));
  if (key.startsWith("Arrow") && !target.closest(".entry")) return;
  if (key in STEP_KEYS) return () => onCurrentRow(() => moveBy(STEP_KEYS[key]));
}

function onKey(event) {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
  keepPlaceSoon();
}

// A menu that kept the focus after a click would take the next `a` or `r` for a choice.
function releaseFocusAfterClick(menu) {
  let wasClicked = false;
  menu.addEventListener("pointerdown", () => (wasClicked = true));
  menu.addEventListener("blur", () => (wasClicked = false));
  menu.addEventListener("change", () => wasClicked && menu.blur());
}
