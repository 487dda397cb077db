// The address's fragment says what is on show, so that a copy of it opens the same view.

import { inChat } from "page";

const NUMBERS = ["zoom", "tilt", "x", "y", "z"];

// Returns {universe, body, follow, zoom, tilt, x, y, z}, each null where the address has none.
export function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const finite = (text) => (text && Number.isFinite(Number(text)) ? Number(text) : null);
  return Object.fromEntries([
    ...["universe", "body", "follow"].map((name) => [name, given.get(name)]),
    ...NUMBERS.map((name) => [name, finite(given.get(name))]),
  ]);
}

export const addressOf = (view) => `#${new URLSearchParams(Object.entries(view)
  .filter(([, value]) => value !== null && value !== undefined)
  .map(([name, value]) => [name, NUMBERS.includes(name) ? Number(value.toPrecision(7)) : value]))}`;

const WRITE_EVERY_MS = 350;
let written = -Infinity;

// Browsers limit how often the address may be replaced, so call this for each frame: the latest view gets there soon.
export function writeAddress(view) {
  const address = addressOf(view);
  if (inChat || address === location.hash || performance.now() - written < WRITE_EVERY_MS) return;
  written = performance.now();
  history.replaceState(null, "", address);
}
