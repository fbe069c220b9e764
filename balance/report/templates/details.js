const folds = [...document.querySelectorAll("details")];
const cardTables = [...document.querySelectorAll(".of-cards")];
const search = document.querySelector(".search");
search.hidden = cardTables.length === 0;
search.addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  const names = new Set();
  for (const table of cardTables) {
    const rows = [...table.querySelectorAll("tbody tr")];
    for (const row of rows) {
      const words = [...row.querySelectorAll("td:not(.number)")].map((cell) => cell.textContent);
      row.hidden = !words.join("\n").toLowerCase().includes(wanted);
      if (!row.hidden) names.add(words[0]);
    }
    table.classList.toggle("unmatched", rows.every((row) => row.hidden));
  }
  document.querySelector(".more").classList.toggle("searching", wanted !== "");
  for (const fold of folds) {
    if (wanted) fold.open = fold.querySelector(".of-cards:not(.unmatched)") !== null;
  }
  search.querySelector("output").value = wanted && `${names.size} found`;
});

let shut = [];
addEventListener("beforeprint", () => {
  shut = folds.filter((fold) => !fold.open);
  for (const fold of shut) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of shut) fold.open = false;
});
