// Curves and points on a pair of axes.
import { bottomAxis, leftAxis, legend } from "page/guides.js";
import { faint, grey, ink, textWidth } from "page/pen.js";
import { circle, distance, line } from "page/shapes.js";
/** @import { Pen } from "page/pen.js" */

/** @typedef {{ at: XY, tip: string, hollow?: boolean }} Dot */
/** @typedef {{ name: string, colour: string, line: XY[], dots: Dot[], dashes?: number[] }} Curve */
/** `base` makes it logarithmic. @typedef {{ title: string, format: (value: number) => string, base?: number, ticks?: number[] }} Measure */
/** @typedef {{ title: string, x: Measure, y: Measure, curves: Curve[], marks?: { at: XY, label: string }[] }} Chart */

const colours = [
  "#1d6fb8",
  "#e8740c",
  "#2a9d5c",
  "#c81e4a",
  "#8250c4",
  "#14a3b5",
  "#8c5a3c",
  "#e069b4",
  "#a3a31a",
  "#223a5e",
];
export const mostCurves = colours.length;

/** @param {number} index */
export const colourOf = (index) => colours[index % colours.length];

/** A dashed line to compare with. @param {string} name @param {XY[]} points @returns {Curve} */
export const reference = (name, points) => ({
  name,
  colour: "#8a949e",
  line: points,
  dots: [],
  dashes: [5, 4],
});

/** At most `count` of them, evenly spread. @param {number[]} values @param {number} count */
const thinned = (values, count) =>
  values.filter((_, i) => i % Math.ceil(values.length / Math.max(count, 1)) === 0);

/** @param {number} base @param {number[]} multiples @param {number} low @param {number} high */
function roundValues(base, multiples, low, high) {
  const powers = d3.range(Math.floor(Math.log(low) / Math.log(base)), Math.log(high) / Math.log(base) + 1);
  return powers
    .flatMap((power) => multiples.map((each) => each * base ** power))
    .filter((value) => value >= low && value <= high);
}

/** @param {Measure} measure @param {number[]} values @param {XY} range @param {number} count of ticks */
function axisOf(measure, values, range, count) {
  const { base } = measure;
  const [least = 0, most = 1] = d3.extent(values);
  const smallest = d3.min(values.filter((value) => value > 0)) ?? 1;
  if (!base || least < 0 || most < 4 * smallest) {
    const scale = d3.scaleLinear(range).domain([Math.min(least, 0), most || 1]);
    if (measure.ticks) scale.domain([least - 0.5, most + 0.5]);
    else scale.nice(count);
    return { ...measure, scale, ticks: measure.ticks ? thinned(measure.ticks, count) : scale.ticks(count) };
  }
  const margin = (most / smallest) ** 0.04;
  const scale = least > 0 ? d3.scaleLog() : d3.scaleSymlog().constant(smallest / 2);
  scale.domain([least / margin, most * margin]).range(range);
  const multiples = base === 10 && most < 300 * smallest ? [1, 2, 5] : [1];
  const ticks = thinned(roundValues(base, multiples, smallest / margin, most * margin), count + 2);
  return { ...measure, scale, ticks: least > 0 ? ticks : [0, ...ticks] };
}

/** @param {Pen} pen @param {Chart} chart @param {number} top */
function drawAxes(pen, chart, top) {
  const points = chart.curves.flatMap((each) => [...each.line, ...each.dots.map((dot) => dot.at)]);
  const bottom = pen.height - 48;
  const y = axisOf(
    chart.y,
    points.map((at) => at[1]),
    [bottom, top],
    (bottom - top) / 60,
  );
  const plot = {
    left: 36 + Math.max(0, ...y.ticks.map((tick) => textWidth(y.format(tick), 13))),
    top,
    right: pen.width - 24,
    bottom,
  };
  const x = axisOf(
    chart.x,
    points.map((at) => at[0]),
    [plot.left, plot.right],
    (plot.right - plot.left) / 80,
  );
  pen.stroke(faint, 0.7, (path) =>
    y.ticks.forEach((tick) =>
      line(path, [plot.left, Number(y.scale(tick))], [plot.right, Number(y.scale(tick))]),
    ),
  );
  bottomAxis(pen, plot, x);
  leftAxis(pen, plot, y);
  /** @param {XY} at @returns {XY} */
  const placed = (at) => [Number(x.scale(at[0])), Number(y.scale(at[1]))];
  return { plot, placed };
}

/** Gaps in a line show the earlier ones that it would hide. @param {XY[][]} earlier @param {XY[]} points */
function dashesOver(earlier, points) {
  const hidden = earlier.filter(
    (other) => other.length === points.length && other.every((at, i) => distance(at, points[i]) < 2),
  );
  return hidden.length > 0 ? [9, 9 * hidden.length] : [];
}

/** @param {Pen} pen @param {Chart} chart @returns {import("page/figure.js").Explain} */
export function drawChart(pen, chart) {
  const { curves, marks = [] } = chart;
  pen.text(chart.title, [0, 12], { size: 17, bold: true });
  const keys = curves.filter((each) => each.name).map((each) => ({ dashes: [], ...each }));
  const { plot, placed } = drawAxes(pen, chart, legend(pen, keys, [0, 38]) + 12);
  const lines = curves.map((each) => each.line.map(placed));
  curves.forEach(({ colour, dashes }, i) =>
    pen.stroke(
      colour,
      dashes ? 1.5 : 2.5,
      (path) => line(path, ...lines[i]),
      dashes ?? dashesOver(lines.slice(0, i), lines[i]),
    ),
  );
  // Later points are smaller, so that curves which coincide can all be seen.
  for (const [i, { colour, dots }] of curves.entries()) {
    const radius = dots.length > 40 ? 2 : Math.max(6.5 - 1.8 * i, 2.5);
    for (const { at, hollow } of dots) {
      pen.fill(hollow ? "#fff" : colour, (path) => circle(path, placed(at), radius));
      pen.stroke(colour, 2, (path) => circle(path, placed(at), radius));
    }
  }
  marks.forEach(({ at, label }, i) => {
    const [x, y] = placed(at);
    const flipped = x + textWidth(label) > plot.right;
    pen.stroke(grey, 1, (path) => line(path, [x, y], [x, plot.bottom]), [2, 3]);
    pen.stroke(ink, 1.5, (path) => circle(path, [x, y], 8));
    pen.text(label, [x + (flipped ? -5 : 5), plot.bottom - 12 - 17 * (i % 3)], {
      size: 13,
      halo: true,
      anchor: flipped ? "end" : "start",
    });
  });
  const dots = curves.flatMap((each) => each.dots);
  return (point) =>
    dots
      .filter((dot) => distance(placed(dot.at), point) < 8)
      .slice(0, 4)
      .map((dot) => dot.tip)
      .join("\n\n");
}

/** In the order of their first items. @template T @param {T[]} items @param {(item: T) => unknown} keyOf @returns {T[][]} */
export function groups(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const found = new Map();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!found.get(key)?.push(item)) found.set(key, [item]);
  }
  return [...found.values()];
}
