const byId = (id) => document.getElementById(id);

// Strings become text nodes, so a designer's words are never read as HTML.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function actionButton(label, action, values, description, className = "") {
  const button = element("button", { type: "button", ariaLabel: description, className }, label);
  Object.assign(button.dataset, { do: action, with: JSON.stringify(values) });
  return button;
}

// Keeps the focus, and whatever has been typed into a form but not yet sent.
function replaceContent(holder, html) {
  if (holder.html === html) return;
  holder.html = html;
  const focused = holder.contains(document.activeElement) ? document.activeElement.id : null;
  const typed = [...holder.querySelectorAll("form [id][data-touched]")];
  holder.innerHTML = html;
  for (const { id, value } of typed.filter(({ id }) => byId(id))) {
    Object.assign(byId(id), { value }).dataset.touched = "";
  }
  if (focused === null) return;
  const same = byId(focused);
  (same && !same.disabled ? same : holder.querySelector("button:enabled"))?.focus({ preventScroll: true });
}

let toastTimer;
function toast(sentences, isBad = false) {
  const holder = byId("toast");
  holder.firstChild.textContent = sentences.join("\n");
  holder.hidden = sentences.length === 0;
  holder.classList.toggle("bad", isBad);
  clearTimeout(toastTimer);
  // A long message is more than a receipt, and stays until it is dismissed.
  if (!isBad && holder.textContent.length < 100) toastTimer = setTimeout(() => toast([]), 5000);
}

function download(html) {
  const href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  element("a", { href, download: "balance-report.html" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
