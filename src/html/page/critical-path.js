// The critical path, summed by source line.
import { activities, heldUp } from "page/activity.js";
import { box, note, on, swatch, table } from "page/controls.js";
import * as format from "page/format.js";
/** @import { Focus } from "page/focus.js" */
/** @import { Recording } from "page/recording.js" */

const mostLines = 200;
const [computing, ready, sending, waiting, control, sleeping] = activities;

/** In the order of the data. */
const parts = [
  computing,
  ready,
  { name: "ts", colour: "#f7cf6b" },
  { ...sending, name: "transfer" },
  { name: "hops", colour: "#8c5a3c" },
  heldUp,
  control,
  sleeping,
  waiting,
];

/** @param {Place} row @param {Recording} run @param {PathLine} line */
function fillRow(row, { data, path }, line) {
  const { call, place, code } = data.sites[line.site];
  row.append("td").text(format.percent(line.time / path.length));
  row.append("td").text(format.roughTime(line.time));
  const bar = box(row.append("td"), "bar");
  parts.forEach(({ name, colour }, i) =>
    bar
      .append("span")
      .attr("title", `${name} ${format.roughTime(line.parts[i])}`)
      .style("background", colour)
      .style("width", `${(100 * line.parts[i]) / path.lines[0].time}%`),
  );
  const [hasWork, hasCall] = [line.parts.slice(0, 2), line.parts.slice(2)].map(
    (times) => d3.sum(times) > line.time / 100,
  );
  row.append("td").text(hasWork ? `work before ${hasCall ? "and time in " : ""}${call || "the end"}` : call);
  row.append("td").text(place);
  row.append("td").append("code").text(code);
}

/** @param {Place} place @param {Recording} run @param {Focus} focus */
export function pathLines(place, run, focus) {
  const { lines, length, start } = run.path;
  const totals = box(place, "controls");
  totals.append("b").text(`Critical path: ${format.time(length)}`);
  parts.forEach(({ name, colour }, i) => {
    const time = d3.sum(lines, (line) => line.parts[i]);
    if (time > length / 2000)
      swatch(totals.append("span"), colour, `${name} ${format.percent(time / length)}`);
  });
  const body = table(place, ["share", "time", "", "call", "place", ""]);
  const rows = lines.slice(0, mostLines).map((line) => {
    const row = on(
      body.append("tr"),
      "click",
      () => (focus.site = focus.site === line.site ? -1 : line.site),
    );
    fillRow(row, run, line);
    return row;
  });
  note(
    place,
    format.joined(
      " ",
      "Only time on this path can shorten the run. Click a line to find it above.",
      lines.length > mostLines && `These are the first ${mostLines} of ${format.count(lines.length)} lines.`,
      start > 0 && `The path is drawn from ${format.roughTime(start)} on; the table covers all of it.`,
    ),
  );
  return () => rows.forEach((row, i) => row.classed("chosen", lines[i].site === focus.site));
}
