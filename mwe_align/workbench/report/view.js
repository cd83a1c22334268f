// The view is the filters and the order, which the address holds. The place within it is the scroll position
// and the open rows, which the entry in the browser's history holds. So Back and a reload restore both.

const FIRST_VIEW = { search: "", kind: "", status: "", gapped: "", sort: "#", descending: "" };
const PLACE_DELAY = 150; // in ms; browsers limit how often a page may write its history

let view = FIRST_VIEW;
let isTyping = false;
let placeTimer;

function viewOfAddress() {
  const given = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const kinds = given.kind?.split("|") ?? [];
  given.kind = kinds.filter((kind) => columns.kind.includes(kind)).join("|");
  for (const id of ["status", "sort"]) {
    if (![...byId(id).options].some(({ value }) => value === given[id])) delete given[id];
  }
  return { ...FIRST_VIEW, ...given };
}

function addressOfView() {
  return `#${new URLSearchParams(Object.entries(view).filter(([id, value]) => value !== FIRST_VIEW[id]))}`;
}

function chosenKinds() {
  return view.kind ? view.kind.split("|") : [];
}

function rowsOfView(found) {
  const kinds = chosenKinds(), isFound = new Set(found);
  const passes = (row) =>
    isFound.has(row) &&
    (!kinds.length || kinds.includes(columns.kind[row])) &&
    (!view.status || statusOf(row) === view.status) &&
    (!view.gapped || gappyRows.has(row));
  return sortedRows(view.sort, view.descending).filter(passes);
}

// Why the list is empty. `found` is the rows that the search finds, whatever the filters.
function whyNothing(found) {
  if (found.length) {
    const set = { "Kind": view.kind, "Status": view.status, "With gaps": view.gapped };
    const names = Object.keys(set).filter((name) => set[name]).map((name) => `“${name}”`);
    const filters = names.length > 1 ? `filters ${names.join(" and ")} hide` : `filter ${names[0]} hides`;
    const onclick = () => changeView({ kind: "", status: "", gapped: "" });
    const reset = make("button", { className: "link", onclick }, "Turn the filters off");
    return [`The ${filters} ${counted(found.length, "row")}${view.search && " that your search finds"}. `, reset];
  }
  const cap = `This page has only the best ${shown(allRows.length)} of ${shown(data.found)} expressions, so it `
    + "may be among the others: a greater --top lists more. ";
  const advice = view.search && "The command “mwe explain” says why an expression is not listed.";
  return ["No row matches. ", data.found > allRows.length ? cap : "", advice];
}

function drawView() {
  for (const id of ["search", "status", "sort"]) {
    if (byId(id).value !== view[id]) byId(id).value = view[id];
  }
  for (const box of byId("kind").querySelectorAll("input")) box.checked = chosenKinds().includes(box.value);
  byId("kind").firstChild.textContent = chosenKinds().join(", ") || "All kinds";
  byId("gapped").checked = Boolean(view.gapped);
  drawHeadings(view.sort, view.descending);
  byId("sorting").hidden = fittingNames.length === columnNames.length;
  const found = search(view.search);
  drawRows(rowsOfView(found));
  byId("nothing").hidden = listedRows.length > 0;
  byId("nothing").replaceChildren(...(listedRows.length ? [] : whyNothing(found)));
}

function currentPlace() {
  const extent = { review: data.review, listed: listedRows.length, drawn: lines.size };
  // Measured from the table, since the legend above it may be open now and closed later.
  return { ...extent, scroll: scrollY - tableStart(), open: [...openRows], current: currentRow };
}

// If decisions have changed what the filter lets through, the old place would skip rows.
function goToPlace(place) {
  if (place?.review !== data.review || place.listed !== listedRows.length) return scrollToFirstRow();
  drawUpTo(place.drawn);
  for (const row of place.open) setOpen(row, true);
  if (lines.has(place.current)) setCurrent(place.current);
  scrollTo(0, place.scroll + tableStart());
}

function tableStart() {
  return list.parentNode.offsetTop;
}

function scrollToFirstRow() {
  scrollTo(0, Math.min(scrollY, tableStart()));
}

function writeHistory(method) {
  clearTimeout(placeTimer);
  try {
    history[method](currentPlace(), "", addressOfView());
  } catch {
    // A preview in a mail program may have no history. The page works without.
  }
}

function keepPlaceSoon() {
  clearTimeout(placeTimer);
  placeTimer = setTimeout(writeHistory, PLACE_DELAY, "replaceState");
}

// All the letters of one search make one step back.
function changeView(changes) {
  const goesOn = isTyping && "search" in changes;
  if (!goesOn) writeHistory("replaceState");
  view = { ...view, ...changes };
  isTyping = "search" in changes;
  drawView();
  scrollToFirstRow();
  writeHistory(goesOn ? "replaceState" : "pushState");
}

// Figures start with the greatest, and a second click turns the order round.
function sortBy(name) {
  const descending = name === view.sort ? !view.descending : name !== "#" && isNumeric(name);
  changeView({ sort: name, descending: descending ? "1" : "" });
}

function restoreView() {
  clearTimeout(placeTimer);
  view = viewOfAddress();
  isTyping = false;
  drawView();
  goToPlace(history.state);
}

function redrawView() {
  const place = currentPlace();
  drawView();
  goToPlace(place);
}

function fitToWindow() {
  if (String(namesThatFit(view.sort)) !== String(fittingNames)) redrawView();
  list.style.setProperty("--bar", `${byId("bar").getBoundingClientRect().height}px`);
}
