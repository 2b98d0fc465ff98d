
// The page of a class.

const wordsOf = (text) => folded(text).split(/[^\p{L}\p{N}]+/u).filter(Boolean);
const lettersOf = (text) => wordsOf(text).join("");

const students = all("#marks tbody tr").map((row) => ({
  row,
  name: wordsOf(row.querySelector("a").textContent),
  marks: all(".mark", row).map((cell) => ({
    cell,
    code: cell.querySelector(".badge")?.textContent,
    words: [...wordsOf(`${cell.firstElementChild.title} ${cell.dataset.problem}`), lettersOf(cell.dataset.problem)],
    failed: cell.dataset.failed.split("\n"),
  })),
}));
// The problem's column and the name of a case, whose failures alone are shown.
let chosenCase = null;

// The filter. Each word must fit the student, or else one and the same mark.

// `CE` is a verdict, and so is `ce`, unless some student is called Ce. `wa` may also be the start of Wang.
function termOf(word) {
  const letters = lettersOf(word);
  const isInCapitals = word === word.toUpperCase();
  const isAVerdict = isCode(word) && (isInCapitals || !students.some(({ name }) => name.includes(letters)));
  return { letters, code: isAVerdict ? word.toUpperCase() : null, mayBeAName: !(isAVerdict && isInCapitals), isCode: isCode(word) };
}

// Canvas runs a name's words together, as some scripts do, so all but the shortest word may stand anywhere in it.
function fitsStudent({ letters, mayBeAName }, { row, name }) {
  if (!mayBeAName) return false;
  if (letters === row.dataset.id?.toLowerCase()) return true;
  return /^[a-z]{1,2}$/.test(letters) ? name.some((word) => word.startsWith(letters)) : name.join("").includes(letters);
}

// The first letters of a name, or a name that a problem has too, must not bring up marks that fit as well.
const isSurelyInName = (term, student) =>
  !term.code && fitsStudent(term, student) && (term.letters.length < 3 || student.name.includes(term.letters));

function fitsMark(terms, mark, column) {
  if (byId("only-failures").checked && mark.cell.matches(".good")) return false;
  if (chosenCase && !(chosenCase.column === column && mark.failed.includes(chosenCase.name))) return false;
  const codes = terms.filter((term) => term.isCode).map((term) => term.code);
  if (codes.length > 0 && !codes.includes(mark.code)) return false;
  const fits = ({ letters }) => mark.words.some((word) => word.startsWith(letters)) || mark.failed.some((name) => lettersOf(name) === letters);
  return terms.every((term) => term.isCode || fits(term));
}

function applyFilter() {
  const terms = filterWords().map(termOf).filter((term) => term.letters);
  const isOnlyAName = students.some((student) => terms.every((term) => isSurelyInName(term, student)));
  for (const student of students) {
    const rest = terms.filter((term) => !fitsStudent(term, student));
    const fitting = student.marks.filter((mark, column) => fitsMark(rest, mark, column));
    for (const mark of student.marks) mark.cell.classList.toggle("dropped", !fitting.includes(mark));
    student.row.hidden = fitting.length === 0 || (isOnlyAName && rest.length > 0);
  }
  const shown = students.filter(({ row }) => !row.hidden).length;
  byId("count").textContent = shown < students.length ? `${shown} of ${students.length} students` : "";
  for (const button of all(".problems button")) button.ariaPressed = isChosen(button);
  document.body.classList.toggle("only-failures", byId("only-failures").checked);
  keepFilter({ chosenCase });
}

const isChosen = (button) => chosenCase?.column === +button.dataset.column && chosenCase.name === button.value;

function toggleCase(button) {
  chosenCase = isChosen(button) ? null : { column: +button.dataset.column, name: button.value };
  applyFilter();
}

// The opened student. `#s7` is all their work, `#s7-2` one submission, and a longer address a place in that.

const placeInAddress = () => location.hash.match(/^#s(\d+)(-\d+)?/) ?? [];

function showWork(number, problem = "") {
  const work = byId("work");
  if (work.dataset.student !== number) {
    work.dataset.student = number;
    work.innerHTML = byId(`work-s${number}`).textContent;
    watchPictures(work);
  }
  const id = `s${number}${problem}`;
  for (const section of all(".submission", work)) section.hidden = problem !== "" && section.id !== id;
  for (const tab of all(".tabs a", work)) tab.ariaCurrent = tab.hash === `#${id}`;
  const shown = [...students.keys()].filter((other) => !students[other].row.hidden);
  linkTo(byId("previous"), shown.findLast((other) => other < number), problem);
  linkTo(byId("next"), shown.find((other) => other > number), problem);

  if (!byId("opened").open) byId("opened").showModal();
  all(".current", work).forEach((other) => other.classList.remove("current"));
  const place = location.hash === `#${id}` ? null : byId(location.hash.slice(1));
  if (place) bringIntoView(place);
  else byId("opened").scrollTo(0, 0);
}

function linkTo(link, number, problem) {
  if (number === undefined) link.removeAttribute("href");
  else link.href = `#s${number}${problem}`;
}

// Brings the page into step with its address and its entry of the history.
function showPlace() {
  restoreFilter();
  if (history.state) chosenCase = history.state.chosenCase;
  applyFilter();
  const [, number, problem] = placeInAddress();
  if (byId(`work-s${number}`)) showWork(number, problem);
  else byId("opened").close();
}

byId("close").addEventListener("click", () => byId("opened").close());
byId("opened").addEventListener("click", ({ target }) => target === byId("opened") && target.close());
byId("opened").addEventListener("close", ({ target }) => {
  if (!target.open && placeInAddress().length > 0) history.pushState(history.state, "", "#");
});
for (const button of all(".problems button")) button.addEventListener("click", () => toggleCase(button));
if (location.hash || history.state) showPlace();
