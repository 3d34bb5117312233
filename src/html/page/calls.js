// What one task did and printed, in order.
import { activities } from "page/activity.js";
import { box, button, checkbox, note, on, swatch, table } from "page/controls.js";
import * as format from "page/format.js";
/** @import { Focus } from "page/focus.js" */
/** @import { Recording } from "page/recording.js" */

const rowsOnPage = 300;

/** @typedef {{ at: number, what: string, colour?: string, length?: number, site?: number, text?: string, isError?: boolean }} Entry */

/** @param {Recording} run @param {number} task @returns {Entry[]} */
function spansOf(run, task) {
  const { first, end, site, activity } = run.spans;
  return d3.range(first[task], first[task + 1]).map((span) => {
    const at = run.spanStart(task, span);
    const { name, colour } = activities[activity[span]];
    return {
      at,
      what: name,
      colour,
      length: end[span] - at,
      site: activity[span] < 2 ? undefined : site[span],
    };
  });
}

/** @param {Recording} run @param {number} task @returns {[received: Entry[], sent: Entry[]]} */
function messagesOf({ messages }, task) {
  const { sender, receiver, sent, received, tag, bytes, site, receiveSite, control } = messages;
  const own = d3.range(sent.length).filter((i) => !control[i]);
  const about = (/** @type {number} */ i) => `tag ${tag[i]}, ${format.bytes(bytes[i])}`;
  return [
    own
      .filter((i) => receiver[i] === task && received[i] < Infinity)
      .map((i) => ({
        at: received[i],
        what: "received",
        site: receiveSite[i],
        text: `${about(i)} from task ${sender[i]}`,
      })),
    own
      .filter((i) => sender[i] === task)
      .map((i) => ({ at: sent[i], what: "sent", site: site[i], text: `${about(i)} to task ${receiver[i]}` })),
  ];
}

/** @param {Recording} run @param {number} task @returns {Entry[]} */
const outputOf = (run, task) =>
  run.data.output.lines
    .filter((line) => line[1] === task)
    .map(([at, , isError, text]) => ({ at, what: "printed", text, isError }));

/** @param {Recording} run @param {number} task @returns {Entry[]} */
function entriesOf(run, task) {
  const [received, sent] = messagesOf(run, task);
  const phases = run.data.detail.phases[task].map(([at, text]) => ({ at, what: "phase", text }));
  return [...received, ...phases, ...outputOf(run, task), ...sent, ...spansOf(run, task)].sort(
    (a, b) => a.at - b.at,
  );
}

/** @param {Place} row @param {Recording} run @param {Entry} entry */
function fillRow(row, run, { at, what, colour, length, site = 0, text = "", isError = false }) {
  const { call, place, code } = run.data.sites[site];
  row.append("td").text(format.time(at, 9));
  swatch(row.append("td"), colour ?? "none", what);
  for (const cell of [length === undefined ? "" : format.roughTime(length), call, place])
    row.append("td").text(cell);
  row
    .append("td")
    .append(what === "printed" || !text ? "code" : "span")
    .classed("error", isError)
    .text(text || code);
}

/** @param {Recording} run @param {Focus} focus @returns {View} */
export const callsView = (run, focus) => (place) => {
  if (run.listed === 0) return () => {};
  const options = { onlyOutput: false };
  const controls = box(place, "controls");
  const input = controls
    .append("label")
    .text("Task ")
    .append("input")
    .attr("type", "number")
    .attr("min", 0)
    .attr("max", run.listed - 1)
    .property("value", focus.task);
  on(
    input,
    "input",
    () =>
      (focus.task = Math.min(Math.max(Math.floor(input.property("valueAsNumber")) || 0, 0), run.listed - 1)),
  );
  const name = controls.append("span");
  checkbox(controls, "only output", options, "onlyOutput");
  let page = 0;
  const pagers = [button(controls, "Earlier", () => page--), button(controls, "Later", () => page++)];
  const body = table(place, ["time", "what", "for", "call", "place", ""]);
  note(
    place,
    "Click a row to put the cursor there. Calls that take no time and move no message are not listed.",
  );
  if (run.data.output.dropped > 0)
    note(
      place,
      `The run's last ${format.countOf(run.data.output.dropped, "line")} of output did not fit in the report.`,
    );
  let shown = "";
  /** @type {Entry[]} */
  let entries = [];
  return () => {
    const isNew = shown !== (shown = `${focus.task} ${options.onlyOutput}`);
    if (isNew) entries = (options.onlyOutput ? outputOf : entriesOf)(run, focus.task);
    const current = Math.max(
      d3.bisectRight(
        entries.map(({ at }) => at),
        focus.cursor,
      ) - 1,
      0,
    );
    if (isNew) page = Math.floor(current / rowsOnPage);
    name.text(run.describeTask(focus.task));
    pagers[0].property("disabled", page <= 0);
    pagers[1].property("disabled", (page + 1) * rowsOnPage >= entries.length);
    body.text("");
    for (const entry of entries.slice(page * rowsOnPage, (page + 1) * rowsOnPage)) {
      const row = body.append("tr").classed("chosen", entry === entries[current]);
      fillRow(
        on(row, "click", () => (focus.cursor = entry.at)),
        run,
        entry,
      );
      if (isNew && entry === entries[current])
        requestAnimationFrame(() => row.node()?.scrollIntoView({ block: "center" }));
    }
  };
};
