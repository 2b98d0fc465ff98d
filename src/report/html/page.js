"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);
const pathOf = (row) => row.querySelector(".name > :first-child").textContent;
const CODES = ["AC", "PE", "IC", "WA", "RE", "OLE", "MLE", "TLE", "CE", "JE"];

function caseOf(cell) {
  const [name, verdict, time, memory, message] = cell.title.split("\n");
  const [, words, code, cached] = verdict.match(/(.*): (\S+)(.*)/);
  return { name, code, verdict: words + cached, time, memory, message };
}

// The filter. A word that is a verdict's code means that verdict, and any other is a part of a name.

const filterWords = () => byId("filter").value.split(/\s+/).filter(Boolean);
const isCode = (word) => CODES.includes(word.toUpperCase());

function applyFilter() {
  const codes = filterWords().filter(isCode).map((word) => word.toUpperCase());
  const parts = filterWords().filter((word) => !isCode(word)).map((word) => word.toLowerCase());
  const matches = (code, names) =>
    (codes.length === 0 || codes.includes(code)) && parts.every((part) => names.toLowerCase().includes(part));
  const onlyFailures = byId("only-failures").checked;
  for (const row of all(".row")) {
    const [path, cells] = [pathOf(row), all(".cells > *", row)];
    for (const cell of cells) {
      const { code, name } = caseOf(cell);
      cell.hidden = !matches(code, `${path} ${name}`);
    }
    all(".list li", row).forEach((item, index) => (item.hidden = cells[index].hidden));
    const isFound = matches(row.querySelector(".badge").textContent, path) || cells.some((cell) => !cell.hidden);
    row.hidden = !isFound || (onlyFailures && !row.classList.contains("bad"));
  }
  // The card that the address names is always shown, so that no link leads to nothing.
  for (const card of all(".card")) {
    card.hidden = `#${card.id}` !== location.hash && !matches(card.dataset.verdict, card.querySelector("h3 span").textContent);
  }
  for (const button of all("#legend button")) button.ariaPressed = codes.includes(button.value);
  byId("no-match").hidden = all(".row").some((row) => !row.hidden);
  // Each entry of the history keeps its filter, for Back to restore.
  history.replaceState({ filter: byId("filter").value, onlyFailures }, "");
}

function toggleCode(code) {
  const others = filterWords().filter((word) => word.toUpperCase() !== code);
  byId("filter").value = (others.length < filterWords().length ? others : [...others, code]).join(" ");
  applyFilter();
}

// Cards and lists that are made on first use, since thousands of them would slow the page's opening.

function makeCard(id) {
  const cell = document.querySelector(`.cells [href="#${CSS.escape(id)}"]`);
  if (!cell) return null;
  const [card, row, { name, code, verdict, message }] = [fromTemplate("card"), cell.closest(".row"), caseOf(cell)];
  const texts = [code, `${pathOf(row)} on ${name}`, verdict, message, `${row.dataset.rerun} ${cell.dataset.option}`];
  all("h3 > *, .message, pre", card).forEach((part, index) => (part.textContent = texts[index]));
  card.id = id;
  card.dataset.verdict = code;
  const siblings = all(`.card[id^="${id.split("-")[0]}-"]`);
  (siblings.at(-1) ?? byId("cards").lastElementChild).after(card);
  return card;
}

function listCases(details) {
  const add = (parent, tag, textContent) => parent.appendChild(Object.assign(document.createElement(tag), { textContent }));
  const list = add(details, "ul");
  list.className = "list";
  for (const cell of all(".cells > *", details.parentElement)) {
    const [item, { name, verdict, time, memory, message }] = [add(list, "li"), caseOf(cell)];
    item.hidden = cell.hidden;
    if (cell.hash) add(item, "a", name).href = cell.hash;
    else add(item, "b", name);
    add(item, "span", [verdict, time, memory].filter(Boolean).join(" · "));
    if (message) add(item, "p", message);
    if (cell.dataset.stderr) add(item, "pre", cell.dataset.stderr);
  }
}

// Brings the page into step with its address and its entry of the history.
function showPlace() {
  if (history.state) {
    byId("filter").value = history.state.filter;
    byId("only-failures").checked = history.state.onlyFailures;
  }
  const id = location.hash.slice(1);
  const card = /^f\d/.test(id) ? (byId(id) ?? makeCard(id)) : null;
  all(".card.current").forEach((other) => other.classList.remove("current"));
  applyFilter();
  if (!card) return;
  card.classList.add("current");
  all("details", card).forEach((details) => (details.open = true));
  card.scrollIntoView();
  card.focus({ preventScroll: true });
}

async function copyCommand(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  // A page that is not served securely has no clipboard.
  const isCopied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
  button.textContent = isCopied || document.execCommand("copy") ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

byId("controls").addEventListener("input", applyFilter);
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
document.addEventListener("click", ({ target }) => {
  if (target.matches(".copy")) copyCommand(target);
  if (target.closest("#legend button")) toggleCode(target.closest("button").value);
});
document.addEventListener("toggle", ({ target }) => target.matches(".cases details:not(:has(ul))") && listCases(target), true);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("filter")) return;
  event.preventDefault();
  byId("filter").focus();
});
addEventListener("popstate", showPlace);
if (location.hash || history.state) showPlace();
