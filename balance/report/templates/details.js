const folds = [...document.querySelectorAll("details")];
const cardTables = [...document.querySelectorAll(".of-cards")];
const search = document.querySelector(".search");
const labels = new Map(Object.entries(JSON.parse(search.dataset.labels)));
let opened = [];
search.hidden = cardTables.length === 0;
search.addEventListener("input", (event) => {
  const wanted = plainWords(event.target.value);
  const names = new Set();
  for (const table of cardTables) {
    const rows = [...table.querySelectorAll("tbody tr")];
    for (const row of rows) {
      const words = [...row.querySelectorAll("td:not(.number)")].map((cell) => cell.textContent);
      row.hidden = ![...words, ...(labels.get(words[0]) ?? [])].some((each) => plainWords(each).includes(wanted));
      if (!row.hidden) names.add(words[0]);
    }
    table.classList.toggle("unmatched", rows.every((row) => row.hidden));
  }
  for (const fold of opened) fold.open = false;
  opened = wanted ? folds.filter((fold) => !fold.open && fold.querySelector(".of-cards:not(.unmatched)")) : [];
  for (const fold of opened) fold.open = true;
  const first = cardTables.find((table) => !table.matches(".unmatched"));
  if (wanted && first) scrollBy(0, first.getBoundingClientRect().top - search.offsetHeight);
  search.querySelector("output").value = wanted && `${names.size} found`;
});

document.querySelector("a[href='#key']").addEventListener("click", () => (document.getElementById("key").open = true));

// The first page is to hold every finding, so the later ones' pictures are printed after it.
let shut = [];
let moved = [];
addEventListener("beforeprint", () => {
  shut = folds.filter((fold) => !fold.open);
  for (const fold of shut) fold.open = true;
  moved = [...document.querySelectorAll(".findings > li:nth-child(n + 5) figure")].map((figure) => [figure.parentNode, figure]);
  search.after(...moved.map(([, figure]) => figure));
});
addEventListener("afterprint", () => {
  for (const fold of shut) fold.open = false;
  for (const [finding, figure] of moved) finding.append(figure);
});
