// The distributions, the rules' reasons and the gradients of one step.

const valueOf = (step, head) => step.rules.proofs[head]?.[0][1] ?? 0;
const proofViews = (step, proofs, path) => proofs.map((proof) => proofView(proof, step.rules.derived, path));

// The rows last, so that a click lands while the game plays.
function buildActions(ask) {
  show("actions", game.actions.map((name, action) =>
    html("tr", { "data-action": name, onclick: () => ask(action) }, html("td", {}, html("button", {}, name)))));
}

function drawDecision(step, asked) {
  const { beta } = step;
  show("action", game.actions[step.action]);
  show("headline", step.headline);
  const hinges = step.hinges.map(([slot, text]) => html("span", { class: "chip", tabindex: 0, ...pointingAt([slot]) }, text));
  show("hinges", hinges.length ? hinges : html("span", { class: "note" }, "Taking away one object would not change the likeliest action."));
  show("rules-share", `Rules ${percent(1 - beta)}`);
  show("beta", `Network β = ${beta.toFixed(2)}`);
  show("gauge", segment("rules", 1 - beta), segment("network", beta));
  const cell = (total, ...segments) => html("td", { class: "share" },
    html("div", { class: "bar" }, segments),
    html("span", {}, total < 0.005 ? "" : total.toFixed(2)));

  [...byId("actions").rows].forEach((row, action) => {
    const name = game.actions[action];
    const logic = game.sampled ? step.logic[action] : valueOf(step, name);
    const neural = step.neural[action];
    while (row.cells.length > 1) row.deleteCell(-1);
    filled(row, {}, [
      step.rules && cell(logic, segment("rules", logic)),
      step.network && cell(neural, segment("network", neural)),
      step.rules && step.network &&
        cell(step.blended[action], segment("rules", (1 - beta) * logic), segment("network", beta * neural)),
      html("td", { class: "verdict", title: step.verdicts[action] }, step.verdicts[action]),
    ]);
    row.classList.toggle("taken", action === step.action);
    row.classList.toggle("asked", action === asked);
    row.classList.toggle("ruleless", Boolean(step.rules) && !step.rules.proofs[name]);
  });
}

function drawReasons(step, asked) {
  if (!step.rules) return;
  const { choice, decisive, proofs } = step.rules;
  show("deciding", decisive ? proofViews(step, [decisive], "deciding") : note(`No rule fires, so it is ${game.actions[choice]}.`));

  const rivals = [...game.actions.keys()].filter((action) => action !== choice && proofs[game.actions[action]]);
  const best = (action) => proofs[game.actions[action]][0];
  // Unless one was asked for, the rival of highest value, or the one whose rule got furthest.
  const action = asked ?? rivals.sort((a, b) => best(b)[1] - best(a)[1] || best(b)[2].length - best(a)[2].length)[0];
  if (action === undefined) {
    show("why-title", "Why not another");
    show("why", note("No other action has a rule."));
  } else {
    const name = game.actions[action];
    show("why-title", action === step.action ? `The rules for ${name}` : `Why not ${name}`);
    show("why", html("p", { class: "verdict" }, `${step.verdicts[action]}.`), proofViews(step, proofs[name] ?? [], "why"));
  }

  const votes = ["neural", "logic"].flatMap((side) => proofs[side]?.slice(0, 1) ?? []);
  const cast = votes.filter((proof) => proof[1] > 0);
  show("blending",
    votes.length ? proofViews(step, cast.length ? cast : votes, "blending") : note("There are no blending rules."),
    votes.length > 0 && !step.network && note("There is no network to hand over to, so the rules act."));
}

function drawRanking(id, rows, bar) {
  const largest = Math.max(...rows.map(([, , number]) => Math.abs(number)));
  const views = rows.map(([label, slots, number, ...more]) => html("div", { tabindex: 0, ...pointingAt(slots) },
    html("code", { title: label }, label), ...bar(number / largest, number, ...more)));
  show(id, views.length ? views : note("Nothing makes a difference here."));
}

function drawGradients(step) {
  const signedBar = (size, number) => [
    html("div", { class: `bar signed ${size < 0 ? "negative" : ""}` }, segment("", Math.abs(size) / 2)),
    html("span", {}, signed(number)),
  ];
  if (step.rules) {
    drawRanking("atoms", step.rules.atoms, signedBar);
    drawRanking("fields", step.rules.fields, signedBar);
  }
  if (step.network) {
    const { parts, baseline, sum } = step.network;
    const now = step.neural[step.action];
    drawRanking("parts", parts, signedBar);
    show("completeness", `The network gives ${game.actions[step.action]} ${now.toFixed(3)} here, and ` +
      `${baseline.toFixed(3)} in an empty state: ${signed(now - baseline)}. All parts add up to ${signed(sum)}.`);
  }
  const shares = step.objects.map(([slot, , , , , toRules, toNetwork]) => {
    const [rules, network] = [(1 - step.beta) * toRules, step.beta * toNetwork];
    return [game.names[slot], [slot], rules + network, rules];
  });
  const ranked = shares.filter((row) => row[2] >= 0.005).sort((a, b) => b[2] - a[2]).slice(0, 7);
  drawRanking("merged", ranked, (size, share, rules) => [
    html("div", { class: "bar" }, segment("rules", (size * rules) / share), segment("network", size * (1 - rules / share))),
    html("span", {}, percent(share)),
  ]);
}
