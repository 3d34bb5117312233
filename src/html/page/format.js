// Numbers as text.

export const count = d3.format(",");
/** @param {number} share */
export const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : d3.format(".1%")(share));

export const figure = d3.format(",.4~r");

/** @param {number} number @param {string} noun */
export const countOf = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @type {[size: number, name: string][]} */
const timeUnits = [
  [1, "s"],
  [1e-3, "ms"],
  [1e-6, "µs"],
  [1e-9, "ns"],
  [1e-12, "ps"],
];

/** @param {number} seconds */
export const timeUnit = (seconds) => timeUnits.find(([size]) => seconds >= size) ?? timeUnits[0];

/** @param {number} seconds @param {number} digits */
export function time(seconds, digits = 6) {
  const [size, name] = timeUnit(Number(seconds.toPrecision(digits)));
  return `${Number((seconds / size).toPrecision(digits))} ${name}`;
}

/** @param {number} seconds */
export const roughTime = (seconds) => time(seconds, 4);

/** @param {number} number */
export function bytes(number) {
  const power = Math.min(Math.floor(Math.log2(Math.max(number, 1)) / 10), 4);
  return `${figure(number / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @param {string} text @param {number} most characters */
export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, Math.max(most - 1, 0))}…` : text;

/** Leaves out those that are empty. @param {string} separator @param {unknown[]} parts */
export const joined = (separator, ...parts) => parts.filter(Boolean).join(separator);
