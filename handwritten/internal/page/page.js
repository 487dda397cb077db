// What every page shares: reaching its server, over HTTP or through a chat client, and staying up to date.

// Whether the page is an MCP App view. It then has no network and no address, and reaches the server by callTool and readResource.
export const inChat = "chat" in document.documentElement.dataset;

export const $ = (id) => document.getElementById(id);

// Makes an element. Children that are strings stay text.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// An error with a status is the server's answer. One without means that it could not be reached.
const refusal = (message, status) => Object.assign(new Error(message), { status });

// Returns the JSON at a path, which is relative to the page.
export async function get(path, signal) {
  const response = await fetch(path, { signal, cache: "no-store" });
  if (response.ok) return response.json();
  if (response.status === 401) throw refusal("This link no longer works. Sign in again.", 401);
  const body = await response.json().catch(() => ({}));
  throw refusal(body.error ?? response.statusText, response.status);
}

const APPS_VERSION = "2026-01-26";
const TOOL_REFUSED = 422;
const unanswered = new Map();
let lastRequest = 0;

const tellHost = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function askHost(method, params, signal) {
  const id = ++lastRequest;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    unanswered.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
    tellHost({ id, method, params });
  }).finally(() => unanswered.delete(id));
}

const textOf = (result) => result.content?.find((block) => block.type === "text")?.text;

// Returns a tool's structured result. For a view only.
export async function callTool(name, args, signal) {
  const result = await askHost("tools/call", { name, arguments: args }, signal);
  if (result.isError) throw refusal(textOf(result), TOOL_REFUSED);
  return result.structuredContent ?? JSON.parse(textOf(result));
}

// Returns a resource's JSON. For a view only.
export async function readResource(uri, signal) {
  return JSON.parse((await askHost("resources/read", { uri }, signal)).contents[0].text);
}

const closing = new AbortController();
let onScreen = true;
const waking = new EventTarget();

// Greets the chat client, asks it for a height in pixels, and returns the call that the view is beside:
// {input, output, error}. The root element gets data-theme and data-mode. A button #expand is shown if the view can fill the window.
export async function toolCall(height) {
  const call = { input: {} }, finished = Promise.withResolvers(), context = {};
  const root = document.documentElement;
  function adapt(changes) {
    const { theme, displayMode, availableDisplayModes, containerDimensions } = Object.assign(context, changes);
    Object.assign(root.dataset, { theme: theme ?? "", mode: displayMode ?? "inline" });
    if ($("expand")) Object.assign($("expand"), { hidden: !availableDisplayModes?.includes("fullscreen"), ariaPressed: displayMode === "fullscreen" });
    return Math.min(containerDimensions?.height ?? height, containerDimensions?.maxHeight ?? Infinity);
  }
  const handlers = new Map(Object.entries({
    "ui/notifications/tool-input": (params) => (call.input = params.arguments ?? {}),
    "ui/notifications/tool-result": (result) => finished.resolve(result.isError ? { error: textOf(result) ?? "The call failed." } : { output: result.structuredContent }),
    "ui/notifications/tool-cancelled": () => finished.resolve({ error: "The call was cancelled." }),
    "ui/notifications/host-context-changed": adapt,
    "ui/resource-teardown": () => closing.abort(),
    ping() {},
  }));
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    if (!data.method) return unanswered.get(data.id)?.(data);
    handlers.get(data.method)?.(data.params ?? {});
    if (data.id !== undefined) tellHost({ id: data.id, ...(handlers.has(data.method) ? { result: {} } : { error: { code: -32601, message: "Method not found" } }) });
  });
  // A chat keeps its old views, which need not ask for news until they are scrolled to.
  new IntersectionObserver((entries) => {
    onScreen = entries.at(-1).isIntersecting;
    waking.dispatchEvent(new Event("wake"));
  }).observe(root);
  $("expand")?.addEventListener("click", async () => {
    const { mode } = await askHost("ui/request-display-mode", { mode: context.displayMode === "fullscreen" ? "inline" : "fullscreen" });
    adapt({ displayMode: mode });
  });

  const { hostContext } = await askHost("ui/initialize", {
    protocolVersion: APPS_VERSION, appInfo: { name: document.title, version: "1" }, appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
  });
  tellHost({ method: "ui/notifications/initialized", params: {} });
  tellHost({ method: "ui/notifications/size-changed", params: { height: adapt(hostContext) } });
  return Object.assign(call, await finished.promise);
}

const PATIENCE_MS = 8000;
const LOAD_MS = 120000;

document.addEventListener("visibilitychange", () => waking.dispatchEvent(new Event("wake")));

// Waits, but no longer than until the page comes back into sight.
function rest(ms) {
  const woken = new AbortController();
  return new Promise((resolve) => {
    waking.addEventListener("wake", resolve, { signal: woken.signal });
    if (onScreen) setTimeout(resolve, ms);
  }).finally(() => woken.abort());
}

function showStatus(target, text) {
  if (!target || target.textContent === text) return;
  // Loading the page again brings the server's sign-in form, which comes back to this address.
  target.replaceChildren(text === "Sign in again" ? element("button", { onclick: () => location.reload() }, text) : text);
  target.classList.toggle("live", text === "Live");
}

// Keeps a page up to date until the returned function is called.
//
//   version(signal)        returns a string or number, cheaply, that changes when the data does
//   load(version, signal)  fetches and shows the data: at first, after a change, and after any failure
//   failure(error)         is told each time that either throws
//   status                 an element that says Connecting, Live (with the class "live"), Reconnecting or Sign in again
//   every                  milliseconds between two calls of version
//
// It asks again and again, where it might hold a stream open: a browser gives a server six connections
// for all its tabs, a stream cannot tell a silent server from a stopped one, and a chat client has no streams.
export function follow({ version, load, failure = () => {}, status, every = inChat ? 2000 : 400 }) {
  const stopper = new AbortController(), stopped = AbortSignal.any([stopper.signal, closing.signal]);
  const within = (ms) => AbortSignal.any([stopped, AbortSignal.timeout(ms)]);
  const show = (text) => stopped.aborted || showStatus(status, text);
  show("Connecting");
  (async () => {
    for (let shown; !stopped.aborted;) {
      const started = performance.now(), late = setTimeout(show, PATIENCE_MS, "Reconnecting");
      try {
        const latest = await version(within(PATIENCE_MS));
        if (latest !== shown) await load(latest, within(LOAD_MS));
        shown = latest;
        show("Live");
      } catch (error) {
        shown = undefined;
        show(error.status === 401 ? "Sign in again" : error.status < 500 ? "Idle" : "Reconnecting");
        if (!stopped.aborted) failure(error);
      }
      clearTimeout(late);
      // Big data is fetched less often, so that drawing gets most of the time.
      await rest(Math.max(document.hidden || shown === undefined ? 1000 : 0, every, Math.min(2 * (performance.now() - started), 3000)));
    }
  })();
  return () => stopper.abort();
}
