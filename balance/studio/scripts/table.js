// The cards and settings. Fields are patched in place, so that typing is never interrupted.
const table = { fields: new Map(), rows: [], shape: "", marked: [], current: null };
const WIDEST_COLUMN = 16;

function field(cell, label, choices = [], tag = "td") {
  const options = choices.map((choice) => new Option(choice || "none", choice));
  const input = options.length ? element("select", {}, ...options) : element("input", { spellcheck: false, autocomplete: "off", size: 1 });
  Object.assign(input, { ariaLabel: label, cell });
  table.fields.set(JSON.stringify(cell), input);
  return element(tag, { className: "cell" }, input);
}

function cardRow(sheet, { card, name, title, priceable }, place) {
  const called = name || card;
  const copy = element("button", { type: "button", className: "link", ariaLabel: `Copy ${called}`, onclick: () => askForCard(sheet.name, card) }, "copy");
  const remove = actionButton("remove", "remove_card", { sheet: sheet.name, card }, `Remove ${called}`, "link");
  const price = actionButton("price", "begin", { study: "cards", only: title }, `Price ${called}`, "link");
  price.disabled = !priceable;
  const row = element(
    "tr",
    { cardTitle: title, place, className: name ? "" : "removed" },
    Object.assign(field([sheet.name, card, "name"], `${called}, name`, [], "th"), { scope: "row" }),
    element("td", { className: "acts" }, ...(name ? [copy, price, remove] : [])),
    element("td", { className: "worth" }),
    ...sheet.columns.map((column) => field([sheet.name, card, column], `${called}, ${column}`)),
  );
  Object.assign(row.querySelector("input"), { title: called, placeholder: called });
  setTabStops(row, false);
  table.rows.push(row);
  return row;
}

function sheetTable(sheet, hasCaption) {
  const heading = (text, title = "", width = 0) => element("th", { scope: "col", title, style: `min-width:${width}ch` }, text);
  const widths = sheet.columns.map((_, at) => Math.max(3, ...sheet.rows.map((row) => row.texts[at].length + 2)));
  const headings = sheet.columns.map((column, at) => heading(column, sheet.meanings[at], Math.min(widths[at], WIDEST_COLUMN)));
  return element(
    "table",
    {},
    ...(hasCaption ? [element("caption", {}, element("span", {}, sheet.name))] : []),
    element("thead", {}, element("tr", {}, heading("name"), element("td"), heading("worth"), ...headings)),
    element("tbody", {}, ...sheet.rows.map((row, place) => cardRow(sheet, row, place))),
  );
}

function buildTable({ sheets, settings }) {
  const focused = JSON.stringify(document.activeElement.cell);
  const typing = [...table.fields].filter(([, input]) => isBeingTyped(input));
  const { scrollLeft, scrollTop } = byId("sheets");
  Object.assign(table, { fields: new Map(), rows: [], marked: [], current: null });
  const tables = sheets.map((sheet) => sheetTable(sheet, sheets.length > 1));
  byId("sheets").replaceChildren(...(tables.length ? tables : ["This game has no cards. Try its settings."]));
  byId("settings").replaceChildren(
    ...settings.map(([name, meaning, choices]) =>
      element("tr", {}, element("th", { scope: "row" }, name), field(["", "", name], name, choices), element("td", {}, meaning ?? "")),
    ),
  );
  for (const [key, { value, known, seen }] of typing) Object.assign(table.fields.get(key) ?? {}, { value, known, seen });
  byId("sheets").scrollTo(scrollLeft, scrollTop);
  byId("add-card").hidden = sheets.length === 0;
  table.fields.get(focused)?.focus({ preventScroll: true });
}

const isBeingTyped = (input) => input.known !== undefined && input.value !== input.known;

// What a cell held when the typing began goes with the edit, so that the server can see a clash.
function putValue(cell, text, isLocked, marks) {
  const input = table.fields.get(JSON.stringify(cell));
  const mark = marks.get(JSON.stringify(cell));
  input.disabled = isLocked;
  if (input.waiting) return;
  if (isBeingTyped(input)) {
    if (text !== input.known) addNote(input, "error", `It has just been changed to ${text || "nothing"}.`);
    return;
  }
  if (input.known !== text) input.value = text;
  [input.known, input.seen] = [input.value, { shown: text, inFile: mark?.edited ? mark.saved : text }];
}

function addNote(input, kind, ...parts) {
  table.marked.push(input);
  input.parentNode.append(element("span", { className: `mark ${kind}` }, ...parts));
}

function showMarks(marks) {
  for (const input of table.marked) {
    input.parentNode.classList.remove("edited", "offered");
    input.ariaInvalid = input.ariaDescription = null;
    if (input.parentNode.contains(document.activeElement)) input.focus();
    while (input.nextSibling) input.nextSibling.remove();
  }
  table.marked = [];
  for (const { cell, text, edited, saved, clash, error, offers } of marks) {
    const isNew = edited && saved === null;
    const input = table.fields.get(JSON.stringify(cell));
    if (!input) continue;
    const holder = input.parentNode;
    const note = (...parts) => addNote(input, ...parts);
    const isName = cell[0] && cell[2] === "name";
    const undo = (label) => actionButton(label, "revert", { cell }, `${label}: ${input.ariaLabel}`);
    table.marked.push(input);
    holder.classList.toggle("edited", edited);
    holder.classList.toggle("offered", offers.length > 0);
    input.ariaInvalid = error !== null || clash;
    input.ariaDescription = error;
    if (error !== null) note("error", error);
    if (clash) note("error", `The file now says ${saved || "nothing"}.`, undo("Take that"), actionButton("Keep mine", "edit", { cell, text }, null));
    else if (isNew && isName) note("", "new card");
    else if (edited && isName && input.closest(".removed")) note("", "removed", undo("Undo"));
    else if (edited && !isNew) note("", `was ${saved || "empty"}`, undo("Undo"));
    for (const [text, study] of offers) {
      const settle = (label, take) => actionButton(label, "settle", { cell, take, text }, `${label} ${text} for ${input.ariaLabel}`);
      note("offer", `\u2192 ${text}`, settle("Take", true), settle("Leave", false), element("small", {}, study));
    }
  }
}

