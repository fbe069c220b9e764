// The cards and settings. Fields are patched in place, so that typing is never interrupted.
const table = { fields: new Map(), rows: [], shape: "", marked: [], worth: {}, current: null };
const WIDEST_COLUMN = 16;

function field(cell, label, choices = []) {
  const options = choices.map((choice) => new Option(choice || "none", choice));
  const input = options.length ? element("select", {}, ...options) : element("input", { spellcheck: false, autocomplete: "off", size: 1 });
  Object.assign(input, { ariaLabel: label, cell });
  table.fields.set(JSON.stringify(cell), input);
  return element("td", { className: "cell" }, input);
}

function cardRow(sheet, [name, title], place) {
  const copy = element("button", { type: "button", className: "link", ariaLabel: `Copy ${name}` }, "copy");
  copy.onclick = () => askForCopy(sheet.name, name);
  const row = element(
    "tr",
    { cardTitle: title, place },
    element("th", { scope: "row", title: name }, name),
    element("td", { className: "worth" }),
    ...sheet.columns.map((column) => field([sheet.name, name, column], `${name}, ${column}`)),
    element("td", {}, copy),
  );
  setTabStops(row, false);
  table.rows.push(row);
  return row;
}

function sheetTable(sheet, hasCaption) {
  const heading = (text, width) => element("th", { scope: "col", style: width ? `min-width:${width}ch` : "" }, text);
  const widths = sheet.columns.map((_, at) => Math.max(3, ...sheet.rows.map((row) => row[2][at].length)));
  const headings = sheet.columns.map((column, at) => heading(column, Math.min(widths[at], WIDEST_COLUMN)));
  return element(
    "table",
    {},
    ...(hasCaption ? [element("caption", {}, sheet.name)] : []),
    element("thead", {}, element("tr", {}, heading("name"), heading("worth"), ...headings, element("td"))),
    element("tbody", {}, ...sheet.rows.map((row, place) => cardRow(sheet, row, place))),
  );
}

function buildTable({ sheets, settings }) {
  const focused = JSON.stringify(document.activeElement.cell);
  const typing = [...table.fields].filter(([, input]) => isBeingTyped(input));
  Object.assign(table, { fields: new Map(), rows: [], marked: [], current: null });
  const tables = sheets.map((sheet) => sheetTable(sheet, sheets.length > 1));
  byId("sheets").replaceChildren(...(tables.length ? tables : ["This game has no cards. Try its settings."]));
  byId("settings").replaceChildren(
    ...settings.map(([name, meaning, choices]) =>
      element("tr", {}, element("th", { scope: "row" }, name), field(["", "", name], name, choices), element("td", {}, meaning ?? "")),
    ),
  );
  for (const [key, { value, known }] of typing) Object.assign(table.fields.get(key) ?? {}, { value, known });
  table.fields.get(focused)?.focus();
}

const isBeingTyped = (input) => input.known !== undefined && input.value !== input.known;

function putValue(cell, text, isLocked) {
  const input = table.fields.get(JSON.stringify(cell));
  input.disabled = isLocked;
  if (input.waiting || isBeingTyped(input) || input.known === text) return;
  input.value = text;
  input.known = input.value;
}

function showMarks(marks) {
  for (const input of table.marked) {
    input.parentNode.classList.remove("edited", "offered");
    input.ariaInvalid = input.ariaDescription = null;
    if (input.parentNode.contains(document.activeElement)) input.focus();
    while (input.nextSibling) input.nextSibling.remove();
  }
  table.marked = [];
  for (const { cell, edited, saved, clash, error, offers } of marks) {
    const isNew = edited && saved === null;
    const input = table.fields.get(JSON.stringify(cell));
    if (!input) continue;
    const holder = input.parentNode;
    const note = (kind, ...parts) => holder.append(element("span", { className: `mark ${kind}` }, ...parts));
    const undo = (label) => actionButton(label, "revert", { cell }, `${label}: ${input.ariaLabel}`);
    table.marked.push(input);
    holder.classList.toggle("edited", edited);
    holder.classList.toggle("offered", offers.length > 0);
    input.ariaInvalid = error !== null || clash;
    input.ariaDescription = error;
    if (error !== null) note("error", error);
    if (clash) note("error", `The file now says ${saved || "nothing"}.`, undo("Take that"), actionButton("Keep mine", "edit", { cell, text: input.value }, null));
    else if (isNew && holder.cellIndex === 2) note("", "new card", undo("Remove"));
    else if (edited && !isNew) note("", `was ${saved || "empty"}`, undo("Undo"));
    for (const [text, study] of offers) {
      const settle = (label, take) => actionButton(label, "settle", { cell, take, text }, `${label} ${text} for ${input.ariaLabel}`);
      const whose = offers.length > 1 || study.includes(",") ? element("small", {}, study) : "";
      note("offer", `\u2192 ${text}`, settle("Take", true), settle("Leave", false), whose);
    }
  }
  const offers = marks.filter(({ offers }) => offers.length).length;
  byId("offers").hidden = offers === 0;
  byId("offers").firstChild.textContent = `${offers} proposed`;
}

