// The report of `hopsim compare`.
import { box, menu, note } from "page/controls.js";
import { Figure } from "page/figure.js";
import * as format from "page/format.js";
import { showHeading, showTabs, textView } from "page/frame.js";
import { colourOf, drawChart, groups, reference } from "page/line-chart.js";
import { stepsView } from "page/steps.js";
/** @import { Chart, Curve, Measure } from "page/line-chart.js" */

/** An algorithm along the bottom axis. @typedef {{ series: ComparedSeries, points: [x: number, point: ComparedPoint][], formula: [number, number | null][] }} Track */
/** @typedef {{ name: string, x: Measure, tracks: () => Track[] }} Cut */

/** @type {Measure} */
const sizeAxis = { title: "size of a block, m", format: format.bytes, base: 2 };
/** @type {Measure} */
const hostsAxis = {
  title: "hosts, P",
  format: (value) => (Number.isInteger(value) ? format.count(value) : ""),
  base: 2,
};

/** @param {CompareData} data @param {Variant} variant */
const settingsOf = ({ columns }, { values }) => columns.map((name, i) => `${name}=${values[i]}`);

/** @param {CompareData} data @param {Variant} variant */
const nameOf = (data, variant) => [variant.description, ...settingsOf(data, variant)].join(", ");

/** @param {ComparedSeries} series @param {Track["points"]} points @param {Track["formula"]} [formula] @returns {Track} */
const trackOf = (series, points, formula = points.map(([x, point]) => [x, point.formula])) => ({
  series,
  points,
  formula: formula.sort((a, b) => a[0] - b[0]),
});

/** One for each platform. @param {CompareData} data @param {string} operation @returns {Cut[]} */
function cutsBySize(data, operation) {
  return data.variants.map((variant) => ({
    name: nameOf(data, variant),
    x: sizeAxis,
    tracks: () =>
      variant.series
        .filter((series) => series.operation === operation)
        .map((series) =>
          trackOf(
            series,
            series.points.map((point) => [point.bytes, point]),
            series.curve,
          ),
        ),
  }));
}

/** One for each size and family of platforms that differ only in their hosts. @param {CompareData} data @param {string} operation @returns {Cut[]} */
function cutsByHosts(data, operation) {
  const families = groups(data.variants, (variant) => variant.values).filter((family) => family.length > 1);
  return families.flatMap((family) => {
    const all = family.flatMap(({ hosts, series }) =>
      series.filter((each) => each.operation === operation).map((each) => ({ hosts, series: each })),
    );
    return all[0].series.points.map(({ bytes }, size) => ({
      name: [`m = ${format.bytes(bytes)}`, ...settingsOf(data, family[0])].join(", "),
      x: hostsAxis,
      tracks: () =>
        groups(all, ({ series }) => series.algorithm).map((same) =>
          trackOf(
            same[same.length - 1].series,
            same.map(({ hosts, series }) => [hosts, series.points[size]]),
          ),
        ),
    }));
  });
}

/** @param {[number, number | null][]} points */
const known = (points) => /** @type {XY[]} */ (points.filter(([, y]) => y !== null));

/** @param {string} algorithm @param {ComparedPoint} point */
function explain(algorithm, { bytes, simulated, formula, failedAssumptions, contention }) {
  return format.joined(
    "\n",
    `${algorithm}, m = ${format.bytes(bytes)}`,
    `simulated ${format.time(Number(simulated))}`,
    formula !== null && `formula ${format.time(formula)}`,
    ...failedAssumptions.map((failure) => `${algorithm} ${failure}`),
    simulated !== formula && contention && `most contention: ${contention}`,
  );
}

/** @param {Track} track @param {number} index @returns {Curve} */
function curveOf({ series, points, formula }, index) {
  const dots = points
    .filter(([, point]) => point.simulated !== null)
    .map(([x, point]) => ({
      at: /** @type {XY} */ ([x, point.simulated]),
      hollow: point.failedAssumptions.length > 0,
      tip: explain(series.algorithm, point),
    }));
  return {
    name: format.joined(": ", series.algorithm, series.symbols),
    colour: colourOf(index),
    line: known(formula),
    dots,
  };
}

/** Where another formula becomes the least, by interpolation. @param {Track[]} tracks @param {Measure} axis */
function crossovers(tracks, axis) {
  const times = tracks.map(({ formula }) => new Map(known(formula)));
  const xs = [...new Set(times.flatMap((each) => [...each.keys()]))].sort(d3.ascending);
  const time = (/** @type {number} */ track, /** @type {number} */ x) => times[track].get(x) ?? Infinity;
  const least = (/** @type {number} */ x) =>
    Number(d3.scan(d3.range(tracks.length), (a, b) => d3.ascending(time(a, x), time(b, x))));
  const marks = [];
  let leader = least(xs[0]);
  for (const [left, right] of d3.pairs(xs)) {
    const next = least(right);
    const [lead, lag] = [time(next, left) - time(leader, left), time(leader, right) - time(next, right)];
    if (!(lag > 0)) continue;
    if (Number.isFinite(lead + lag) && (lead > 0 || left > xs[0])) {
      const at = /** @type {XY} */ (
        d3.interpolateArray([left, time(next, left)], [right, time(next, right)])(lead / (lead + lag))
      );
      const from = axis === hostsAxis ? `${right} hosts` : `≈ ${format.bytes(Math.round(at[0]))}`;
      marks.push({ at, label: `${tracks[next].series.algorithm} from ${from}` });
    }
    leader = next;
  }
  return marks;
}

/** @param {Cut} cut @returns {Chart} */
function chartOf({ name, x, tracks: tracksOf }) {
  const tracks = tracksOf();
  const bounds = tracks.flatMap(({ points }) => known(points.map(([at, point]) => [at, point.lowerBound])));
  return {
    title: `${tracks[0].series.description}: ${name}`,
    x,
    y: { title: "time", format: format.roughTime, base: 10 },
    curves: [
      ...tracks.map(curveOf),
      reference(
        "lower bound",
        [...new Map(bounds)].filter(([, y]) => y > 0).sort((a, b) => a[0] - b[0]),
      ),
    ],
    marks: crossovers(tracks, x),
  };
}

/** @param {CompareData} data @param {ComparedSeries} series @returns {View} */
const operationView =
  (data, { operation, points }) =>
  (place) => {
    const [bySize, byHosts] = [cutsBySize(data, operation), cutsByHosts(data, operation)];
    const cuts = points.length > 1 ? [...bySize, ...byHosts] : [...byHosts, ...bySize];
    const cut = menu(
      box(place, "controls"),
      "Show",
      cuts.map(({ name, x }) => `${name}, against ${x === sizeAxis ? "size" : "hosts"}`),
    );
    const figure = new Figure(place, operation, (pen) => drawChart(pen, chartOf(cuts[cut()])));
    note(
      place,
      "Lines are formulas and points are simulated. A point is hollow where the platform does not meet the formula's assumptions. A ring marks where another formula becomes the least. The table explains the symbols.",
    );
    return () => figure.update(cut());
  };

/** @param {CompareData} data */
export function showComparison(data) {
  const { variants } = data;
  const operations = groups(variants[0].series, (series) => series.operation).map(([series]) => series);
  showHeading(
    data.title,
    variants.length > 1 ? format.countOf(variants.length, "platform") : variants[0].description,
  );
  showTabs({
    ...Object.fromEntries(operations.map((series) => [series.operation, operationView(data, series)])),
    Steps: stepsView(variants, (variant) => nameOf(data, variant)),
    Table: textView(data.text),
  });
}
