addEventListener("click", async ({ target }) => {
  if (!target.matches("button.copy")) return;
  const command = target.parentNode.querySelector("pre");
  try {
    await navigator.clipboard.writeText(command.textContent);
    target.textContent = "Copied";
  } catch {
    // A page that is served without https may not write to the clipboard.
    getSelection().selectAllChildren(command);
    target.textContent = "Press Ctrl-C";
  }
  setTimeout(() => (target.textContent = "Copy"), 2000);
});
