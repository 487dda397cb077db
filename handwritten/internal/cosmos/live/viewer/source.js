// Where a universe comes from: the server's routes, or in a chat its tools and resources.

import { callTool, get, inChat, readResource } from "page";

// Returns a value that changes whenever the universe does.
export async function versionOf(id, signal) {
  if (inChat) return (await callTool("get_universe_history", { universeId: id, limit: 1 }, signal)).version;
  const { version, updatedAt } = await get(`universes/${encodeURIComponent(id)}?state=false`, signal);
  return `${version} ${updatedAt}`;
}

// Returns {name, version, state, edits}, or null if that is too large for a chat client.
export async function sceneOf(id, version, signal) {
  if (!inChat) return get(`universes/${encodeURIComponent(id)}/scene`, signal);
  try {
    return await readResource(`ui://tenon/universe/${encodeURIComponent(id)}?version=${version}`, signal);
  } catch (error) {
    if (/MiB/.test(error.message)) return null;
    // Not every client lets a view read resources.
    return { name: "", version, state: await callTool("get_universe_state", { universeId: id }, signal), edits: [] };
  }
}

export const listUniverses = (signal) => get("universes?state=false", signal);
