// Boxes, buttons and tables. A control redraws the view after its action.
import { redraw } from "page/frame.js";

/** @param {Place} place @param {string} classes @returns {Place} */
export const box = (place, classes) => place.append("div").attr("class", classes);

/** @param {Place} place @param {string} text */
export const note = (place, text = "") => place.append("p").attr("class", "note").text(text);

/** @param {Place} element @param {string} event @param {() => void} action */
export function on(element, event, action) {
  return element.on(event, () => {
    action();
    redraw();
  });
}

/** @param {Place} place @param {string} label @param {() => void} action */
export const button = (place, label, action) => on(place.append("button").text(label), "click", action);

/** @template {string} K @param {Place} place @param {string} label @param {Record<K, boolean>} owner @param {K} key */
export function checkbox(place, label, owner, key) {
  const wrapper = place.append("label");
  const input = wrapper.append("input").attr("type", "checkbox").property("checked", owner[key]);
  wrapper.append("span").text(label);
  on(input, "change", () => (owner[key] = input.property("checked")));
}

/**
 * A menu, which is hidden if there is no choice. Returns what gives the index of the chosen name.
 * @param {Place} place @param {string} label @param {string[]} names @returns {() => number}
 */
export function menu(place, label, names) {
  const select = place
    .append("label")
    .property("hidden", names.length < 2)
    .text(`${label} `)
    .append("select");
  select.selectAll("option").data(names).join("option").text(String);
  select.on("change", redraw);
  return () => Math.max(select.property("selectedIndex"), 0);
}

/** The names of the pages of a long list. @param {number} items @param {number} perPage */
export const pageNames = (items, perPage) =>
  d3
    .range(0, items, perPage)
    .map((first) => `${first + 1} to ${Math.min(first + perPage, items)} of ${items}`);

/** Returns its body. @param {Place} place @param {string[]} headings @returns {Place} */
export function table(place, headings) {
  const element = box(place, "scroll").append("table");
  element.append("thead").append("tr").selectAll("th").data(headings).join("th").text(String);
  return element.append("tbody");
}

/** @param {Place} place @param {string} colour @param {string} label */
export function swatch(place, colour, label) {
  place.append("span").attr("class", "swatch").style("background", colour);
  place.append("span").text(label);
}
