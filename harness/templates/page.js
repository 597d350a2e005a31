"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const findings = all(".finding");
const filters = document.getElementById("filters");
const searchTexts = new Map();

function announce(text) {
  document.getElementById("announcer").textContent = text;
}

function searchText(finding) {
  if (!searchTexts.has(finding)) {
    const parts = all(":scope > summary, .source, .steps, .what td, footer > p", finding);
    searchTexts.set(finding, parts.map((part) => part.textContent).join("\n").toLowerCase());
  }
  return searchTexts.get(finding);
}

function applyFilters() {
  const chosen = new FormData(filters);
  const words = chosen.get("words").toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = ["aspect", "status", "subject"].map((key) => [key, chosen.getAll(key).filter(Boolean)]);
  for (const finding of findings) {
    const isChosen = wanted.every(([key, values]) => !values.length || values.includes(finding.dataset[key]));
    finding.hidden = !isChosen || !words.every((word) => searchText(finding).includes(word));
  }
  for (const group of all(".group")) group.hidden = !group.querySelector(".finding:not([hidden])");
  const shown = findings.filter((finding) => !finding.hidden).length;
  document.getElementById("shown").textContent = shown < findings.length ? `${shown} of ${findings.length}` : shown;
  document.getElementById("nothing").hidden = shown > 0;
}

// A crash has no marked row, and then the end of the trace is what matters.
function showDifference(finding) {
  for (const pane of all(".traces", finding)) {
    const row = pane.querySelector(".focus");
    pane.scrollTop = row ? row.offsetTop - pane.clientHeight * 0.6 : pane.scrollHeight;
  }
}

function openLinked() {
  const target = document.getElementById(location.hash.slice(1));
  if (!(target instanceof HTMLDetailsElement)) return;
  if (target.hidden) {
    filters.reset();
    applyFilters();
  }
  target.open = true;
  target.scrollIntoView();
  target.firstElementChild.focus({ preventScroll: true });
}

async function copyReproducer(finding) {
  const [script, button] = [".reproducer", ".copy"].map((selector) => finding.querySelector(selector));
  if (!script) return;
  const bytes = script.dataset.hex?.match(/../g).map((pair) => parseInt(pair, 16));
  let outcome = "Copied";
  try {
    await navigator.clipboard.writeText(bytes ? new TextDecoder().decode(new Uint8Array(bytes)) : script.textContent);
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    finding.open = script.parentElement.open = true;
    getSelection().selectAllChildren(script);
    outcome = "Selected: press Ctrl-C";
  }
  announce((button.textContent = outcome));
  setTimeout(() => (button.textContent = "Copy the reproducer"), 2000);
}

function moveBetweenFindings(from, step) {
  const shown = findings.filter((finding) => !finding.hidden);
  shown[from ? shown.indexOf(from) + step : 0]?.firstElementChild.focus();
}

function selectCell(map, cell) {
  map.querySelector(".selected")?.classList.remove("selected");
  cell.classList.add("selected");
  map.querySelector("output").textContent = cell.title.replaceAll("\n", " · ");
}

// Cells span several columns, so the one above or below is found by its position.
function moveInMap(map, key) {
  const cell = map.querySelector(".selected");
  const under = (row) => all("td", row ?? cell.parentElement).findLast((other) => other.offsetLeft <= cell.offsetLeft);
  const next = !cell ? map.querySelector("tbody td") : {
    ArrowLeft: () => cell.previousElementSibling,
    ArrowRight: () => cell.nextElementSibling,
    ArrowUp: () => under(cell.parentElement.previousElementSibling),
    ArrowDown: () => under(cell.parentElement.nextElementSibling),
  }[key]();
  if (!next?.title) return;
  selectCell(map, next);
  next.scrollIntoView({ block: "nearest", inline: "nearest" });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("[type=search], select")) return;
  const [finding, map] = [".finding", ".map"].map((selector) => event.target.closest(selector));
  if (map && event.key.startsWith("Arrow")) moveInMap(map, event.key);
  else if (event.key === "/" && filters) filters.words.focus();
  else if (event.key === "j" || event.key === "k") moveBetweenFindings(finding, event.key === "j" ? 1 : -1);
  else if (event.key === "c" && finding) copyReproducer(finding);
  else return;
  event.preventDefault();
});

document.addEventListener("pointerover", ({ target }) => {
  if (target.matches(".map td[title]")) selectCell(target.closest(".map"), target);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches(".copy")) copyReproducer(target.closest(".finding"));
});

document.addEventListener("toggle", ({ target }) => {
  if (!target.open || !target.matches(".finding")) return;
  showDifference(target);
  target.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${target.id}`);
}, true);

document.getElementById("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

filters?.addEventListener("input", applyFilters);
filters?.addEventListener("submit", (event) => {
  event.preventDefault();
  moveBetweenFindings(null, 1);
});
addEventListener("hashchange", openLinked);
openLinked();
