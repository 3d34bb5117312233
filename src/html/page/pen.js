// Draws the same picture on a canvas, which is quick, or in SVG, which is for saving. Text is always SVG.

export const ink = "#1f2933";
export const grey = "#5b6770";
export const faint = "#d9dee3";
export const alarm = "#c81e4a";

/** @typedef {Pick<CanvasPath, "moveTo" | "lineTo" | "quadraticCurveTo" | "arc" | "rect" | "closePath">} Path */
/** @typedef {(path: Path) => void} Trace */
/** @typedef {{ anchor?: string, size?: number, colour?: string, bold?: boolean, halo?: boolean, mono?: boolean, upright?: boolean }} TextStyle */

/** @param {Trace} trace */
function outline(trace) {
  const path = d3.path();
  trace(path);
  return path.toString();
}

export class Pen {
  /** @param {Place} svg @param {number} width @param {number} height */
  constructor(svg, width, height) {
    svg.text("").attr("font-family", "Helvetica, Arial, sans-serif").attr("color", grey);
    this.shapes = svg.append("g");
    this.layer = svg.append("g");
    this.width = width;
    this.height = height;
  }

  /** @param {string} colour @param {Trace} trace */
  fill(colour, trace) {
    this.shapes.append("path").attr("d", outline(trace)).attr("fill", colour);
  }

  /** @param {string} colour @param {number} width @param {Trace} trace @param {number[]} dashes */
  stroke(colour, width, trace, dashes = []) {
    const path = this.shapes.append("path").attr("d", outline(trace)).attr("fill", "none");
    path
      .attr("stroke", colour)
      .attr("stroke-width", width)
      .attr("stroke-dasharray", dashes.join(" ") || "none");
  }

  /** Stretches it over the box. @param {HTMLCanvasElement} image @param {Box} box */
  image(image, box) {
    placed(this.shapes.append("image"), box)
      .attr("href", image.toDataURL())
      .attr("preserveAspectRatio", "none")
      .style("image-rendering", "pixelated");
  }

  /** What `draw` draws is cut off at the box, except for text. @param {Box} box @param {() => void} draw */
  within(box, draw) {
    const outer = this.shapes;
    const viewBox = `${box.left} ${box.top} ${box.right - box.left} ${box.bottom - box.top}`;
    this.shapes = placed(outer.append("svg"), box).attr("viewBox", viewBox);
    draw();
    this.shapes = outer;
  }

  /** @param {string} text @param {XY} at the middle of its height @param {TextStyle} style */
  text(text, [x, y], { anchor = "start", size = 14, colour = ink, bold, halo, mono, upright } = {}) {
    // XML has no way to write most control characters.
    const element = this.layer.append("text").text(text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " "));
    element.attr("transform", `translate(${x},${y})${upright ? "rotate(-90)" : ""}`).attr("dy", "0.35em");
    element.attr("text-anchor", anchor).attr("font-size", size).attr("fill", colour);
    if (bold) element.attr("font-weight", "bold");
    if (mono) element.attr("font-family", "DejaVu Sans Mono, Menlo, Consolas, monospace");
    if (halo)
      element
        .attr("stroke", "#fff")
        .attr("stroke-width", 3)
        .attr("stroke-linejoin", "round")
        .attr("paint-order", "stroke");
  }
}

export class CanvasPen extends Pen {
  /** @param {HTMLCanvasElement} canvas @param {Place} svg @param {number} width @param {number} height */
  constructor(canvas, svg, width, height) {
    super(svg, width, height);
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    this.context = contextOf(canvas);
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.imageSmoothingEnabled = false;
  }

  /** @type {Pen["fill"]} */
  fill(colour, trace) {
    this.context.beginPath();
    trace(this.context);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  /** @type {Pen["stroke"]} */
  stroke(colour, width, trace, dashes = []) {
    this.context.beginPath();
    trace(this.context);
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width }).setLineDash(dashes);
    this.context.stroke();
  }

  /** @type {Pen["image"]} */
  image(image, box) {
    this.context.drawImage(image, ...rectangle(box));
  }

  /** @type {Pen["within"]} */
  within(box, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(...rectangle(box));
    this.context.clip();
    draw();
    this.context.restore();
  }
}

/** @param {HTMLCanvasElement} canvas */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {Box} box @returns {[number, number, number, number]} */
export const rectangle = (box) => [box.left, box.top, box.right - box.left, box.bottom - box.top];

/** @param {Place} element @param {Box} box */
function placed(element, box) {
  const [x, y, width, height] = rectangle(box);
  return element.attr("x", x).attr("y", y).attr("width", width).attr("height", height);
}

/** @param {Box} box @param {XY} point */
export const contains = (box, [x, y]) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

/** @param {ImageData} pixels */
export function imageOf(pixels) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: pixels.width,
    height: pixels.height,
  });
  contextOf(canvas).putImageData(pixels, 0, 0);
  return canvas;
}

const ruler = contextOf(document.createElement("canvas"));

/** @param {string} text @param {number} size */
export function textWidth(text, size = 14) {
  ruler.font = `${size}px Helvetica, Arial, sans-serif`;
  return ruler.measureText(text).width;
}
