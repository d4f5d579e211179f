// The frame, with object boxes and the map of what matters.

function drawStage(played, index, layer) {
  const step = played.steps[index];
  const [width, height] = game.size;
  const weights = { merged: [1 - step.beta, step.beta], rules: [1, 0], network: [0, 1], none: [0, 0] };
  const [rules, network] = weights[layer];
  byId("frame").src = `data:image/png;base64,${played.frames[index]}`;
  byId("heat").hidden = !played.maps || !network;
  if (played.maps) {
    byId("heat").src = `data:image/png;base64,${played.maps[index]}`;
    byId("heat").style.opacity = network;
  }
  byId("boxes").setAttribute("viewBox", `0 0 ${width} ${height}`);
  byId("stage").dataset.layer = layer;

  const tags = step.rules ? boundObjects(step.rules) : new Map();
  // Small boxes go on top, where the pointer can reach them.
  const largestFirst = [...step.objects].sort((a, b) => b[3] * b[4] - a[3] * a[4]);
  show("boxes", largestFirst.map(([slot, x, y, w, h, toRules, toNetwork]) => {
    // Over pixels the network's part is the heat map.
    const fromNetwork = played.maps ? 0 : network * toNetwork;
    const against = fromNetwork > rules * toRules && step.network.against.includes(slot);
    const tag = tags.get(slot);
    // A rule's objects often overlap, so the first one's tag keeps out of the others' way.
    const below = slot === tags.keys().next().value;
    const label = { x: Math.min(Math.max(x, 16), width - 16), y: Math.max(y - h / 2 - 3, 6) };
    return svg("g", { "data-slot": slot, class: `${tags.has(slot) ? "bound" : ""} ${against ? "against" : ""}` },
      svg("rect", {
        x: x - w / 2 - 1, y: y - h / 2 - 1, width: w + 2, height: h + 2, rx: 1,
        "fill-opacity": 0.6 * Math.sqrt(rules * toRules + fromNetwork),
      }),
      tag && svg("text", { x, y: below ? y + h / 2 + 7.5 : label.y, class: "tag" }, tag),
      svg("text", { ...label, class: "name" }, game.names[slot]));
  }));
}

function lightUp(slots) {
  for (const box of byId("boxes").children) box.classList.toggle("lit", slots.includes(Number(box.dataset.slot)));
}

// Attributes that make an element light up its objects on the frame.
function pointingAt(slots) {
  const enter = () => lightUp(slots);
  const leave = () => lightUp([]);
  return { onmouseenter: enter, onmouseleave: leave, onfocus: enter, onblur: leave };
}
