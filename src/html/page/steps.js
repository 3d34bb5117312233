// Who sends to whom in each step of an algorithm, drawn on the machine.
import { box, menu, note, pageNames } from "page/controls.js";
import { Figure } from "page/figure.js";
import * as format from "page/format.js";
import { Layout } from "page/layout.js";
import { faint, grey, ink } from "page/pen.js";
import { beside, circle, distance, drawArrows, middleOf, towards } from "page/shapes.js";
/** @import { Pen } from "page/pen.js" */

const stepsOnPage = 6;
const mostLabels = 8;
const [arrowColour, senderColour] = ["#e8740c", "#cfe3f5"];

/** @param {Transfer[]} step */
function sizeOf(step) {
  const [least, most = 0] = d3.extent(step, ([, , blocks]) => blocks);
  if (most === 0) return "";
  return `of ${Number(least) < most ? "up to " : ""}${most === 1 ? "" : `${format.figure(most)} `}m`;
}

/** @param {Transfer[]} step */
const commonContent = (step) => (step.every((each) => each[3] === step[0][3]) ? step[0]?.[3] : "");

/** Along the link if there is one. @param {Layout} layout @param {Transfer} transfer @returns {[XY, XY, XY]} */
function curveOf(layout, [from, to]) {
  const { places, radius, unit, machine } = layout;
  if (machine.links.some((ends) => ends.includes(from) && ends.includes(to)))
    return layout.lane(from, to, radius / 4);
  const control = beside(places[from], places[to], Math.min(distance(places[from], places[to]) * 0.25, unit));
  return [towards(places[from], control, radius), control, towards(places[to], control, radius)];
}

/** @param {Pen} pen @param {Layout} layout @param {Transfer[]} step */
function drawStep(pen, layout, step) {
  pen.stroke(faint, 1.5, (path) => layout.traceLinks(path));
  pen.fill("#fff", (path) => layout.traceNodes(path));
  pen.fill(senderColour, (path) =>
    step.forEach(([from]) => circle(path, layout.places[from], layout.radius)),
  );
  pen.stroke(grey, 1, (path) => layout.traceNodes(path));
  layout.numberHosts(pen, () => ink);
  const curves = step.map((transfer) => curveOf(layout, transfer));
  drawArrows(pen, arrowColour, Math.min(Math.max(layout.radius / 6, 1.5), 3), curves);
  if (step.length > mostLabels || commonContent(step)) return;
  curves.forEach((points, i) =>
    pen.text(format.shortened(step[i][3], 14), middleOf(points), { anchor: "middle", size: 12, halo: true }),
  );
}

/** As many columns as make the panels largest. @param {Pen} pen @param {number} count @returns {Box[]} */
function panels({ width, height }, count) {
  const size = (/** @type {number} */ columns) =>
    Math.min(width / columns, (height - 34) / Math.ceil(count / columns) - 18);
  const across = d3
    .range(1, count + 1)
    .reduce((best, columns) => (size(columns) > size(best) ? columns : best), 1);
  const [wide, high] = [
    width / across,
    Math.min((height - 34) / Math.ceil(count / across), width / across + 30),
  ];
  return d3.range(count).map((i) => {
    const [left, top] = [(i % across) * wide, 34 + Math.floor(i / across) * high];
    return { left, top: top + 18, right: left + wide, bottom: top + high };
  });
}

/** @param {Pen} pen @param {Machine} machine @param {Transfer[][]} steps @param {number} first @returns {import("page/figure.js").Explain} */
function drawSteps(pen, machine, steps, first) {
  const shown = steps.slice(first, first + stepsOnPage);
  const layouts = panels(pen, shown.length).map((panel, i) => {
    const layout = new Layout(machine, panel);
    const caption = format.joined(
      " ",
      `Step ${first + i + 1}:`,
      format.countOf(shown[i].length, "message"),
      sizeOf(shown[i]),
      commonContent(shown[i]) && `(${format.shortened(commonContent(shown[i]), 14)})`,
    );
    pen.text(caption, [(panel.left + panel.right) / 2, panel.top - 6], { anchor: "middle", size: 15 });
    drawStep(pen, layout, shown[i]);
    return layout;
  });
  return (point) =>
    layouts
      .flatMap((layout, i) => {
        const host = layout.nodeAt(point);
        return shown[i]
          .filter(([from, to]) => from === host || to === host)
          .slice(0, 16)
          .map(([from, to, , content]) => `${from} → ${to}  ${content}`);
      })
      .join("\n");
}

/** @param {Variant[]} variants @param {(variant: Variant) => string} nameOf @returns {View} */
export const stepsView = (variants, nameOf) => (place) => {
  const choices = variants.flatMap((variant) =>
    variant.series.flatMap(({ operation, algorithm, steps }) =>
      variant.machine && steps?.length
        ? [{ name: `${operation}:${algorithm}, ${nameOf(variant)}`, machine: variant.machine, steps }]
        : [],
    ),
  );
  const missing = variants.some(({ series }) => series.some(({ steps }) => !steps));
  if (missing || choices.length === 0)
    note(
      place,
      "Steps are drawn for 2 to 64 hosts, and for the first algorithms of a very large comparison.",
    );
  if (choices.length === 0) return () => {};
  const controls = box(place, "controls");
  const choice = menu(
    controls,
    "Algorithm",
    choices.map(({ name }) => name),
  );
  const pager = controls.append("span");
  let [paged, page] = [-1, () => 0];
  const figure = new Figure(place, "steps", (pen) => {
    const { name, machine, steps } = choices[choice()];
    pen.text(`${name}: ${format.countOf(steps.length, "step")}`, [0, 12], { size: 17, bold: true });
    return drawSteps(pen, machine, steps, page() * stepsOnPage);
  });
  note(
    place,
    "Arrows join sender and receiver, whatever the route. M2 is the block of host 2, M2[5] its block for host 5 or its piece 5, and Σ0-3 the sum of M0 to M3. Point at a host to see what it sends and receives.",
  );
  return () => {
    if (paged !== choice())
      [paged, page] = [
        choice(),
        menu(pager.text(""), "Steps", pageNames(choices[choice()].steps.length, stepsOnPage)),
      ];
    figure.update(choice(), page());
  };
};
