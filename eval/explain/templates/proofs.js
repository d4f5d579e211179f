// Rules with their bindings, down through derived predicates.
// A proof is [rule, value, conditions], and a condition is [objects, value, key of a derived atom].

const meanings = new Map(game.meanings);
const isObject = (slot) => slot !== null && slot >= 0;
const truth = (value) => (value === 1 ? "✓" : value === 0 ? "✗" : value.toFixed(3));
// By their path from the top rule, so that a branch stays as it was set while the game plays.
const unfolded = new Map();

// The variable of each object in the deciding rule, in a rule that hands over to the network, and in all below those.
function boundObjects({ decisive, proofs: { neural = [] }, derived }) {
  const tags = new Map();
  const proofs = new Set([decisive, neural[0]].filter((proof) => proof?.[1] > 0));
  for (const [rule, , conditions] of proofs) {
    conditions.forEach(([objects, , key], place) => {
      const { variables } = game.rules[rule].body[place];
      objects.forEach((slot, at) => isObject(slot) && !tags.has(slot) && tags.set(slot, variables[at]));
      for (const proof of derived[key] ?? []) if (proof[1] > 0) proofs.add(proof);
    });
  }
  return tags;
}

function proofView([number, value, conditions], derived, path = "", depth = 0) {
  const rule = game.rules[number];
  const here = `${path}/${number}`;
  return html("div", { class: `proof ${value > 0 ? "holds" : "fails"}` },
    html("div", { class: "head", title: rule.text },
      html("code", {}, rule.head),
      html("span", { class: "note" }, `line ${rule.line} · weight ${rule.weight}`),
      html("b", {}, value.toFixed(3))),
    rule.body.map((literal, place) => conditionView(literal, conditions[place], derived, `${here}.${place}`, depth)));
}

function conditionView(literal, condition, derived, path, depth) {
  if (!condition) return html("div", { class: "condition untried" }, html("b", {}, "·"), html("code", {}, literal.text));
  const [objects, value, key] = condition;
  const bindings = objects.map((slot, at) => {
    if (slot === null) return html("span", { class: "chip absent" }, `no ${value ? "such " : ""}${literal.types[at]}`);
    return isObject(slot) && html("span", { class: "chip" }, `${literal.variables[at]} = ${game.names[slot]}`);
  });
  const meaning = meanings.get(literal.predicate);
  const line = html(key ? "summary" : "div",
    { class: `condition ${value > 0.5 ? "true" : "false"}`, tabindex: 0, title: meaning, ...pointingAt(objects) },
    html("b", {}, truth(value)),
    html("span", {}, html("code", {}, literal.text), bindings, meaning && html("small", {}, meaning)));
  if (!key) return line;

  // Branches are built when opened, since failed recursive rules can lead on without end.
  const branch = html("details", {}, line);
  const build = () => {
    if (branch.children.length > 1) return;
    const proofs = derived[key].map((proof) => proofView(proof, derived, path, depth + 1));
    branch.append(...(proofs.length ? proofs : [note("No rule fits these objects.")]));
  };
  line.addEventListener("click", () => {
    unfolded.set(path, !branch.open);
    build();
  });
  // What a rule rests on, or fails by, starts open. The many ways in which a `not` holds do not.
  const telling = value < 1 || derived[key].some((proof) => proof[1] > 0);
  branch.open = unfolded.get(path) ?? (telling && depth < 2);
  if (branch.open) build();
  return branch;
}
