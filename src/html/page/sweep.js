// The report of `hopsim sweep`.
import { box, checkbox, menu, note, pageNames } from "page/controls.js";
import { Figure } from "page/figure.js";
import * as format from "page/format.js";
import { showHeading, showTabs, textView } from "page/frame.js";
import { colourOf, drawChart, groups, mostCurves, reference } from "page/line-chart.js";
/** @import { Chart, Measure } from "page/line-chart.js" */

/** @typedef {Measure & { of: (row: SweepRow) => number | null | undefined, ideal?: (row: SweepRow) => number }} Quantity */
/** What is along the bottom, and the rows of each curve. @typedef {Measure & { of: (row: SweepRow) => number, series: SweepRow[][], column?: number }} Variable */

/** @param {SweepRow} row */
const idealSpeedup = (row) => Number(row.speedup) / Number(row.efficiency);

/** @type {Quantity} */
const time = { title: "Time", format: format.roughTime, base: 10, of: (row) => row.time };
/** @type {Quantity} */
const speedup = {
  title: "Speed-up",
  format: format.figure,
  base: 2,
  of: (row) => row.speedup,
  ideal: idealSpeedup,
};
/** @type {Quantity} */
const efficiency = {
  title: "Efficiency",
  format: d3.format(".1~%"),
  of: (row) => row.efficiency,
  ideal: () => 1,
};

/** @param {string} title @returns {Quantity} */
const record = (title) => ({
  title,
  format: d3.format(".4~g"),
  of: (row) => (Object.hasOwn(row.records, title) ? row.records[title] : null),
});

/** Values that are not plain numbers are spread evenly. @param {SweepData} data @param {number} column @returns {Variable} */
function columnVariable({ columns, rows }, column) {
  const values = [...new Set(rows.map((row) => row.values[column]))];
  const series = groups(rows, (row) => [row.platform, row.hosts, row.values.filter((_, i) => i !== column)]);
  const common = { title: columns[column], series, column };
  if (values.every((value) => Number.isFinite(Number(value))))
    return { ...common, format: format.figure, base: 2, of: (row) => Number(row.values[column]) };
  const indices = new Map(values.map((value, i) => [value, i]));
  return {
    ...common,
    format: (i) => format.shortened(values[i], 14),
    ticks: d3.range(values.length),
    of: (row) => Number(indices.get(row.values[column])),
  };
}

/** Those along which there is a curve to draw. @param {SweepData} data @returns {Variable[]} */
function variablesOf(data) {
  /** @type {Variable} */
  const processors = {
    title: "processors",
    format: (value) => (Number.isInteger(value) ? format.count(value) : ""),
    base: 2,
    of: (row) => row.processors,
    series: groups(data.rows, (row) => row.series),
  };
  const all = [processors, ...data.columns.map((_, column) => columnVariable(data, column))];
  const useful = all.filter(({ series }) => series.some((rows) => rows.length > 1));
  return useful.length > 0 ? useful : [processors];
}

/** @param {SweepData} data @param {SweepRow} row */
const settingsOf = ({ columns }, row) => [
  row.platform,
  format.countOf(row.hosts, "host"),
  ...columns.map((name, i) => `${name}=${row.values[i]}`),
];

/** What is the same along each curve, but not on all of them. @param {SweepData} data @param {SweepRow[][]} series */
function namesOf(data, series) {
  const settings = series.map((rows) => rows.map((row) => settingsOf(data, row)));
  const tellsApart = settings[0][0].map(
    (first, i) =>
      settings.every((rows) => rows.every((row) => row[i] === rows[0][i])) &&
      settings.some(([row]) => row[i] !== first),
  );
  return settings.map(([row]) => row.filter((_, i) => tellsApart[i]).join(", "));
}

/** @param {SweepData} data @param {Variable} x @param {Quantity} y @param {number} page @returns {Chart} */
function chartOf(data, x, y, page) {
  const names = namesOf(data, x.series).slice(page * mostCurves);
  const series = x.series
    .slice(page * mostCurves, (page + 1) * mostCurves)
    .map((rows) => rows.filter((row) => y.of(row) != null).sort((a, b) => x.of(a) - x.of(b)));
  const curves = series.map((rows, i) => {
    const dots = rows.map((row) => ({
      at: /** @type {XY} */ ([x.of(row), y.of(row)]),
      tip: `${settingsOf(data, row).join(", ")}\n${y.title}: ${y.format(Number(y.of(row)))}`,
    }));
    return { name: names[i], colour: colourOf(i), line: dots.map((dot) => dot.at), dots };
  });
  const { ideal } = y;
  const ideals =
    ideal && x.column === undefined
      ? groups(
          series.map((rows) =>
            rows.map((row) => /** @type {XY} */ ([x.of(row), Number(ideal(row).toPrecision(9))])),
          ),
          String,
        )
      : [];
  return {
    title: y.title,
    x,
    y: { ...y, title: "" },
    curves: [...curves, ...ideals.map(([points], i) => reference(i === 0 ? "ideal" : "", points))],
  };
}

/** @param {SweepData} data @param {Quantity[]} quantities @param {boolean} sideBySide or else one at a time @returns {View} */
const chartsView = (data, quantities, sideBySide) => (place) => {
  const variables = variablesOf(data);
  const controls = box(place, "controls");
  const quantity = menu(controls, "Show", sideBySide ? [] : quantities.map((each) => each.title));
  const variable = menu(
    controls,
    "Against",
    variables.map((each) => each.title),
  );
  const pagers = variables.map(() => controls.append("span"));
  const pages = variables.map(({ series }, i) =>
    menu(pagers[i], "Series", pageNames(series.length, mostCurves)),
  );
  const options = { logarithmic: true };
  checkbox(controls, "logarithmic axes", options, "logarithmic");
  /** @template {Measure} M @param {M} measure */
  const scaled = (measure) => (options.logarithmic ? measure : { ...measure, base: undefined });
  const row = box(place, "row").style("max-height", sideBySide && quantities.length > 1 ? "36vw" : "none");
  const figures = (sideBySide ? quantities : quantities.slice(0, 1)).map(
    ({ title }, i) =>
      new Figure(row, sideBySide ? title.toLowerCase() : "records", (pen) =>
        drawChart(
          pen,
          chartOf(
            data,
            scaled(variables[variable()]),
            scaled(quantities[i + quantity()]),
            pages[variable()](),
          ),
        ),
      ),
  );
  const unfinished = data.rows.filter((each) => each.time === undefined).length;
  if (unfinished > 0)
    note(place, `Left out: ${format.countOf(unfinished, "point")} that did not finish. See the table.`);
  return () => {
    pagers.forEach((pager, i) => pager.property("hidden", i !== variable()));
    figures.forEach((figure) => figure.update(quantity(), variable(), pages[variable()](), options));
  };
};

/** @param {SweepData} data */
export function showSweep(data) {
  const compares = data.rows.some((row) => (row.speedup ?? 1) !== 1 || (row.efficiency ?? 1) !== 1);
  const records = [...new Set(data.rows.flatMap((row) => Object.keys(row.records)))].map(record);
  showHeading(data.title, `a sweep of ${format.countOf(data.rows.length, "point")}`);
  showTabs({
    Charts: chartsView(data, compares ? [time, speedup, efficiency] : [time], true),
    ...(records.length > 0 && { Records: chartsView(data, records, false) }),
    Table: textView(data.text),
  });
}
