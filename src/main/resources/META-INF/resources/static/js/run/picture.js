// One of a run's graphs: the editor's drawing, with the state that the server puts beside it.

import { all, around, data, present } from "../dom.js";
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

  /**
   * @param {HTMLElement} frame
   * @param {(address: string) => void} go
   */
  constructor(frame, go) {
    this.frame = frame;
    this.graph = new Graph(all(frame, ".graph")[0]);
    // The wheel scrolls the page here, and zooms only with Ctrl, as a pinch does.
    frame.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true, passive: true });
    present(frame.querySelector(".fit")).addEventListener("click", () => this.graph.fit());
    this.graph.layer.addEventListener("click", ({ target }) => {
      const node = around(target, ".node");
      const link = node && this.#states[data(node, "key")]?.link;
      if (link) go(link);
    });
  }

  draw() {
    const json = data(all(this.frame, "header")[0], "picture");
    if (!json || json === this.#json) return;
    this.#json = json;
    /** @type {{drawing: import("../graph/graph.js").Drawing, states: Record<string, State>, selected?: string}} */
    const { drawing, states, selected } = JSON.parse(json);
    const shape = JSON.stringify(drawing);
    this.#states = states;
    for (const node of drawing.nodes) {
      const state = states[node.key];
      if (state) Object.assign(node, { tone: state.tone, note: state.note, marks: [...node.marks, ...state.marks] });
    }
    drawing.hops.forEach((hop) => (hop.note = hop.kind === "rows" ? states[hop.from]?.buffer : undefined));
    this.graph.show(drawing, selected);
    this.graph.cards.forEach((card, key) => card.toggleAttribute("data-leads", Boolean(states[key]?.link)));
    if (shape !== this.#shape) {
      this.#shape = shape;
      this.#makeRoom();
      // On a phone a wide graph scrolls sideways.
      if (selected) this.frame.scrollLeft = present(this.graph.cy.$id(selected).renderedPosition()).x - this.frame.clientWidth / 2;
    }
  }

  /** Asks the style sheet for room in proportion to the drawing. */
  #makeRoom() {
    const { w, h } = this.graph.cy.elements().boundingBox();
    this.frame.style.setProperty("--width", String(w));
    this.frame.style.setProperty("--height", `${h}px`);
    this.graph.cy.resize();
    this.graph.fit();
  }
}
