// The report of `hopsim run`.
import { callsView } from "page/calls.js";
import { box, checkbox, note } from "page/controls.js";
import { pathLines } from "page/critical-path.js";
import { focusOn, zoomControls } from "page/focus.js";
import * as format from "page/format.js";
import { showHeading, showTabs, textView, together } from "page/frame.js";
import { matrixView } from "page/matrix.js";
import { busiestChannels, network } from "page/network.js";
import { channelsView, processesView } from "page/processes.js";
import { Recording } from "page/recording.js";
import { spaceTime } from "page/space-time.js";
import { troubleView } from "page/trouble.js";
import { taskTotals, utilisation } from "page/utilisation.js";
/** @import { Focus } from "page/focus.js" */

/** @param {Recording} run @param {Focus} focus @returns {View} */
const spaceTimeView = (run, focus) => (place) => {
  Object.assign(focus, { showsPath: false, showsMessages: true, averages: false });
  const controls = zoomControls(place, run, focus);
  checkbox(controls, "messages", focus, "showsMessages");
  checkbox(controls, "critical path", focus, "showsPath");
  const row = box(place, "row");
  const charts = box(row, "column wide");
  return together(
    spaceTime(charts, run, focus),
    utilisation(box(charts, "column low"), run, focus, false),
    network(box(row, "column"), run, focus),
  );
};

/** @param {Recording} run @param {Focus} focus @returns {View} */
const utilisationView = (run, focus) => (place) => {
  zoomControls(place, run, focus);
  return together(utilisation(place, run, focus, true), taskTotals(place, run));
};

/** @param {Recording} run @param {Focus} focus @returns {View} */
const networkView = (run, focus) => (place) => {
  checkbox(zoomControls(place, run, focus), "average over the visible time", focus, "averages");
  const row = box(place, "row");
  return together(
    network(box(row, "column wide"), run, focus),
    busiestChannels(box(row, "column"), run, focus),
    utilisation(box(place, "column low"), run, focus, true),
  );
};

/** @param {Recording} run @param {Focus} focus @returns {View} */
const pathView = (run, focus) => (place) => {
  Object.assign(focus, { showsPath: true, showsMessages: false });
  checkbox(zoomControls(place, run, focus), "messages", focus, "showsMessages");
  return together(
    spaceTime(box(place, "column").style("flex-grow", 1.6), run, focus),
    pathLines(box(place, "column"), run, focus),
  );
};

/** What a large run lacks. @param {Recording} run */
function aggregation({ overview, listed, data }) {
  if (!overview) return "";
  const { until } = data.detail;
  const part = format.joined(
    " of ",
    until < data.time && `the first ${format.roughTime(until)}`,
    listed < data.tasks.count && `the first ${format.count(listed)} tasks`,
  );
  return format.joined(
    " ",
    `This run is large, so it is aggregated. Single calls and messages are kept for ${part}; the rest is averaged over ${format.roughTime(overview.end / overview.intervals)}${overview.group > 1 ? ` and ${overview.group} tasks` : ""}.`,
    overview.end < data.time &&
      `The recording was full at ${format.roughTime(overview.end)}: only link loads and the critical path go on.`,
  );
}

/** @param {RunData} data */
export function showRun(data) {
  const run = new Recording(data);
  const focus = focusOn(run);
  const { trouble, outcome, csp } = data;
  const facts = [
    data.machine.description,
    format.countOf(data.tasks.count, "task"),
    format.countOf(data.messages, "message"),
    format.bytes(data.bytes),
  ];
  showHeading(data.title, facts.join(" · "), {
    text: `${trouble ? `${outcome} at ` : ""}${format.time(data.time)}`,
    bad: Boolean(trouble),
  });
  note(d3.select("header"), aggregation(run)).style("width", "100%");
  showTabs({
    ...(trouble && { [outcome === "deadlock" ? "Deadlock" : "Diagnosis"]: troubleView(trouble) }),
    "Space-time": spaceTimeView(run, focus),
    ...(csp && { Processes: processesView(data, csp), Channels: channelsView(csp) }),
    Utilisation: utilisationView(run, focus),
    Network: networkView(run, focus),
    Calls: callsView(run, focus),
    Matrix: matrixView(run),
    "Critical path": pathView(run, focus),
    Summary: textView(data.text),
  });
}
