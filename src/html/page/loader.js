// Lets the modules, which are all in this one file, import each other by name.
/** @type {Record<string, string>} */
const imports = {};
for (const script of document.querySelectorAll("script[data-module]")) {
  const name = String(script.getAttribute("data-module"));
  imports[name] = `data:text/javascript,${encodeURIComponent(`${script.textContent}//# sourceURL=${name}`)}`;
}
document.head.append(
  Object.assign(document.createElement("script"), {
    type: "importmap",
    textContent: JSON.stringify({ imports }),
  }),
);
