// A picture that fills its place, explains what is under the pointer, and can be saved as SVG.
import { showTip } from "page/frame.js";
import { CanvasPen, Pen } from "page/pen.js";

/** @typedef {(at: XY) => string} Explain */

export class Figure {
  /** @type {Explain | void} */
  explain = undefined;
  drawn = "";

  /** @param {Place} place @param {string} name @param {(pen: Pen) => Explain | void} paint */
  constructor(place, name, paint) {
    this.name = name;
    this.paint = paint;
    this.element = place.append("figure").attr("data-name", name);
    this.node = /** @type {HTMLElement} */ (this.element.node());
    this.canvas = /** @type {HTMLCanvasElement} */ (this.element.append("canvas").node());
    this.svg = this.element
      .append("svg")
      .attr("role", "img")
      .attr("aria-label", name)
      .attr("pointer-events", "none");
    this.element
      .append("button")
      .text("Save as SVG")
      .on("click", () => this.save());
    this.element.on("mousemove.tip", () => showTip(this.explain?.(d3.mouse(this.node)) ?? ""));
    this.element.on("mouseleave.tip", () => showTip(""));
  }

  /** Paints it again if its size or one of `inputs` has changed. @param {unknown[]} inputs */
  update(...inputs) {
    const { clientWidth: width, clientHeight: height } = this.node;
    const wanted = JSON.stringify([width, height, inputs]);
    if (wanted === this.drawn) return;
    this.drawn = wanted;
    this.explain = this.paint(new CanvasPen(this.canvas, this.svg, width, height));
  }

  save() {
    const { clientWidth: width, clientHeight: height } = this.node;
    const svg = d3
      .create("svg")
      .attr("width", width)
      .attr("height", height)
      .attr("viewBox", `0 0 ${width} ${height}`);
    const pen = new Pen(svg, width, height);
    pen.fill("#fff", (path) => path.rect(0, 0, width, height));
    this.paint(pen);
    const text = new XMLSerializer().serializeToString(/** @type {Node} */ (svg.node()));
    const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    Object.assign(document.createElement("a"), { href, download: `${this.name}.svg` }).click();
    URL.revokeObjectURL(href);
  }
}
