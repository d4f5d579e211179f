// Building elements. Strings become text nodes, so nothing from a policy is ever read as markup.

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (id, ...children) => byId(id)?.replaceChildren(...children.flat().filter(Boolean));
const note = (text) => html("p", { class: "note" }, text);
const segment = (kind, share) => html("i", { class: kind, style: `width: ${100 * share}%` });
const percent = (share) => `${Math.round(100 * share)}%`;
const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(Math.abs(number) < 0.01 ? 4 : 3);
const counted = (number) => number.toLocaleString("en");
