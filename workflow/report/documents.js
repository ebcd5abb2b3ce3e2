// The document view. Text enters the page only as text nodes, never as markup.

const ROWS_PER_PAGE = 8;
const byId = (id) => document.getElementById(id);
const layout = JSON.parse(byId("layout").textContent);
const view = { entries: [], found: [], page: 0, chosen: null, pattern: null, column: null, direction: 1 };

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

async function unpack(id) {
  const text = byId(id).textContent;
  const bytes = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(inflated).text()).split("\n").slice(0, -1).map((line) => JSON.parse(line));
}

/** Each layer is [spans, wrap], from the outermost. Offsets count code points, as Python's do. */
function decorated(text, layers) {
  const letters = Array.from(text);
  const places = new Map();
  let units = 0;
  letters.forEach((letter, place) => { places.set(units, place); units += letter.length; });
  places.set(units, letters.length);
  const matches = view.pattern ? [...text.matchAll(new RegExp(view.pattern, "giu"))] : [];
  const hits = matches.map((match) => [places.get(match.index), places.get(match.index + match[0].length)]);
  const build = (start, end, [layer, ...inner]) => {
    if (start >= end) return [];
    if (!layer) return [letters.slice(start, end).join("")];
    const [spans, wrap] = layer;
    const nodes = [];
    for (const [first, last, weight] of spans) {
      const [from, to] = [Math.max(first, start), Math.min(last, end)];
      if (from >= to) continue;
      nodes.push(build(start, from, inner), wrap(build(from, to, inner), weight));
      start = to;
    }
    return [...nodes, build(start, end, inner)].flat();
  };
  return build(0, letters.length, [...layers, [hits, (parts) => element("mark", {}, parts)]]);
}

function shade(className) {
  return (parts, weight) => {
    const node = element("span", { className, title: `${className} ${weight.toFixed(2)}` }, parts);
    node.style.setProperty("--weight", Math.min(weight, 1));
    return node;
  };
}

function boundTag(system) {
  return system.upperBound && [" ", element("span", { className: "tag" }, "upper bound")];
}

function summaryCard([text, marks, scores], place) {
  const system = layout.systems[place];
  const unsupported = (parts) => element("mark", { className: "unsupported", title: "Not in the document" }, parts);
  const measured = layout.metrics.flatMap((name, i) => (scores[i] === null ? [] : `${name} ${scores[i].toFixed(1)}`));
  const card = element("div", {},
    element("h4", {}, system.name, boundTag(system)),
    element("p", { dir: "auto" }, decorated(text, [[marks, unsupported]])),
    element("p", { className: "note" }, measured.map((score) => element("span", {}, score))));
  card.style.setProperty("--colour", system.colour);
  return card;
}

function showDocument() {
  const entry = view.chosen;
  byId("document").hidden = !entry;
  if (!entry) return;
  byId("document-id").replaceChildren(element("span", {}, decorated(entry.id, [])));
  const reference = entry.reference
    && element("div", {}, element("h4", {}, "Reference"), element("p", { dir: "auto" }, decorated(entry.reference, [])));
  byId("summaries").replaceChildren(...[reference, ...entry.outputs.map(summaryCard)].filter(Boolean));

  const attention = entry.attention?.[byId("attention").value];
  const layers = attention ? [[attention.sentences, shade("sentence")], [attention.words, shade("word")]] : [];
  byId("attention-key").hidden = !attention;
  byId("source").replaceChildren(element("div", { dir: "auto" },
    decorated(entry.text, layers),
    !entry.pairs && element("p", { className: "note" }, "Only the opening is in this page.")));

  const pair = ([question, answer]) =>
    element("li", {}, decorated(question, []), " ", element("b", {}, decorated(answer, [])));
  byId("pairs").replaceChildren(...(entry.pairs ?? []).flatMap((pairs, place) => [
    element("h4", {}, `QA pairs of ${layout.pairs[place]}`),
    element("ul", {}, pairs.length ? pairs.map(pair) : element("li", {}, "No pair passed.")),
  ]));
}

function scoreOf(entry, place) {
  return entry.outputs[place][2][byId("metric").value] ?? null;
}

