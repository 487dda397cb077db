// Everything outside the canvas. Stored text reaches the page only as text nodes.

import { kindOf, shade } from "./paint.js";

const MAX_LISTED = 300;
const MAX_EDITS = 6;

export const $ = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: 5 });
const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
const words = (camelCase) => camelCase.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export function showNotice(text) {
  $("notice").textContent = text;
  $("notice").hidden = !text;
}

export function showStatus(text) {
  $("status").textContent = text;
  $("status").classList.toggle("live", text === "Live");
}

export function showUniverses(universes, currentId) {
  const menu = $("universes");
  const same = menu.length === universes.length && universes.every(({ id, name }, i) => menu[i].value === id && menu[i].label === name);
  // Rebuilding the menu would close it under the user's pointer.
  if (!same) menu.replaceChildren(...universes.map(({ id, name }) => element("option", { value: id, label: name }, name)));
  if (!same || menu.value !== currentId) menu.value = currentId ?? "";
}

export function showBodies(world, selected) {
  const nodes = world?.nodes ?? [];
  const wanted = $("search").value.trim().toLowerCase();
  let matches = nodes.filter(({ body }) => body.name.toLowerCase().includes(wanted) || body.id.toLowerCase() === wanted);
  const abridged = matches.length > MAX_LISTED;
  if (abridged && !wanted) {
    const unfolded = new Set([null]);
    for (let node = selected; node; node = node.parent) unfolded.add(node);
    matches = matches.filter((node) => unfolded.has(node.parent));
  }
  $("bodies").replaceChildren(...matches.slice(0, MAX_LISTED).map((node) => {
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = shade(node.body.color);
    const button = element("button", { value: node.body.id, ariaCurrent: node === selected }, swatch, element("span", { className: "label" }, node.body.name));
    button.style.setProperty("--depth", wanted ? 0 : Math.min(node.depth, 6));
    return element("li", {}, button);
  }));
  const census = `${count(nodes.length, "body", "bodies")} in ${count(world?.state.rootIds.length ?? 0, "system")}`;
  $("census").textContent = abridged ? `${census}. Pick one to unfold it, or search.` : census;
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
    Period: orbit > 0 && node.path.speed !== 0 && `${number((2 * Math.PI) / Math.abs(node.path.speed))} s${node.path.speed < 0 ? ", retrograde" : ""}`,
    Eccentricity: body.eccentricity && number(body.eccentricity),
    Ring: body.ring && `${number(body.ring.innerRadiusMultiplier)} to ${number(body.ring.outerRadiusMultiplier)} radii`,
    Satellites: body.children.length && number(body.children.length),
  };
  $("facts").replaceChildren(...Object.entries(facts).filter(([, value]) => value)
    .flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}

// Returns the id of what a command acts on.
export const subjectOf = (command) => command.id ?? command.childId ?? command.planetId ?? command.child?.id ?? command.disk?.id;

const PAST = { add: "Added", update: "Updated", remove: "Removed", attach: "Attached", detach: "Detached", move: "Moved", set: "Set" };

function describe(command, states) {
  if (command.type === "tick") return `Moved time by ${number(command.dt)} s`;
  if (command.type === "replaceSnapshot") return "Replaced the whole universe";
  const [verb, ...rest] = words(command.type).split(" ");
  const noun = rest.join(" "), id = subjectOf(command);
  if (id === undefined) return `${PAST[verb]} the ${noun}`;
  const name = states.flatMap((state) => [state.stars, state.groups, state.nebulae, state.smallBodyFields, state.protoplanetaryDisks])
    .find((entities) => Object.hasOwn(entities, id))?.[id].name ?? command.payload?.name ?? id;
  if (noun === "star") return `${PAST[verb]} ${name}`;
  if (noun === "ring") return `${PAST[verb]} the ring of ${name}`;
  return noun.endsWith(" group") ? `Regrouped ${name}` : `${PAST[verb]} ${noun} ${name}`;
}

// Lists commands, naming their subjects from whichever of the states has them.
export function showEdits(commands, states) {
  const list = $("edits");
  const now = new Date().toLocaleTimeString("en", { hourCycle: "h23" });
  list.append(...commands.slice(-MAX_EDITS).map((command) => element("li", {}, element("time", {}, now), describe(command, states))));
  while (list.children.length > MAX_EDITS) list.firstChild.remove();
}