function showSheets(panel) {
  const { sheets, settings, locked } = panel;
  const shape = JSON.stringify([sheets.map((s) => [s.name, s.columns, s.rows.map((row) => ({ ...row, texts: null }))]), settings.map((each) => each.slice(0, 3))]);
  const isNewShape = shape !== table.shape;
  if (isNewShape) buildTable(panel);
  table.shape = shape;
  showMarks(panel.marks);
  const marks = new Map(panel.marks.map((mark) => [JSON.stringify(mark.cell), mark]));
  for (const { name: sheet, columns, rows } of sheets) {
    for (const { card, name, texts } of rows) {
      putValue([sheet, card, "name"], name, locked || !name, marks);
      columns.forEach((column, at) => putValue([sheet, card, column], texts[at], locked || !name, marks));
    }
  }
  for (const [name, , , text] of settings) putValue(["", "", name], text, locked, marks);
  const [study, count] = panel.proposed;
  byId("offers").hidden = count === 0;
  byId("take-all").textContent = `Take ${count > 1 ? `all ${count}` : "the one"} from ${study}`;
  byId("take-all").dataset.with = JSON.stringify({ study });
  byId("notes").textContent = panel.notes.join(" ");
  showWorth();
  if (isNewShape) arrangeRows();
  if (table.awaited) goToNewCard(table.awaited);
}

// Only when asked, since a row that moved by itself would be lost from under the cursor.
function arrangeRows() {
  const wanted = plainWords(byId("find").value);
  const key = {
    sheet: () => 0,
    worth: (row) => -(row.worth ?? -1e9),
    marked: (row) => (row.querySelector(".offered") ? 0 : row.querySelector(".edited") ? 1 : 2),
  }[byId("order").value];
  const focused = document.activeElement;
  const rows = [...table.rows].sort((a, b) => key(a) - key(b) || a.place - b.place);
  for (const row of rows) {
    const words = [row.cardTitle, ...[...row.querySelectorAll("input")].map((input) => input.value)];
    row.hidden = !words.some((each) => plainWords(each).includes(wanted));
    row.parentNode.append(row);
  }
  makeCurrent(rows.find((row) => !row.hidden));
  focused.focus({ preventScroll: true });
}

// Tab crosses one row and leaves the table. The arrow keys go up and down it.
function setTabStops(row, areOn) {
  for (const each of row.querySelectorAll(".cell > input, td > button")) each.tabIndex = areOn ? 0 : -1;
}

function makeCurrent(row) {
  if (table.current) setTabStops(table.current, false);
  if ((table.current = row)) setTabStops(row, true);
}

function moveFocus(input, way) {
  const rows = [...byId("sheets").querySelectorAll("tbody tr:not([hidden], .removed)")];
  const row = rows[rows.indexOf(input.closest("tr")) + way];
  const next = row?.cells[input.parentNode.cellIndex]?.querySelector("input") ?? row?.querySelector("input");
  next?.focus();
  next?.select();
}

function askForCard(sheet = table.current?.querySelector("input").cell[0], like = "") {
  const { elements } = byId("card-form").querySelector("form");
  const { sheets } = panels.sheets;
  openForm("card-form");
  elements.sheet.replaceChildren(...sheets.map(({ name }) => new Option(name, name, false, name === sheet)));
  elements.sheet.parentNode.hidden = sheets.length < 2;
  elements.sheet.onchange = () => {
    const rows = sheets[elements.sheet.selectedIndex].rows.filter(({ name }) => name);
    elements.like.replaceChildren(new Option("an empty row", ""), ...rows.map(({ card, name }) => new Option(`a copy of ${name}`, card, false, card === like)));
  };
  elements.sheet.onchange();
  table.known = new Set(table.fields.keys());
}

// Its row may come before or after the answer to the request.
function goToNewCard(sheet) {
  const input = [...table.fields].find(([key, { cell }]) => cell[0] === sheet && !table.known.has(key))?.[1];
  table.awaited = input ? null : sheet;
  if (!input) return;
  byId("find").value = "";
  arrangeRows();
  byId("sheets").scrollLeft = 0;
  input.closest("tr").scrollIntoView({ block: "center" });
  input.closest("tr").querySelector("td > input").focus();
}

byId("sheets").addEventListener("focusin", ({ target }) => makeCurrent(target.closest("tbody tr") ?? table.current));
byId("sheets").addEventListener("keydown", (event) => {
  const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!way || !event.target.cell) return;
  event.preventDefault();
  moveFocus(event.target, way);
});
byId("find").addEventListener("input", arrangeRows);
byId("order").addEventListener("change", arrangeRows);