function listRow(entry) {
  const scores = entry.outputs.map(([, marks], place) => element("td",
    { className: marks.length ? "number flagged" : "number", title: marks.length ? "Has an unsupported span" : "" },
    scoreOf(entry, place)?.toFixed(1) ?? "–"));
  const id = entry.id.length > 16 ? `${entry.id.slice(0, 15)}…` : entry.id;
  const opener = element("button", {}, element("b", {}, id), entry.text.slice(0, 200));
  const row = element("tr", {}, element("td", {}, opener), scores);
  if (entry === view.chosen) row.setAttribute("aria-current", "true");
  row.addEventListener("click", () => {
    byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
    row.setAttribute("aria-current", "true");
    view.chosen = entry;
    showDocument();
    if (byId("document").getBoundingClientRect().top > innerHeight * 0.6) byId("document").scrollIntoView();
  });
  return row;
}

function showPage(page, chosen) {
  const [first, total] = [page * ROWS_PER_PAGE, view.found.length];
  const shown = view.found.slice(first, first + ROWS_PER_PAGE);
  Object.assign(view, { page, chosen: chosen ?? shown[0] });
  byId("list").tBodies[0].replaceChildren(...shown.map(listRow));
  const [from, to, all] = [first + 1, first + shown.length, total].map((count) => count.toLocaleString("en"));
  byId("count").textContent = total ? `${from} to ${to} of ${all}` : "No document matches.";
  byId("previous").disabled = !page;
  byId("next").disabled = first + shown.length >= total;
  showDocument();
}

function textsOf(entry) {
  return [entry.id, entry.text, entry.reference ?? "", ...entry.outputs.map(([text]) => text), ...(entry.pairs ?? []).flat(2)];
}

/** Straight and curly quotation marks match each other. */
function patternOf(word) {
  return word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/['‘’]/g, "['‘’]").replace(/["“”]/g, '["“”]');
}

/** If `kept` is still among the documents found, it stays open. */
function refresh(kept) {
  const words = (byId("search").value.match(/\S+/g) ?? []).sort((a, b) => b.length - a.length).map(patternOf);
  const patterns = words.map((word) => new RegExp(word, "iu"));
  view.pattern = words.join("|");
  const flaggedOnly = byId("only-unsupported").checked;
  view.found = view.entries.filter((entry) =>
    (!flaggedOnly || entry.outputs.some(([, marks]) => marks.length))
    && patterns.every((pattern) => textsOf(entry).some((text) => pattern.test(text))));
  if (view.column !== null) {
    const valueOf = (entry) => (view.column ? scoreOf(entry, view.column - 1) : entry.id);
    view.found.sort((a, b) => compareValues(valueOf(a), valueOf(b), view.direction));
  }
  const place = view.found.indexOf(kept);
  showPage(Math.floor(Math.max(place, 0) / ROWS_PER_PAGE), view.found[place]);
}

function addControls() {
  const headers = [
    element("th", { scope: "col" }, element("button", {}, "Document")),
    ...layout.systems.map((system) =>
      element("th", { scope: "col", className: "number" }, element("button", {}, system.name, boundTag(system)))),
  ];
  if (layout.systems.length > 4) byId("summaries").style.setProperty("--card", "17rem"); // three to a row
  byId("list").tHead.append(element("tr", {}, headers));
  headers.forEach((header, column) => header.addEventListener("click", () => {
    Object.assign(view, { column, direction: turnHeader(header) });
    refresh();
  }));
  byId("metric").append(...layout.metrics.map((name, place) => new Option(name, place)));
  byId("attention").append(...layout.attention.map(({ name }, place) => new Option(name, place)), new Option("none", ""));
  byId("attention").selectedIndex = Math.max(layout.attention.findLastIndex(({ parts }) => parts === 2), 0);
  byId("attention").addEventListener("change", showDocument);
  for (const id of ["search", "only-unsupported"]) byId(id).addEventListener("input", () => refresh());
  byId("metric").addEventListener("input", () => refresh(view.chosen));
  byId("previous").addEventListener("click", () => showPage(view.page - 1));
  byId("next").addEventListener("click", () => showPage(view.page + 1));
}

Promise.all([unpack("entries"), unpack("sources")]).then(([entries, sources]) => {
  view.entries = entries.map((entry, place) => Object.assign(entry, sources[place]));
  addControls();
  refresh();
  byId("documents").removeAttribute("aria-busy");
});
