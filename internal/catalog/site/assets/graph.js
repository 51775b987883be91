// Lights up a column's way through the drawing, which drawing.go has laid out. The address holds the column that is picked.
"use strict";
if (document.querySelector(".graph")) {
  const figure = document.querySelector(".graph");
  const canvas = figure.querySelector(".canvas");
  const svg = canvas.querySelector("svg");
  const panel = figure.querySelector(".trail");

  // A wide drawing shrinks a little to fit, and then scrolls.
  svg.style.minWidth = `${0.85 * svg.viewBox.baseVal.width}px`;

  const columns = [...svg.querySelectorAll(".column")].map((node) => ({
    node,
    name: node.querySelector("title").textContent,
    href: node.getAttribute("href"),
    anchor: node.getAttribute("href").split("#")[1],
    isRows: node.classList.contains("rows"),
    upstream: [],
    downstream: [],
    cut: {},
  }));
  const columnOf = new Map(columns.map((column) => [column.node, column]));
  for (const node of svg.querySelectorAll("[data-link]")) {
    const [from, to, ...words] = node.dataset.link.split(" ");
    const wire = { node, role: words.join(" "), isDirect: node.classList.contains("direct") };
    columns[to].upstream.push({ ...wire, beyond: columns[from] });
    columns[from].downstream.push({ ...wire, beyond: columns[to] });
  }
  for (const stub of svg.querySelectorAll(".stub")) {
    const direction = stub.classList.contains("upstream") ? "upstream" : "downstream";
    columns[stub.dataset.column].cut[direction] = Number(stub.textContent);
  }
  let picked = null;

  // As in the lineage command, a column that only chooses rows is named upstream, and not followed further.
  const goesOn = (from, wire, direction) => direction === "downstream" || !from.isRows || wire.beyond.isRows;

  // Returns the columns that are reached, the nearest first. One is direct if direct wires alone lead to it.
  function follow(start, direction) {
    const reached = new Map();
    const wires = new Map();
    const walk = (starts, onlyDirect) => {
      const queue = new Set(starts);
      for (const column of queue) {
        for (const wire of column[direction].filter((each) => each.isDirect || !onlyDirect)) {
          if (!wires.has(wire.node)) wires.set(wire.node, onlyDirect);
          if (!reached.has(wire.beyond)) {
            const role = wire.isDirect && !onlyDirect ? "only through a column that is not direct" : wire.role;
            reached.set(wire.beyond, { isDirect: onlyDirect, role });
          }
          if (goesOn(column, wire, direction)) queue.add(wire.beyond);
        }
      }
      return queue;
    };
    // What chooses a dataset's rows shapes each of its columns.
    const rows = columnOf.get(start.node.parentNode.querySelector(".rows"));
    walk([start], true);
    const followed = walk(direction === "upstream" && rows ? [start, rows] : [start], false);
    if (direction === "upstream" && rows?.upstream.length && !reached.has(rows)) {
      reached.set(rows, { isDirect: false, role: "" });
    }
    reached.delete(start);
    return { direction, reached, wires, followed };
  }

  function element(tag, className, ...children) {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...children);
    return node;
  }

  const linkTo = (column, text) => Object.assign(element("a", "", text), { href: column.href });

  function formulaOf({ node, isRows }) {
    return node.dataset.formula ? element("pre", "", isRows ? "" : "= ", node.dataset.formula) : "";
  }

  // Says where a trail leaves the drawing, and where it ends for want of a plan.
  function endsOf({ direction, followed }) {
    const gaps = new Map();
    const cuts = [];
    for (const column of followed) {
      const gap = column.node.dataset[direction];
      if (gap && !gaps.has(gap)) gaps.set(gap, element("p", "gap", element("code", "", column.name), ": ", gap));
      if (column.cut[direction]) {
        const links = column.cut[direction] === 1 ? "1 more link is" : `${column.cut[direction]} more links are`;
        cuts.push(element("p", "cut", `${links} not drawn. Go on at `, linkTo(column, column.name)));
      }
    }
    return [...gaps.values(), ...cuts];
  }

  function describe(trail) {
    const items = [...trail.reached].map(([column, { isDirect, role }]) =>
      element("li", isDirect ? "direct" : "indirect", linkTo(column, column.name), " ", element("small", "", role), formulaOf(column)),
    );
    const ends = endsOf(trail);
    const isUpstream = trail.direction === "upstream";
    const nothing = element("p", "faint", isUpstream ? "No source is drawn." : "No use is drawn.");
    const title = element("h3", "", isUpstream ? "Comes from" : "Goes to");
    return element("section", trail.direction, title, items.length + ends.length ? element("ul", "", ...items) : nothing, ...ends);
  }

  function light({ direction, reached, wires }) {
    for (const [column, { isDirect }] of reached) column.node.classList.add(direction, isDirect ? "strong" : "weak");
    for (const [node, isDirect] of wires) {
      node.classList.add(direction, isDirect ? "strong" : "weak");
      node.parentNode.append(node); // in front of the others
    }
  }

  function pick(column) {
    picked = column;
    for (const node of svg.querySelectorAll(".strong, .weak, .picked")) {
      node.classList.remove("upstream", "downstream", "strong", "weak", "picked");
      node.removeAttribute("aria-current");
    }
    figure.classList.toggle("lit", Boolean(column));
    panel.hidden = !column;
    if (!column) return;
    const trails = [follow(column, "upstream"), follow(column, "downstream")];
    trails.forEach(light);
    column.node.classList.add("picked");
    column.node.setAttribute("aria-current", "true");
    setTabStop(column);
    const line = { href: `#${column.anchor}` };
    const open = document.getElementById(column.anchor) ? linkTo(line, "Show in the schema") : linkTo(column, "Open its page");
    panel.replaceChildren(element("header", "", element("b", "", column.name), open, formulaOf(column)), ...trails.map(describe));
  }

  function pickAndRemember(column) {
    pick(column);
    history.replaceState(null, "", column ? `#${column.anchor}` : "#lineage");
  }

  // Scrolls the drawing alone, and leaves the page where it is.
  function centre(node, height) {
    const box = node.getBoundingClientRect();
    const view = canvas.getBoundingClientRect();
    canvas.scrollLeft += box.left + box.width / 2 - view.left - view.width / 2;
    canvas.scrollTop += box.top - view.top - view.height * height;
  }

  // The drawing is one stop for the Tab key. The arrow keys move within it.
  function setTabStop(column) {
    for (const link of svg.querySelectorAll("a")) link.tabIndex = link === column.node ? 0 : -1;
  }

  // Sideways, it takes a wire if there is one, and else the nearest column on that side.
  function neighbourOf(column, key) {
    const i = columns.indexOf(column);
    if (key === "ArrowUp") return columns[i - 1];
    if (key === "ArrowDown") return columns[i + 1];
    const wires = key === "ArrowLeft" ? column.upstream : column.downstream;
    const wire = wires.find((each) => each.isDirect) ?? wires[0];
    if (wire) return wire.beyond;
    const here = column.node.getBoundingClientRect();
    const side = key === "ArrowLeft" ? -1 : 1;
    const distanceTo = (other) => {
      const there = other.node.getBoundingClientRect();
      return (there.x - here.x) * side > 1 ? Math.hypot(there.x - here.x, there.y - here.y) : Infinity;
    };
    return columns.reduce((nearest, other) => (distanceTo(other) < distanceTo(nearest) ? other : nearest), column);
  }

  svg.addEventListener("click", (event) => {
    const column = columnOf.get(event.target.closest("a"));
    if (event.ctrlKey || event.metaKey || event.shiftKey || (!column && event.target.closest("a"))) return;
    event.preventDefault();
    if (column || picked) pickAndRemember(column === picked ? null : column);
  });
  svg.addEventListener("keydown", (event) => {
    const column = columnOf.get(event.target);
    if (event.key === "Escape") pickAndRemember(null);
    if (!column || !event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = neighbourOf(column, event.key) ?? column;
    setTabStop(next);
    next.node.focus();
  });

  // A link to a column lights it up, and shows the drawing. Only the panel's own link leads to its line in the schema.
  function pickByAddress() {
    const column = columns.find((each) => `#${each.anchor}` === location.hash);
    if (!column || column === picked) return;
    pick(column);
    centre(column.node, 0.4);
    column.node.focus({ preventScroll: true });
    figure.scrollIntoView();
  }

  const first = columnOf.get(svg.querySelector(".focus .column")) ?? columns[0];
  if (first) setTabStop(first);
  if (svg.querySelector(".focus")) centre(svg.querySelector(".focus"), 0.15);
  addEventListener("hashchange", pickByAddress);
  // The browser first scrolls to the line with that id.
  addEventListener("load", () => requestAnimationFrame(pickByAddress));
}
