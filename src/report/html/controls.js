
// The filter's box, the legend, the theme and the buttons that copy. Each page has its own `applyFilter` and `showPlace`.

const CODES = ["AC", "PE", "IC", "WA", "RE", "OLE", "MLE", "TLE", "CE", "JE"];
// These letters have no accent that could be taken off.
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

const filterWords = () => byId("filter").value.split(/\s+/).filter(Boolean);
const isCode = (word) => CODES.includes(word.toUpperCase());
// The text as people type it: in small letters, and with no accents.
const folded = (text) =>
  text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);

function toggleCode(code) {
  const others = filterWords().filter((word) => word.toUpperCase() !== code);
  byId("filter").value = (others.length < filterWords().length ? others : [...others, code]).join(" ");
  applyFilter();
}

// Each entry of the history keeps its filter, for Back to restore.
function keepFilter(more = {}) {
  const codes = filterWords().map((word) => word.toUpperCase());
  for (const button of all("#legend button")) button.ariaPressed = codes.includes(button.value);
  history.replaceState({ filter: byId("filter").value, onlyFailures: byId("only-failures").checked, ...more }, "");
}

function restoreFilter() {
  if (!history.state) return;
  byId("filter").value = history.state.filter;
  byId("only-failures").checked = history.state.onlyFailures;
}

// Marks and unfolds what the address names.
function bringIntoView(element) {
  element.classList.add("current");
  all("details", element).forEach((details) => (details.open = true));
  element.scrollIntoView();
  element.focus({ preventScroll: true });
}

async function copyCommand(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  // A page that is not served securely has no clipboard.
  const isCopied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
  button.textContent = isCopied || document.execCommand("copy") ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

// A browser may deny a page its storage. The theme then lasts until a reload.
function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  try {
    localStorage.setItem("judge-theme", style.colorScheme);
  } catch {}
}
try {
  document.documentElement.style.colorScheme = localStorage.getItem("judge-theme") ?? "";
} catch {}

byId("controls").addEventListener("input", applyFilter);
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("theme").addEventListener("click", switchTheme);
document.addEventListener("click", ({ target }) => {
  if (target.matches(".copy")) copyCommand(target);
  if (target.closest("#legend button")) toggleCode(target.closest("button").value);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("filter")) return;
  event.preventDefault();
  byId("filter").focus();
});
addEventListener("popstate", showPlace);
