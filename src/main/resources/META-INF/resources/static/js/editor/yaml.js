// The YAML pane: Ace, coloured by editor.css, with the page's undo in place of its own.
import { present } from "../dom.js";

export class YamlPane {
  /** @type {Record<string, string>} */
  variables = {};
  #ace;
  #setting = false;

  /**
   * @param {HTMLTextAreaElement} source holds the first text, and is replaced
   * @param {{type: (text: string) => void, travel: (back: boolean) => void}} listener
   */
  constructor(source, listener) {
    ace.config.set("useStrictCSP", true);
    const holder = present(source.parentElement);
    source.remove();
    this.#ace = ace.edit(holder, {
      value: source.value,
      theme: { cssClass: "ace-ladle" },
      useWorker: false,
      tabSize: 2,
      wrap: true,
      newLineMode: "unix",
      readOnly: source.readOnly,
      showPrintMargin: false,
      showFoldWidgets: false,
      enableKeyboardAccessibility: true,
      textInputAriaLabel: source.ariaLabel,
      enableLiveAutocompletion: true,
      enableBasicAutocompletion: [{ triggerCharacters: ["{"], identifierRegexps: [/[\w.-]/], getCompletions: (_, session, at, prefix, done) => done(null, this.#complete(session.getLine(at.row), at.column)) }],
    });
    // The mode comes after useWorker, or it would start a worker that the page's policy forbids.
    this.#ace.session.setMode("ace/mode/yaml");
    this.#ace.renderer.setScrollMargin(6, 6);
    this.#ace.commands.addCommands([
      { name: "undo", bindKey: { win: "Ctrl-Z", mac: "Command-Z" }, exec: () => listener.travel(true) },
      { name: "redo", bindKey: { win: "Ctrl-Shift-Z|Ctrl-Y", mac: "Command-Shift-Z" }, exec: () => listener.travel(false) },
    ]);
    this.#ace.on("change", () => this.#setting || listener.type(this.#ace.getValue()));
    new ResizeObserver(() => this.#ace.resize()).observe(holder);
  }

  /** @param {import("./draft.js").View} view */
  show({ text, problems, variables }) {
    this.variables = variables;
    const { session } = this.#ace;
    const old = session.getValue();
    if (old !== text) {
      // Only what differs is replaced, so the cursor and scroll stay.
      let [start, tail] = [0, 0];
      while (start < old.length && old[start] === text[start]) start++;
      while (tail < Math.min(old.length, text.length) - start && old.at(-tail - 1) === text.at(-tail - 1)) tail++;
      const range = ace.Range.fromPoints(session.doc.indexToPosition(start), session.doc.indexToPosition(old.length - tail));
      this.#setting = true;
      session.replace(range, text.slice(start, text.length - tail));
      this.#setting = false;
    }
    session.setAnnotations(problems.map(({ line, message }) => ({ row: line - 1, text: message, type: "error" })));
  }

  /** @param {number} line @param {boolean} [focus] */
  goTo(line, focus = false) {
    this.#ace.resize(true);
    this.#ace.gotoLine(line, 0, false);
    this.#ace.scrollToLine(Math.max(0, line - 2), false, false);
    if (focus) this.#ace.focus();
  }

  /** @param {string} line @param {number} column */
  #complete(line, column) {
    if (!/(?<!\$)\$\{[\w.:-]*$/.test(line.slice(0, column))) return [];
    return Object.entries(this.variables).map(([name, value]) => ({ caption: name, value: line[column] === "}" ? name : `${name}}`, meta: value }));
  }
}
