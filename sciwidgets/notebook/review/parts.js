// The pieces of a screen, which screen.py writes. Text from papers only ever becomes text nodes.

const RAISED = /(?:\^\{| (?=\+))([^{}\s]{1,30})(?:\}_\{|\/(?=-))([^{}\s)]{1,30})\}?|([\^_])\{([^{}]{1,30})\}|(\^)([-−+]?\d+|[a-z]\b)|(_)([⊙*]|[a-z]\b)/gu;
const SIGNS = { accepted: "✓", corrected: "✎", rejected: "✕", added: "+", restored: "↺" };
// Screen pixels a point: a paper's small print is then about as large as the widget's.
const ZOOM = 1.35;
// The width in pixels of the fade at the edge of a table that goes on.
const FADE = 30;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

function classes(names) {
  return Object.keys(names)
    .filter((name) => names[name])
    .map((name) => `sciw-${name}`)
    .join(" ");
}

function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** `10^8` and `_{-0.2}` as raised and lowered text. */
function raised(text) {
  const nodes = [];
  let done = 0;
  for (const found of text.matchAll(RAISED)) {
    const [whole, up, down, ...rest] = found;
    const [sign, body] = rest.filter(Boolean);
    const small = (tag, words) => element(tag, {}, words.replace(/^-/, "−"));
    const node = up
      ? element("span", { className: "sciw-errors" }, small("span", up), small("span", down))
      : small(sign === "_" ? "sub" : "sup", body);
    nodes.push(text.slice(done, found.index), node);
    done = found.index + whole.length;
  }
  return [...nodes, text.slice(done)];
}

function tag(text, kind) {
  return text && element("span", { className: `sciw-tag sciw-${kind}` }, text);
}

function chip(cell, cursor, select) {
  const selected = same(cell.spot, cursor);
  const state = { chip: true, selected, wanted: cell.wanted, [cell.verdict]: cell.verdict, empty: !cell.text };
  const sign = SIGNS[cell.verdict] ?? (cell.wanted ? "●" : "");
  const title = cell.text ? [cell.text, cell.verdict || cell.doubt].filter(Boolean).join(": ") : "Add a missed value";
  return element(
    "button",
    { type: "button", tabIndex: -1, className: classes(state), title, ariaCurrent: selected, onclick: () => select(cell.spot) },
    element("span", {}, ...raised(cell.text || "–")),
    element("i", { ariaHidden: true }, sign),
  );
}

function grid({ fields, rows, cursor }, select) {
  const heading = (field) => element("th", { scope: "col" }, field.name, " ", element("small", {}, field.unit));
  const body = rows.map((row) => {
    const cells = row.cells.map((values, at) => {
      const blank = row.dropped
        ? element("span", { className: "sciw-name" }, fields[at].label ? row.label : "")
        : chip({ spot: [...row.line, fields[at].name, 0], text: "" }, cursor, select);
      const source = [row.context, row.line[0]].filter(Boolean).join(" · ");
      const under = at === 0 && element("small", { title: source }, source);
      return element("td", {}, ...(values.length ? values.map((cell) => chip(cell, cursor, select)) : [blank]), under);
    });
    const here = same(row.line, cursor?.slice(0, 2));
    return element("tr", { className: classes({ here, out: row.out }) }, ...cells);
  });
  return [element("thead", {}, element("tr", {}, ...fields.map(heading))), element("tbody", {}, ...body)];
}

function tableExcerpt({ caption, head, rows, row, column, notes }, pointed) {
  const line = (cells, kind, at) =>
    element(
      "tr",
      { className: classes({ here: at === row }) },
      ...cells.map((text, across) => {
        const content = raised(text);
        const hit = at === row && across === column;
        const className = classes({ column: pointed && across === column, hit });
        return element(kind, { className }, ...(hit && pointed ? [element("mark", {}, ...content)] : content));
      }),
    );
  const table = element(
    "table",
    {},
    element("thead", {}, head.some(Boolean) && line(head, "th", -1)),
    element("tbody", {}, ...rows.map((cells, at) => line(cells, "td", at))),
  );
  const small = (text) => text && element("p", { className: "sciw-small", title: text }, ...raised(text));
  return [small(caption), element("div", { className: "sciw-excerpt" }, table), small(notes.join(" "))];
}

