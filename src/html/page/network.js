// The machine, with what its hosts do and how busy its links are.
import { activities, describeActivities, Shares } from "page/activity.js";
import { note, table } from "page/controls.js";
import { Figure } from "page/figure.js";
import * as format from "page/format.js";
import { ramp } from "page/guides.js";
import { canDraw, Layout, nodeName } from "page/layout.js";
import { faint, grey, ink, textWidth } from "page/pen.js";
import { distanceToLine, drawArrows, line, middleOf } from "page/shapes.js";
/** @import { Focus } from "page/focus.js" */
/** @import { Pen } from "page/pen.js" */
/** @import { Recording } from "page/recording.js" */

const loadColour = d3.interpolateRgbBasis(["#b9cfe6", "#3f7fc1", "#14264d"]);
const loadLevels = 10;
const mostListed = 20;

/** The visible times, or an instant. @param {Focus} focus @returns {XY} */
const timesOf = ({ averages, times, cursor, end }) => (averages ? times : [cursor, cursor + end * 1e-12]);

/** @param {Focus} focus */
const describeTimes = ({ averages, times, cursor }) =>
  averages
    ? `from ${format.roughTime(times[0])} to ${format.roughTime(times[1])}`
    : `at ${format.roughTime(cursor)}`;

/** The channels that were held, with the share of the time. @param {Recording} run @param {XY} times */
function loadsOf({ channels: { places, held, interval, intervals } }, times) {
  const [from, to] = times.map((time) => time / interval);
  const overlapping = d3.range(Math.floor(from), Math.min(to, intervals));
  const loads = places.map((place, channel) => ({
    place,
    load:
      d3.sum(overlapping, (i) => held[channel * intervals + i] * (Math.min(to, i + 1) - Math.max(from, i))) /
      255 /
      (to - from),
  }));
  return loads.filter(({ load }) => load > 0);
}

/** For each host, the mean number of its tasks in each activity. @param {Recording} run @param {XY} times */
function hostActivities(run, times) {
  const shares = new Shares(run, [0, run.listed], times, run.listed, 1);
  const hosts = d3.range(run.data.machine.hosts).map(() => activities.map(() => 0));
  for (let task = 0; task < run.listed; task++)
    for (let i = 0; i < activities.length; i++)
      hosts[run.tasks.host[task]][i] +=
        shares.at(Math.floor(task / shares.tasksInRow), 0, i) / shares.tasksInRow;
  return hosts;
}

/** @param {Machine} machine @param {XY | string} place */
const channelName = (machine, place) =>
  typeof place === "string"
    ? place
    : place.map((node) => nodeName(machine, node)).join(machine.halfDuplex ? " ↔ " : " → ");

/** @param {Layout} layout */
const widest = ({ radius }) => Math.min(Math.max(radius / 4, 0.8), 4.5);

/** @param {Layout} layout @param {XY} ends */
const lanesOf = (layout, [from, to]) =>
  layout.machine.halfDuplex
    ? [layout.lane(from, to, 0), layout.lane(to, from, 0)]
    : [layout.lane(from, to, widest(layout) * 0.8)];

/** @param {Pen} pen @param {Layout} layout @param {ReturnType<typeof loadsOf>} loads */
function drawLinks(pen, layout, loads) {
  pen.stroke(faint, Math.min(layout.radius / 8, 1.5), (path) => layout.traceLinks(path));
  for (let level = 1; level <= loadLevels; level++) {
    const share = level / loadLevels;
    const [colour, width] = [loadColour(share), widest(layout) * (0.5 + 0.5 * share)];
    const places = loads
      .filter(({ load }) => Math.min(Math.ceil(load * loadLevels), loadLevels) === level)
      .map(({ place }) => place);
    drawArrows(
      pen,
      colour,
      width,
      places.flatMap((place) => (typeof place === "string" ? [] : lanesOf(layout, place))),
    );
    const cable = layout.bus?.[0];
    if (cable && places.length > 0) pen.stroke(colour, 2 * width, (path) => line(path, ...cable));
  }
}

/** A slice for each activity. What is missing to one task stays white. @param {Pen} pen @param {Layout} layout @param {number[][]} hosts */
function drawHosts(pen, layout, hosts) {
  pen.fill("#fff", (path) => layout.traceNodes(path));
  activities.forEach(({ colour }, activity) =>
    pen.fill(colour, (path) =>
      hosts.forEach((tasks, host) => {
        if (tasks[activity] === 0) return;
        const angle = (/** @type {number} */ count) =>
          2 * Math.PI * (d3.sum(tasks.slice(0, count)) / Math.max(d3.sum(tasks), 0.99) - 0.25);
        path.moveTo(...layout.places[host]);
        path.arc(...layout.places[host], layout.radius, angle(activity), angle(activity + 1));
      }),
    ),
  );
  pen.stroke(grey, Math.min(layout.radius / 10, 1), (path) => layout.traceNodes(path));
  layout.numberHosts(pen, () => ink);
}

