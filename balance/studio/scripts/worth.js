const MARKS = "A hollow dot is from before, a bar is the margin of error, and bold has clearly moved.";

// Each card's worth: from the live games, from the trials of bought cards, and from Price.
function showWorth() {
  const { figures, bought, sheets } = panels;
  const sources = [bought, figures].filter(Boolean);
  const has = (cards, title) => Object.hasOwn(cards ?? {}, title);
  for (const row of table.rows) {
    const source = sources.find(({ cards }) => has(cards, row.cardTitle));
    const found = source?.cards[row.cardTitle];
    const priced = has(sheets.priced, row.cardTitle) ? sheets.priced[row.cardTitle] : null;
    const holder = row.querySelector(".worth");
    const state = !source ? "" : source.revision !== figures?.revision ? "old" : source.final ? "final" : "early";
    const shown = JSON.stringify([found, priced, state]);
    if (holder.shown === shown) continue;
    row.worth = (found ?? priced)?.value;
    Object.assign(holder, { shown, className: `worth ${state} ${found?.moved ? "moved" : ""}`, title: found?.detail ?? "" });
    holder.replaceChildren(...(found ? liveWorth(found) : []), ...(priced ? [pricedWorth(priced)] : []));
  }
  const legends = sources.flatMap(({ legend }) => legend.split(/(?<=\.) /));
  byId("legend").textContent = legends.some(Boolean) ? ["Worth:", ...new Set(legends), MARKS].join(" ") : "";
}

function liveWorth({ texts, bars }) {
  const [after, before] = [...texts].reverse();
  const dots = bars.filter((bar) => bar.length).map(([low, at, high]) => element("i", { style: `--low:${low}%;--at:${at}%;--high:${high}%` }));
  const earlier = before && before !== after ? [element("small", {}, `${before} \u2192`)] : [];
  return [element("span", {}, ...earlier, after), element("span", { className: "bars" }, ...dots)];
}

function pricedWorth({ texts, detail, bot, old }) {
  const title = `${detail}, played by ${bot}${old ? ", with earlier cards or settings" : ""}`;
  return element("div", { className: `priced ${old ? "old" : ""}`, title }, `Price ${old ? "had " : ""}found ${texts[0]}`);
}
