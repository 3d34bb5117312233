// Outlines that pens draw.
/** @import { Path, Pen } from "page/pen.js" */

/** @param {XY} a @param {XY} b */
export const distance = (a, b) => Math.hypot(b[0] - a[0], b[1] - a[1]);

/** @param {XY} a @param {XY} b @param {number} share of the way @returns {XY} */
export const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];

/** @param {XY} from @param {XY} to @param {number} length */
export const towards = (from, to, length) => between(from, to, length / (distance(from, to) || 1));

/** To the left of the middle, as seen from `a`. @param {XY} a @param {XY} b @param {number} offset @returns {XY} */
export function beside(a, b, offset) {
  const share = offset / (distance(a, b) || 1);
  return [(a[0] + b[0]) / 2 + (b[1] - a[1]) * share, (a[1] + b[1]) / 2 - (b[0] - a[0]) * share];
}

/** @param {XY} point @param {XY} a @param {XY} b */
export function distanceToLine(point, a, b) {
  const along =
    ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / (distance(a, b) ** 2 || 1);
  return distance(point, between(a, b, Math.min(Math.max(along, 0), 1)));
}

/** @param {Path} path @param {XY[]} points */
export function line(path, ...points) {
  points.forEach((point, i) => (i === 0 ? path.moveTo(...point) : path.lineTo(...point)));
}

/** @param {Path} path @param {XY} from @param {XY} control @param {XY} to */
export function curve(path, from, control, to) {
  path.moveTo(...from);
  path.quadraticCurveTo(...control, ...to);
}

/** @param {Path} path @param {XY} centre @param {number} radius */
export function circle(path, [x, y], radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @param {Path} path @param {XY} from @param {XY} tip @param {number} length */
export function arrowhead(path, from, tip, length) {
  const base = towards(tip, from, 2 * length);
  line(path, tip, beside(tip, base, length * 0.38), beside(tip, base, -length * 0.38));
  path.closePath();
}

/** Curves that end in heads. @param {Pen} pen @param {string} colour @param {number} width @param {[XY, XY, XY][]} curves */
export function drawArrows(pen, colour, width, curves) {
  const head = width < 1.5 ? 0 : 3 + 2.4 * width;
  pen.stroke(colour, width, (path) =>
    curves.forEach(([from, control, tip]) => curve(path, from, control, towards(tip, control, head * 0.8))),
  );
  if (head)
    pen.fill(colour, (path) => curves.forEach(([, control, tip]) => arrowhead(path, control, tip, head)));
}

/** The middle of a curve. @param {[XY, XY, XY]} points */
export const middleOf = ([from, control, to]) => between(between(from, to, 0.5), control, 0.5);
