import { submit, undo } from "./actions.js";
import { cards, justMoved, main } from "./cards.js";
import { restore } from "./drafts.js";
import "./keys.js";
import { follow } from "./session.js";
import { refuse, say, unreachable } from "./toast.js";
import { open, refresh, showSubject } from "./view.js";

const byId = (id) => document.getElementById(id);
const boxes = () => cards().flatMap((card) => card.querySelector("[form=bulk]") ?? []);
let summary = null;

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
  byId("drafts-count").textContent = summary.drafts;
  byId("drafts-link").hidden = summary.drafts === 0;
  Object.assign(byId("health-mark"), { className: `dot ${summary.tone}`, hidden: !["warn", "bad"].includes(summary.tone) });
  showFrame();
  refresh().catch(() => {}); // The side bar tells of a lost connection.
}

function addressOf(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
  return form.getAttribute("action") + (query.size > 0 ? `?${query}` : "");
}

function search(form) {
  history.replaceState(null, "", addressOf(form));
  refresh().catch(unreachable);
}

function visit(href, show) {
  if (href !== location.pathname + location.search) history.pushState(null, "", href);
  say("");
  refuse("");
  show().catch(unreachable);
}

// A second click this soon is half of a double click, and would land on a card that nobody has read.
const doubleClickMs = 300;
let lastClick = -Infinity;
let byMouse = false;

function guardVerdict(event) {
  if (event.timeStamp - lastClick < doubleClickMs) refuse("That looked like a double click, so only the first one counted.");
  else if (justMoved(event.target.closest(".card"))) refuse("That click did nothing: the list moved just then. Look, and click again.");
  else return void (lastClick = event.timeStamp);
  event.preventDefault();
}

function startEditing(editor) {
  editor.open = true;
  const text = editor.querySelector("[name=text]") ?? editor.querySelector("textarea");
  text.setSelectionRange(text.value.length, text.value.length);
  text.focus();
  editor.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const { target } = event;
  byMouse = event.detail > 0;
  if (byMouse && target.closest(".verdicts button")) guardVerdict(event);
  if (target.id === "undo") undo();
  if (target.matches(".card summary")) {
    event.preventDefault();
    startEditing(target.parentElement);
  }
  if (target.matches("[type=reset]")) {
    target.closest("details").open = false;
    target.closest(".card").focus();
  }
  const href = target.closest("a")?.getAttribute("href");
  if (!href?.startsWith("/") || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  // A link that changes only its own panel leaves the reader where they are.
  visit(href, target.closest(".panel nav") ? refresh : open);
});

main.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.id === "search") search(form);
  else if (form.getAttribute("method") === "post") submit(form, event.submitter, byMouse);
  else visit(addressOf(form), open);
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
showSubject();
restore();
if (main.dataset.view === "locked" && localStorage.getItem("token")) open().catch(unreachable);
follow(showPulse);
