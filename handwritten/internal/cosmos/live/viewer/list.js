// The list of bodies and its search box. A body keeps its row from one edit to the next, and so its focus.

import { $, element } from "page";
import { shade } from "./paint.js";
import { count } from "./panels.js";

const MAX_LISTED = 300;

let rows = new Map();
let held = false; // A row is being pressed, and must not move from under the pointer.
let latest = () => {};

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Says where a body is: by its parent, and its system if that is another.
function whereabouts(node) {
  if (!node.parent) return "";
  const { name } = node.root.body;
  const system = node.root.namesakes ? `${name} #${node.root.ordinal}` : name;
  return node.parent === node.root ? system : `${node.parent.body.name} · ${system}`;
}

function rowOf(node, searching, selected) {
  const { id, name, color } = node.body;
  const row = rows.get(id) ?? element("li", {}, element("button", { value: id },
    element("span", { className: "swatch" }), element("span", { className: "label" }), element("small", {})));
  const button = row.firstChild, [swatch, label, where] = button.children;
  swatch.style.background = shade(color);
  setText(label, name);
  setText(where, !searching ? "" : whereabouts(node) || (node.namesakes ? `#${node.ordinal}` : ""));
  button.ariaCurrent = node === selected;
  button.style.setProperty("--depth", searching ? 0 : Math.min(node.depth, 6));
  return row;
}

function matching(nodes, wanted) {
  const found = nodes.filter(({ body }) => body.name.toLowerCase().includes(wanted) || body.id.toLowerCase() === wanted);
  // Enter opens the first, so "Io" must come before "Hyperion".
  const isExact = ({ body }) => body.name.toLowerCase() === wanted || body.id.toLowerCase() === wanted;
  return [...found.filter(isExact), ...found.filter((node) => !isExact(node))];
}

// Of a long list, shows the systems, and the way down to the selected body.
function folded(nodes, selected) {
  const unfolded = new Set([null]);
  for (let node = selected; node; node = node.parent) unfolded.add(node);
  const shown = nodes.filter((node) => unfolded.has(node.parent));
  const at = shown.indexOf(selected);
  return at < MAX_LISTED - 50 ? shown : shown.slice(at - 100);
}

export function showBodies(world, selected) {
  latest = () => showBodies(world, selected);
  if (held) return;
  const nodes = world?.nodes ?? [], list = $("bodies");
  const wanted = $("search").value.trim().toLowerCase();
  const shown = wanted ? matching(nodes, wanted) : nodes.length > MAX_LISTED ? folded(nodes, selected) : nodes;
  const next = new Map(shown.slice(0, MAX_LISTED).map((node) => [node.body.id, rowOf(node, wanted !== "", selected)]));
  const focused = document.activeElement;
  for (const [id, row] of rows) if (!next.has(id)) row.remove();
  let place = list.firstChild;
  for (const row of next.values()) {
    if (row === place) place = place.nextSibling;
    else list.insertBefore(row, place);
  }
  rows = next;
  // Moving a row takes its focus away.
  if (focused !== document.activeElement && list.contains(focused)) focused.focus({ preventScroll: true });

  const census = `${count(nodes.length, "body", "bodies")} in ${count(world?.state.rootIds.length ?? 0, "system")}`;
  const matches = shown.length === 0 ? "Nothing matches." : count(shown.length, "match", "matches") + (shown.length > MAX_LISTED ? `; the first ${MAX_LISTED} are listed` : "");
  setText($("census"), !world ? "" : wanted ? matches : nodes.length > MAX_LISTED ? `${census}. Pick one to unfold it, or search.` : census);
}

// Calls open(id) when a row is chosen, by pointer or keyboard.
export function bindList(open) {
  const list = $("bodies"), search = $("search"), panel = search.parentElement;
  // On a small screen the list covers the sky, so it shows only while it is in use.
  const choose = (button) => {
    panel.classList.remove("searching");
    if (button) open(button.value);
  };
  const begin = () => panel.classList.add("searching");
  search.addEventListener("click", begin);
  search.addEventListener("input", () => {
    begin();
    latest();
    list.scrollTop = 0;
  });
  $("sky").addEventListener("pointerdown", () => choose(null));
  search.addEventListener("keydown", (event) => {
    const first = list.querySelector("button");
    if (event.isComposing || !first || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
    event.preventDefault();
    if (event.key === "Enter") return choose(first);
    begin();
    open(first.value);
    first.focus();
  });
  list.addEventListener("keydown", (event) => {
    const row = event.target.closest("li");
    const next = { ArrowDown: row?.nextSibling?.firstChild, ArrowUp: row?.previousSibling?.firstChild ?? search }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
    if (next !== search) open(next.value);
  });
  list.addEventListener("click", (event) => choose(event.target.closest("button")));
  list.addEventListener("pointerdown", () => (held = true));
  for (const end of ["pointerup", "pointercancel", "blur"]) {
    // The click comes after the pointer is let go.
    addEventListener(end, () => held && setTimeout(() => {
      held = false;
      latest();
    }));
  }
}
