// The parts of the console's libraries that its scripts use, for checking them with tsc.

interface HTMLElement {
  showPopover(): void;
  hidePopover(): void;
}

interface GraphPoint {
  x: number;
  y: number;
}

declare const dagre: {
  graphlib: { Graph: new () => DagreGraph };
  layout(graph: DagreGraph): void;
};

interface DagreGraph {
  setGraph(options: { rankdir: string; ranksep: number; nodesep: number; edgesep: number }): void;
  setNode(key: string, size: { width: number; height: number }): void;
  setEdge(from: string, to: string, label: object): void;
  node(key: string): GraphPoint;
  predecessors(key: string): string[];
  successors(key: string): string[];
}

declare function cytoscape(options: { container: HTMLElement } & Record<string, unknown>): Cytoscape;

interface Cytoscape {
  on(events: string, listener: () => void): void;
  pan(): GraphPoint;
  zoom(): number;
  width(): number;
  height(): number;
  resize(): void;
  viewport(view: { zoom: number; pan: GraphPoint }): void;
  style(rules: { selector: string; style: Record<string, string | number> }[]): void;
  add(elements: { data: Record<string, string>; position?: GraphPoint; classes?: string }[]): void;
  elements(): { remove(): void; boundingBox(): { x1: number; y1: number; w: number; h: number } };
  nodes(): { map<T>(each: (node: CytoscapeElement) => T): T[] };
  $id(id: string): CytoscapeElement;
}

interface CytoscapeElement {
  position(): GraphPoint;
  position(to: GraphPoint): void;
  renderedPosition(): GraphPoint | undefined;
  midpoint(): GraphPoint;
  source(): CytoscapeElement;
  target(): CytoscapeElement;
  isLoop(): boolean;
  codirectedEdges(): { indexOf(edge: CytoscapeElement): number };
  data(name: string, value: number): CytoscapeElement;
  toggleClass(name: string, on: boolean): void;
}

declare const ace: {
  config: { set(name: string, value: boolean): void };
  edit(holder: HTMLElement, options: { enableBasicAutocompletion: AceCompleter[] } & Record<string, unknown>): AceEditor;
  Range: { fromPoints(start: AcePoint, end: AcePoint): object };
};

interface AcePoint {
  row: number;
  column: number;
}

interface AceCompleter {
  triggerCharacters: string[];
  identifierRegexps: RegExp[];
  getCompletions(editor: AceEditor, session: AceSession, at: AcePoint, prefix: string, done: (error: null, found: object[]) => void): void;
}

interface AceSession {
  doc: { indexToPosition(index: number): AcePoint };
  getValue(): string;
  getLine(row: number): string;
  setMode(mode: string): void;
  replace(range: object, text: string): void;
  setAnnotations(marks: { row: number; text: string; type: string }[]): void;
}

interface AceEditor {
  session: AceSession;
  renderer: { setScrollMargin(top: number, bottom: number): void };
  commands: { addCommands(commands: { name: string; bindKey: { win: string; mac: string }; exec(): void }[]): void };
  on(event: string, listener: () => void): void;
  getValue(): string;
  resize(now?: boolean): void;
  focus(): void;
  gotoLine(line: number, column: number, animate: boolean): void;
  scrollToLine(row: number, centre: boolean, animate: boolean): void;
}
