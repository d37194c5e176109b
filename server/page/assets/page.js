import "./keys.js";
import { follow, send } from "./session.js";
import { cards, justMoved, keepUp, main, open, refresh } from "./view.js";

const byId = (id) => document.getElementById(id);
const boxes = () => [...main.querySelectorAll("[form=bulk]")];
let summary = null;

let toastTimer;
function say(text, failed) {
  Object.assign(byId("toast"), { textContent: text, className: failed ? "bad" : "" });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), failed ? 12000 : 4000);
}
const unreachable = () => say("Cairn does not answer. Is cairn ui still running?", true);

function showFrame() {
  for (const link of document.querySelectorAll(".rail nav a")) {
    link.ariaCurrent = link.pathname === main.dataset.section ? "page" : null;
  }
  document.title = (summary?.waiting ? `(${summary.waiting}) ` : "") + `${main.dataset.title} · ${summary?.project ?? "Cairn"}`;
  const all = byId("select-all");
  if (!all) return;
  const count = boxes().filter((box) => box.checked).length;
  all.checked = count > 0 && count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
  byId("selected").textContent = count > 0 ? `${count} selected` : "Select all";
}

function showPulse(next) {
  const state = next ? "Live" : "Offline";
  if (byId("link").textContent !== state) Object.assign(byId("link"), { textContent: state, className: next ? "good" : "bad" });
  if (!next) return;
  summary = next;
  byId("project").textContent = summary.project;
  byId("head").textContent = summary.head;
  Object.assign(byId("waiting-count"), { textContent: summary.waiting.toLocaleString("en"), hidden: summary.waiting === 0 });
  Object.assign(byId("health-mark"), { className: `dot ${summary.tone}`, hidden: !["warn", "bad"].includes(summary.tone) });
  showFrame();
  keepUp();
}

function search(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
  history.replaceState(null, "", form.getAttribute("action") + (query.size > 0 ? `?${query}` : ""));
  refresh().catch(unreachable);
}

let posting = false;
async function post(form, button) {
  if (posting) return;
  posting = true;
  const bulk = form.id === "bulk";
  const concerned = (bulk ? boxes().filter((box) => box.checked) : [form]).map((part) => part.closest(".card")).filter(Boolean);
  const place = cards().indexOf(concerned[0]);
  try {
    const body = new URLSearchParams(new FormData(form, button));
    const response = await send(button?.getAttribute("formaction") ?? form.getAttribute("action"), { method: "POST", body });
    const reply = (await response.text()).trim();
    if (response.ok) say(reply);
    else if (response.status === 401) say("The token is no longer good. Open the address that cairn ui printed.", true);
    else say(response.status < 500 ? `Nothing was saved: ${reply}.` : reply, true);
    // After a refusal, the selection and what was typed stay.
    await refresh(response.ok ? concerned : []);
    if (response.ok && place >= 0) (concerned.find((card) => card.isConnected) ?? cards()[place] ?? cards().at(-1) ?? main).focus();
  } catch {
    unreachable();
  } finally {
    posting = false;
  }
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (event.detail > 0 && target.closest(".verdicts button") && (event.detail > 1 || justMoved(target.closest(".card")))) {
    event.preventDefault();
    if (event.detail === 1) say("The list moved just then. Look, and click again.");
  }
  if (target.matches("[type=reset]")) {
    target.closest("details").open = false;
    target.closest(".card").focus();
  }
  const href = target.closest("a")?.getAttribute("href");
  if (!href?.startsWith("/") || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (href !== location.pathname + location.search) history.pushState(null, "", href);
  say("");
  // A link that changes only its own panel leaves the reader where they are.
  (target.closest(".panel nav") ? refresh() : open()).catch(unreachable);
});

main.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.id === "search") search(event.target);
  else post(event.target, event.submitter);
});

let searchTimer;
main.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "search") return;
  clearTimeout(searchTimer);
  searchTimer = setTimeout(() => target.isConnected && search(target.form), 120);
});

main.addEventListener("change", ({ target }) => {
  if (target.id === "select-all") for (const box of boxes()) box.checked = target.checked;
  showFrame();
});
function startEditing({ target }) {
  if (!target.open) return;
  const text = target.querySelector("textarea");
  text.setSelectionRange(text.value.length, text.value.length);
  text.focus();
  target.scrollIntoView({ block: "nearest" });
}
main.addEventListener("toggle", startEditing, true);
main.addEventListener("rendered", showFrame);
addEventListener("popstate", () => open().catch(unreachable));

const root = document.documentElement;
const themes = ["system", "light", "dark"];
const showTheme = () => (byId("theme").textContent = `Theme: ${root.dataset.theme}`);
byId("theme").addEventListener("click", () => {
  root.dataset.theme = themes[(themes.indexOf(root.dataset.theme) + 1) % themes.length];
  localStorage.setItem("theme", root.dataset.theme);
  showTheme();
});

showTheme();
showFrame();
if (main.dataset.view === "locked" && localStorage.getItem("token")) open().catch(unreachable);
follow(showPulse);
