// The heading, the tabs and the tooltip.

/** @type {() => void} */
let update = () => {};
let pending = false;

/** Brings the view up to date before the next frame. */
export function redraw() {
  if (pending) return;
  pending = true;
  requestAnimationFrame(() => {
    pending = false;
    update();
  });
}

/** @param {string} title @param {string} facts @param {{ text: string, bad: boolean }} [verdict] */
export function showHeading(title, facts, verdict) {
  document.title = `${title} - hopsim`;
  const header = d3.select("header");
  header.append("h1").text(title);
  if (verdict) header.append("strong").classed("bad", verdict.bad).text(verdict.text);
  header.append("span").text(facts);
}

/** @param {string} name */
const anchor = (name) => `#${name.toLowerCase().replaceAll(" ", "-")}`;

/** Shows the view that the address names, or else the first. @param {Record<string, View>} views */
export function showTabs(views) {
  const names = Object.keys(views);
  const tabs = d3.select("nav").selectAll("a").data(names).join("a").attr("href", anchor).text(String);
  const show = () => {
    const current = names.find((name) => anchor(name) === location.hash) ?? names[0];
    tabs.attr("aria-current", (name) => name === current);
    showTip("");
    update = views[current](d3.select("main").text(""));
    update();
  };
  addEventListener("hashchange", show);
  addEventListener("resize", redraw);
  show();
}

/** @param {string} name */
export function openTab(name) {
  location.hash = anchor(name);
}

/** At the pointer of the current event. No text hides it. @param {string} text */
export function showTip(text) {
  const tip = d3.select("#tip").property("hidden", !text).text(text);
  if (!text) return;
  const { clientX: x, clientY: y } = d3.event;
  const shift = `${x > innerWidth / 2 ? "calc(-100% - 14px)" : "14px"} ${y > innerHeight / 2 ? "calc(-100% - 14px)" : "14px"}`;
  tip
    .style("left", "0")
    .style("top", "0")
    .style("transform", `translate(${x}px, ${y}px)`)
    .style("translate", shift);
}

/** @param {string} text @returns {View} */
export const textView = (text) => (place) => {
  place.append("pre").attr("class", "scroll").text(text);
  return () => {};
};

/** @param {(() => void)[]} updates */
export const together =
  (...updates) =>
  () =>
    updates.forEach((each) => each());
