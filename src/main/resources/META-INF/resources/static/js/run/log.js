// A window on a run's log. It always holds one unbroken stretch, as chunks that know their offsets
// in the log's file, so it can page and stream from either end without a gap or a repeat.

import { data, element, present } from "../dom.js";
import { toastFailure } from "../page.js";

/**
 * @typedef {{time: string, level: string, task?: string, iteration?: number, output?: boolean, message: string}} Line
 * @typedef {{lines: Line[], from: number, to: number}} Stretch
 * @typedef {{box: HTMLElement, from: number, to: number}} Chunk
 */

const PAGE = 300;
const MOST_CHUNKS = 8;
const DRAW_MILLIS = 80;
const RETRY_MILLIS = 2000;
/** @type {Record<string, string>} */
const TONES = { warning: "warning", error: "failed" };
const clock = new Intl.DateTimeFormat(document.documentElement.lang, { timeStyle: "medium", hourCycle: "h23" });

export class Log {
  /** @type {Chunk[]} */
  #chunks = [];
  /** @type {EventSource|undefined} */
  #stream;
  #reading = new AbortController();
  #timer = 0;
  #route = "";
  #filter = "";

  /** @param {HTMLElement} frame */
  constructor(frame) {
    this.frame = frame;
    this.scroller = present(frame.querySelector(".log-scroll"));
    const parts = [...frame.querySelectorAll("[data-log-part]")].map((part) => [part.getAttribute("data-log-part"), part]);
    /** @type {Record<"earlier"|"lines"|"none"|"later"|"lost", HTMLElement> & {follow: HTMLInputElement}} */
    this.parts = Object.fromEntries(parts);
    const { earlier, later, follow } = this.parts;
    earlier.addEventListener("click", () => this.#earlier());
    later.addEventListener("click", () => this.#later());
    follow.addEventListener("change", () => follow.checked && (later.hidden ? this.#settle() : this.#tail()));
    let top = 0;
    this.scroller.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = this.scroller;
      const atEnd = scrollHeight - scrollTop - clientHeight < 4;
      if (atEnd || scrollTop < top) follow.checked = atEnd && later.hidden;
      top = scrollTop;
    });
  }

  /**
   * @param {string|undefined} route the run's, in the API; none closes the log
   * @param {string} filter a query
   */
  open(route = "", filter = "") {
    if (route === this.#route && filter === this.#filter) return;
    [this.#route, this.#filter] = [route, filter];
    this.frame.hidden = !route;
    if (route) this.#tail();
    else this.#stop();
  }

  get #last() {
    return present(this.#chunks.at(-1));
  }

  /**
   * @param {string} part
   * @param {Record<string, number>} parameters
   */
  #address(part, parameters) {
    const query = new URLSearchParams(this.#filter);
    query.set("language", document.documentElement.lang);
    Object.entries(parameters).forEach(([name, value]) => query.set(name, String(value)));
    return `${this.#route}/${part}?${query}`;
  }

  /**
   * @param {Record<string, number>} parameters
   * @returns {Promise<Stretch|null>} null if it failed or was overtaken
   */
  async #read(parameters) {
    this.#reading.abort();
    const { signal } = (this.#reading = new AbortController());
    let status = 0;
    try {
      const answer = await fetch(this.#address("log", { ...parameters, limit: PAGE }), { signal });
      status = answer.status;
      if (answer.ok) return await answer.json();
    } catch {
      // Told below, like a refusal.
    }
    if (!signal.aborted) toastFailure(status);
    return null;
  }

  async #tail() {
    this.#stop();
    const reading = this.#read({});
    const { signal } = this.#reading;
    const stretch = await reading;
    if (!stretch) {
      if (!signal.aborted) this.#timer = setTimeout(() => this.#tail(), RETRY_MILLIS);
      return;
    }
    this.parts.lines.replaceChildren();
    this.#chunks = [];
    this.parts.follow.checked = this.parts.later.hidden = true;
    this.#append(stretch);
    this.#listen();
  }

  async #earlier() {
    this.parts.follow.checked = false;
    const first = this.#chunks[0];
    const stretch = await this.#read({ before: first.from });
    if (!stretch || first !== this.#chunks[0]) return;
    this.#holding(first, () => {
      this.#chunks.unshift(this.#chunk({ ...stretch, to: first.from }));
      this.parts.lines.prepend(this.#chunks[0].box);
      if (this.#chunks.length > MOST_CHUNKS) {
        this.#chunks.pop()?.box.remove();
        this.#pause();
      }
      this.#settle();
    });
  }

  async #later() {
    const stretch = await this.#read({ after: this.#last.to });
    if (!stretch) return;
    this.parts.later.hidden = stretch.lines.length < PAGE;
    this.#holding(this.#last, () => this.#append(stretch));
    if (this.parts.later.hidden) this.#listen();
  }

  /** Streams the lines after the last chunk. After a break, the browser asks from its last event. */
  #listen() {
    const stream = (this.#stream = new EventSource(this.#address("events", { after: this.#last.to })));
    const { lost, follow } = this.parts;
    /** @type {MessageEvent[]} */
    let arrived = [];
    const draw = () => {
      const events = arrived;
      arrived = [];
      if (!events.length) return;
      // Nobody reads this fast. The end is quicker to fetch, and what lies before it can be paged to.
      if (events.length > PAGE) return follow.checked ? this.#tail() : this.#pause();
      if (!follow.checked && this.#chunks.length >= MOST_CHUNKS) return this.#pause();
      this.#append({ lines: events.map((event) => JSON.parse(event.data)), from: this.#last.to, to: Number(present(events.at(-1)).lastEventId) });
    };
    stream.addEventListener("log", (event) => {
      if (arrived.push(event) === 1) this.#timer = setTimeout(draw, DRAW_MILLIS);
    });
    stream.addEventListener("end", () => stream.close());
    stream.addEventListener("open", () => (lost.hidden = true));
    stream.addEventListener("error", () => {
      lost.hidden = false;
      // An answer such as a proxy's 502 makes the browser give up.
      if (stream.readyState === EventSource.CLOSED) {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#listen(), RETRY_MILLIS);
      }
    });
  }

  #stop() {
    this.#stream?.close();
    this.#reading.abort();
    clearTimeout(this.#timer);
    this.parts.lost.hidden = true;
  }

  /** Leaves what follows the last chunk for the reader to ask for. */
  #pause() {
    this.#stream?.close();
    clearTimeout(this.#timer);
    this.parts.later.hidden = false;
    this.parts.lost.hidden = true;
  }

  /** @param {Stretch} stretch */
  #append(stretch) {
    const chunk = this.#chunk(stretch);
    const last = this.#chunks.at(-1);
    if (last && last.box.childElementCount + stretch.lines.length <= PAGE) {
      last.box.append(...chunk.box.children);
      last.to = chunk.to;
    } else {
      this.#chunks.push(chunk);
      this.parts.lines.append(chunk.box);
    }
    if (this.#chunks.length > MOST_CHUNKS) this.#chunks.shift()?.box.remove();
    this.#settle();
  }

  #settle() {
    const { earlier, none, follow, lines } = this.parts;
    earlier.hidden = this.#chunks[0].from === 0;
    none.hidden = Boolean(lines.querySelector(".log-line"));
    if (follow.checked) this.scroller.scrollTop = this.scroller.scrollHeight;
  }

  /**
   * Keeps a chunk where the reader sees it through a change above it.
   * @param {Chunk} chunk
   * @param {() => void} change
   */
  #holding({ box }, change) {
    const before = box.getBoundingClientRect().top;
    change();
    this.scroller.scrollTop += box.getBoundingClientRect().top - before;
  }

  /**
   * @param {Stretch} stretch
   * @returns {Chunk}
   */
  #chunk({ lines, from, to }) {
    return { box: element("div", "", ...lines.map((line) => this.#line(line))), from, to };
  }

  /** @param {Line} line */
  #line({ time, level, task, iteration, output, message }) {
    const moment = element("time", "", clock.format(new Date(time)));
    moment.title = time;
    moment.setAttribute("datetime", time);
    const text = element("span", "");
    if (task) text.append(element("span", "from", iteration ? `${task} #${iteration}` : task), " ");
    if (level in TONES) text.append(element("b", "", data(this.frame, level)), " ");
    text.append(element("span", output || level in TONES ? "message" : "message remark", message));
    return element("div", `log-line ${TONES[level] ?? ""}`, moment, text);
  }
}
