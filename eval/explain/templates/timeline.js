// Three lanes over all the steps: beta, each side's confidence, and points. Deaths cut through all of them.

function drawTimeline(steps, go) {
  const [first] = steps;
  const height = (lane, value) => (lane + 0.88 - 0.74 * value).toFixed(3);
  const outline = (lane, values) => values.map((value, at) => `V${height(lane, value)}H${at + 1}`).join("");
  const line = (kind, lane, values) =>
    svg("path", { class: `line ${kind}`, d: `M0 ${height(lane, values[0])}${outline(lane, values)}` });
  const area = (kind, lane, values) =>
    svg("path", { class: `area ${kind}`, d: `M0 ${height(lane, 0)}${outline(lane, values)}V${height(lane, 0)}Z` });
  const sureness = (step) => (game.sampled ? Math.max(...step.logic) : (step.rules.decisive?.[1] ?? 0));
  const most = Math.max(1, ...steps.map((step) => Math.abs(step.points)));
  const pauses = steps.map((step, at) => (step.playing ? "" : `M${at} 0h1v3h-1Z`));
  const points = steps.map(({ points }, at) =>
    points ? `M${at + 0.5} ${height(2, 0)}V${height(2, Math.sqrt(Math.abs(points) / most))}` : "");

  byId("curves").setAttribute("viewBox", `0 0 ${steps.length} 3`);
  show("curves",
    svg("path", { class: "pauses", d: pauses.join("") }),
    svg("path", { class: "line floor", d: [0, 1, 2].map((lane) => `M0 ${height(lane, 0)}H${steps.length}`).join("") }),
    area("network", 0, steps.map((step) => step.beta)),
    first.network && line("network", 1, steps.map((step) => Math.max(...step.neural))),
    first.rules && line("rules", 1, steps.map(sureness)),
    svg("path", { class: "line points", d: points.join("") }),
    game.deaths.map(({ index }) => svg("path", { class: "line death", d: `M${index + 0.5} 0V3` })));
  show("deaths", game.deaths.map(({ index, cause }) =>
    html("button", { onclick: () => go(index) }, `✕ ${counted(game.start + index)}: ${cause}`)));

  const plot = byId("plot");
  const seek = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    go(Math.floor(((clientX - left) / width) * steps.length));
  };
  plot.addEventListener("pointerdown", (event) => {
    plot.setPointerCapture(event.pointerId);
    seek(event);
  });
  plot.addEventListener("pointermove", (event) => plot.hasPointerCapture(event.pointerId) && seek(event));
}

function drawPosition(steps, index) {
  const step = steps[index];
  byId("scrubber").value = index;
  byId("cursor").style.left = `${(100 * (index + 0.5)) / steps.length}%`;
  show("status",
    "Step ", html("b", { id: "step" }, counted(game.start + index)),
    ` · score ${counted(step.score)}`, step.points !== 0 && ` (${step.points > 0 ? "+" : ""}${counted(step.points)})`,
    ` · lives ${step.lives}`, !step.playing && " · not in play");
}
