// A bar for each task, with its messages and phases.
import { activities, activitiesIn, describeActivities, heldUp, Shares } from "page/activity.js";
import { box, note } from "page/controls.js";
import { Figure } from "page/figure.js";
import { cover, followTime, timeAxis, timePlot, zoomable } from "page/focus.js";
import * as format from "page/format.js";
import { openTab } from "page/frame.js";
import { leftAxis, legend, wholeTicks } from "page/guides.js";
import { alarm, contains, imageOf, ink, textWidth } from "page/pen.js";
import { arrowhead, distanceToLine, line } from "page/shapes.js";
/** @import { Focus } from "page/focus.js" */
/** @import { Pen } from "page/pen.js" */
/** @import { Recording } from "page/recording.js" */

const top = 28;
const [mostRectangles, mostArrows, mostLabels] = [20_000, 2000, 300];
const sending = activities.findIndex(({ name }) => name === "sending");
const messageColours = ["#1b3a66", "#8d7bb8"];

/** One painting of the diagram. */
class Diagram {
  /** @param {Pen} pen @param {Recording} run @param {Focus} focus */
  constructor(pen, run, focus) {
    const [first, last] = focus.tasks;
    this.pen = pen;
    this.run = run;
    this.focus = focus;
    this.plot = timePlot(pen, top);
    this.x = timeAxis(pen, this.plot, focus);
    this.row = (this.plot.bottom - top) / (last - first);
    this.bar = this.row < 5 ? this.row : Math.min(this.row * 0.62, 44);
    this.isExact = run.hasDetail(focus.times[1], last);
    this.tasks = this.isExact ? d3.range(Math.floor(first), Math.min(Math.ceil(last), run.listed)) : [];
    const visible = this.isExact ? this.visibleMessages() : [];
    this.holdUps = visible.length <= mostRectangles ? visible.flatMap((i) => this.holdUpOf(i)) : [];
    this.messages = focus.showsMessages ? visible : [];
    this.arrows = this.messages.length <= mostArrows ? this.messages : [];
  }

  /** The middle of its bar. @param {number} task */
  y = (task) => top + (task + 0.5 - this.focus.tasks[0]) * this.row;

  /** @param {number} y */
  taskAt = (y) => Math.floor((y - top) / this.row + this.focus.tasks[0]);

  /** Kept near the plot, since a canvas loses far coordinates. @param {number} time */
  nearX = (time) => Math.min(Math.max(this.x(time), 0), this.pen.width);

  /** The part of a line that is in the visible times. @param {XY} times @param {XY} tasks @returns {[XY, XY]} */
  slant([start, end], [from, to]) {
    const at = (/** @type {number} */ time, /** @type {number} */ share) => {
      const x = this.nearX(time);
      const along = x === this.x(time) || start === end ? share : (this.x.invert(x) - start) / (end - start);
      return /** @type {XY} */ ([x, this.y(from + (to - from) * along)]);
    };
    return [at(start, 0), at(end, 1)];
  }

  /** @param {number} i */
  arrow(i) {
    const { sent, arrived, sender, receiver } = this.run.messages;
    return this.slant([sent[i], Math.min(arrived[i], this.run.end)], [sender[i], receiver[i]]);
  }

  visibleMessages() {
    const { sent, arrived, sender, receiver } = this.run.messages;
    const { times, tasks } = this.focus;
    const isShown = (/** @type {number} */ task) => task + 1 > tasks[0] && task < tasks[1];
    return d3
      .range(d3.bisectRight(sent, times[1]))
      .filter((i) => arrived[i] >= times[0] && (isShown(sender[i]) || isShown(receiver[i])));
  }

  /** The part of its sender's span, if any, in which a message stood still. @param {number} i */
  holdUpOf(i) {
    const { spans, messages } = this.run;
    const { sent, sender, startup, transfer, contention, control } = messages;
    if (control[i] || contention[i] === 0) return [];
    const [span, after] = this.run.spansWithin(sender[i], [sent[i], sent[i]]);
    if (span >= after || spans.activity[span] !== sending) return [];
    const start = sent[i] + startup[i];
    const length = Math.min(contention[i], spans.end[span] - start - transfer[i]);
    return length > contention[i] / 1000 ? [{ task: sender[i], span, start, length }] : [];
  }

  draw() {
    const { pen, run, focus } = this;
    pen.within(this.plot, () => {
      this.drawBars();
      this.drawHoldUps();
      this.drawArrows();
      if (focus.showsPath) this.drawPath();
      if (this.row >= 14) this.drawPhases();
    });
    this.drawTaskAxis();
    const kinds = new Set(this.arrows.map((i) => run.messages.control[i]));
    const arrowKeys = ["message", "control message"].map((name, i) => ({
      name,
      colour: messageColours[i],
      dashes: i ? [3, 3] : [],
    }));
    legend(
      pen,
      [
        ...activitiesIn(run).map((i) => activities[i]),
        ...(this.holdUps.length > 0 ? [heldUp] : []),
        ...arrowKeys.filter((_, i) => kinds.has(i)),
        ...(focus.showsPath ? [{ name: "critical path", colour: alarm, dashes: [] }] : []),
      ],
      [this.plot.left, 11],
    );
  }

