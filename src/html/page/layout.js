// Where the nodes and links of a machine are drawn.
import { beside, between, circle, curve, distance, line, towards } from "page/shapes.js";
/** @import { Path, Pen } from "page/pen.js" */

/** Places whose nearest neighbours are about 1 apart. @typedef {{ places: XY[], bends?: boolean, bus?: XY[][] }} Plan */

/** Coordinates take turns to go across and down; later ones move whole blocks. @param {number[]} shape @returns {Plan} */
function nestedGrid(shape) {
  /** @type {XY[]} */
  let places = [[0, 0]];
  const sizes = [1, 1];
  for (const [dimension, extent] of shape.entries()) {
    const axis = dimension % 2;
    const step = sizes[axis] + (sizes[axis] > 1 ? 0.4 : 0);
    places = d3
      .range(extent)
      .flatMap((i) =>
        places.map(([x, y]) => /** @type {XY} */ (axis ? [x, y + i * step] : [x + i * step, y])),
      );
    sizes[axis] += step * (extent - 1);
  }
  return { places, bends: true };
}

/** @type {XY[]} */
const cubeEdges = [
  [2.3, 0],
  [0, 2.3],
  [1, -0.5],
  [0.5, 1],
];

/** @param {number} hosts @returns {Plan} */
function cube(hosts) {
  const sum = (/** @type {number} */ host, /** @type {number} */ axis) =>
    d3.sum(cubeEdges, (edge, bit) => ((host >> bit) & 1) * edge[axis]);
  return { places: d3.range(hosts).map((host) => [sum(host, 0), sum(host, 1)]) };
}

/** @param {number} hosts @returns {Plan} */
function round(hosts) {
  const radius = Math.max(hosts / (2 * Math.PI), 0.8);
  return { places: d3.range(hosts).map((host) => d3.pointRadial((2 * Math.PI * host) / hosts, radius)) };
}

/** Hosts on both sides of a cable, which winds through as many rows as it takes. @param {number} hosts @returns {Plan} */
function bus(hosts) {
  const across = hosts <= 16 ? Math.ceil(hosts / 2) : Math.ceil(Math.sqrt(hosts * 1.5));
  const cable = (/** @type {number} */ host) => 2.8 * Math.floor(host / across / 2);
  /** @type {XY[]} */
  const places = d3
    .range(hosts)
    .map((host) => [host % across, cable(host) + (Math.floor(host / across) % 2 ? 0.9 : -0.9)]);
  const turns = d3.range(0, hosts, 2 * across).flatMap((host, row) => {
    const ends = row % 2 ? [across - 0.4, -0.6] : [-0.6, across - 0.4];
    return ends.map((x) => /** @type {XY} */ ([x, cable(host)]));
  });
  return {
    places,
    bus: [turns, ...places.map((place, host) => /** @type {XY[]} */ ([place, [place[0], cable(host)]]))],
  };
}

/** @param {Machine} machine @returns {Plan} */
function springs({ nodes: count, links }) {
  const spacing = 30;
  const nodes = d3.range(count).map(() => ({ x: NaN, y: NaN }));
  const ticks = Math.min(300, Math.ceil(30_000 / count));
  d3.forceSimulation(nodes)
    .force("links", d3.forceLink(links.map(([source, target]) => ({ source, target }))).distance(spacing))
    .force("apart", d3.forceManyBody().strength(-120))
    .alphaDecay(1 - 0.001 ** (1 / ticks))
    .stop()
    .tick(ticks);
  return { places: nodes.map(({ x, y }) => [x / spacing, y / spacing]) };
}

/** @param {Machine} machine @returns {Plan} */
function planOf(machine) {
  const { kind, hosts, nodes, shape, links } = machine;
  const extents = shape.filter((extent) => extent > 1);
  if (kind === "bus") return bus(hosts);
  if (kind === "hypercube" && hosts <= 16) return cube(hosts);
  if (kind === "graph" && links.length > 0) return springs(machine);
  if (kind !== "graph" && kind !== "mesh" && extents.length === 1 && hosts <= 256) return round(hosts);
  if (extents.length > 1 || (kind === "mesh" && hosts <= 32)) return nestedGrid(extents);
  const side = Math.ceil(Math.sqrt(nodes));
  return { places: nestedGrid([side, side]).places.slice(0, nodes), bends: true };
}

