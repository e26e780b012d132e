// Strings become text nodes here, never markup.

export function html(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function button(label, onClick) {
  return Object.assign(html("button", "", ...[label].flat()), { type: "button", onclick: onClick });
}

// Shows a message, or hides the node if there is none.
export function tell(node, message) {
  node.textContent = message ?? "";
  node.hidden = !message;
}

// Rebuilt only when `key` changes, or a finger would lose its button and a screen reader repeat itself.
const keys = new WeakMap();
export function refill(node, key, build) {
  const text = JSON.stringify(key);
  if (keys.get(node) !== text) node.replaceChildren(...build());
  keys.set(node, text);
}
