// The text being edited, its history, and the one queue of requests that change it.
// The server holds nothing: each request carries the whole text and gets the whole view back.
// What is typed in the form goes into the text before any other change, and is pending until it has.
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
 * @property {string} [kept] the text with what the form has emptied still in it
 * @property {boolean} unwritten whether the form shows something that the text could not take
 * @property {number} latest the newest revision's number
 *
 * @typedef {object} Listener
 * @property {(view: View, change: Change, latest: boolean) => void} show
 * @property {(busy: boolean) => void} busy
 * @property {() => Record<string, string>} values what the form holds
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
export async function ask(url, options) {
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

/** The page's token may have run out along with the sign-in. */
async function renewToken() {
  const page = await fetch(location.href, { redirect: "manual" }).then((response) => response.text(), () => "");
  const headers = new DOMParser().parseFromString(page, "text/html").body.getAttribute("hx-headers");
  if (headers) document.body.setAttribute("hx-headers", headers);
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
  /** Whether something typed could not be sent. */
  unsent = false;
  /** Whether the form shows something that the text could not take. */
  unwritten = false;
  #queue = Promise.resolve();
  #unanswered = 0;
  #timer = 0;
  /**
   * The field last typed in, until the text has it. Each keystroke makes a new one.
   * @type {{field: string}|null}
   */
  #typed = null;
  /** Whether the text has changed since the form and the canvas were drawn. */
  #ahead = false;
  /** @type {{text: string, at: string, kept?: string}|null} */
  #memory = null;
  #lastCause = "";
  /** The selection whose form is on the page. */
  #shownAt = "";
  #url;
  #listener;

  /** @param {string} url @param {string} text @param {string} at @param {Listener} listener */
  constructor(url, text, at, listener) {
    this.#url = url;
    this.#listener = listener;
    this.text = text;
    this.at = at;
  }

  /** @param {Change} change */
  change(change) {
    return this.#enqueue(async () => {
      while (await this.#catchUp()) {
        const { text } = this;
        const view = await this.#request(change);
        if (!view) return;
        if (this.text === text && !this.#typed) return this.#adopt(view, change);
        // The answer lacks what was typed meanwhile, so it is asked for again. YAML may have moved the nodes that it names.
        if (this.text !== text && change.action !== "guess") return;
      }
    });
  }

  /**
   * Something typed in a field of the form.
   * @param {string} field
   * @param {boolean} waits whether it is sent only with the next flush, and not after a pause
   */
  fill(field, waits) {
    this.#typed = { field };
    this.#flushSoon(!waits);
  }

  /**
   * Text typed in the YAML editor.
   * @param {string} text
   */
  type(text) {
    this.#remember("yaml");
    this.text = text;
    this.#ahead = true;
    this.#flushSoon(true);
  }

  /** Whether something typed in the form is not in the text yet. */
  isTyping() {
    return this.#typed !== null;
  }

  /** Sends what was typed, and resolves once every change so far has been answered. */
  flush() {
    return this.#enqueue(() => this.#catchUp());
  }

  /**
   * Undoes or redoes.
   * @param {boolean} back
   */
  travel(back) {
    return this.#enqueue(async () => {
      if (!(await this.#catchUp())) return;
      const [from, to] = back ? [this.past, this.future] : [this.future, this.past];
      if (!from.length) return;
      to.push({ text: this.text, at: this.at });
      Object.assign(this, from.pop());
      this.#lastCause = "";
      this.#ahead = true;
      await this.#catchUp();
    });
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

  /** @param {boolean} wanted */
  #flushSoon(wanted) {
    clearTimeout(this.#timer);
    this.#timer = wanted ? setTimeout(() => this.flush(), PAUSE) : 0;
    this.#listener.busy(this.#unanswered > 0 || wanted);
  }

  /** @param {() => Promise<unknown>} work */
  #enqueue(work) {
    this.#unanswered++;
    this.#flushSoon(false);
    this.#queue = this.#queue.then(work).catch(reportError).then(() => {
      this.#unanswered--;
      this.#listener.busy(this.#unanswered > 0 || this.#timer !== 0);
    });
    return this.#queue;
  }

  /** Makes the form show the text, and the text hold the form. False if the server did not answer. */
  async #catchUp() {
    if (this.unsent) await renewToken();
    while (this.#ahead || this.#typed) {
      const [text, typed] = [this.text, this.#typed];
      const change = typed && !this.#ahead ? { action: "form", from: typed.field, values: this.#listener.values() } : { action: "show" };
      const view = await this.#request(change);
      this.unsent = !view;
      if (!view) return false;
      if (this.text !== text) continue;
      this.#ahead = false;
      if (change.action === "form" ? this.#typed === typed : view.at !== this.#shownAt) this.#typed = null;
      this.#adopt(view, change);
    }
    return true;
  }

  /** @param {Change} change @returns {Promise<View|undefined>} */
  async #request(change) {
    const { text, at, variables } = this;
    const kept = change.action === "form" && this.#memory?.text === text && this.#memory.at === at ? this.#memory.kept : undefined;
    const response = this.readOnly
      ? await ask(`${this.#url}?${new URLSearchParams({ at: change.to ?? at, open: String(change.action === "open") })}`, {})
      : await post(this.#url, { text, at, kept, variables, change });
    return response?.json().catch(() => undefined);
  }

  /** @param {View} view @param {Change} change */
  #adopt(view, change) {
    const filled = change.action === "form";
    if (view.text !== this.text && !this.readOnly) this.#remember(filled ? `${this.at} ${change.from}` : "");
    if (filled && !view.notice) this.#memory = view;
    this.unwritten = filled && (view.unwritten || Boolean(view.notice));
    this.text = view.text;
    this.at = this.#shownAt = view.at;
    this.#listener.show(view, change, !this.#typed);
  }
}