function showSheets(panel) {
  const { sheets, settings, locked } = panel;
  const shape = JSON.stringify([sheets.map((s) => [s.name, s.columns, s.rows.map((row) => row[1])]), settings.map((each) => each.slice(0, 3))]);
  const isNewShape = shape !== table.shape;
  if (isNewShape) buildTable(panel);
  table.shape = shape;
  for (const { name, columns, rows } of sheets) {
    for (const [card, , texts] of rows) columns.forEach((column, at) => putValue([name, card, column], texts[at], locked));
  }
  for (const [name, , , text] of settings) putValue(["", "", name], text, locked);
  showMarks(panel.marks);
  byId("notes").textContent = panel.notes.join(" ");
  if (!isNewShape) return;
  showWorth(table.worth);
  arrangeRows();
}

function showWorth(worth) {
  table.worth = worth;
  for (const row of table.rows) {
    const found = Object.hasOwn(worth, row.cardTitle) ? worth[row.cardTitle] : null;
    const holder = row.cells[1];
    holder.className = found?.moved ? "worth moved" : "worth";
    holder.title = found?.detail ?? "";
    holder.replaceChildren();
    if (!found) continue;
    const [after, before] = [...found.texts].reverse();
    const bars = found.bars.filter((bar) => bar.length).map(([low, at, high]) => element("i", { style: `--low:${low}%;--at:${at}%;--high:${high}%` }));
    const earlier = before && before !== after ? [element("small", {}, `${before} \u2192`)] : [];
    holder.append(element("span", {}, ...earlier, after), element("span", { className: "bars" }, ...bars));
  }
}

// Only when asked, since a row that moved by itself would be lost from under the cursor.
function arrangeRows() {
  const wanted = byId("find").value.trim().toLowerCase();
  const key = {
    sheet: () => 0,
    worth: (row) => -(table.worth[row.cardTitle]?.value ?? -1e9),
    marked: (row) => (row.querySelector(".offered") ? 0 : row.querySelector(".edited") ? 1 : 2),
  }[byId("order").value];
  const focused = document.activeElement;
  const rows = [...table.rows].sort((a, b) => key(a) - key(b) || a.place - b.place);
  for (const row of rows) {
    const words = [row.cardTitle, ...[...row.querySelectorAll("input")].map((input) => input.value)];
    row.hidden = !words.join("\n").toLowerCase().includes(wanted);
    row.parentNode.append(row);
  }
  makeCurrent(rows.find((row) => !row.hidden));
  focused.focus();
}

// Tab crosses one row and leaves the table. The arrow keys go up and down it.
function setTabStops(row, areOn) {
  for (const each of row.querySelectorAll("td > input, td > button")) each.tabIndex = areOn ? 0 : -1;
}

function makeCurrent(row) {
  if (table.current) setTabStops(table.current, false);
  if ((table.current = row)) setTabStops(row, true);
}

function moveFocus(input, way) {
  const rows = [...byId("sheets").querySelectorAll("tbody tr:not([hidden])")];
  const row = rows[rows.indexOf(input.closest("tr")) + way];
  const next = row?.cells[input.parentNode.cellIndex]?.querySelector("input") ?? row?.querySelector("input");
  next?.focus();
  next?.select();
}

function askForCopy(sheet, card) {
  const { elements } = byId("copy").querySelector("form");
  [elements.sheet.value, elements.card.value, elements.name.value] = [sheet, card, ""];
  byId("copy").showModal();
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
