// Why a run did not finish: who waits for whom, and where.
import { box } from "page/controls.js";
import { Figure } from "page/figure.js";
import * as format from "page/format.js";
import { alarm, grey, ink } from "page/pen.js";
import { beside, between, distance, drawArrows } from "page/shapes.js";
/** @import { Pen } from "page/pen.js" */

/** `next` are the indices of the cards that it waits for. @typedef {{ title: string, lines: string[], code?: string, next: number[] }} Card */

/** @param {Card[]} cards @param {number} count @param {string} noun @param {boolean} isCycle */
function withTheRest(cards, count, noun, isCycle) {
  const rest =
    count > cards.length
      ? [{ title: format.countOf(count - cards.length, `more ${noun}`), lines: [], next: [] }]
      : [];
  return [...cards, ...rest].map((card, i, all) =>
    isCycle ? { ...card, next: [(i + 1) % all.length] } : card,
  );
}

/** @param {Trouble} trouble @returns {[title: string, cards: Card[]]} */
function cardsOf({ tasks, taskCount, cycleLength, channels, channelCount }) {
  if (channelCount > 0)
    return [
      "The message on each channel waits for the next channel",
      withTheRest(
        channels.map((title) => ({ title, lines: [], next: [] })),
        channelCount,
        "channel",
        true,
      ),
    ];
  const cards = tasks.map(({ task, host, process, activity, site, waitsFor }) => ({
    title: `${process || `task ${task}`} on ${host}`,
    lines: [activity.replace(` at ${site.place}`, ""), format.joined(" in ", site.place, site.function)],
    code: site.code,
    next: waitsFor
      .map((other) => tasks.findIndex((each) => each.task === other))
      .filter((index) => index >= 0),
  }));
  return [
    cycleLength > 0 ? "Each task waits for the next" : "Where the tasks were",
    withTheRest(cards, cycleLength || taskCount, "task", cycleLength > 0),
  ];
}

/** Clockwise: along the top, and back along the bottom. @param {Pen} pen @param {number} count */
function arrange({ width, height }, count) {
  const across = count <= 2 ? count : count <= 4 ? 2 : count <= 8 ? 3 : 4;
  const down = count <= 2 ? 1 : Math.max(Math.ceil((count + 4) / 2) - across, 2);
  /** @type {XY[]} */
  const cells = d3
    .cross(d3.range(across), d3.range(down))
    .filter(([x, y]) => x % (across - 1) === 0 || y % (down - 1) === 0 || count <= 2);
  const order = (/** @type {XY} */ [x, y]) =>
    y === 0 || x === across - 1 ? x + y : 2 * (across + down) - x - y;
  const [wide, high] = [Math.min(width / across, 620), Math.min((height - 30) / down, 230)];
  const centres = cells
    .sort((a, b) => order(a) - order(b))
    .map(
      ([x, y]) =>
        /** @type {XY} */ ([
          width / 2 + (x + 0.5 - across / 2) * wide,
          15 + height / 2 + (y + 0.5 - down / 2) * high,
        ]),
    );
  return { centres, size: /** @type {XY} */ ([wide * 0.8, Math.min(high * 0.72, 116)]) };
}

/** @param {Pen} pen @param {Card} card @param {XY} centre @param {XY} size */
function drawCard(pen, { title, lines, code }, [x, y], [width, height]) {
  const frame = (/** @type {import("page/pen.js").Path} */ path) =>
    path.rect(x - width / 2, y - height / 2, width, height);
  pen.fill("#fdf4f6", frame);
  pen.stroke(alarm, 1.5, frame);
  const texts = [
    { text: title, bold: true },
    ...lines.map((text, i) => ({ text, colour: i ? grey : ink })),
    { text: code ?? "", mono: true },
  ].filter(({ text }) => text);
  const size = Math.min(height / 6.5, width / 24, 17);
  texts.forEach(({ text, ...style }, i) => {
    const own = "mono" in style ? size * 0.85 : size;
    pen.text(
      format.shortened(text, Math.floor(width / size / 0.52)),
      [x, y + (i + 0.5 - texts.length / 2) * size * 1.45],
      { ...style, size: own, anchor: "middle" },
    );
  });
}

/** @param {Pen} pen @param {XY} from @param {XY} to @param {XY} size of a card @param {boolean} bends */
function drawWait(pen, from, to, [width, height], bends) {
  const control = beside(from, to, bends ? distance(from, to) * 0.3 : 0);
  const edge = (/** @type {XY} */ at) =>
    between(
      at,
      control,
      Math.min(
        (width / 2 + 5) / Math.abs(control[0] - at[0]),
        (height / 2 + 5) / Math.abs(control[1] - at[1]),
        1,
      ),
    );
  drawArrows(pen, alarm, 4, [[edge(from), control, edge(to)]]);
}

/** @param {Pen} pen @param {Trouble} trouble */
function drawTrouble(pen, trouble) {
  const [title, cards] = cardsOf(trouble);
  const { centres, size } = arrange(pen, cards.length);
  pen.text(title, [pen.width / 2, 14], { anchor: "middle", size: 17, bold: true });
  cards.forEach(({ next }, i) =>
    next.forEach(
      (other) =>
        other !== i && drawWait(pen, centres[i], centres[other], size, cards[other].next.includes(i)),
    ),
  );
  cards.forEach((card, i) => drawCard(pen, card, centres[i], size));
}

/** @param {Trouble} trouble @returns {View} */
export const troubleView = (trouble) => (place) => {
  const hasCards = trouble.tasks.length + trouble.channelCount > 0;
  const figure = hasCards
    ? new Figure(box(place, "column wide"), "diagnosis", (pen) => drawTrouble(pen, trouble))
    : null;
  place.append("pre").attr("class", "scroll").text(trouble.diagnosis);
  return () => figure?.update();
};
