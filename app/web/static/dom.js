// Builds elements. Strings only ever become text nodes and attribute values, never markup.

/** `h("a.big", { href, onclick }, "text", child)`. The attributes may be left out. */
export const h = (...given) => build("http://www.w3.org/1999/xhtml", ...given);

/** As `h`, for SVG. */
export const svg = (...given) => build("http://www.w3.org/2000/svg", ...given);

/** Replace an element's children. Lists are flattened; null, false and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

let ids = 0;

/** An id that no other element has. */
export const newId = () => `id-${++ids}`;

function build(namespace, selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(namespace, tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value == null || value === false) continue;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}
