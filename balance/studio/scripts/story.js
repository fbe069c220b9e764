// A finished game, told one turn at a time.
function showTurn(number) {
  const slider = byId("story").querySelector("input");
  slider.value = number;
  byId("story").querySelectorAll("li").forEach((turn, at) => {
    turn.hidden = at > slider.valueAsNumber;
    turn.ariaCurrent = at === slider.valueAsNumber ? "step" : null;
  });
  const turns = byId("story").querySelector("ol");
  turns.scrollTop = turns.scrollHeight;
}

function showStory(html) {
  byId("story").innerHTML = html;
  byId("story").showModal();
  showTurn(0);
}

byId("story").addEventListener("input", ({ target }) => showTurn(target.value));
byId("story").addEventListener("click", ({ target }) => {
  if (target.dataset.step) showTurn(byId("story").querySelector("input").valueAsNumber + Number(target.dataset.step));
});
