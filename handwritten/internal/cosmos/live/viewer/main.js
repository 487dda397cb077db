// The viewer: one universe at a time, chosen by the address, or in a chat by the call that it stands beside.

import { $, follow, inChat, toolCall } from "page";
import { addressOf, readAddress, writeAddress } from "./address.js";
import { Camera, bindGestures } from "./camera.js";
import { bindList, showBodies } from "./list.js";
import { advance, buildNodes, bulk } from "./orbits.js";
import { freeArea, showDetails, showEdits, showNotice, showUniverses } from "./panels.js";
import { Scene } from "./scene.js";
import { listUniverses, sceneOf, versionOf } from "./source.js";

const LIST_EVERY_MS = 1500;
const CHAT_HEIGHT = 480;

const camera = new Camera();
const scene = new Scene($("sky"), camera);

let asked = { universe: null }; // The view that was asked for, as readAddress gives it.
let stopLoading = () => {};
let missing = false; // The universe asked for is not there.
let world = null;
let selected = null; // The node whose card is open.
let followed = null; // The node that the camera stays on.
let fitted = null; // The camera's centre after the last fit. Any move replaces that object.
let visitScale = null; // The camera's scale after the last visit.
let elapsed = 0; // Simulated seconds that the viewer has added to the universe's own time.
let unchanged = false; // The picture on the canvas is still right, unless time or the camera has moved.

const pressed = (id) => $(id).ariaPressed === "true";
const press = (id, on = !pressed(id)) => ($(id).ariaPressed = on);
const now = () => (world?.state.time ?? 0) + elapsed;

function focusOn(node, toFollow) {
  [selected, followed, unchanged] = [node ?? null, toFollow ?? null, false];
  press("follow", selected !== null && followed === selected);
  showDetails(selected);
  showBodies(world, selected ?? followed);
  measure();
}

function fit() {
  focusOn(selected, null);
  const { centre, radius } = bulk(world?.nodes ?? []);
  camera.fit(centre, radius);
  fitted = camera.centre;
}

// Follows a body, from near enough to see its satellites.
function visit(node) {
  if (!node) return;
  focusOn(node, node);
  const reaches = node.body.children.map((id) => world.byId.get(id).reach).sort((a, b) => a - b);
  camera.fit(node, Math.max(1.2 * (reaches[Math.round((reaches.length - 1) * 0.85)] ?? 0), 10 * Math.abs(node.body.radius)) || 1);
  visitScale = camera.scale;
}

function showAsked() {
  if (asked.tilt != null) $("tilt").value = asked.tilt;
  const body = world.byId.get(asked.body), target = world.byId.get(asked.follow);
  fit();
  visit(target);
  focusOn(body, target);
  if (asked.zoom > 0) camera.zoomBy(asked.zoom / camera.scale);
  if (!target && asked.x != null) camera.centre = { x: asked.x, y: asked.y ?? 0, z: asked.z ?? 0 };
}

function currentView() {
  const moved = camera.centre !== fitted;
  return {
    universe: asked.universe, body: selected?.body.id, follow: followed?.body.id,
    ...(moved && { zoom: camera.scale, ...(!followed && camera.centre) }),
    tilt: $("tilt").value === $("tilt").defaultValue ? null : $("tilt").valueAsNumber,
  };
}

// Returns a node's successor in the present world, or else that of its nearest ancestor that is left.
function survivor(node) {
  while (node && !world.byId.has(node.body.id)) node = node.parent;
  return node && world.byId.get(node.body.id);
}

function receive({ name, version, state, edits }) {
  const before = world;
  const nodes = buildNodes(state);
  [world, missing] = [{ version, state, nodes, byId: new Map(nodes.map((node) => [node.body.id, node])) }, false];
  advance(nodes, now());
  document.title = `${name} · Tenon`;
  if (inChat && name) $("title").textContent = name;
  showNotice(nodes.length > 0 ? "" : "This universe has no bodies yet. They will appear here as they are added.");
  if (!before) return showAsked();

  const fresh = edits.filter((edit) => edit.version > before.version);
  showEdits(fresh, [state, before.state]);
  for (const { id } of fresh) scene.pulse(id);
  const lost = followed && !world.byId.has(followed.body.id), heir = survivor(followed);
  focusOn(world.byId.get(selected?.body.id), heir);
  if (lost && heir) visit(heir);
  // Until the user takes the camera, it keeps a growing universe in view.
  else if (lost || before.nodes.length === 0 || (camera.centre === fitted && nodes.length !== before.nodes.length)) fit();
}

function fail(error) {
  if (error.status === 404 || (inChat && /not found/.test(error.message))) {
    [world, missing] = [null, true];
    focusOn(null, null);
    showNotice(`This universe does not exist, or has been deleted.${inChat ? "" : " Pick another, or create one, which will open here."}`);
  } else if (error.status || !world) {
    showNotice(error.status ? error.message : "The server cannot be reached. Trying again…");
  }
}

