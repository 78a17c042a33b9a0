// The widget's frame, its keys and its talk with widget.py. parts.js is joined in front of this file.

const PAGES_KEPT = 30;
const SLOW_MS = 1200;
const ACTIONS = {
  value: ["Accept", "Correct", "Reject"],
  name: ["Accept", "Rename", "Reject row"],
  dropped: ["Restore", "Correct", "Keep out"],
  empty: [null, "Add value", null],
};

function button(text, key, onclick, className = "") {
  const hint = key && element("kbd", { ariaHidden: true }, key);
  return element("button", { type: "button", className, ariaKeyShortcuts: key || null, onclick }, text, hint);
}

function input(ariaLabel, properties = {}) {
  return element("input", { ariaLabel, placeholder: ariaLabel, spellcheck: false, autocomplete: "off", ...properties });
}

function render({ model, el }) {
  let screen, slow, editor;
  const pages = new Map();

  const tabs = element("nav", { ariaLabel: "Views" });
  const search = input("Find an object or paper", { type: "search" });
  const undo = button("Undo", "U", () => ask({ do: "undo" }));
  const addRow = button("Add", "N", () => edit(true));
  const close = button("Done", "", () => model.send({ do: "close" }));
  const table = element("table", { ariaLabel: "Extracted values" });
  const tableFrame = element("div", { className: "sciw-grid" }, table);
  const pager = element("div", { className: "sciw-pager" });
  const subject = element("div", { className: "sciw-subject" });
  const cards = element("div", { className: "sciw-cards" });
  const actions = element("div", { className: "sciw-actions" });
  const note = input("Note (optional)", { className: "sciw-note" });
  const said = element("span", { role: "status" });
  const keys = element("span", { className: "sciw-keys" }, "Arrow keys move · S skips · / finds");
  // The last two classes keep MathJax away from a $ in a paper's text.
  const panel = element(
    "section",
    { className: "sciw-review mathjax_ignore tex2jax_ignore", tabIndex: 0, ariaLabel: "Review" },
    element("header", {}, tabs, search, addRow, undo, close),
    element(
      "div",
      { className: "sciw-panes" },
      element("div", { className: "sciw-list" }, tableFrame, pager),
      element("div", { className: "sciw-evidence" }, subject, cards, actions),
    ),
    element("footer", {}, said, keys),
  );
  // Otherwise JupyterLab takes A and C for its own commands.
  panel.dataset.lmSuppressShortcuts = "true";

  function say(text, alarm = false) {
    Object.assign(said, { textContent: text, className: classes({ alarm }) });
  }

  function ask(message) {
    slow ??= setTimeout(() => say("Waiting for the kernel. If it was restarted, run this cell again.", true), SLOW_MS);
    model.send(message);
  }

  const select = (spot) => ask({ do: "select", spot });
  const move = (down, right) => ask({ do: "move", down, right });
  const show = (view) => ask({ do: "show", view, search: search.value });

  function decide(verdict, text) {
    if (screen.focus) ask({ do: "decide", verdict, text, stamp: screen.stamp, note: note.value });
  }

  /** The form for a correction, or with `adding` for a value of any object and paper. */
  function edit(adding) {
    if (!adding && !screen.focus) return;
    const text = input("Value", { value: adding ? "" : screen.focus.draft, required: true, className: "sciw-typed" });
    const reading = element("output");
    const choices = screen.fields.filter((each) => !each.label).map(({ name }) => element("option", {}, name));
    const field = element("select", { ariaLabel: "Field" }, ...choices);
    const label = input("Object");
    const context = input("Context (optional)");
    const papers = element("datalist", { id: `sciw-papers-${Math.random()}` });
    const paper = input("Paper", { value: screen.cursor?.[0] ?? "", required: true });
    paper.setAttribute("list", papers.id);
    const preview = () => model.send({ do: "preview", adding, text: text.value, field: adding ? field.value : screen.focus.field });
    const save = (event) => {
      event.preventDefault();
      const typed = { text: text.value, field: field.value, label: label.value, context: context.value || null };
      if (adding) ask({ do: "add", paper: paper.value, note: note.value, ...typed });
      else decide("corrected", text.value);
    };
    const form = element(
      "form",
      { onsubmit: save },
      ...(adding ? [label, context, paper, papers, field] : []),
      text,
      element("button", { className: "sciw-primary" }, "Save", element("kbd", { ariaHidden: true }, "↵")),
      button("Cancel", "Esc", stopEditing),
      reading,
    );
    text.oninput = field.onchange = preview;
    editor = { text, reading, papers, cursor: screen.cursor };
    actions.replaceChildren(form);
    (adding ? label : text).focus({ preventScroll: true });
    text.setSelectionRange(0, adding ? 0 : text.value.length);
    if (adding) model.send({ do: "papers" });
    else if (text.value) preview();
  }

  function stopEditing() {
    editor = null;
    drawActions();
    panel.focus({ preventScroll: true });
  }

  function drawActions() {
    const [yes, change, no] = ACTIONS[screen.focus?.kind] ?? [];
    const buttons = [
      yes && button(yes, "A", () => decide("accepted"), "sciw-accept"),
      change && button(change, "C", () => edit(false)),
      no && button(no, "R", () => decide("rejected"), "sciw-reject"),
      change && button("Skip", "S", () => ask({ do: "skip" })),
      change && note,
    ];
    actions.replaceChildren(...buttons.filter(Boolean));
  }

  function drawTabs() {
    const first = screen.audit ? ["audit", "Audit"] : ["queue", "To check"];
    const counted = screen.view === first[0] || !screen.audit;
    const views = [[...first, counted && screen.left], ["table", "Table", false], ["decided", "Decided", screen.decided]];
    tabs.replaceChildren(
      ...views.map(([view, text, count]) => {
        const tab = button(text, "", () => show(view));
        if (count !== false) tab.append(" ", tag(count.toLocaleString("en"), count && view === first[0] ? "doubt" : "count"));
        return Object.assign(tab, { ariaPressed: view === screen.view });
      }),
    );
  }

  function drawList() {
    const { first, rows, total, pageRows } = screen;
    table.replaceChildren(...grid(screen, select));
    const turn = (sign, ariaLabel, by, disabled) => Object.assign(button(sign, "", () => move(by, 0)), { ariaLabel, disabled });
    const [from, to, of] = [first + 1, first + rows.length, total].map((count) => count.toLocaleString("en"));
    pager.replaceChildren(
      total ? `Rows ${from}–${to} of ${of}` : "No rows",
      turn("‹", "Previous page", -pageRows, first === 0),
      turn("›", "Next page", pageRows, first + rows.length >= total),
    );
  }

  function drawEvidence() {
    const { focus, cursor } = screen;
    const nothing = screen.search ? "Nothing matches." : screen.view === "decided" ? "Nothing is decided yet." : "The run has no values yet.";
    const finished = screen.view === "audit" ? !screen.left && screen.audit : "";
    const more = focus?.more ? ` ${focus.more} more in other rows.` : "";
    const reason = focus?.kind === "empty" ? "No value was extracted. If the paper gives one, add it." : focus?.reason;
    subject.replaceChildren(
      element("h3", {}, ...(focus ? [element("b", {}, focus.label), focus.field, tag(focus.doubt, "doubt")] : [nothing])),
      element("p", { className: classes({ result: finished }) }, ...raised(finished || (reason ?? "") + more)),
    );
    cards.replaceChildren(...(focus?.cards ?? []).map((shown) => card(shown, cursor, select)));
    cards.classList.toggle("sciw-rivals", focus?.cards.length > 1);
    cards.scrollTop = 0;
    drawPages();
  }

  function drawPages(only) {
    for (const figure of cards.querySelectorAll("figure")) {
      const key = figure.dataset.page;
      if (only && key !== only) continue;
      if (pages.get(key)) fillPage(figure, pages.get(key));
      else if (!pages.has(key)) {
        pages.set(key, null);
        model.send({ do: "page", page: key });
      }
    }
  }

  function bringIntoView() {
    const selected = table.querySelector(".sciw-selected");
    const [inner, outer] = [selected, tableFrame].map((node) => node?.getBoundingClientRect());
    const corner = table.querySelector("th")?.getBoundingClientRect();
    const covered = selected?.closest("td").cellIndex > 0 && inner.left < corner.right;
    if (selected && (covered || inner.top < corner.bottom || inner.bottom > outer.bottom || inner.right > outer.right)) {
      centre(tableFrame, selected);
    }
    cards.querySelectorAll(".sciw-excerpt").forEach(showHit);
  }

  function update() {
    const focused = panel.contains(document.activeElement);
    const before = screen;
    screen = JSON.parse(model.get("_screen"));
    slow = clearTimeout(slow);
    const saved = screen.said && !screen.error;
    if (saved || !same(editor?.cursor, screen.cursor)) editor = null;
    if (saved) note.value = "";
    undo.disabled = !screen.undoable;
    drawTabs();
    drawList();
    if (!same([before?.focus, before?.cursor, before?.audit], [screen.focus, screen.cursor, screen.audit]) || !screen.focus) drawEvidence();
    if (!editor) drawActions();
    const cleared = screen.view === "queue" && !screen.left && screen.total ? " No doubtful value is left." : "";
    say(screen.said + (screen.error ? "" : cleared), screen.error);
    bringIntoView();
    if (focused && !panel.contains(document.activeElement)) panel.focus({ preventScroll: true });
  }

  function receive(message, buffers) {
    if (message.is === "page") {
      if (message.skipped) pages.delete(message.key);
      else pages.set(message.key, { ...message, url: buffers?.[0] && URL.createObjectURL(new Blob(buffers, { type: "image/jpeg" })) });
      for (const key of [...pages.keys()].slice(0, -PAGES_KEPT)) forget(key);
      if (!message.skipped || screen.focus?.cards.some((each) => each.page === message.key)) drawPages(message.key);
    } else if (message.is === "papers") {
      editor?.papers.replaceChildren(...JSON.parse(message.papers).map((value) => element("option", { value })));
    } else if (editor?.text.value === message.text) {
      editor.reading.className = classes({ alarm: message.error });
      editor.reading.replaceChildren(...(message.error ? [message.text && message.reading] : ["Saves as ", element("b", {}, ...raised(message.reading))]));
    }
  }

  function forget(key) {
    URL.revokeObjectURL(pages.get(key)?.url);
    pages.delete(key);
  }

  const KEYS = {
    a: () => decide("accepted"),
    r: () => decide("rejected"),
    c: () => edit(false),
    n: () => edit(true),
    s: () => ask({ do: "skip" }),
    u: () => ask({ do: "undo" }),
    "/": () => search.focus(),
    arrowup: () => move(-1, 0),
    arrowdown: () => move(1, 0),
    arrowleft: () => move(0, -1),
    arrowright: () => move(0, 1),
    pageup: () => move(-screen.pageRows, 0),
    pagedown: () => move(screen.pageRows, 0),
  };

  panel.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const typing = event.target.matches("input, select");
    // Holding a key down moves on and on, but decides only once.
    const held = event.repeat && !/^(arrow|page)/.test(key);
    if (key === "escape" || (key === "enter" && typing && !event.target.form)) stopEditing();
    // In a JupyterLab output, Enter does not submit a form by itself.
    else if (key === "enter" && typing && !event.isComposing) event.target.form.requestSubmit();
    else if (typing || editor || event.ctrlKey || event.metaKey || event.altKey || !KEYS[key]) return;
    else if (!held) KEYS[key]();
    event.preventDefault();
    event.stopPropagation();
  });
  search.addEventListener("input", () => show(screen.view));

  const resized = new ResizeObserver(() => {
    bringIntoView();
    drawPages();
  });
  model.on("change:_screen", update);
  model.on("msg:custom", receive);
  el.append(panel);
  update();
  resized.observe(panel);
  model.send({ do: "shown" });
  return () => {
    resized.disconnect();
    [...pages.keys()].forEach(forget);
    model.send({ do: "hidden" });
  };
}

export default { render };
