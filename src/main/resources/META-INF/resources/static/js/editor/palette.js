// The list of step or task types: search it, then click one or drag it to the canvas.
import { all, around, data, fields, present } from "../dom.js";
import { snapped } from "./canvas.js";

const DRAGGED = "application/x-ladle-type";

/**
 * Search minds neither case, nor width, nor whether a word is in hiragana or katakana.
 * @param {string} text
 */
function folded(text) {
  return text.normalize("NFKC").toLowerCase().replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60));
}

export class Palette {
  /**
   * The hop on which the next node goes.
   * @type {import("../graph/graph.js").DrawnHop|null}
   */
  #hop = null;
  #frame;
  #search;

  /**
   * @param {HTMLElement} frame
   * @param {import("./canvas.js").Canvas} canvas
   * @param {(change: import("./draft.js").Change) => void} change
   */
  constructor(frame, canvas, change) {
    this.#frame = frame;
    this.#search = fields(frame, "input")[0];
    /** @param {string} type @param {import("./draft.js").Change["places"]} [places] */
    const add = (type, places) => {
      change({ action: "add", type, places, from: this.#hop?.from, to: this.#hop?.to, kind: this.#hop?.kind });
      this.insertOn(null);
      this.#search.value = "";
      this.filter();
    };
    this.#search.addEventListener("input", () => this.filter());
    this.#search.addEventListener("keydown", ({ key, isComposing }) => {
      const shown = all(frame, "[data-type]:not([hidden])");
      const typed = folded(this.#search.value).replaceAll(" ", "");
      const best =
        shown.find((button) => data(button, "type").startsWith(typed)) ??
        shown.find((button) => folded(button.textContent ?? "").replaceAll(" ", "").includes(typed)) ??
        shown[0];
      if (key === "Escape") this.insertOn(null);
      if (key === "Enter" && !isComposing && best && this.#search.value) add(data(best, "type"));
    });
    frame.addEventListener("click", ({ target }) => {
      const button = around(target, "[data-type]");
      if (button) add(data(button, "type"));
    });
    frame.addEventListener("dragstart", ({ target, dataTransfer }) => dataTransfer?.setData(DRAGGED, around(target, "[data-type]")?.dataset.type ?? ""));
    canvas.frame.addEventListener("dragover", (event) => event.dataTransfer?.types.includes(DRAGGED) && event.preventDefault());
    canvas.frame.addEventListener("drop", (event) => {
      event.preventDefault();
      canvas.pin();
      add(present(event.dataTransfer).getData(DRAGGED), { new: snapped(canvas.pointOf(event)) });
    });
  }

  /** @param {import("../graph/graph.js").DrawnHop|null} hop */
  insertOn(hop) {
    this.#hop = hop;
    this.#frame.classList.toggle("inserting", hop !== null);
    if (hop) this.#search.focus();
  }

  filter() {
    const words = folded(this.#search.value).split(/\s+/);
    for (const group of this.#frame.querySelectorAll("details")) {
      for (const button of all(group, "[data-type]")) {
        const text = folded(`${button.textContent} ${button.textContent?.replaceAll(" ", "")} ${button.title} ${group.firstElementChild?.textContent}`);
        button.hidden = !words.every((word) => text.includes(word));
      }
      group.open ||= Boolean(this.#search.value) && !this.#frame.querySelector("details[open]:not([hidden]) [data-type]:not([hidden])");
      group.hidden = !group.querySelector("[data-type]:not([hidden])");
    }
  }
}