function open(view) {
  if (world && view.universe === asked.universe) {
    asked = view;
    return showAsked();
  }
  stopLoading();
  [asked, world, missing, elapsed] = [view, null, false, 0];
  focusOn(null, null);
  showNotice("");
  $("edits").replaceChildren();
  $("universes").value = view.universe ?? "";
  if (view.universe === null) return;
  stopLoading = follow({
    version: (signal) => versionOf(view.universe, signal),
    async load(version, signal) {
      const loaded = await sceneOf(view.universe, version, signal);
      if (loaded) receive(loaded);
      else showNotice("This universe is too large to show in a chat. To see it in a browser, run: tenon serve --http :3001");
    },
    failure: fail,
    status: $("status"),
  });
}

// Keeps the menu up to date. With nothing on show, it opens the newest universe, or one that has just been made.
function followUniverses() {
  let universes, known = null;
  follow({
    every: LIST_EVERY_MS,
    version: async (signal) => JSON.stringify([missing, asked.universe, (universes = await listUniverses(signal)).map(({ id, name }) => [id, name])]),
    load() {
      showUniverses(universes, asked.universe);
      const next = asked.universe === null ? universes[0] : missing && known && universes.find(({ id }) => !known.has(id));
      // One made just before the open one was found missing is new too.
      if (!known || missing || universes.some(({ id }) => id === asked.universe)) known = new Set(universes.map(({ id }) => id));
      if (next) location.replace(addressOf({ universe: next.id }));
      else if (asked.universe === null) showNotice("There is no universe yet. Ask your model to create one.");
    },
    failure: (error) => asked.universe === null && fail(error),
  });
}

async function openFromChat() {
  const { input, output, error } = await toolCall(CHAT_HEIGHT);
  if (error) return showNotice(error);
  open({ universe: output?.id ?? input.universeId, follow: input.systemId });
}

function measure() {
  Object.assign(camera, { width: innerWidth, height: innerHeight, free: freeArea(), tilt: $("tilt").valueAsNumber });
}

let drawn = "";

function frame(previous, stamp) {
  requestAnimationFrame((next) => frame(stamp, next));
  const speed = 2 ** $("speed").valueAsNumber;
  if (world && !pressed("pause")) elapsed += (speed * Math.min(stamp - previous, 250)) / 1000;
  measure();
  if (world) advance(world.nodes, now());
  if (followed) camera.centre = { x: followed.x, y: followed.y, z: followed.z };
  const picture = JSON.stringify([now(), camera, devicePixelRatio]);
  if (!unchanged || picture !== drawn || scene.pulsing) scene.draw(world, now(), selected ?? followed);
  [drawn, unchanged] = [picture, true];
  // The address may have been changed by hand, and not yet be read.
  if (world && readAddress().universe === asked.universe) writeAddress(currentView());
  $("clock").value = `${speed < 1 ? `1/${1 / speed}` : speed}× · t = ${now().toFixed(1)}`;
}

bindGestures($("sky"), camera, {
  pan: () => followed && focusOn(selected, null),
  click: (x, y) => focusOn(scene.nodeAt(x, y), followed),
  hover: (x, y) => $("sky").classList.toggle("over-body", scene.nodeAt(x, y) !== null),
});
bindList((id) => visit(world?.byId.get(id)));
$("sky").addEventListener("dblclick", () => visit(selected));
$("universes").addEventListener("change", (event) => (location.hash = addressOf({ universe: event.target.value })));
$("close").addEventListener("click", () => focusOn(null, followed));
$("follow").addEventListener("click", () => focusOn(selected, followed === selected ? null : selected));
$("pause").addEventListener("click", () => press("pause"));
$("zoom-in").addEventListener("click", () => camera.zoomBy(1.6));
$("zoom-out").addEventListener("click", () => camera.zoomBy(1 / 1.6));
$("fit").addEventListener("click", fit);
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !selected) return;
  event.preventDefault();
  if ($("details").contains(document.activeElement)) $("sky").focus();
  focusOn(null, followed);
});
// A chat's frame gets its height after the page has loaded.
addEventListener("resize", () => {
  const card = selected;
  if (camera.centre === fitted) fit();
  else if (camera.scale === visitScale) visit(followed);
  focusOn(card, followed);
});

press("pause", matchMedia("(prefers-reduced-motion: reduce)").matches);
requestAnimationFrame((stamp) => frame(stamp, stamp));
if (inChat) {
  openFromChat();
} else {
  addEventListener("hashchange", () => open(readAddress()));
  open(readAddress());
  followUniverses();
}
