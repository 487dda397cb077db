// What lies over the canvas, but for the list. Stored text reaches the page only as text nodes.

import { $, element } from "page";
import { kindOf, shade } from "./paint.js";

const MAX_EDITS = 6;
const EDIT_MS = 8000;

const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: 5 });
export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
const words = (camelCase) => camelCase.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export function showNotice(text) {
  $("notice").textContent = text;
  $("notice").hidden = !text;
}

// Returns the part of the window that the panels leave clear. One that is wide takes a strip across it, and one that is narrow a strip down it.
export function freeArea() {
  const free = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const finder = $("finder").getBoundingClientRect(), card = $("details").getBoundingClientRect();
  if (finder.width > innerWidth / 2) free.top = $("search").getBoundingClientRect().bottom;
  else if (finder.height > innerHeight / 3) free.left = finder.right;
  if (card.width > innerWidth / 2) free.bottom = card.top;
  else if (card.width > 0 && card.left < (free.left + innerWidth) / 2 + 200) free.right = card.left;
  return free;
}

export function showUniverses(universes, currentId) {
  const menu = $("universes");
  const same = menu.length === universes.length && universes.every(({ id, name }, i) => menu[i].value === id && menu[i].label === name);
  // Rebuilding the menu would close it under the user's pointer.
  if (!same) menu.replaceChildren(...universes.map(({ id, name }) => element("option", { value: id, label: name }, name)));
  if (!same || menu.value !== currentId) menu.value = currentId ?? "";
}

export function showDetails(node) {
  $("details").hidden = !node;
  if (!node) return;
  const { body, parent, orbit } = node;
  $("name").textContent = body.name;
  $("swatch").style.background = shade(body.color);
  $("kind").textContent = capitalised(body.isRoguePlanet ? "rogue planet" : words(kindOf(body))) + (parent ? `, orbiting ${parent.body.name}` : "");
  const facts = {
    Id: body.id,
    Mass: number(body.mass),
    Radius: number(body.radius),
    Distance: orbit > 0 && number(orbit),
    Period: orbit > 0 && node.path.speed !== 0 && `${number((2 * Math.PI) / Math.abs(node.path.speed))} s, ${node.path.turning < 0 ? "anticlockwise" : "clockwise"}`,
    Eccentricity: body.eccentricity && number(body.eccentricity),
    Ring: body.ring && `${number(body.ring.innerRadiusMultiplier)} to ${number(body.ring.outerRadiusMultiplier)} radii`,
    Satellites: body.children.length && number(body.children.length),
  };
  $("facts").replaceChildren(...Object.entries(facts).filter(([, value]) => value)
    .flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}

const PAST = { add: "Added", update: "Updated", remove: "Removed", attach: "Attached", detach: "Detached", move: "Moved", set: "Set" };

const WHOLESALE = {
  tick: "Moved the time", replaceSnapshot: "Replaced the whole universe", save: "Saved from the editor", revert: "Reverted", generate: "Generated systems",
};

function describe({ action, id }, states) {
  if (Object.hasOwn(WHOLESALE, action)) return WHOLESALE[action];
  const [verb, ...rest] = words(action).split(" ");
  const noun = rest.join(" ");
  if (id === undefined) return `${PAST[verb]} the ${noun}`;
  const name = states.flatMap((state) => [state.stars, state.groups, state.nebulae, state.smallBodyFields, state.protoplanetaryDisks])
    .find((entities) => Object.hasOwn(entities, id))?.[id].name ?? id;
  if (noun === "star") return `${PAST[verb]} ${name}`;
  if (noun === "ring") return `${PAST[verb]} the ring of ${name}`;
  return noun.endsWith(" group") ? `Regrouped ${name}` : `${PAST[verb]} ${noun} ${name}`;
}

// Announces edits for a while, naming their subjects from whichever of the states has them.
export function showEdits(edits, states) {
  const list = $("edits");
  const now = new Date().toLocaleTimeString("en", { hourCycle: "h23" });
  for (const edit of edits.slice(-MAX_EDITS)) {
    const item = list.appendChild(element("li", {}, element("time", {}, now), describe(edit, states)));
    setTimeout(() => item.remove(), EDIT_MS);
  }
  while (list.children.length > MAX_EDITS) list.firstChild.remove();
}