  drawBars() {
    const { pen, run, tasks, bar } = this;
    const ranges = tasks.map((task) => run.spansWithin(task, this.focus.times));
    if (!this.isExact || this.row < 2 || d3.sum(ranges, ([low, high]) => high - low) > mostRectangles)
      return this.drawMixedBars();
    activities.forEach(({ colour }, activity) =>
      pen.fill(colour, (path) =>
        tasks.forEach((task, i) => {
          for (let span = ranges[i][0]; span < ranges[i][1]; span++) {
            if (run.spans.activity[span] !== activity) continue;
            const left = this.nearX(run.spanStart(task, span));
            path.rect(left, this.y(task) - bar / 2, this.nearX(run.spans.end[span]) - left, bar);
          }
        }),
      ),
    );
  }

  drawHoldUps() {
    this.pen.fill(heldUp.colour, (path) => {
      for (const { task, start, length } of this.holdUps) {
        const left = this.nearX(start);
        path.rect(left, this.y(task) - this.bar / 2, this.nearX(start + length) - left, this.bar);
      }
    });
  }

  drawMixedBars() {
    const { plot, focus } = this;
    const shares = new Shares(this.run, focus.tasks, focus.times, plot.bottom - top, plot.right - plot.left);
    const edge = (/** @type {number} */ row) => this.y(shares.firstTask + row * shares.tasksInRow - 0.5);
    this.pen.image(imageOf(shares.pixels()), { ...plot, top: edge(0), bottom: edge(shares.rows) });
    if (shares.tasksInRow === 1 && this.bar < this.row)
      this.pen.stroke("#fff", this.row - this.bar, (path) =>
        d3
          .range(shares.rows + 1)
          .forEach((row) => line(path, [plot.left, edge(row)], [plot.right, edge(row)])),
      );
  }

  drawArrows() {
    const width = this.arrows.length > 400 ? 0.4 : 0.9;
    messageColours.forEach((colour, control) => {
      const lines = this.arrows
        .filter((i) => this.run.messages.control[i] === control)
        .map((i) => this.arrow(i));
      this.pen.stroke(
        colour,
        control ? width * 0.7 : width,
        (path) => lines.forEach((ends) => line(path, ...ends)),
        control ? [3, 3] : [],
      );
      if (!control && this.row >= 8)
        this.pen.fill(colour, (path) => lines.forEach((ends) => arrowhead(path, ...ends, 3 + 4 * width)));
    });
  }

  drawPath() {
    const { start, end, from, to, site, inFlight } = this.run.path;
    const { times } = this.focus;
    const segments = d3.range(
      d3.bisectLeft(end, times[0]),
      Math.min(d3.bisectLeft(end, times[1]) + 1, end.length),
    );
    // A message takes several segments, and one to or from a service has only one task.
    const isSameFlight = (/** @type {number} */ a, /** @type {number} */ b) =>
      inFlight[a] && inFlight[b] && from[a] === from[b] && to[a] === to[b];
    const lineOf = (/** @type {number} */ i) => {
      let [first, last] = [i, i];
      while (first > i - 8 && isSameFlight(i, first - 1)) first--;
      while (last < i + 8 && isSameFlight(i, last + 1)) last++;
      const source = from[i] < 0 ? to[i] : from[i];
      return this.slant(
        [end[first - 1] ?? start, end[last]],
        [source, inFlight[i] && to[i] >= 0 ? to[i] : source],
      );
    };
    const drawn = segments.filter((i) => Math.max(from[i], to[i]) >= 0);
    const width = Math.min(Math.max(this.bar / 3, 1.5), 4);
    this.pen.stroke(ink, width + 6, (path) =>
      drawn.forEach((i) => site[i] === this.focus.site && line(path, ...lineOf(i))),
    );
    this.pen.stroke(alarm, width, (path) => line(path, ...drawn.flatMap(lineOf)));
  }

  drawPhases() {
    const { plot, run } = this;
    const labels = this.tasks.flatMap((task) =>
      run.data.detail.phases[task].flatMap(([start, name], i, all) => {
        const left = Math.max(this.x(start), plot.left);
        const right = Math.min(
          this.x(all[i + 1]?.[0] ?? run.spans.end[run.spans.first[task + 1] - 1]),
          plot.right,
        );
        const fits = right - left > 24 && contains(plot, [left, this.y(task)]);
        return fits ? [{ name, left, right, y: this.y(task) }] : [];
      }),
    );
    for (const { name, left, right, y } of labels.slice(0, mostLabels)) {
      const room = right - left - 6;
      this.pen.stroke(ink, 1, (path) => line(path, [left, y - this.bar / 2], [left, y + this.bar / 2]));
      this.pen.text(
        format.shortened(name, Math.floor((name.length * room) / textWidth(name, 12))),
        [left + 4, y],
        { size: 12, halo: true },
      );
    }
  }

