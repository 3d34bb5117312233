// How many tasks do what over time, and where the time of each task went.
import { activities, activitiesIn, describeActivities, Shares } from "page/activity.js";
import { Figure } from "page/figure.js";
import { followTime, timeAxis, timePlot } from "page/focus.js";
import * as format from "page/format.js";
import { bottomAxis, leftAxis, legend, wholeTicks } from "page/guides.js";
import { contains } from "page/pen.js";
import { line } from "page/shapes.js";
/** @import { Focus } from "page/focus.js" */
/** @import { Pen } from "page/pen.js" */
/** @import { Recording } from "page/recording.js" */

/**
 * Stacks the activities in columns of equal width. Returns what finds the column at a point.
 * @param {Pen} pen @param {Box} plot @param {Recording} run @param {number} columns
 * @param {(column: number, activity: number) => number} amountOf @param {(amount: number) => number | undefined} y
 */
function drawStack(pen, plot, run, columns, amountOf, y) {
  const width = (plot.right - plot.left) / columns;
  const gap = width > 8 ? width * 0.12 : 0;
  const order = activitiesIn(run);
  // From the top down, each over the one before, so that no seams show.
  for (let layers = order.length; layers > 0; layers--) {
    const outline = d3.range(columns).flatMap((column) => {
      const height = Number(y(d3.sum(order.slice(0, layers), (activity) => amountOf(column, activity))));
      const [left, right] = [plot.left + column * width + gap, plot.left + (column + 1) * width - gap];
      return /** @type {XY[]} */ (
        gap
          ? [
              [left, plot.bottom],
              [left, height],
              [right, height],
              [right, plot.bottom],
            ]
          : [
              [left, height],
              [right, height],
            ]
      );
    });
    pen.fill(activities[order[layers - 1]].colour, (path) =>
      line(path, [plot.left, plot.bottom], ...outline, [plot.right, plot.bottom]),
    );
  }
  return (/** @type {XY} */ point) =>
    contains(plot, point) ? Math.floor((point[0] - plot.left) / width) : -1;
}

/** @param {Place} place @param {Recording} run @param {Focus} focus @param {boolean} hasLegend */
export function utilisation(place, run, focus, hasLegend) {
  const top = hasLegend ? 30 : 8;
  const figure = new Figure(place, "utilisation", (pen) => {
    const plot = timePlot(pen, top);
    const x = timeAxis(pen, plot, focus);
    const shares = new Shares(run, [0, run.tasks.count], focus.times, 1, plot.right - plot.left);
    const most = d3.max(d3.range(shares.intervals), (i) =>
      d3.sum(activities, (_, activity) => shares.at(0, i, activity)),
    );
    const scale = d3
      .scaleLinear()
      .domain([0, Math.max(Number(most), 1)])
      .range([plot.bottom, top]);
    const columnAt = drawStack(
      pen,
      plot,
      run,
      shares.intervals,
      (i, activity) => shares.at(0, i, activity),
      scale,
    );
    leftAxis(pen, plot, {
      scale,
      ticks: wholeTicks(scale, (plot.bottom - top) / 35),
      format: format.count,
      title: "tasks",
    });
    if (hasLegend)
      legend(
        pen,
        activitiesIn(run).map((i) => activities[i]),
        [plot.left, 11],
      );
    return (point) =>
      columnAt(point) < 0
        ? ""
        : `tasks at ${format.time(x.invert(point[0]))}\n${describeActivities((i) => shares.at(0, columnAt(point), i), d3.format(",.2~f"))}`;
  });
  const follow = followTime(figure, focus, top);
  return () => {
    figure.update(focus.times);
    follow();
  };
}

/** @param {Place} place @param {Recording} run */
export function taskTotals(place, run) {
  const amountOf = (/** @type {number} */ task, /** @type {number} */ activity) =>
    run.tasks.totals[task * activities.length + activity];
  const figure = new Figure(place, "tasks", (pen) => {
    const plot = { ...timePlot(pen, 14), bottom: pen.height - 46 };
    const scale = d3.scaleLinear().domain([0, run.end]).range([plot.bottom, plot.top]);
    const tasks = d3
      .scaleLinear()
      .domain([-0.5, run.listed - 0.5])
      .range([plot.left, plot.right]);
    const taskAt = drawStack(pen, plot, run, run.listed, amountOf, scale);
    leftAxis(pen, plot, {
      scale,
      ticks: scale.ticks(5),
      format: format.roughTime,
      title: "time in the whole run",
    });
    bottomAxis(pen, plot, {
      scale: tasks,
      ticks: wholeTicks(tasks, pen.width / 60),
      format: format.count,
      title: "task",
    });
    return (point) =>
      taskAt(point) < 0
        ? ""
        : `${run.describeTask(taskAt(point))}\n${describeActivities((i) => amountOf(taskAt(point), i), format.roughTime)}`;
  });
  return () => figure.update();
}
