// Axes and legends.
import { shortened } from "page/format.js";
import { grey, textWidth } from "page/pen.js";
import { line } from "page/shapes.js";
/** @import { Pen } from "page/pen.js" */

/** @typedef {{ scale: d3.ScaleContinuousNumeric<number, number>, ticks: number[], format: (value: number) => string, title?: string }} Axis */

/** @param {Pen} pen @param {typeof d3.axisLeft} side @param {Axis} axis @param {XY} at */
function drawAxis(pen, side, { scale, ticks, format }, at) {
  const axis = side(scale)
    .tickValues(ticks)
    .tickSizeOuter(0)
    .tickFormat((value) => format(Number(value)).replace(/\p{Cc}/gu, " "));
  pen.layer
    .append("g")
    .attr("transform", `translate(${at})`)
    .call(axis)
    .attr("font-size", 13)
    .attr("font-family", null);
}

/** @param {Pen} pen @param {Box} plot @param {Axis} axis */
export function bottomAxis(pen, plot, axis) {
  drawAxis(pen, d3.axisBottom, axis, [0, plot.bottom]);
  if (axis.title)
    pen.text(axis.title, [(plot.left + plot.right) / 2, plot.bottom + 36], {
      anchor: "middle",
      colour: grey,
    });
}

/** @param {Pen} pen @param {Box} plot @param {Axis} axis */
export function leftAxis(pen, plot, axis) {
  drawAxis(pen, d3.axisLeft, axis, [plot.left, 0]);
  if (axis.title)
    pen.text(axis.title, [9, (plot.top + plot.bottom) / 2], {
      anchor: "middle",
      colour: grey,
      upright: true,
    });
}

/** @param {d3.ScaleContinuousNumeric<number, number>} scale @param {number} count */
export const wholeTicks = (scale, count) => scale.ticks(Math.max(count, 1)).filter(Number.isInteger);

/** A square, or with `dashes` a line. @typedef {{ name: string, colour: string, dashes?: number[] }} Key */

/** Returns where it ends, downwards. @param {Pen} pen @param {Key[]} keys @param {XY} at */
export function legend(pen, keys, [left, top]) {
  let [x, y] = [left, top];
  for (const { name, colour, dashes } of keys) {
    const label = shortened(name, 70);
    const mark = dashes ? 22 : 13;
    const width = mark + 5 + textWidth(label);
    if (x > left && x + width > pen.width) [x, y] = [left, y + 20];
    if (dashes) pen.stroke(colour, 2.5, (path) => line(path, [x, y], [x + mark, y]), dashes);
    else pen.fill(colour, (path) => path.rect(x, y - mark / 2, mark, mark));
    pen.text(label, [x + mark + 5, y]);
    x += width + 16;
  }
  return y + 10;
}

/** @param {Pen} pen @param {(share: number) => string} colour @param {[string, string]} ends @param {XY} at */
export function ramp(pen, colour, [low, high], [x, y]) {
  const left = x + textWidth(low, 13) + 6;
  for (const i of d3.range(20)) pen.fill(colour(i / 19), (path) => path.rect(left + 5 * i, y - 5, 5.5, 10));
  pen.text(low, [x, y], { size: 13, colour: grey });
  pen.text(high, [left + 106, y], { size: 13, colour: grey });
}