/** @type {WeakMap<Machine, Plan>} */
const plans = new WeakMap();

/** @param {Machine} machine */
export const canDraw = (machine) => machine.names.length === machine.nodes;

/** @param {Machine} machine @param {number} node */
export const nodeName = (machine, node) => machine.names[node] ?? `host ${node}`;

export class Layout {
  /** @param {Machine} machine @param {Box} box */
  constructor(machine, box) {
    const plan = plans.get(machine) ?? planOf(machine);
    plans.set(machine, plan);
    const [[left, right], [top, bottom]] = [0, 1].map(
      (axis) => /** @type {XY} */ (d3.extent(plan.places, (at) => at[axis])),
    );
    const fit = Math.min(
      (box.right - box.left) / (right - left + 1.4),
      (box.bottom - box.top) / (bottom - top + 1.4),
    );
    const unit = Math.min(Math.max(fit, 0.1), 130);
    /** @param {XY} at @returns {XY} */
    const placed = ([x, y]) => [
      (box.left + box.right) / 2 + (x - (left + right) / 2) * unit,
      (box.top + box.bottom) / 2 + (y - (top + bottom) / 2) * unit,
    ];
    this.machine = machine;
    this.unit = unit;
    this.radius = Math.min(
      Math.max(unit * (machine.kind === "torus" || machine.kind === "mesh" ? 0.23 : 0.3), 1),
      22,
    );
    this.places = plan.places.map(placed);
    this.bus = plan.bus?.map((points) => points.map(placed));
    this.bends = plan.bends;
  }

  /** Links that would pass through other nodes bend around them. @param {number} a @param {number} b */
  control(a, b) {
    const [from, to] = [this.places[Math.min(a, b)], this.places[Math.max(a, b)]];
    const length = distance(from, to);
    return beside(
      from,
      to,
      this.bends && length > 1.5 * this.unit ? Math.min(length * 0.3, this.unit * 0.9) : 0,
    );
  }

  /** A curve along a link and `offset` to its left, between the rims of its nodes. @param {number} from @param {number} to @param {number} offset @returns {[XY, XY, XY]} */
  lane(from, to, offset) {
    const [a, b, control] = [this.places[from], this.places[to], this.control(from, to)];
    const [middle, side] = [between(a, b, 0.5), beside(a, b, offset)];
    /** @param {XY} at @returns {XY} */
    const shifted = ([x, y]) => [x + side[0] - middle[0], y + side[1] - middle[1]];
    return [
      shifted(towards(a, control, this.radius)),
      shifted(control),
      shifted(towards(b, control, this.radius)),
    ];
  }

  /** @param {Path} path */
  traceLinks(path) {
    for (const points of this.bus ?? []) line(path, ...points);
    for (const [a, b] of this.machine.links) curve(path, this.places[a], this.control(a, b), this.places[b]);
  }

  /** Hosts are round and switches square. @param {Path} path */
  traceNodes(path) {
    const side = this.radius * 1.3;
    this.places.forEach(([x, y], node) =>
      node < this.machine.hosts
        ? circle(path, [x, y], this.radius)
        : path.rect(x - side / 2, y - side / 2, side, side),
    );
  }

  /** @param {Pen} pen @param {(host: number) => string} colourOf */
  numberHosts(pen, colourOf) {
    const size = Math.min(this.radius * (this.machine.hosts > 100 ? 0.85 : 1.15), 15);
    if (size < 8) return;
    for (const host of d3.range(this.machine.hosts))
      pen.text(String(host), this.places[host], { anchor: "middle", size, colour: colourOf(host) });
  }

  /** -1 if there is none. @param {XY} point */
  nodeAt(point) {
    return this.places.findIndex((at) => distance(at, point) <= Math.max(this.radius, 3));
  }
}