/** @param {Machine} machine @param {number} node */
const speedOf = ({ speeds, speedUnit }, node) =>
  node < speeds.length
    ? d3
        .format(".3~s")(speeds[node])
        .replace(/[a-zA-Z]?$/, ` $&${speedUnit}`)
    : "";

/** Names that the numbers do not tell, and speeds other than the median. @param {Pen} pen @param {Layout} layout */
function nameNodes(pen, { machine, places, radius, unit }) {
  if (unit < 40) return;
  const usual = d3.median(machine.speeds);
  places.forEach(([x, y], node) => {
    const name = machine.names[node];
    const lines = [
      name !== `node${node}` && format.shortened(name, 14),
      machine.speeds[node] !== usual && speedOf(machine, node),
    ];
    lines
      .filter(Boolean)
      .reverse()
      .forEach((text, i) =>
        pen.text(String(text), [x, y - radius - 9 - 13 * i], { anchor: "middle", size: 12, halo: true }),
      );
  });
}

/** @param {Pen} pen @param {Recording} run @param {Focus} focus @returns {import("page/figure.js").Explain} */
function drawNetwork(pen, run, focus) {
  const { machine } = run.data;
  const layout = new Layout(machine, { left: 0, top: 24, right: pen.width, bottom: pen.height - 24 });
  const [loads, hosts] = [loadsOf(run, timesOf(focus)), hostActivities(run, timesOf(focus))];
  pen.text(`${machine.description} ${describeTimes(focus)}`, [pen.width / 2, 11], {
    anchor: "middle",
    bold: true,
  });
  drawLinks(pen, layout, loads);
  drawHosts(pen, layout, hosts);
  nameNodes(pen, layout);
  const whole = focus.averages ? "100%" : `100% of ${format.time(run.channels.interval, 2)}`;
  ramp(
    pen,
    loadColour,
    ["link held: 0", whole],
    [pen.width / 2 - 90 - textWidth(whole, 13) / 2, pen.height - 10],
  );
  /** @param {XY} point @param {XY | string} place */
  const isOn = (point, place) =>
    (typeof place === "string"
      ? (layout.bus?.slice(0, 1) ?? [])
      : lanesOf(layout, place).map((lane) => [lane[0], middleOf(lane), lane[2]])
    ).some((points) => d3.pairs(points).some((ends) => distanceToLine(point, ...ends) < 5));
  return (point) => {
    const node = layout.nodeAt(point);
    if (node >= 0)
      return format.joined(
        "\n",
        nodeName(machine, node),
        speedOf(machine, node),
        hosts[node] &&
          describeActivities(
            (i) => hosts[node][i],
            (tasks) => `× ${format.figure(tasks)}`,
          ),
      );
    const found = loads.find(({ place }) => isOn(point, place));
    return found
      ? `${channelName(machine, found.place)}\nheld ${format.percent(found.load)} of the time`
      : "";
  };
}

/** @param {Place} place @param {Recording} run @param {Focus} focus */
export function network(place, run, focus) {
  if (!canDraw(run.data.machine)) {
    note(place, `With ${format.countOf(run.data.machine.hosts, "host")}, the machine is too large to draw.`);
    return () => {};
  }
  const figure = new Figure(place, "network", (pen) => drawNetwork(pen, run, focus));
  return () => figure.update(timesOf(focus));
}

/** @param {Place} place @param {Recording} run @param {Focus} focus */
export function busiestChannels(place, run, focus) {
  const { used, places, interval } = run.channels;
  const body = table(place, ["busiest channels", "held"]);
  note(
    place,
    format.joined(
      " ",
      used > 0 && `Loads are averages over ${format.roughTime(interval)}. `,
      used > places.length &&
        `Only the busiest ${format.count(places.length)} of ${format.count(used)} channels are kept.`,
    ),
  );
  return () => {
    const loads = loadsOf(run, timesOf(focus))
      .sort((a, b) => b.load - a.load)
      .slice(0, mostListed);
    const rows = body.selectAll("tr").data(loads).join("tr");
    rows
      .selectAll("td")
      .data(({ place: at, load }) => [channelName(run.data.machine, at), format.percent(load)])
      .join("td")
      .text(String);
  };
}
