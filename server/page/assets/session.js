// The token lives in localStorage, which, unlike a cookie, no other port of this host can read.
const address = new URL(location);
if (address.searchParams.has("token")) {
  if (document.querySelector("main").dataset.view !== "locked") localStorage.setItem("token", address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

export function send(url, options) {
  return fetch(url, { ...options, headers: { ...options.headers, Authorization: `Bearer ${localStorage.getItem("token")}` } });
}

export const post = (url, values) => send(url, { method: "POST", body: new URLSearchParams(values) });

let turns = Promise.resolve();

// inTurn runs a job after all those before it, so that changes reach the server in the order in which they were made.
export function inTurn(job) {
  turns = turns.then(job).catch(console.error);
}

// follow hands each summary to onSummary, and null while there is no connection.
// A hidden tab lets go, since a browser allows only six connections to one server.
export function follow(onSummary) {
  let stream;
  async function listen() {
    stream?.abort();
    const { signal } = (stream = new AbortController());
    while (!document.hidden && !signal.aborted) {
      await read(signal, onSummary).catch(() => {});
      if (signal.aborted) return;
      onSummary(null);
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
  document.addEventListener("visibilitychange", listen);
  listen();
}

async function read(signal, onSummary) {
  const response = await send("/events", { signal });
  if (!response.ok) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop();
    if (events.length > 0) onSummary(JSON.parse(events.at(-1).slice("data: ".length)));
  }
}
