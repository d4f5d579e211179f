// The page's state, and the buttons and keys that change it.

const STEPS_PER_SECOND = 15;

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("played").textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function start(played) {
  const { steps } = played;
  const layerButtons = [...byId("layers").children];
  const layers = layerButtons.map((button) => button.dataset.layer);
  let [index, layer, asked, timer] = [0, layers[0], undefined, undefined];

  function draw() {
    drawPosition(steps, index);
    drawStage(played, index, layer);
    drawDecision(steps[index], asked);
    drawReasons(steps[index], asked);
    drawGradients(steps[index]);
    for (const button of layerButtons) button.setAttribute("aria-pressed", button.dataset.layer === layer);
  }

  function pause() {
    timer = clearInterval(timer);
    show("play", "Play");
  }

  function go(target = index) {
    pause();
    index = Math.min(Math.max(target, 0), steps.length - 1);
    draw();
  }

  function playOrPause() {
    if (timer) return pause();
    if (index === steps.length - 1) go(0);
    show("play", "Pause");
    timer = setInterval(() => {
      if (index === steps.length - 1) return pause();
      index += 1;
      draw();
    }, 1000 / STEPS_PER_SECOND);
  }

  function setLayer(name) {
    layer = name;
    draw();
  }

  const where = (test) => [...steps.keys()].filter(test);
  const jumpAmong = (places) => (back) => go(back ? places.findLast((at) => at < index) : places.find((at) => at > index));
  const keys = new Map(Object.entries({
    " ": playOrPause,
    arrowleft: (far) => go(index - (far ? 10 : 1)),
    arrowright: (far) => go(index + (far ? 10 : 1)),
    home: () => go(0),
    end: () => go(steps.length),
    d: jumpAmong(game.deaths.map((death) => death.index)),
    p: jumpAmong(where((at) => steps[at].points)),
    a: jumpAmong(where((at) => at > 0 && steps[at].action !== steps[at - 1].action)),
    m: () => setLayer(layers[(layers.indexOf(layer) + 1) % layers.length]),
  }));
  addEventListener("keydown", (event) => {
    const command = keys.get(event.key.toLowerCase());
    if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    command(event.shiftKey);
  });
  // Some browsers press the focused button when the space bar comes up.
  addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

  byId("play").onclick = playOrPause;
  byId("back").onclick = () => go(index - 1);
  byId("forward").onclick = () => go(index + 1);
  byId("scrubber").oninput = ({ target }) => go(Number(target.value));
  for (const button of layerButtons) button.onclick = () => setLayer(button.dataset.layer);
  buildActions((action) => {
    asked = action === asked ? undefined : action;
    draw();
  });
  drawTimeline(steps, go);

  const follow = () => go(/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) - game.start : game.opening);
  addEventListener("hashchange", follow);
  follow();
}

unpack().then(start);
