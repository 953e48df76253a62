const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing that a driver wrote is ever markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}
const lines = (...items) => element("div", "", ...items.map((item) => item && element("div", "", item)));
const dim = (text) => text && element("span", "dim", text);
const row = (cell, items) => element("tr", "", ...items.map((item) => element(cell, "", item)));
function table(headings, rows) {
  const body = element("tbody");
  for (const items of rows) body.append(row("td", items));
  return element("table", "", element("thead", "", row("th", headings)), body);
}
const fold = (title, ...children) => element("details", "", element("summary", "", title), ...children);
const spaced = (name) => name.replaceAll("_", " ");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const VERDICT_WORDS = { approved: "APPROVED", blocked: "BLOCKED", none: "NO VERDICT" };

// A step is a sentence, and may have a command on its second line.
const nextSteps = (steps) => steps?.length && element("div", "next", ...steps.flatMap((step, index) => {
  const [sentence, command] = step.split("\n");
  return [element("p", "", index === 0 && element("strong", "", "Next: "), sentence), command && element("pre", "", command)];
}));

const SPEED_UNITS = {
  launch: (seconds) => `${(seconds * 1e6).toFixed(1)} \u00b5s`, build: (seconds) => `${(seconds * 1e3).toFixed(0)} ms`,
  byte: (seconds) => `${(1e-9 / seconds).toFixed(2)} GB/s`, operation: (seconds) => `${(1e-9 / seconds).toFixed(1)} GFLOP/s`,
  run: (seconds) => `${(seconds * 1e3).toFixed(2)} ms`,
};