function proseExcerpt([before, opening, value, closing, after], pointed) {
  const sentence = element("span", {}, ...raised(opening), value && element(pointed ? "mark" : "b", {}, ...raised(value)), ...raised(closing));
  return [element("blockquote", {}, ...raised(before), sentence, ...raised(after))];
}

function card(shown, cursor, select) {
  const selected = !shown.spot || same(shown.spot, cursor);
  const value = element("b", { className: classes({ rejected: shown.verdict === "rejected" }) }, ...raised(shown.value ?? ""));
  const was = shown.was && element("del", {}, ...raised(shown.was));
  const source = [shown.paper, shown.place, shown.context].filter(Boolean).join(" · ");
  const evidence = shown.table ? tableExcerpt(shown.table, shown.pointed) : shown.parts ? proseExcerpt(shown.parts, shown.pointed) : [];
  const figure = shown.page && element("figure", {}, element("figcaption", {}, "Drawing the page…"));
  if (figure) Object.assign(figure.dataset, { page: shown.page, pointed: shown.pointed });
  return element(
    "article",
    { className: classes({ card: true, selected }), onclick: () => selected || select(shown.spot) },
    shown.value && element("h4", {}, value, was, tag(shown.verdict, shown.verdict), tag(shown.cited && "cited", "doubt")),
    element("p", { className: "sciw-title", title: shown.title }, shown.title),
    element("p", { className: "sciw-small", title: source }, source),
    shown.note && element("p", {}, `Note: ${shown.note}`),
    shown.remark && element("p", { className: "sciw-remark" }, shown.remark),
    ...evidence,
    figure,
  );
}

/** Scroll `frame`, and not the notebook, until `target` is in the middle of it. */
function centre(frame, target) {
  const outer = frame.getBoundingClientRect();
  const inner = target.getBoundingClientRect();
  frame.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  frame.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
}

/** Scroll to the start of a column: a number cut short by the fixed first column would read as another. */
function showHit(frame) {
  const hit = frame.querySelector(".sciw-hit");
  const [first, ...others] = hit.parentElement.children;
  const table = frame.firstChild;
  const fits = (cell) => hit.offsetLeft + hit.offsetWidth - cell.offsetLeft + first.offsetWidth < frame.clientWidth - FADE;
  const start = hit === first ? others[0] : (others.find(fits) ?? hit);
  const left = start ? Math.min(start.offsetLeft, hit.offsetLeft || Infinity) - first.offsetWidth : 0;
  table.style.marginRight = "";
  const overflows = frame.scrollWidth > frame.clientWidth + 1;
  if (overflows) table.style.marginRight = `${Math.max(0, left + frame.clientWidth - frame.scrollWidth)}px`;
  frame.scrollLeft = left;
  frame.onscroll = () => frame.classList.toggle("sciw-cut", table.offsetWidth - frame.scrollLeft > frame.clientWidth + 1);
  frame.onscroll();
}

function fillPage(figure, page) {
  if (page.error) {
    figure.replaceChildren(element("figcaption", {}, page.error));
    return;
  }
  const percent = (share) => `${100 * share}%`;
  const boxes = page.boxes.map((box) => {
    const [left, top, width, height] = box.map(percent);
    const node = element("span", { className: classes({ box: figure.dataset.pointed === "true" }) });
    Object.assign(node.style, { left, top, width, height });
    return node;
  });
  const sheet = element("div", {}, element("img", { src: page.url, alt: `Page ${page.page} of the paper`, draggable: false }), ...boxes);
  const frame = element("div", { className: "sciw-page", title: "Click to zoom" }, sheet);
  const zoom = (close) => {
    Object.assign(sheet.style, { width: close ? `${ZOOM * page.width}px` : "100%", aspectRatio: page.width / page.height });
    frame.onclick = () => zoom(!close);
    if (boxes.length) centre(frame, boxes[0]);
  };
  const caption = boxes.length ? "" : `Page ${page.page}. The value could not be pinpointed on it.`;
  figure.replaceChildren(frame, element("figcaption", {}, caption));
  zoom(boxes.length > 0);
}
