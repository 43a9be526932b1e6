// Finds, makes and updates elements. Text is only ever set as text.

/**
 * A value that the page's markup guarantees.
 * @template T
 * @param {T|null|undefined} value
 * @returns {T}
 */
export function present(value) {
  if (value === null || value === undefined) throw new Error("the page lacks something that its script needs");
  return value;
}

/** @param {string} id */
export const byId = (id) => present(document.getElementById(id));

/** @param {ParentNode} root @param {string} selector */
export const all = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/**
 * The inputs, selects or text areas that match.
 * @param {ParentNode} root
 * @param {string} selector
 */
export const fields = (root, selector) => /** @type {HTMLInputElement[]} */ (all(root, selector));

/**
 * What matches at or around an event's target.
 * @param {EventTarget|null} target
 * @param {string} selector
 */
export const around = (target, selector) => /** @type {HTMLElement|null} */ (target instanceof Element ? target.closest(selector) : null);

/**
 * An event's target, if it is a field that matches.
 * @param {EventTarget|null} target
 * @param {string} selector
 */
export const fieldAt = (target, selector) => /** @type {HTMLInputElement|null} */ (around(target, selector));

/**
 * A data attribute, or empty text.
 * @param {HTMLElement} holder
 * @param {string} name
 */
export const data = (holder, name) => holder.dataset[name] ?? "";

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

/**
 * An icon of the sprite.
 * @param {string} name
 */
export function icon(name) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(space, "use")).setAttribute("href", `/static/icons.svg#${name}`);
  return svg;
}

/**
 * The elements of a fragment that the server rendered.
 * @param {string} html
 */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return /** @type {HTMLElement[]} */ ([...template.content.children]);
}

/** @param {Node} node */
const keyOf = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;

/**
 * Makes an element look like a newly rendered one, without losing focus, scroll or what is open.
 * Children are paired in order, by tag and data-key.
 *
 * @param {Element} old
 * @param {Element} fresh
 * @param {boolean} keepTyped whether the fields that stay keep their values
 */
export function morph(old, fresh, keepTyped) {
  const field = /** @type {HTMLInputElement} */ (old);
  const { value: wanted, checked } = /** @type {HTMLInputElement} */ (keepTyped ? old : fresh);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  morphChildren(old, fresh, keepTyped);
  if (old.matches("input[type=checkbox]")) {
    field.checked = checked;
  } else if (old.matches("input:not([type=hidden]), textarea, select") && field.value !== wanted) {
    field.value = wanted;
  }
}

/** @param {Element} old @param {Element} fresh @param {boolean} keepTyped */
function morphChildren(old, fresh, keepTyped) {
  const content = (/** @type {Element} */ parent) => [...parent.childNodes].filter((child) => child.nodeType !== Node.TEXT_NODE || child.nodeValue?.trim());
  let rest = content(old);
  for (const child of content(fresh)) {
    const index = rest.findIndex((each) => keyOf(each) === keyOf(child));
    if (index < 0) {
      old.insertBefore(child, rest[0] ?? null);
      continue;
    }
    rest.slice(0, index).forEach((gone) => gone.remove());
    const kept = rest[index];
    if (kept instanceof Element && child instanceof Element) morph(kept, child, keepTyped);
    else if (kept.nodeValue !== child.nodeValue) kept.nodeValue = child.nodeValue;
    rest = rest.slice(index + 1);
  }
  rest.forEach((gone) => gone.remove());
}
