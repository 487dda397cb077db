// The viewer: one universe at a time, chosen by the address's fragment.

import { Camera, bindGestures } from "./camera.js";
import { follow, get } from "./feed.js";
import { advance, buildNodes, bulk } from "./orbits.js";
import { $, showBodies, showDetails, showEdits, showNotice, showStatus, showUniverses, subjectOf } from "./panels.js";
import { Scene } from "./scene.js";

const LIST_EVERY_MS = 3000;

const camera = new Camera();
const scene = new Scene($("sky"), camera);

let universeId = null;
let stopFollowing = () => {};
let world = null;
let selected = null;
let fitted = null; // The camera's centre after the last fit. Any move replaces that object.
let elapsed = 0; // Simulated seconds that the viewer has added to the universe's own time.

const pressed = (id) => $(id).ariaPressed === "true";
const press = (id, on = !pressed(id)) => ($(id).ariaPressed = on);
const now = () => (world?.state.time ?? 0) + elapsed;

function select(node) {
  if (!node) press("follow", false);
  selected = node ?? null;
  showDetails(selected);
  showBodies(world, selected);
}

function fit() {
  press("follow", false);
  const { centre, radius } = bulk(world?.nodes ?? []);
  camera.fit(centre, radius);
  fitted = camera.centre;
}

// Follows a body, from near enough to see its satellites.
function visit(node) {
  select(node);
  press("follow", true);
  const reaches = node.body.children.map((id) => world.byId.get(id).reach).sort((a, b) => a - b);
  camera.fit(node, Math.max(1.2 * (reaches[Math.round((reaches.length - 1) * 0.85)] ?? 0), 10 * Math.abs(node.body.radius), 1));
}

function receive({ name, state }, commands) {
  const before = world;
  const nodes = buildNodes(state);
  world = { state, nodes, byId: new Map(nodes.map((node) => [node.body.id, node])) };
  advance(nodes, now());
  // Until the user takes the camera, it keeps a growing universe in view.
  if (!before?.nodes.length || (camera.centre === fitted && nodes.length !== before.nodes.length)) fit();
  document.title = `${name} · Tenon`;
  showNotice(nodes.length > 0 ? "" : "This universe has no bodies yet. They will appear here as they are added.");
  showEdits(commands, [state, before?.state ?? state]);
  for (const command of commands.slice(-100)) scene.pulse(subjectOf(command));
  select(selected && world.byId.get(selected.body.id));
}

function fail(error) {
  if (error.status === 404) {
    open(null);
    showNotice("This universe does not exist, or has been deleted. Pick another.");
  } else {
    showNotice(error.status ? error.message : "The server cannot be reached. Trying again…");
  }
}

function open(id) {
  stopFollowing();
  [universeId, world, elapsed] = [id, null, 0];
  select(null);
  $("edits").replaceChildren();
  $("universes").value = id ?? "";
  showStatus(id === null ? "Idle" : "Connecting");
  if (id === null) return;
  stopFollowing = follow(id, { record: receive, live: (live) => showStatus(live ? "Live" : "Reconnecting"), failure: fail });
}

function openFromAddress() {
  open(new URLSearchParams(location.hash.slice(1)).get("universe"));
}

const addressOf = (id) => `#${new URLSearchParams({ universe: id })}`;

async function listUniverses() {
  try {
    const universes = await get("universes?state=false");
    showUniverses(universes, universeId);
    if (universes.length === 0) {
      showNotice("There is no universe yet. Ask your model to create one.");
    } else if (universeId === null && !location.hash.includes("universe=")) {
      location.replace(addressOf(universes[0].id));
    }
  } catch (error) {
    if (universeId === null) fail(error);
  }
  setTimeout(listUniverses, LIST_EVERY_MS);
}

function measure() {
  Object.assign(camera, { width: innerWidth, height: innerHeight, inset: innerWidth > 760 ? 250 : 0, tilt: $("tilt").valueAsNumber });
}

function frame(previous, stamp) {
  requestAnimationFrame((next) => frame(stamp, next));
  const speed = 2 ** $("speed").valueAsNumber;
  if (world && !pressed("pause")) elapsed += (speed * Math.min(stamp - previous, 250)) / 1000;
  $("clock").value = `${speed < 1 ? `1/${1 / speed}` : speed}× · t = ${now().toFixed(1)}`;
  measure();
  if (world) advance(world.nodes, now());
  if (selected && pressed("follow")) camera.centre = { x: selected.x, y: selected.y, z: selected.z };
  scene.draw(world, now(), selected);
}

bindGestures($("sky"), camera, {
  pan: () => press("follow", false),
  click: (x, y) => select(scene.nodeAt(x, y)),
  hover: (x, y) => $("sky").classList.toggle("over-body", scene.nodeAt(x, y) !== null),
});
$("sky").addEventListener("dblclick", () => selected && visit(selected));
$("bodies").addEventListener("click", (event) => {
  const node = world?.byId.get(event.target.closest("button")?.value);
  if (node) visit(node);
});
$("universes").addEventListener("change", (event) => (location.hash = addressOf(event.target.value)));
$("search").addEventListener("input", () => showBodies(world, selected));
$("close").addEventListener("click", () => select(null));
$("follow").addEventListener("click", () => press("follow"));
$("pause").addEventListener("click", () => press("pause"));
$("zoom-in").addEventListener("click", () => camera.zoomBy(1.6));
$("zoom-out").addEventListener("click", () => camera.zoomBy(1 / 1.6));
$("fit").addEventListener("click", fit);
addEventListener("hashchange", openFromAddress);

press("pause", matchMedia("(prefers-reduced-motion: reduce)").matches);
measure();
openFromAddress();
listUniverses();
requestAnimationFrame((stamp) => frame(stamp, stamp));
