/**
 * The trait `_progress`, written by progress.py. It holds text from papers, so it only ever becomes text nodes.
 *
 * @typedef {object} Progress
 * @property {string} name
 * @property {number} settled
 * @property {number | null} total
 * @property {boolean} stopping
 * @property {string} time_left
 * @property {{value: string, label: string, alarm: boolean}[]} counts
 * @property {string[]} notes
 * @property {string[]} columns
 * @property {boolean[]} numeric
 * @property {string[][]} rows
 */

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function papersDone({ settled, total }) {
  const of = total === null ? "" : ` of ${total.toLocaleString("en")}`;
  return `${settled.toLocaleString("en")}${of} ${(total ?? settled) === 1 ? "paper" : "papers"}`;
}

function countItem({ value, label, alarm }) {
  return element("li", { className: alarm ? "sciw-alarm" : "" }, element("b", {}, value), ` ${label}`);
}

function rowsTable({ columns, numeric, rows }) {
  const cell = (text, at) => element("td", { title: text, className: numeric[at] ? "" : "sciw-words" }, text);
  const head = element("tr", {}, ...columns.map((text) => element("th", { scope: "col" }, text)));
  const body = rows.map((row) => element("tr", {}, ...row.map(cell)));
  return [element("caption", {}, "Latest rows"), element("thead", {}, head), element("tbody", {}, ...body)];
}

function render({ model, el }) {
  const name = element("b");
  const papers = element("span");
  const status = element("span", { className: "sciw-status" });
  const cancel = element("button", { type: "button" }, "Cancel");
  const bar = element("progress");
  const counts = element("ul");
  const notes = element("p");
  const table = element("table");
  const header = element("header", {}, element("div", {}, name, papers, status), cancel);
  // The last two classes keep MathJax away from a $ in a paper's text.
  const panel = element(
    "section",
    { className: "sciw-progress mathjax_ignore tex2jax_ignore" },
    header,
    bar,
    counts,
    notes,
    element("div", { className: "sciw-rows" }, table),
  );
  let cancelled = false;

  function update() {
    if (model.get("_summary")) {
      panel.replaceChildren(element("pre", { role: "status" }, model.get("_summary")));
      return;
    }
    /** @type {Progress} */
    const progress = model.get("_progress");
    const stopping = cancelled || progress.stopping;
    panel.ariaLabel = `Progress of ${progress.name}`;
    name.textContent = progress.name;
    papers.textContent = papersDone(progress);
    status.textContent = stopping ? "Stopping after the papers in flight…" : progress.time_left;
    // Announce the stop, but not each tick of the clock.
    status.role = stopping ? "status" : null;
    cancel.disabled = stopping;
    bar.ariaLabel = "Papers done";
    bar.ariaValueText = papersDone(progress);
    if (progress.total) Object.assign(bar, { max: progress.total, value: progress.settled });
    counts.replaceChildren(...progress.counts.map(countItem));
    notes.textContent = progress.notes.join(" ");
    table.replaceChildren(...(progress.rows.length ? rowsTable(progress) : []));
  }

  cancel.addEventListener("click", () => {
    cancelled = true;
    model.send({ event: "cancel" });
    update();
  });
  model.on("change:_progress", update);
  model.on("change:_summary", update);
  update();
  el.append(panel);
  model.send({ event: "shown" });
  return () => model.send({ event: "hidden" });
}

export default { render };
