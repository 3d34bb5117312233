// What the views of a run share: the visible times and tasks, the cursor and the chosen task.
import { box, button } from "page/controls.js";
import { timeUnit } from "page/format.js";
import { redraw } from "page/frame.js";
import { bottomAxis } from "page/guides.js";
import { contains } from "page/pen.js";
/** @import { Figure } from "page/figure.js" */
/** @import { Pen } from "page/pen.js" */
/** @import { Recording } from "page/recording.js" */

const mostZoom = 1e9;

/** @typedef {ReturnType<typeof focusOn>} Focus */

/** The cursor starts where the network is busiest. @param {Recording} run */
export function focusOn({ end, tasks, channels: { held, intervals, interval } }) {
  const loads = new Float64Array(intervals);
  for (let i = 0; i < held.length; i++) loads[i % intervals] += held[i];
  const most = d3.max(loads);
  const busiest = d3.range(intervals).filter((i) => loads[i] === most);
  return {
    end,
    taskCount: Math.max(tasks.count, 1),
    times: /** @type {XY} */ ([0, end]),
    tasks: /** @type {XY} */ ([0, Math.max(tasks.count, 1)]),
    cursor: most ? Math.min((busiest[busiest.length >> 1] + 0.5) * interval, end) : end / 2,
    task: 0,
    /** Its parts of the critical path stand out. */
    site: -1,
    showsMessages: true,
    showsPath: false,
    averages: false,
  };
}

/** The same margins everywhere, so that charts line up. @param {{ width: number, height: number }} size @param {number} top @returns {Box} */
export const timePlot = ({ width, height }, top) => ({
  left: 104,
  top,
  right: Math.max(width - 24, 105),
  bottom: Math.max(height - 24, top + 1),
});

/** Draws the axis, and returns its scale. @param {Pen} pen @param {Box} plot @param {Focus} focus */
export function timeAxis(pen, plot, { times }) {
  const scale = d3.scaleLinear().domain(times).range([plot.left, plot.right]);
  const [size, unit] = timeUnit(times[1]);
  const count = (plot.right - plot.left) / (100 + 8 * Math.log10(times[1] / (times[1] - times[0])));
  const number = d3
    .scaleLinear()
    .domain(times.map((time) => time / size))
    .tickFormat(count);
  bottomAxis(pen, plot, {
    scale,
    ticks: scale.ticks(count),
    format: (time) => `${number(time / size)} ${unit}`,
  });
  return /** @type {((time: number) => number) & typeof scale} */ (scale);
}

/** @param {Focus} focus @param {number} factor */
function zoomAtCursor(focus, factor) {
  const [from, to] = focus.times;
  const centre = focus.cursor >= from && focus.cursor <= to ? focus.cursor : (from + to) / 2;
  const length = Math.min(Math.max((to - from) / factor, focus.end / mostZoom), focus.end);
  const start = Math.min(Math.max(centre - length / 2, 0), focus.end - length);
  focus.times = [start, start + length];
}

/** @param {Focus} focus */
const showAll = (focus) => Object.assign(focus, { times: [0, focus.end], tasks: [0, focus.taskCount] });

/** Returns their row, for more controls. @param {Place} place @param {Recording} run @param {Focus} focus */
export function zoomControls(place, run, focus) {
  const controls = box(place, "controls");
  button(controls, "Zoom in", () => zoomAtCursor(focus, 2));
  button(controls, "Zoom out", () => zoomAtCursor(focus, 0.5));
  button(controls, "Whole run", () => showAll(focus));
  const { until } = run.data.detail;
  if (run.overview && until > 0)
    button(controls, "Part in full detail", () =>
      Object.assign(focus, { times: [0, until], tasks: [0, run.listed] }),
    );
  return controls;
}

/**
 * Lets the wheel and dragging on `element` change a range within 0 and `whole`. Returns what tells it the range.
 * @param {Place} element @param {"x" | "y"} axis @param {number} whole @param {number} most @param {(range: XY) => void} change
 */
export function zoomable(element, axis, whole, most, change) {
  const length = () => element.property(axis === "x" ? "clientWidth" : "clientHeight") || 1;
  const zoom = d3.zoom().scaleExtent([1, most]);
  zoom.on("zoom", () => {
    const { transform, sourceEvent } = d3.event;
    if (!(sourceEvent instanceof UIEvent)) return;
    const start = Math.max((-transform[axis] / transform.k / length()) * whole, 0);
    change([start, Math.min(start + whole / transform.k, whole)]);
    redraw();
  });
  element.call(zoom).on("dblclick.zoom", null);
  return (/** @type {XY} */ [from, to]) => {
    const shift = (-from / whole) * length();
    zoom.translateExtent([
      [0, 0],
      [element.property("clientWidth"), element.property("clientHeight")],
    ]);
    element.call(
      zoom.transform,
      d3.zoomIdentity
        .scale(whole / (to - from))
        .translate(axis === "x" ? shift : 0, axis === "y" ? shift : 0),
    );
  };
}

/** @param {Place} element @param {Box} at */
export function cover(element, at) {
  element.style("position", "absolute").style("left", `${at.left}px`).style("top", `${at.top}px`);
  element.style("width", `${at.right - at.left}px`).style("height", `${at.bottom - at.top}px`);
}

/** Gives a chart over time its zooming and its cursor. Returns what updates them. @param {Figure} figure @param {Focus} focus @param {number} top */
export function followTime(figure, focus, top) {
  const plot = () => timePlot({ width: figure.node.clientWidth, height: figure.node.clientHeight }, top);
  const scale = () => d3.scaleLinear().domain(focus.times).range([plot().left, plot().right]);
  const cursor = box(figure.element, "cursor");
  const area = box(figure.element, "times").style("cursor", "crosshair");
  const setZoom = zoomable(area, "x", focus.end, mostZoom, (times) => (focus.times = times));
  area.on("mousemove.cursor", () => {
    focus.cursor = scale().invert(d3.mouse(figure.node)[0]);
    redraw();
  });
  return () => {
    const x = Number(scale()(focus.cursor));
    cover(area, plot());
    cover(cursor.property("hidden", !contains(plot(), [x, top])), { ...plot(), left: x, right: x + 1 });
    setZoom(focus.times);
  };
}
