// One of a run's graphs: the editor's drawing, with the state that the server puts beside it.

import { Graph } from "../graph/graph.js";

/**
 * @typedef {object} State
 * @property {string} [tone]
 * @property {string} [note]
 * @property {{icon: string, text: string, tone: string}[]} marks
 * @property {string} [buffer]
 * @property {string} [link]
 */

export class Picture {
  /** @type {Record<string, State>} */
  #states = {};
  #json = "";
  #shape = "";

  /** @param {HTMLElement} frame @param {(address: string) => void} go */
  constructor(frame, go) {
    this.frame = frame;
    this.graph = new Graph(frame.querySelector(".graph"));
    // The wheel scrolls the page here, and zooms only with Ctrl, as a pinch does.
    frame.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true, passive: true });
    frame.querySelector(".fit").addEventListener("click", () => this.graph.fit());
    this.graph.layer.addEventListener("click", ({ target }) => {
      const link = this.#states[/** @type {Element} */ (target).closest(".node")?.getAttribute("data-key")]?.link;
      if (link) go(link);
    });
  }

  draw() {
    const json = this.frame.querySelector("header").dataset.picture;
    if (!json || json === this.#json) return;
    this.#json = json;
    const { drawing, states, selected } = JSON.parse(json);
    const shape = JSON.stringify(drawing);
    this.#states = states;
    for (const node of drawing.nodes) {
      const { tone, note, marks = [] } = states[node.key] ?? {};
      Object.assign(node, { tone, note, marks: [...node.marks, ...marks] });
    }
    drawing.hops.forEach((hop) => (hop.note = hop.kind === "rows" ? states[hop.from]?.buffer : undefined));
    this.graph.show(drawing, selected);
    this.graph.cards.forEach((card, key) => card.toggleAttribute("data-leads", Boolean(states[key]?.link)));
    if (shape !== this.#shape) {
      this.#shape = shape;
      this.#makeRoom();
      // On a phone a wide graph scrolls sideways.
      if (selected) this.frame.scrollLeft = this.graph.cy.$id(selected).renderedPosition().x - this.frame.clientWidth / 2;
    }
  }

  /** Asks the style sheet for room in proportion to the drawing. */
  #makeRoom() {
    const { w, h } = this.graph.cy.nodes().boundingBox();
    this.frame.style.setProperty("--width", String(w));
    this.frame.style.setProperty("--height", `${h}px`);
    this.graph.cy.resize();
    this.graph.fit();
  }
}
