// What tasks do, and how much of it in a stretch of time.
/** @import { Recording } from "page/recording.js" */

/** In the order of the data. */
export const activities = [
  { name: "computing", colour: "#3f9e63" },
  { name: "ready", colour: "#c5d94e" },
  { name: "sending", colour: "#f0952e" },
  { name: "waiting", colour: "#d3dae3" },
  { name: "control", colour: "#b39ddb" },
  { name: "sleeping", colour: "#8fcbe6" },
];

/** A part of sending. */
export const heldUp = { name: "contention", colour: "#b5541c" };

/** The indices of the activities that occur in the run, the busiest kinds first. @param {Recording} run */
export function activitiesIn({ tasks: { totals } }) {
  const occurs = activities.map(() => false);
  for (let i = 0; i < totals.length; i++) occurs[i % activities.length] ||= totals[i] > 0;
  return [0, 2, 1, 4, 5, 3].filter((activity) => occurs[activity]);
}

/** For rows of tasks and equal intervals, the mean number of tasks in each activity. */
export class Shares {
  /**
   * It has fewer rows than `rows` if the data has, and may begin before `tasks` and end after.
   * @param {Recording} run @param {XY} tasks @param {XY} times @param {number} rows @param {number} intervals
   */
  constructor(run, tasks, times, rows, intervals) {
    const overview = run.hasDetail(times[1], tasks[1]) ? null : run.overview;
    const group = overview?.group ?? 1;
    const [first, last] = [Math.floor(tasks[0] / group), Math.ceil(tasks[1] / group)];
    const merged = Math.max(Math.ceil((last - first) / rows), 1);
    this.times = times;
    this.intervals = intervals;
    this.rows = Math.ceil((last - first) / merged);
    this.firstTask = first * group;
    this.tasksInRow = merged * group;
    this.cells = new Float32Array(this.rows * intervals * activities.length);
    for (let source = first; source < last; source++) {
      const row = Math.floor((source - first) / merged);
      if (overview) this.addGroup(overview, source, row);
      else this.addTask(run, source, row);
    }
  }

  /** @param {number} row @param {number} interval @param {number} activity */
  at(row, interval, activity) {
    return this.cells[(row * this.intervals + interval) * activities.length + activity];
  }

  /** @param {Recording} run @param {number} task @param {number} row */
  addTask(run, task, row) {
    const [low, high] = run.spansWithin(task, this.times);
    for (let span = low; span < high; span++)
      this.add(row, run.spans.activity[span], run.spanStart(task, span), run.spans.end[span], 1);
  }

  /** @param {NonNullable<Recording["overview"]>} overview @param {number} source @param {number} row */
  addGroup({ shares, intervals, end, group }, source, row) {
    const step = end / intervals;
    const [low, high] = [
      Math.floor(this.times[0] / step),
      Math.min(Math.ceil(this.times[1] / step), intervals),
    ];
    for (let activity = 0; activity < activities.length; activity++) {
      const offset = (source * activities.length + activity) * intervals;
      for (let i = low; i < high; i++)
        if (shares[offset + i] > 0)
          this.add(row, activity, i * step, (i + 1) * step, (group * shares[offset + i]) / 255);
    }
  }

  /** @param {number} row @param {number} activity @param {number} start @param {number} end @param {number} tasks */
  add(row, activity, start, end, tasks) {
    const { cells, intervals, times } = this;
    const scale = intervals / (times[1] - times[0]);
    const from = Math.max((start - times[0]) * scale, 0);
    const to = Math.min((end - times[0]) * scale, intervals);
    for (let i = Math.floor(from); i < to; i++)
      cells[(row * intervals + i) * activities.length + activity] +=
        tasks * (Math.min(to, i + 1) - Math.max(from, i));
  }

  /** A pixel for each cell, with the colours mixed. */
  pixels() {
    const { cells, tasksInRow } = this;
    const pixels = new ImageData(this.intervals, Math.max(this.rows, 1));
    const darkness = activities.flatMap(({ colour }) => {
      const { r, g, b } = d3.rgb(colour);
      return [r, g, b].map((light) => (255 - light) / tasksInRow);
    });
    const { data } = pixels;
    data.fill(255);
    for (let i = 0; i < cells.length; i++) {
      if (cells[i] === 0) continue;
      const pixel = 4 * Math.floor(i / activities.length);
      for (let k = 0; k < 3; k++) data[pixel + k] -= cells[i] * darkness[3 * (i % activities.length) + k];
    }
    return pixels;
  }
}

/** Such as "computing 75%, waiting 25%". @param {(activity: number) => number} amountOf @param {(amount: number) => string} formatted */
export function describeActivities(amountOf, formatted) {
  return activities
    .flatMap(({ name }, i) => (amountOf(i) > 0 ? [`${name} ${formatted(amountOf(i))}`] : []))
    .join(", ");
}
