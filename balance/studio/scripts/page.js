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
  let words = { final: "Up to date", early: `Early figures. ${news.note || "More games are coming."}` }[state];
  if (!words) {
    const why = !link.isUp ? "The studio has stopped." : isTyping ? "Press Enter to play this edit." : isInvalid ? "Mend the error to play on." : news.failure ? "The games failed." : news.note || "Playing\u2026";
    words = figures ? `Old figures. ${why}` : why;
  }
  document.body.dataset.figures = state;
  if (byId("status").textContent !== words) byId("status").textContent = words;
  byId("failure").hidden = !news.failure;
  replaceContent(byId("failure").firstChild, news.failure ?? "");
  byId("command").hidden = !asked.command || state === "old" || !figures.repeatable;
  byId("command").querySelector("pre").textContent = asked.command;
}

// Its buttons stay in place, since a click on one that is replaced meanwhile is lost.
function showRunning(html) {
  const fresh = element("div", { innerHTML: html });
  const shape = (holder) => [...holder.querySelectorAll("[id], progress, :disabled")].map((each) => each.id + each.disabled).join();
  if (shape(fresh) !== shape(byId("running"))) return byId("running").replaceChildren(...fresh.children);
  const [now, before] = [fresh, byId("running")].map((holder) => holder.querySelectorAll("progress, span"));
  before.forEach((each, at) => each.replaceWith(now[at]));
}

const SHOW = {
  welcome(html) {
    replaceContent(byId("welcome"), html);
    byId("studio").hidden = html !== "";
  },
  sheets: showSheets,
  figures(panel) {
    replaceContent(byId("figures"), panel?.html ?? "");
    showWorth();
  },
  bought: showWorth,
  running: showRunning,
  seat(html) {
    const place = byId("seat").querySelector(".areas")?.scrollTop ?? 0;
    replaceContent(byId("seat"), html);
    byId("seat").querySelector(".areas")?.scrollTo(0, place);
    const [moves, best] = [".moves", ".best"].map((each) => byId("seat").querySelector(each));
    if (best) moves.scrollTop = best.offsetTop - moves.offsetTop - moves.clientHeight / 3;
    byId("advice")?.scrollIntoView({ block: "nearest" });
  },
  ended({ job, words }) {
    if (job > (link.lastJob ?? job)) toast([words]);
    link.lastJob = job;
  },
  asked() {},
  status() {},
};

function receive({ data }) {
  const news = JSON.parse(data);
  Object.assign(panels, news);
  for (const [name, panel] of Object.entries(news)) {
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
    const refusal = document.querySelector("dialog[open] .refusal");
    if (error && refusal) refusal.textContent = error;
    else if (error) toast([error], true);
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
  const seen = input.seen;
  [input.known, input.seen] = [input.value, { ...seen, shown: input.value }];
  input.waiting = (input.waiting ?? 0) + 1;
  const sentUnder = panels.sheets;
  const wasDone = await send("edit", { cell: input.cell, text: input.value, seen: [seen.shown, seen.inFile] });
  input.waiting -= 1;
  if (!wasDone || panels.sheets !== sentUnder) showSheets(panels.sheets);
}

function showTab(wanted) {
  for (const tab of byId("tabs").children) {
    tab.ariaSelected = tab === wanted;
    tab.tabIndex = tab === wanted ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== wanted;
  }
  document.body.dataset.open = wanted.dataset.tab;
  history.replaceState(null, "", `#${wanted.dataset.tab}`);
}

function showOffers() {
  [byId("order").value, byId("find").value] = ["marked", ""];
  showTab(byId(byId("sheets").querySelector(".offer") ? "tab-cards" : "tab-settings"));
  arrangeRows();
  document.querySelector("[role=tabpanel]:not([hidden]) .offer button")?.focus();
}

function openForm(id) {
  byId(id).querySelector("form").reset();
  byId(id).querySelector(".refusal").textContent = "";
  byId(id).showModal();
}

addEventListener("click", (event) => {
  const target = event.target.closest("button");
  // The second half of a double click would land on whatever has taken the button's place.
  if (!target || (event.detail > 1 && target.dataset.do)) return;
  if (target.id === "discard" && !confirm(`Discard ${byId("unsaved").textContent}?`)) return;
  if (target.id === "deal" && byId("hint") && !byId("undo").disabled && !confirm("Give up the game in play?")) return;
  if (target.matches("button[data-do]")) sendFrom(target, target.dataset.do, JSON.parse(target.dataset.with ?? "{}"));
  else if (target.matches("[data-tab]")) showTab(target);
  else if (target.matches("[data-close]")) target.closest("dialog").close();
  else if (target.matches("#toast button")) toast([]);
  else if (target.id === "see-offers") showOffers();
  else if (target.id === "add-card") askForCard();
});
addEventListener("input", ({ target }) => {
  if (target.form) target.dataset.touched = "";
  showStatus();
});
addEventListener("change", ({ target }) => {
  if (target.id === "game") byId("sheets").scrollTo(0, 0);
  if (target.id === "game" && !target.value) {
    target.value = target.querySelector("[selected]").value;
    openForm("game-form");
  } else if (target.matches("select[data-do]")) send(target.dataset.do, { [target.name]: target.value });
  else if (target.cell) commit(target);
});
addEventListener("focusout", ({ target }) => target.cell && commit(target));
addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const values = Object.fromEntries(new FormData(form));
  if (form.dataset.do !== "begin") for (const each of form.elements) delete each.dataset.touched;
  if (!(await sendFrom(event.submitter, form.dataset.do, values))) return;
  form.closest("dialog")?.close();
  if (form.dataset.do === "add_card") goToNewCard(values.sheet);
});
addEventListener("keydown", (event) => {
  const { target, key } = event;
  const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (event.repeat && key === "Enter") event.preventDefault();
  else if (way && target.matches("[data-tab]")) {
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
