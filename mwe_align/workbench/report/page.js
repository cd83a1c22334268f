// Fills the page, and ties its controls to the scripts above.

function drawHeader() {
  const origin = data.sources.length === 1 ? data.sources[0] : counted(data.sources.length, "file");
  const extent = `${shown(allRows.length)} of ${shown(data.found)} expressions`;
  byId("summary").append(`${extent} in ${shown(data.words)} words of `, make("bdi", {}, origin));
  const settings = data.signature.split(/ (?=[\w-]+=)/);
  byId("signature").append(...settings.flatMap((setting) => [make("span", {}, setting), " "]));
  byId("sources").textContent = data.sources.join(", ");
  const kinds = [...new Set(columns.kind)].sort(), option = (value) => make("option", { value }, value);
  const box = (value) => make("label", {}, make("input", { type: "checkbox", value }), ` ${value}`);
  byId("kind").lastChild.append(...kinds.map(box));
  byId("sort").append(...columnNames.map(option));
  drawLegend(kinds);
}

// The row of a line of the table, or of the panels below it.
function rowAt(element) {
  const line = element.closest(".entry") ?? element.closest(".opened").previousSibling;
  return Number(line.dataset.row);
}

function onRowClick({ target }) {
  if (!target.closest(".entry")) return;
  const row = rowAt(target), status = target.closest(".status button")?.value;
  if (status) decide(row, statusOf(row) === status ? UNDECIDED : status);
  else if (!target.closest(".status")) setOpen(row, !openRows.has(row));
  setCurrent(row);
  keepPlaceSoon();
}

function onFileChosen({ target }) {
  if (target.files.length) loadFile(target.files[0]);
  target.value = ""; // or choosing the same file again would do nothing
}

// The menu stays open for a further kind, until the user turns to something else.
function connectKinds(menu) {
  const checked = () => [...menu.querySelectorAll(":checked")].map(({ value }) => value);
  menu.onchange = () => changeView({ kind: checked().join("|") });
  menu.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.firstChild.focus();
  };
  for (const event of ["pointerdown", "focusin"]) {
    addEventListener(event, ({ target }) => menu.contains(target) || (menu.open = false));
  }
}

// A browser takes an element under the sticky bar to be in sight, and would leave it there.
function onRowFocus({ target }) {
  setCurrent(rowAt(target));
  if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest" });
}

function connectView() {
  byId("search").oninput = ({ target }) => changeView({ search: target.value });
  byId("search").onblur = () => (isTyping = false);
  connectKinds(byId("kind"));
  byId("status").onchange = ({ target }) => changeView({ status: target.value });
  byId("gapped").onchange = ({ target }) => changeView({ gapped: target.checked ? "1" : "" });
  byId("sort").onchange = ({ target }) => sortBy(target.value);
  list.tHead.onclick = ({ target }) => target.name && sortBy(target.name);
  byId("more").onclick = () => drawUpTo(lines.size + PAGE_ROWS);
  history.scrollRestoration = "manual";
  addEventListener("popstate", restoreView);
  addEventListener("scroll", keepPlaceSoon);
  addEventListener("resize", fitToWindow);
  new ResizeObserver(fitToWindow).observe(byId("bar"));
}

function connectReview() {
  list.tBodies[0].onclick = onRowClick;
  list.tBodies[0].addEventListener("focusin", onRowFocus);
  for (const button of byId("many").children) button.onclick = () => decideListed(button.value);
  byId("undo").onclick = undo;
  byId("download").onclick = download;
  byId("load").onclick = () => byId("file").click();
  byId("file").onchange = onFileChosen;
  byId("message").onclick = () => say("");
  document.querySelectorAll("select").forEach(releaseFocusAfterClick);
  addEventListener("keydown", onKey);
  addEventListener("storage", catchUpWithOtherTabs);
  addEventListener("pageshow", ({ persisted }) => persisted && catchUpWithOtherTabs());
}

drawHeader();
startReview();
drawReview();
connectView();
connectReview();
restoreView();
