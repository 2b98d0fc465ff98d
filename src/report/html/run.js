
// The page of a run.

const pathOf = (row) => row.querySelector(".name > :first-child").textContent;

function caseOf(cell) {
  const [name, verdict, time, memory, message] = cell.title.split("\n");
  const [, words, code, cached] = verdict.match(/(.*): (\S+)(.*)/);
  return { name, code, verdict: words + cached, time, memory, message };
}

// The filter. A word that is a verdict's code means that verdict, and any other is a part of a name, or of a verdict's.

function applyFilter() {
  const codes = filterWords().filter(isCode).map((word) => word.toUpperCase());
  const parts = filterWords().filter((word) => !isCode(word)).map(folded);
  const matches = (code, names) =>
    (codes.length === 0 || codes.includes(code)) && parts.every((part) => folded(names).includes(part));
  const onlyFailures = byId("only-failures").checked;
  for (const row of all(".row")) {
    const [path, cells, badge] = [pathOf(row), all(".cells > *", row), row.querySelector(".badge")];
    for (const cell of cells) {
      const { code, name, verdict } = caseOf(cell);
      cell.hidden = !matches(code, `${path} ${name} ${verdict}`) || (onlyFailures && cell.matches(".good"));
    }
    all(".list li", row).forEach((item, index) => (item.hidden = cells[index].hidden));
    const isFound = matches(badge.textContent, `${path} ${badge.title}`) || cells.some((cell) => !cell.hidden);
    row.hidden = !isFound || (onlyFailures && row.matches(".good"));
  }
  // The card that the address names is always shown, so that no link leads to nothing.
  for (const card of all(".card")) {
    const names = all("h3 span, h3 small", card).map((part) => part.textContent).join(" ");
    card.hidden = `#${card.id}` !== location.hash && !matches(card.dataset.verdict, names);
  }
  byId("no-match").hidden = all(".row").some((row) => !row.hidden);
  keepFilter();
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
  restoreFilter();
  const id = location.hash.slice(1);
  const card = /^f\d/.test(id) ? (byId(id) ?? makeCard(id)) : null;
  all(".card.current").forEach((other) => other.classList.remove("current"));
  applyFilter();
  if (card) bringIntoView(card);
}

document.addEventListener("toggle", ({ target }) => target.matches(".cases details:not(:has(ul))") && listCases(target), true);
if (location.hash || history.state) showPlace();
