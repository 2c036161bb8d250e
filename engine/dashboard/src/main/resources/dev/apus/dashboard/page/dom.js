// All that the page shows is made here. A string only ever becomes a text node, never markup.

export const byId = (id) => document.getElementById(id);

export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Leaves equal text alone, since a change would end the reader's selection. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const drawnFrom = new WeakMap();

/** Makes an element's children those of `draw(data)`, unless they were made of equal data. */
export function redraw(element, data, draw) {
  const signature = JSON.stringify(data ?? null);
  if (drawnFrom.get(element) !== signature) {
    drawnFrom.set(element, signature);
    patch(element, draw(data));
  }
}

/** Keeps the nodes that it can, since a new one is scrolled to its top and has no selection. */
function patch(element, wanted) {
  const present = [...element.childNodes];
  present.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) element.append(node);
    else if (!old.cloneNode().isEqualNode(node.cloneNode())) old.replaceWith(node);
    else patch(old, [...node.childNodes]);
  });
}
