// Who sends how much to whom.
import { box } from "page/controls.js";
import { Figure } from "page/figure.js";
import * as format from "page/format.js";
import { bottomAxis, leftAxis, ramp, wholeTicks } from "page/guides.js";
import { contains, faint, imageOf, ink, rectangle } from "page/pen.js";
/** @import { Pen } from "page/pen.js" */
/** @import { Recording } from "page/recording.js" */

/** Even the least traffic can be told from none. @param {number} share */
const colourOf = (share) => d3.interpolateBlues(0.2 + 0.8 * share);

/** @param {Recording["matrix"]} matrix @param {ArrayLike<number>} amounts @param {number} most */
function pixelsOf({ side, messages }, amounts, most) {
  const pixels = new ImageData(side, side);
  for (let cell = 0; cell < amounts.length; cell++) {
    if (messages[cell] === 0) continue;
    const { r, g, b } = d3.rgb(colourOf(amounts[cell] / most));
    pixels.data.set([r, g, b, 255], 4 * cell);
  }
  return pixels;
}

/** @param {Pen} pen @param {Recording} run @param {"bytes" | "messages"} kind @returns {import("page/figure.js").Explain} */
function drawMatrix(pen, { matrix, tasks }, kind) {
  const { side, group, messages, bytes } = matrix;
  const size = Math.max(Math.min(pen.height - 84, pen.width - 90), 1);
  const [plot, cell] = [{ left: 70, top: 34, right: 70 + size, bottom: 34 + size }, size / side];
  const most = d3.max(matrix[kind]) || 1;
  const formatted = kind === "bytes" ? format.bytes : format.count;
  pen.image(imageOf(pixelsOf(matrix, matrix[kind], most)), plot);
  pen.stroke(faint, 1, (path) => path.rect(...rectangle(plot)));
  const axis = (/** @type {XY} */ range, /** @type {string} */ title) => {
    const scale = d3
      .scaleLinear()
      .domain([-0.5, side * group - 0.5])
      .range(range);
    return { scale, ticks: wholeTicks(scale, size / (side > 20 ? 60 : 24)), format: format.count, title };
  };
  leftAxis(pen, plot, axis([plot.top, plot.bottom], "sending task"));
  bottomAxis(pen, plot, axis([plot.left, plot.right], "receiving task"));
  ramp(
    pen,
    colourOf,
    [`${kind}${group > 1 ? ` between groups of ${group} tasks` : ""}: 0`, formatted(most)],
    [plot.left, 14],
  );
  if (cell >= (kind === "bytes" ? 60 : 24))
    for (const i of d3.range(side * side).filter((each) => messages[each] > 0))
      pen.text(
        formatted(matrix[kind][i]),
        [plot.left + ((i % side) + 0.5) * cell, plot.top + (Math.floor(i / side) + 0.5) * cell],
        { anchor: "middle", size: 12, colour: matrix[kind][i] > most / 2 ? "#fff" : ink },
      );
  const who = (/** @type {number} */ i) =>
    group === 1 ? `task ${i}` : `tasks ${i * group} to ${Math.min((i + 1) * group, tasks.count) - 1}`;
  return (point) => {
    if (!contains(plot, point)) return "";
    const [from, to] = [Math.floor((point[1] - plot.top) / cell), Math.floor((point[0] - plot.left) / cell)];
    return `${who(from)} → ${who(to)}\n${format.countOf(messages[from * side + to], "message")}, ${format.bytes(bytes[from * side + to])}`;
  };
}

/** @param {Recording} run @returns {View} */
export const matrixView = (run) => (place) => {
  const row = box(place, "row");
  const kinds = run.matrix.side > 0 ? /** @type {const} */ (["bytes", "messages"]) : [];
  const figures = kinds.map((kind) => new Figure(row, kind, (pen) => drawMatrix(pen, run, kind)));
  return () => figures.forEach((figure) => figure.update());
};
