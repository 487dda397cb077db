// Keeps a universe's state fresh. The server is the only reducer: each burst of commands leads to one fetch.

const RETRY_MS = 2000;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Returns a route's JSON. A refusal is thrown as an Error with its status.
export async function get(path, signal) {
  const response = await fetch(path, { signal, cache: "no-store" });
  if (response.ok) return response.json();
  const body = await response.json().catch(() => ({}));
  throw Object.assign(new Error(body.error ?? response.statusText), { status: response.status });
}

// Calls on.record(record, commands since the last one), on.live(boolean) and on.failure(error) until the returned function is called.
export function follow(id, on) {
  const path = `universes/${encodeURIComponent(id)}`;
  const stopper = new AbortController(), { signal } = stopper;
  let source, commands = [], stale = false, fetching = false;

  async function refresh() {
    stale = true;
    if (fetching) return;
    fetching = true;
    while (stale && !signal.aborted) {
      stale = false;
      const started = performance.now(), covered = commands.length;
      try {
        on.record(await get(path, signal), commands.splice(0, covered));
        // A big universe is fetched less often, so that drawing gets most of the time.
        await sleep(Math.max(80, 2 * (performance.now() - started)));
      } catch (error) {
        if (signal.aborted) return;
        on.failure(error);
        stale = true;
        await sleep(RETRY_MS);
      }
    }
    fetching = false;
  }

  function connect() {
    if (signal.aborted) return;
    source = new EventSource(`${path}/events`);
    // Fetching once the stream is open leaves no gap between the two.
    source.addEventListener("open", () => {
      on.live(true);
      refresh();
    });
    source.addEventListener("command", (event) => {
      commands.push(JSON.parse(event.data));
      refresh();
    });
    source.addEventListener("error", () => {
      on.live(false);
      refresh();
      // A browser reconnects after a lost connection, but not after an error status.
      if (source.readyState === EventSource.CLOSED) setTimeout(connect, RETRY_MS);
    });
  }

  connect();
  return () => {
    stopper.abort();
    source.close();
  };
}
