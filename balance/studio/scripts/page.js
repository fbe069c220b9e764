// The server holds all state. This shows its panels, and sends it actions.
const panels = {};
const link = { isUp: true, unanswered: 0, revision: 0, queue: Promise.resolve() };
const SLOW_ACTIONS = ["deal", "move", "hint", "watch", "report"];
const ON_ANSWER = { watch: showStory, report: download };

// Figures are current only if they are for the latest change that this tab has made or heard of.
function showStatus() {
  const { asked, figures, status } = panels;
  if (!asked) return;
  const isTyping = document.activeElement.cell && isBeingTyped(document.activeElement);
  const latest = link.isUp && !link.unanswered && !isTyping ? Math.max(link.revision, asked.revision) : null;
  const news = status?.revision === latest ? status : {};
  const state = figures?.revision !== latest || news.failure ? "old" : figures.final ? "final" : "early";
  const isInvalid = asked.command === null;
  let words = { final: "Up to date", early: "Early figures, still sharpening" }[state];
  if (!words) {
    const why = !link.isUp ? "The studio has stopped." : isTyping ? "Press Enter to play this edit." : isInvalid ? "Mend the error to play on." : news.failure ? "The games failed." : news.note || "Playing\u2026";
    words = figures ? `Old figures. ${why}` : why;
  }
  document.body.dataset.figures = state;
  if (byId("status").textContent !== words) byId("status").textContent = words;
  byId("failure").hidden = !news.failure;
  byId("failure").firstChild.textContent = news.failure ?? "";
  byId("command").hidden = !asked.command || state === "old";
  byId("command").lastChild.textContent = asked.command;
}

const SHOW = {
  welcome(html) {
    replaceContent(byId("welcome"), html);
    byId("studio").hidden = html !== "";
  },
  sheets(panel) {
    showSheets(panel);
    const seats = byId("your-seat");
    if (seats.length !== panel.players) seats.replaceChildren(...Array.from({ length: panel.players }, (_, seat) => new Option(seat + 1)));
  },
  figures(panel) {
    replaceContent(byId("figures"), panel?.html ?? "");
    showWorth(panel?.cards ?? {});
    const known = Object.keys(panel?.cards ?? {}).length;
    const hint = panel?.final && known < table.rows.length ? " For a card with no figure, use Price, under Fixes." : "";
    byId("legend").textContent = (known ? panel.legend : "") + hint;
  },
  asked() {},
  status() {},
};

function receive({ data }) {
  for (const [name, panel] of Object.entries(JSON.parse(data))) {
    panels[name] = panel;
    if (SHOW[name]) SHOW[name](panel);
    else replaceContent(byId(name), panel);
  }
  setLink(true);
}

function setLink(isUp) {
  link.isUp = isUp;
  byId("gone").hidden = isUp;
  byId("studio").inert = byId("welcome").inert = !isUp;
  showStatus();
}

async function request(action, values) {
  try {
    const response = await fetch(`do/${action}${location.search}`, { method: "POST", body: JSON.stringify(values) });
    const isJson = response.headers.get("content-type") === "application/json";
    const { revision = 0, answer, error } = isJson ? await response.json() : { error: await response.text() };
    link.revision = Math.max(link.revision, revision);
    if (error) toast([error], true);
    else if (ON_ANSWER[action]) ON_ANSWER[action](answer);
    else toast(answer ?? []);
    return !error;
  } catch {
    toast(["The studio did not answer, so that was not done."], true);
    return false;
  }
}

// Changes reach the server in the order in which they were made.
async function send(action, values) {
  if (SLOW_ACTIONS.includes(action)) return link.queue.then(() => request(action, values));
  link.unanswered += 1;
  showStatus();
  const wasDone = await (link.queue = link.queue.then(() => request(action, values)));
  link.unanswered -= 1;
  showStatus();
  return wasDone;
}

async function sendFrom(button, action, values) {
  if (button.ariaBusy) return false;
  button.ariaBusy = true;
  const wasDone = await send(action, values);
  button.ariaBusy = null;
  return wasDone;
}

async function commit(input) {
  if (!isBeingTyped(input)) return;
  input.known = input.value;
  input.waiting = (input.waiting ?? 0) + 1;
  const sentUnder = panels.sheets;
  const wasDone = await send("edit", { cell: input.cell, text: input.value });
  input.waiting -= 1;
  if (!wasDone || panels.sheets !== sentUnder) showSheets(panels.sheets);
}

function showTab(wanted) {
  for (const tab of byId("tabs").children) {
    tab.ariaSelected = tab === wanted;
    tab.tabIndex = tab === wanted ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== wanted;
  }
  history.replaceState(null, "", `#${wanted.dataset.tab}`);
}

addEventListener("click", ({ target }) => {
  if (target.id === "discard" && !confirm(`Discard ${byId("unsaved").textContent}?`)) return;
  if (target.matches("button[data-do]")) sendFrom(target, target.dataset.do, JSON.parse(target.dataset.with ?? "{}"));
  else if (target.matches("[data-tab]")) showTab(target);
  else if (target.matches("[data-close]")) target.closest("dialog").close();
  else if (target.matches("#toast button")) toast([]);
  else if (target.id === "see-offers") {
    [byId("order").value, byId("find").value] = ["marked", ""];
    showTab(byId("tab-cards"));
    arrangeRows();
    byId("sheets").querySelector(".offer button")?.focus();
  }
});
addEventListener("input", ({ target }) => {
  if (target.form) target.dataset.touched = "";
  showStatus();
});
addEventListener("change", ({ target }) => {
  if (target.id === "game") byId("sheets").scrollTo(0, 0);
  if (target.matches("select[data-do]")) send(target.dataset.do, { [target.name]: target.value });
  else if (target.cell) commit(target);
});
addEventListener("focusout", ({ target }) => target.cell && commit(target));
addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const values = Object.fromEntries(new FormData(form));
  if (form.dataset.do !== "begin") for (const each of form.elements) delete each.dataset.touched;
  if (await sendFrom(event.submitter, form.dataset.do, values)) form.closest("dialog")?.close();
});
addEventListener("keydown", (event) => {
  const { target, key } = event;
  const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (way && target.matches("[data-tab]")) {
    const tabs = [...byId("tabs").children];
    const next = tabs.at((tabs.indexOf(target) + way) % tabs.length);
    showTab(next);
    next.focus();
  } else if (key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    if (target.cell) commit(target);
    send("save", {});
  } else if (key === "Enter" && target.cell) commit(target);
  else if (key === "Escape" && target.cell) {
    target.value = target.known;
    showSheets(panels.sheets);
    showStatus();
  }
});

showTab(byId(`tab-${location.hash.slice(1)}`) ?? byId("tab-cards"));
const events = new EventSource(`events${location.search}`);
events.onmessage = receive;
events.onerror = () => setLink(false);
