// The text being edited, its history, and the one queue of requests that change it.
// The server holds nothing: each request carries the whole text and gets the whole view back.
import { present } from "../dom.js";
import { toast, toastFailure } from "../page.js";

/**
 * @typedef {object} Change
 * @property {string} action
 * @property {string} [type]
 * @property {string} [from]
 * @property {string} [to]
 * @property {string} [kind]
 * @property {Record<string, string>} [values]
 * @property {Record<string, import("../graph/layout.js").Point>} [places]
 *
 * @typedef {object} View
 * @property {string} text
 * @property {string} at what is selected
 * @property {string} canvas what is drawn
 * @property {number} line
 * @property {import("../graph/graph.js").Drawing} [drawing] absent while the text is not YAML
 * @property {{line: number, message: string}[]} problems
 * @property {Record<string, string>} variables
 * @property {string} data what the data tab has for the selection, if anything
 * @property {string} html
 * @property {string} [notice]
 */

const PAUSE = 220;
const MOST_UNDOS = 200;

/**
 * Posts JSON. Null if it failed, which the user has then been told.
 *
 * @param {string} url
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response|null>}
 */
export function post(url, body, signal) {
  const headers = { "Content-Type": "application/json", ...JSON.parse(present(document.body.getAttribute("hx-headers"))) };
  return ask(url, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/** @param {string} url @param {RequestInit} options @returns {Promise<Response|null>} */
async function ask(url, options) {
  try {
    const response = await fetch(url, { ...options, redirect: "manual" });
    if (response.ok) return response;
    if (response.status === 422) toast((await response.json()).detail);
    else toastFailure(response.type === "opaqueredirect" ? 401 : response.status);
  } catch {
    if (!options.signal?.aborted) toastFailure(0);
  }
  return null;
}

export class Draft {
  /** @type {{text: string, at: string}[]} */
  past = [];
  /** @type {{text: string, at: string}[]} */
  future = [];
  /**
   * The values that previews use.
   * @type {Record<string, string>}
   */
  variables = {};
  /** Whether the user may only look, at the saved text. */
  readOnly = false;
  #queue = Promise.resolve();
  #unanswered = 0;
  /** @type {{timer: number, change: Change}|null} */
  #waiting = null;
  #lastCause = "";
  #url;
  #listener;

  /**
   * @param {string} url
   * @param {string} text
   * @param {string} at
   * @param {{show: (view: View, change: Change, latest: boolean) => void, busy: (busy: boolean) => void}} listener
   */
  constructor(url, text, at, listener) {
    this.#url = url;
    this.#listener = listener;
    this.text = text;
    this.at = at;
  }

  /** @param {Change} change */
  change(change) {
    this.flush();
    return this.#send(change);
  }

  /**
   * A change that more typing may replace.
   * @param {Change} change
   */
  changeSoon(change) {
    if (this.#waiting?.change.action !== change.action) this.flush();
    clearTimeout(this.#waiting?.timer);
    this.#waiting = { change, timer: setTimeout(() => this.flush(), PAUSE) };
    this.#listener.busy(true);
  }

  /**
   * Text typed in the YAML editor.
   * @param {string} text
   */
  type(text) {
    this.#remember("yaml");
    this.text = text;
    this.changeSoon({ action: "show" });
  }

  /** Whether something typed has not been sent yet. */
  isTyping() {
    return this.#waiting !== null;
  }

  /** Resolves once every change so far has been answered. */
  flush() {
    if (this.#waiting) {
      const { timer, change } = this.#waiting;
      clearTimeout(timer);
      this.#waiting = null;
      this.#send(change);
    }
    return this.#queue;
  }

  /**
   * Undoes or redoes.
   * @param {boolean} back
   */
  async travel(back) {
    await this.flush();
    const [from, to] = back ? [this.past, this.future] : [this.future, this.past];
    if (!from.length) return;
    to.push({ text: this.text, at: this.at });
    Object.assign(this, from.pop());
    this.#lastCause = "";
    await this.#send({ action: "show" });
  }

  /**
   * Typing on in one place is one step of undo.
   * @param {string} cause
   */
  #remember(cause) {
    if (!cause || cause !== this.#lastCause) this.past = [...this.past, { text: this.text, at: this.at }].slice(-MOST_UNDOS);
    this.#lastCause = cause;
    this.future = [];
  }

  /** @param {Change} change */
  #send(change) {
    this.#unanswered++;
    this.#listener.busy(true);
    this.#queue = this.#queue.then(() => this.#exchange(change)).catch(reportError).then(() => {
      this.#unanswered--;
      this.#listener.busy(this.#unanswered > 0 || this.#waiting !== null);
    });
    return this.#queue;
  }

  /** @param {Change} change */
  async #exchange(change) {
    const { text, at, variables } = this;
    // What was typed while another form was on its way must not land in that one.
    if (change.action === "form" && change.to !== at) return;
    const response = this.readOnly
      ? await ask(`${this.#url}?${new URLSearchParams({ at: change.to ?? at, open: String(change.action === "open") })}`, {})
      : await post(this.#url, { text, at, variables, change });
    /** @type {View|undefined} */
    const view = await response?.json();
    if (!view || this.text !== text) return;
    if (view.text !== text && !this.readOnly) this.#remember(change.action === "form" ? `${at} ${change.from}` : "");
    this.text = view.text;
    this.at = view.at;
    this.#listener.show(view, change, this.#unanswered === 1 && !this.#waiting);
  }
}
