// Each agent's checkbox shows or hides its lines in the charts of its game.
for (const box of document.querySelectorAll("[data-series]")) {
  box.addEventListener("change", () => {
    for (const line of box.closest(".game").querySelectorAll(`[id^="series-${box.dataset.series}-"]`)) {
      line.toggleAttribute("hidden", !box.checked);
    }
  });
}