  drawTaskAxis() {
    const { plot, run } = this;
    const scale = d3
      .scaleLinear()
      .domain(this.focus.tasks.map((task) => task - 0.5))
      .range([top, plot.bottom]);
    const ticks = wholeTicks(scale, (plot.bottom - top) / (this.row >= 13 ? 10 : 30));
    const named = (/** @type {number} */ task) =>
      `${format.shortened(run.hostName(task), 10 - String(task).length)} · ${task}`;
    leftAxis(this.pen, plot, {
      scale,
      ticks,
      format: (task) => (this.row >= 13 && task < run.listed ? named(task) : format.count(task)),
      title: this.row >= 13 ? "host · task" : "task",
    });
  }

  /** @param {XY} point */
  explain(point) {
    const { run } = this;
    const [task, time] = [this.taskAt(point[1]), this.x.invert(point[0])];
    if (!contains({ ...this.plot, left: 0 }, point) || task >= run.tasks.count) return "";
    if (point[0] < this.plot.left) return run.describeTask(task);
    const distances = this.arrows.map((i) => distanceToLine(point, ...this.arrow(i)));
    const nearest = Number(d3.scan(distances));
    if (distances[nearest] < 4) return run.describeMessage(this.arrows[nearest]);
    return run.hasDetail(time, task + 1) ? this.explainSpan(task, time) : this.explainAverage(task, time);
  }

  /** @param {number} task @param {number} time */
  explainSpan(task, time) {
    const { run } = this;
    const [span, after] = run.spansWithin(task, [time, time]);
    if (span >= after) return "";
    const [start, activity] = [run.spanStart(task, span), run.spans.activity[span]];
    const holdUp = this.holdUps.find((each) => each.span === span);
    const phase = run.data.detail.phases[task].filter(([at]) => at <= time).at(-1);
    return format.joined(
      "\n",
      `${activities[activity].name} for ${format.roughTime(run.spans.end[span] - start)} from ${format.time(start)}`,
      holdUp && `of which contention ${format.roughTime(holdUp.length)}`,
      run.describeTask(task),
      phase && `phase ${phase[1]}`,
      run.describeSite(run.spans.site[span], activity < 2 ? "before " : "in "),
    );
  }

  /** @param {number} task @param {number} time */
  explainAverage(task, time) {
    const shares = new Shares(this.run, [task, task + 1], [time, this.x.invert(this.x(time) + 1)], 1, 1);
    const { firstTask, tasksInRow } = shares;
    const who =
      tasksInRow === 1 ? this.run.describeTask(task) : `tasks ${firstTask} to ${firstTask + tasksInRow - 1}`;
    return `${who}\naround ${format.roughTime(time)}: ${describeActivities((i) => shares.at(0, 0, i) / tasksInRow, format.percent)}`;
  }

  remark() {
    if (!this.isExact) return "These are averages, without messages. See “Part in full detail”.";
    if (this.arrows !== this.messages)
      return `${format.count(this.messages.length)} messages are in view. Zoom in to see their arrows.`;
    return "Scroll to zoom and drag to pan: on the bars for time, on the labels for tasks. Click a bar for its calls.";
  }
}

/** @param {Place} place @param {Recording} run @param {Focus} focus */
export function spaceTime(place, run, focus) {
  /** @type {Diagram} */
  let diagram;
  const figure = new Figure(place, "space-time", (pen) => {
    diagram = new Diagram(pen, run, focus);
    diagram.draw();
    remark.text(diagram.remark());
    return (point) => diagram.explain(point);
  });
  const remark = note(place, "\u00a0").style("white-space", "nowrap").style("overflow", "hidden");
  const follow = followTime(figure, focus, top);
  const labels = box(figure.element, "tasks").style("cursor", "ns-resize");
  const setZoom = zoomable(labels, "y", focus.taskCount, focus.taskCount, (tasks) => (focus.tasks = tasks));
  figure.element.select(".times").on("click", () => {
    focus.task = Math.min(diagram.taskAt(d3.mouse(figure.node)[1]), run.listed - 1);
    openTab("Calls");
  });
  return () => {
    figure.update(focus.times, focus.tasks, focus.showsMessages, focus.showsPath, focus.site);
    follow();
    cover(labels, { ...diagram.plot, left: 0, right: diagram.plot.left });
    setZoom(focus.tasks);
  };
}
