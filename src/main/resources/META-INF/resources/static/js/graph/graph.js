// A pipeline or job as a picture. Cytoscape draws the hops and pans and zooms; nodes and the
// symbols on hops are buttons laid over it, so that keyboards and screen readers reach them.
import { around, data, element, icon, present } from "../dom.js";
import { TILE, detour, place } from "./layout.js";

/**
 * @typedef {object} DrawnNode
 * @property {string} key
 * @property {string} id
 * @property {string} type
 * @property {string} icon
 * @property {string} family decides its colour
 * @property {import("./layout.js").Point} [at]
 * @property {{icon: string, text: string, tone: string}[]} marks
 * @property {string} [tone] a status, on a run's page
 * @property {string} [note] shown in place of the type
 *
 * @typedef {object} DrawnHop
 * @property {string} from
 * @property {string} to
 * @property {string} kind
 * @property {string} title
 * @property {{kind: string, title: string}[]} choices
 * @property {string} [note] shown under its symbol
 *
 * @typedef {{nodes: DrawnNode[], hops: DrawnHop[]}} Drawing
 */

/** @type {Map<string, string>} */
const TYPE_NAMES = new Map(Object.entries(JSON.parse(document.getElementById("type-names")?.getAttribute("content") ?? "{}")));

/**
 * Kettle's colours and symbols.
 * @type {Record<string, {colour: string, icon: string, dashed?: boolean, named?: boolean}>}
 */
const HOPS = {
  always: { colour: "busy", icon: "lock" },
  "on-success": { colour: "good", icon: "check" },
  "on-failure": { colour: "bad", icon: "stop" },
  "on-false": { colour: "bad", icon: "stop", dashed: true, named: true },
  rows: { colour: "muted", icon: "right" },
  errors: { colour: "bad", icon: "stop", dashed: true, named: true },
};
const OTHER_HOP = { colour: "warn", icon: "right", dashed: true, named: true };

/**
 * A round symbol for a kind of hop.
 * @param {string} tag
 * @param {string} kind
 */
export function hopSymbol(tag, kind) {
  const look = HOPS[kind] ?? OTHER_HOP;
  return element(tag, `hop hop-${look.colour}`, icon(look.icon));
}

export class Graph {
  /** @type {Drawing} */
  drawing = { nodes: [], hops: [] };
  /** @type {Map<string, HTMLElement>} */
  cards = new Map();
  /** @type {Map<string, HTMLElement>} */
  #symbols = new Map();
  #movedByHand = false;

