// Drawing on the graph, by pointer and by keyboard. It only reports what the user asked for.
import { around, byId, data, element, icon } from "../dom.js";
import { Graph, hopSymbol } from "../graph/graph.js";

/**
 * @typedef {object} CanvasListener
 * @property {(key: string|null) => void} select
 * @property {(key: string) => void} open
 * @property {(change: import("./draft.js").Change) => void} change
 * @property {(hop: import("../graph/graph.js").DrawnHop) => void} insertOn
 */

const GRID = 8;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {import("../graph/layout.js").Point} point */
export const snapped = ({ x, y }) => ({ x: Math.round(x / GRID) * GRID, y: Math.round(y / GRID) * GRID });

export class Canvas extends Graph {
  /**
   * The node from which a hop is being drawn without dragging.
   * @type {string|null}
   */
  #source = null;
  #dragged = false;
  #listener;

  /** @param {HTMLElement} frame @param {CanvasListener} listener @param {boolean} editable */
  constructor(frame, listener, editable) {
    super(frame);
    this.#listener = listener;
    this.cy.on("tap", () => (this.#source ? this.connectFrom(null) : listener.select(null)));
    this.layer.addEventListener("click", (event) => this.#click(event, editable));
    this.layer.addEventListener("dblclick", ({ target }) => {
      const card = around(target, ".node");
      if (card) listener.open(data(card, "key"));
    });
    if (editable) {
      frame.classList.add("editable");
      this.layer.addEventListener("pointerdown", (event) => this.#drag(event));
      frame.addEventListener("keydown", (event) => this.#key(event));
    }
  }

  /**
   * Makes the next node that is chosen the end of a new hop.
   * @param {string|null} key
   */
  connectFrom(key) {
    this.#source = key;
    this.frame.classList.toggle("connecting", key !== null);
  }

  /** @param {MouseEvent} event @param {boolean} editable */
  #click({ target }, editable) {
    const key = around(target, ".node")?.dataset.key;
    const symbol = around(target, "[data-hop]");
    if (this.#dragged) {
      this.#dragged = false;
    } else if (key && this.#source) {
      this.#listener.change({ action: "connect", from: this.#source, to: key });
      this.connectFrom(null);
    } else if (key && editable && around(target, ".node-port")) {
      this.connectFrom(key);
    } else if (key) {
      this.#listener.select(key);
    } else if (symbol && editable) {
      this.#offer(symbol, this.drawing.hops[Number(symbol.dataset.hop)]);
    }
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const card = around(down.target, ".node");
    this.#dragged = false;
    if (!card || down.button !== 0) return;
    const key = data(card, "key");
    const wire = around(down.target, ".node-port") ? this.layer.appendChild(element("div", "wire")) : null;
    const [origin, grip] = [this.placeOf(key), this.pointOf(down)];
    const gesture = new AbortController();
    /** @param {"pointermove"|"pointerup"|"pointercancel"} name @param {(event: PointerEvent) => void} handle */
    const listen = (name, handle) => addEventListener(name, handle, { signal: gesture.signal });
    const end = () => {
      gesture.abort();
      wire?.remove();
    };
    listen("pointermove", (event) => {
      const { x, y } = this.pointOf(event);
      this.#dragged ||= Math.hypot(x - grip.x, y - grip.y) > 4;
      if (wire) {
        wire.style.translate = `${origin.x}px ${origin.y}px`;
        wire.style.width = `${Math.hypot(x - origin.x, y - origin.y)}px`;
        wire.style.rotate = `${Math.atan2(y - origin.y, x - origin.x)}rad`;
      } else if (this.#dragged && this.#isMovable(key)) {
        this.move(key, snapped({ x: origin.x + x - grip.x, y: origin.y + y - grip.y }));
      }
    });
    listen("pointercancel", end);
    listen("pointerup", (event) => {
      end();
      const to = around(document.elementFromPoint(event.clientX, event.clientY), ".node")?.dataset.key;
      if (wire && to && to !== key) this.#listener.change({ action: "connect", from: key, to });
      if (!wire && this.#dragged && this.#isMovable(key)) this.pin();
      setTimeout(() => (this.#dragged = false));
    });
  }

  /** @param {string} key */
  #isMovable(key) {
    return this.drawing.nodes.find((node) => node.key === key)?.family !== "start";
  }

  /** Writes every node's place, or those that were laid out would shift with the next change. */
  pin() {
    const keys = [...this.cards.keys()].filter((key) => this.#isMovable(key));
    this.#listener.change({ action: "move", places: Object.fromEntries(keys.map((key) => [key, snapped(this.placeOf(key))])) });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const key = around(event.target, ".node")?.dataset.key;
    const hop = this.drawing.hops[Number(around(event.target, "[data-hop]")?.dataset.hop)];
    const erase = (event.key === "Delete" || event.key === "Backspace") && !event.repeat;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") {
      this.connectFrom(null);
    } else if (key && event.key.toLowerCase() === "c") {
      this.connectFrom(key);
    } else if (key && erase && this.#isMovable(key)) {
      this.#listener.change({ action: "remove", to: key });
    } else if (hop && erase) {
      this.#listener.change({ action: "hop", from: hop.from, to: hop.to, kind: hop.kind });
    } else if (key && ARROWS[event.key]) {
      event.preventDefault();
      this.#arrow(key, ARROWS[event.key], event.shiftKey);
    }
  }

  /**
   * Goes to the nearest node in a direction, or moves this one.
   * @param {string} key
   * @param {number[]} direction
   * @param {boolean} moves
   */
  #arrow(key, [dx, dy], moves) {
    const here = this.placeOf(key);
    if (moves && this.#isMovable(key)) {
      this.move(key, snapped({ x: here.x + dx * GRID * 2, y: here.y + dy * GRID * 2 }));
      this.pin();
      return;
    }
    const [nearest] = [...this.cards.keys()]
      .map((other) => ({ other, x: this.placeOf(other).x - here.x, y: this.placeOf(other).y - here.y }))
      .filter(({ x, y }) => x * dx + y * dy > 0)
      .sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));
    this.cards.get(nearest?.other)?.focus();
  }

  /** @param {HTMLElement} symbol @param {import("../graph/graph.js").DrawnHop} hop */
  #offer(symbol, hop) {
    if (!hop.choices.length) return;
    const menu = byId("hop-menu");
    /** @param {Element} picture @param {string} text @param {() => void} act */
    const item = (picture, text, act) => {
      const button = element("button", "", picture, text);
      button.addEventListener("click", () => {
        menu.hidePopover();
        act();
      });
      return button;
    };
    const become = (/** @type {string|undefined} */ type) => this.#listener.change({ action: "hop", from: hop.from, to: hop.to, kind: hop.kind, type });
    const choices = hop.choices.map(({ kind, title }) => {
      const button = item(hopSymbol("span", kind), title, () => become(kind));
      button.ariaPressed = String(kind === hop.kind);
      return button;
    });
    menu.replaceChildren(
      ...choices,
      item(icon("plus"), data(menu, "insert"), () => this.#listener.insertOn(hop)),
      item(icon("trash"), data(menu, "remove"), () => become(undefined)),
    );
    const { left, bottom } = symbol.getBoundingClientRect();
    Object.assign(menu.style, { left: `${left}px`, top: `${bottom + 6}px` });
    menu.showPopover();
    choices[0].focus();
  }
}
