// Makes and updates elements. Text is only ever set as text.

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node|string)} children
 * @returns {HTMLElement}
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** An icon of the sprite. @param {string} name */
export function icon(name) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(space, "use")).setAttribute("href", `/static/icons.svg#${name}`);
  return svg;
}

/** The elements of a fragment that the server rendered. @param {string} html */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return [...template.content.children];
}

/** @param {Node} node */
const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;

/**
 * Makes an element look like a newly rendered one, without losing focus, scroll or what is open.
 * Children are paired in order, by tag and data-key.
 *
 * @param {Element} old
 * @param {Element} fresh
 * @param {boolean} keepTyped whether the fields that stay keep their values
 */
export function morph(old, fresh, keepTyped) {
  const typed = { value: old.value, checked: old.checked };
  const wanted = keepTyped ? typed : { value: fresh.value, checked: fresh.checked };
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  morphChildren(old, fresh, keepTyped);
  if (old.matches("input[type=checkbox]")) {
    old.checked = wanted.checked;
  } else if (old.matches("input:not([type=hidden]), textarea, select") && old.value !== wanted.value) {
    old.value = wanted.value;
  }
}

/** @param {Element} old @param {Element} fresh @param {boolean} keepTyped */
function morphChildren(old, fresh, keepTyped) {
  const content = (parent) => [...parent.childNodes].filter((child) => child.nodeType !== Node.TEXT_NODE || child.data.trim());
  let rest = content(old);
  for (const child of content(fresh)) {
    const index = rest.findIndex((each) => keyOf(each) === keyOf(child));
    if (index < 0) {
      old.insertBefore(child, rest[0] ?? null);
      continue;
    }
    rest.slice(0, index).forEach((gone) => gone.remove());
    if (child.nodeType === Node.ELEMENT_NODE) morph(rest[index], child, keepTyped);
    else if (rest[index].data !== child.data) rest[index].data = child.data;
    rest = rest.slice(index + 1);
  }
  rest.forEach((gone) => gone.remove());
}
