// Papers' text only ever becomes text nodes. The one exception is the graph, which Python has escaped.

const PAGE = 20;
const MODES = { "": "Best", text: "Words", substring: "Inside words", vector: "Meaning", hybrid: "Both" };
const GRAPHS = { papers: "Linked papers", evidence: "Values" };

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function render({ model, el }) {
  const send = (changes) => {
    for (const [name, value] of Object.entries(changes)) model.set(name, value);
    model.save_changes();
  };
  const toggled = (values, value, on) => [...values.filter((other) => other !== value), ...(on ? [value] : [])];
  const select = (ids) => send({ selected_ids: [...new Set(ids)] });
  const focus = (id, kind = model.get("_focus").kind ?? "papers") => {
    if (id !== model.get("_graph").id) status.textContent = "Finding its links…";
    send({ _focus: { id, kind } });
  };
  const button = (text, onclick, more = {}) => make("button", { type: "button", onclick, ...more }, text);
  const tick = (id, title) => {
    const box = make("input", { type: "checkbox", ariaLabel: `Select ${title}` });
    box.dataset.select = id;
    box.onchange = () => select(toggled(model.get("selected_ids"), id, box.checked));
    return box;
  };

  const box = make("input", {
    type: "search",
    ariaLabel: "Search",
    placeholder: 'dwarf AND (radius OR "half-light") NOT title:simulat*',
  });
  const mode = make("select", { ariaLabel: "Match by" });
  const search = (event) => {
    event.preventDefault();
    if (box.value !== model.get("query")) status.textContent = "Searching…";
    send({ query: box.value, mode: mode.value });
  };
  mode.onchange = search;
  // JupyterLab cancels a line break anywhere in a cell, and with it the form's own submission.
  box.onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) search(event);
  };
  const status = make("span", { role: "status" });
  const chosen = make("span", { className: "sciw-chosen" });
  const facets = make("aside", { ariaLabel: "Facets" });
  const hits = make("ol", { ariaLabel: "Papers" });
  const more = button("Show more", () => send({ limit: model.get("limit") + PAGE }));
  const graph = make("section", { className: "sciw-graph" });
  const listed = () => model.get("_answer").hits.map((hit) => hit.id);

  // The two classes keep MathJax from reading a title's dollar signs as mathematics.
  el.classList.add("sciw-explore", "mathjax_ignore", "tex2jax_ignore");
  // Or JupyterLab would take keys pressed on a button as notebook commands.
  el.dataset.lmSuppressShortcuts = "true";
  el.append(
    make("form", { onsubmit: search }, box, mode, make("button", {}, "Search")),
    make(
      "header",
      {},
      status,
      chosen,
      button("Select listed", () => select([...model.get("selected_ids"), ...listed()])),
      button("Clear", () => select([])),
    ),
    make("div", { className: "sciw-body" }, facets, make("div", { className: "sciw-hits" }, hits, more)),
    graph,
  );

  function showQuestion() {
    const offered = Object.keys(MODES).filter(
      (name) => model.get("_answer").embedded || !["vector", "hybrid"].includes(name),
    );
    mode.replaceChildren(...offered.map((value) => make("option", { value }, MODES[value])));
    mode.value = model.get("mode");
    box.value = model.get("query");
  }

  function facet([name, counts]) {
    const rows = counts.map(([value, count]) => {
      const ticked = () => model.get("_ticked")[name] ?? [];
      const input = make("input", { type: "checkbox", checked: ticked().includes(value), name: `${name} ${value}` });
      input.onchange = () =>
        send({ _ticked: { ...model.get("_ticked"), [name]: toggled(ticked(), value, input.checked) } });
      return make("label", { title: value }, input, make("span", {}, String(value)), make("small", {}, count));
    });
    return make("fieldset", {}, make("legend", {}, name), ...rows);
  }

  function paper(hit) {
    const snippet = hit.snippet.map((piece, at) => (at % 2 ? make("mark", {}, piece) : piece));
    const title = button(hit.title, () => focus(hit.id), { className: "sciw-title", title: "Show its links" });
    const warning = hit.retracted ? make("strong", { className: "sciw-alarm" }, "Retracted ") : "";
    const text = make("div", {}, warning, title, make("small", {}, hit.byline), make("p", {}, ...snippet));
    return make("li", {}, tick(hit.id, hit.title), text);
  }

  function showAnswer() {
    const answer = model.get("_answer");
    const focused = facets.contains(document.activeElement) && document.activeElement.name;
    status.textContent = answer.status;
    status.className = answer.failed ? "sciw-alarm" : "";
    facets.replaceChildren(...Object.entries(answer.facets).map(facet));
    [...facets.querySelectorAll("input")].find((input) => input.name === focused)?.focus();
    hits.replaceChildren(...answer.hits.map(paper));
    more.hidden = !answer.more;
    showSelection();
  }

  function showGraph() {
    const shown = model.get("_graph");
    status.textContent = model.get("_answer").status;
    graph.hidden = !shown.id;
    if (!shown.id) return;
    const picture = make("div", { className: shown.error ? "sciw-alarm" : "" }, shown.error ?? "");
    if (shown.svg) picture.innerHTML = shown.svg;
    for (const node of picture.querySelectorAll("[data-paper]")) {
      Object.assign(node, { role: "button", tabIndex: 0, onclick: () => focus(node.dataset.paper) });
      node.onkeydown = (event) => event.key === "Enter" && node.onclick();
    }
    const tabs = Object.entries(GRAPHS).map(([kind, name]) =>
      button(name, () => focus(shown.id, kind), { ariaPressed: String(kind === model.get("_focus").kind) }),
    );
    const name = make("label", {}, tick(shown.id, shown.title), make("strong", {}, shown.title));
    graph.replaceChildren(make("header", {}, name, ...tabs, button("Close", () => send({ _focus: {} }))), picture);
    showSelection();
    graph.scrollIntoView({ block: "nearest" });
  }

  function showSelection() {
    const selected = new Set(model.get("selected_ids"));
    chosen.textContent = `${selected.size} selected`;
    for (const input of el.querySelectorAll("[data-select]")) input.checked = selected.has(input.dataset.select);
    for (const node of el.querySelectorAll("[data-paper]")) {
      node.classList.toggle("sciw-selected", selected.has(node.dataset.paper));
    }
  }

  model.on("change:query", showQuestion);
  model.on("change:mode", showQuestion);
  model.on("change:_answer", showAnswer);
  model.on("change:_graph", showGraph);
  model.on("change:selected_ids", showSelection);
  showQuestion();
  showAnswer();
  showGraph();
}

export default { render };
