// Where nodes stand and how hops bend.

/** @typedef {{x: number, y: number}} Point */

export const TILE = 52;
const COLUMN = 136;
const ROW = 104;

/**
 * Each node's place: its own if it has one, else dagre's, kept beside the neighbours that were moved.
 *
 * @param {import("./graph.js").Drawing} drawing
 * @returns {Map<string, Point>}
 */
export function place({ nodes, hops }) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", ranksep: COLUMN - TILE, nodesep: ROW - TILE, edgesep: ROW });
  nodes.forEach((node) => graph.setNode(node.key, { width: TILE, height: TILE }));
  hops.forEach((hop) => graph.setEdge(hop.from, hop.to, {}));
  if (nodes.length) dagre.layout(graph);

  /** @type {Map<string, Point>} */
  const places = new Map();
  nodes.forEach(({ key, at }) => at && places.set(key, at));
  const anyMoved = places.size > 0;
  for (const { key } of nodes.filter((node) => !node.at).sort((a, b) => graph.node(a.key).x - graph.node(b.key).x)) {
    let { x, y } = graph.node(key);
    const neighbour = [...graph.predecessors(key), ...graph.successors(key)].find((each) => places.has(each));
    const beside = neighbour && places.get(neighbour);
    if (anyMoved && beside) {
      x += beside.x - graph.node(neighbour).x;
      y += beside.y - graph.node(neighbour).y;
    }
    while ([...places.values()].some((other) => Math.abs(other.x - x) < COLUMN * 0.7 && Math.abs(other.y - y) < ROW * 0.8)) {
      y += ROW;
    }
    places.set(key, { x, y });
  }
  return places;
}

/**
 * How far a hop must bow to clear the nodes in its way.
 *
 * @param {Point} from
 * @param {Point} to
 * @param {Iterable<Point>} nodes
 */
export function detour(from, to, nodes) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  for (const { x, y } of nodes) {
    const along = ((x - from.x) * dx + (y - from.y) * dy) / length;
    const aside = ((y - from.y) * dx - (x - from.x) * dy) / length;
    if (along > 1 && along < length - 1 && Math.abs(aside) < TILE * 0.7) {
      return (aside < -1 ? 1 : -1) * TILE * 2.4;
    }
  }
  return 0;
}