  /** @param {HTMLElement} frame an element of the class "graph" */
  constructor(frame) {
    this.frame = frame;
    this.layer = element("div", "graph-layer");
    const paper = element("div", "graph-paper");
    frame.prepend(paper, this.layer);
    this.cy = cytoscape({ container: paper, minZoom: 0.25, maxZoom: 1.6, autoungrabify: true, autounselectify: true, boxSelectionEnabled: false });
    this.cy.on("viewport", () => {
      const { x, y } = this.cy.pan();
      this.layer.style.transform = `translate(${x}px, ${y}px) scale(${this.cy.zoom()})`;
    });
    this.cy.on("dragpan scrollzoom pinchzoom", () => (this.#movedByHand = true));
    this.layer.addEventListener("focusin", ({ target }) => {
      const card = around(target, ".node:focus-visible");
      if (card) this.reveal(data(card, "key"));
    });
    this.#paint();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#paint());
    new ResizeObserver(() => {
      this.cy.resize();
      if (!this.#movedByHand) this.fit();
    }).observe(frame);
  }

  /** @param {Drawing} drawing @param {string} [selected] a node's key */
  show(drawing, selected) {
    this.drawing = drawing;
    const places = place(drawing);
    this.cy.elements().remove();
    this.cy.add(drawing.nodes.map(({ key }) => ({ data: { id: key }, position: { ...present(places.get(key)) } })));
    this.cy.add(drawing.hops.map((hop, index) => {
      const look = HOPS[hop.kind] ?? OTHER_HOP;
      return { data: { id: `hop ${index}`, source: hop.from, target: hop.to }, classes: `${look.colour} ${look.dashed ? "dashed" : ""}` };
    }));
    this.#keep(this.cards, drawing.nodes.map((node) => node.key));
    this.#keep(this.#symbols, drawing.hops.map((_, index) => String(index)));
    drawing.nodes.forEach((node) => fillCard(present(this.cards.get(node.key)), node, node.key === selected));
    drawing.hops.forEach((hop, index) => this.#fillSymbol(present(this.#symbols.get(String(index))), hop, index));
    this.#arrange();
  }

  /** Shows the whole graph, at no more than its natural size. */
  fit() {
    this.#movedByHand = false;
    if (!this.drawing.nodes.length) return;
    const { x1, y1, w, h } = this.cy.elements().boundingBox();
    const [width, height] = [this.cy.width(), this.cy.height()];
    const zoom = Math.max(0.25, Math.min(1, width / (w + 110), height / (h + 130)));
    this.cy.viewport({ zoom, pan: { x: width / 2 - (x1 + w / 2) * zoom, y: height / 2 - (y1 + h / 2 + 10) * zoom } });
  }

  /**
   * Fits the graph again if a node is out of sight.
   * @param {string} key
   */
  reveal(key) {
    const at = this.cy.$id(key).renderedPosition();
    if (at && (at.x < TILE || at.y < TILE || at.x > this.cy.width() - TILE || at.y > this.cy.height() - TILE * 1.4)) this.fit();
  }

  /** @param {string} key @returns {import("./layout.js").Point} */
  placeOf(key) {
    return { ...this.cy.$id(key).position() };
  }

  /** @param {string} key @param {import("./layout.js").Point} point */
  move(key, point) {
    this.#movedByHand = true;
    this.cy.$id(key).position(point);
    this.#arrange();
  }

  /**
   * The point of the graph under a pointer.
   * @param {{clientX: number, clientY: number}} event
   */
  pointOf({ clientX, clientY }) {
    const origin = this.layer.getBoundingClientRect();
    return { x: (clientX - origin.x) / this.cy.zoom(), y: (clientY - origin.y) / this.cy.zoom() };
  }

  /**
   * Buttons outlive a new drawing, so that focus does.
   * @param {Map<string, HTMLElement>} buttons
   * @param {string[]} keys
   */
  #keep(buttons, keys) {
    for (const [key, button] of buttons) {
      if (!keys.includes(key)) {
        button.remove();
        buttons.delete(key);
      }
    }
    for (const key of keys.filter((each) => !buttons.has(each))) {
      buttons.set(key, this.layer.appendChild(Object.assign(element("button", ""), { type: "button" })));
    }
  }

  /** @param {HTMLElement} button @param {DrawnHop} hop @param {number} index */
  #fillSymbol(button, hop, index) {
    const idOf = (/** @type {string} */ key) => this.drawing.nodes.find((node) => node.key === key)?.id;
    const note = hop.note ?? ((HOPS[hop.kind] ?? OTHER_HOP).named ? hop.title : "");
    const symbol = hopSymbol("span", hop.kind);
    button.className = symbol.className;
    button.dataset.hop = String(index);
    button.title = button.ariaLabel = `${idOf(hop.from)} → ${idOf(hop.to)}: ${hop.title}`;
    button.replaceChildren(...symbol.children, element("span", "hop-note", note));
  }

  #arrange() {
    const points = this.cy.nodes().map((node) => node.position());
    /** @param {HTMLElement} button @param {import("./layout.js").Point} point */
    const put = (button, { x, y }) => button.style.setProperty("translate", `${x}px ${y}px`);
    this.cards.forEach((card, key) => put(card, this.placeOf(key)));
    this.#symbols.forEach((symbol, index) => {
      const edge = this.cy.$id(`hop ${index}`);
      const bow = edge.isLoop() ? 0 : detour(edge.source().position(), edge.target().position(), points);
      const lane = edge.codirectedEdges().indexOf(edge);
      edge.data("bow", bow + Math.sign(bow) * lane * TILE).toggleClass("bowed", bow !== 0);
    });
    this.#symbols.forEach((symbol, index) => {
      const edge = this.cy.$id(`hop ${index}`);
      put(symbol, edge.midpoint());
      symbol.classList.toggle("falling", edge.target().position().y > edge.source().position().y + 1);
    });
  }

  /** A canvas cannot read CSS variables, so the theme's colours are looked up for it. */
  #paint() {
    const colours = ["busy", "good", "bad", "warn", "muted"].map((name) => {
      const probe = this.frame.appendChild(element("span", `hop-${name}`));
      const { color } = getComputedStyle(probe);
      probe.remove();
      return { selector: `.${name}`, style: { "line-color": color, "target-arrow-color": color } };
    });
    this.cy.style([
      { selector: "core", style: { "active-bg-opacity": 0 } },
      { selector: "node", style: { width: TILE + 6, height: TILE + 6, shape: "round-rectangle", "background-opacity": 0, events: "no" } },
      { selector: "edge", style: { width: 1.8, "curve-style": "bezier", "control-point-step-size": 64, "target-arrow-shape": "triangle", "arrow-scale": 0.95, events: "no" } },
      { selector: ".dashed", style: { "line-style": "dashed" } },
      { selector: ".bowed", style: { "curve-style": "unbundled-bezier", "control-point-distances": "data(bow)" } },
      ...colours,
    ]);
  }
}

/** @param {HTMLElement} card @param {DrawnNode} node @param {boolean} selected */
function fillCard(card, node, selected) {
  card.className = `node family-${node.family} ${node.tone ?? ""}`;
  card.dataset.key = node.key;
  card.ariaPressed = String(selected);
  card.title = card.ariaLabel = [node.id, node.type, node.note, ...node.marks.map((mark) => mark.text)].filter(Boolean).join(", ");
  // A card that is rebuilt between the two clicks of a double click would lose it.
  const content = JSON.stringify({ ...node, at: null });
  if (card.dataset.content === content) return;
  card.dataset.content = content;
  card.replaceChildren(
    icon(node.icon),
    element("span", "node-marks", ...node.marks.map((mark) => element("span", mark.tone, icon(mark.icon)))),
    element("span", "node-label", element("b", "", node.id), element("span", "", node.note ?? TYPE_NAMES.get(node.type) ?? node.type)),
    element("span", "node-port"),
  );
}
