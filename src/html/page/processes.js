// The states of a CSP model's processes, and the traffic on its channels.
import { box, note, swatch, table } from "page/controls.js";
import * as format from "page/format.js";

/** In the order of the states. */
const stateColours = ["#3f9e63", "#c5d94e", "#aab4c0", "#b39ddb", "#8fcbe6", "#f5c98a", "#f0952e"];

/** @param {Place} row @param {string[]} texts */
const addCells = (row, texts) => texts.forEach((text) => row.append("td").text(text));

/** @param {number} seconds */
const timeOrDash = (seconds) => (seconds > 0 ? format.roughTime(seconds) : "–");

/** @param {Place} place @param {number} listed @param {number} count @param {string} which */
function noteTheRest(place, listed, count, which) {
  if (listed < count)
    note(place, `These are the ${which} ${format.count(listed)} of ${format.count(count)}.`);
}

/** @param {RunData} data @param {Csp} csp @returns {View} */
export const processesView =
  ({ time, tasks }, { states, processes }) =>
  (place) => {
    const legend = box(place, "controls");
    states.forEach((state, i) => swatch(legend.append("span"), stateColours[i], state));
    const body = table(place, ["task", "process", "host", "share of the run", ...states]);
    processes.forEach(({ name, host, times }, task) => {
      const row = body.append("tr");
      addCells(row, [String(task), name, host]);
      const bar = box(row.append("td"), "bar");
      times.forEach((seconds, i) =>
        bar
          .append("span")
          .style("background", stateColours[i])
          .style("width", `${time > 0 ? (100 * seconds) / time : 0}%`),
      );
      addCells(row, times.map(timeOrDash));
    });
    noteTheRest(place, processes.length, tasks.count, "first");
    return () => {};
  };

/** @param {Csp} csp @returns {View} */
export const channelsView =
  ({ channels, channelCount }) =>
  (place) => {
    const body = table(place, ["channel", "from", "to", "kind", "messages", "bytes", "busy"]);
    for (const { name, from, to, external, messages, bytes, busy } of channels)
      addCells(body.append("tr"), [
        name,
        from,
        to,
        external ? "external" : "internal",
        format.count(messages),
        format.bytes(bytes),
        timeOrDash(busy),
      ]);
    noteTheRest(place, channels.length, channelCount, "busiest");
    return () => {};
  };
