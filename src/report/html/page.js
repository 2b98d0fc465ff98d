"use strict";
const LOUPE_RADIUS = 7;
const LOUPE_SCALE = 20;
const byId = (id) => document.getElementById(id);
const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
const fieldsOf = (cell) => cell.title.split("\n");

function applyFilter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.toLowerCase().includes(word));
  const onlyFailures = byId("only-failures").checked;
  for (const row of all(".row")) {
    const name = row.querySelector(".name > :first-child").textContent;
    const cells = all(".cells > *", row);
    for (const cell of cells) cell.hidden = !matches(`${name} ${fieldsOf(cell).slice(0, 2).join(" ")}`);
    const isFound = matches(`${name} ${row.querySelector(".badge").textContent}`) || cells.some((cell) => !cell.hidden);
    row.hidden = !isFound || (onlyFailures && !row.classList.contains("bad"));
  }
  for (const card of all(".card")) card.hidden = !matches(card.querySelector("h3").textContent);
  byId("no-match").hidden = all(".row").some((row) => !row.hidden);
}

// Made on first use: thousands of table rows would slow the page's opening.
function listCases({ target: details }) {
  if (details.querySelector("table")) return;
  const table = details.appendChild(document.createElement("table"));
  for (const cell of all(".cells > *", details.parentElement)) {
    const row = table.insertRow();
    for (const field of fieldsOf(cell)) row.insertCell().textContent = field;
  }
}

function drawLoupe(canvas, image, x, y) {
  const side = 2 * LOUPE_RADIUS + 1;
  canvas.width = canvas.height = side * LOUPE_SCALE;
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.imageSmoothingEnabled = false;
  context.drawImage(image, x - LOUPE_RADIUS, y - LOUPE_RADIUS, side, side, 0, 0, canvas.width, canvas.height);
  const corner = LOUPE_RADIUS * LOUPE_SCALE;
  const pixel = [...context.getImageData(corner + 1, corner + 1, 1, 1).data];
  for (const [color, margin] of [["#000", 3], ["#fff", 1]]) {
    context.strokeStyle = color;
    context.lineWidth = 2;
    context.strokeRect(corner - margin, corner - margin, LOUPE_SCALE + 2 * margin, LOUPE_SCALE + 2 * margin);
  }
  return "#" + pixel.slice(0, pixel[3] === 255 ? 3 : 4).map((sample) => sample.toString(16).padStart(2, "0")).join("");
}

function addViewer(images) {
  const shown = all("img", images).filter((image) => image.naturalWidth > 0);
  for (const image of shown) image.classList.toggle("small", image.naturalWidth < 300);
  const pair = shown.filter((image) => image.alt !== "difference");
  if (pair.length < 2 || !images.dataset.x) return;

  const viewer = byId("viewer").content.firstElementChild.cloneNode(true);
  images.after(viewer);
  const stack = viewer.querySelector(".stack");
  stack.append(...pair.map((image) => image.cloneNode()));
  viewer.querySelector("input").addEventListener("input", ({ target }) => stack.style.setProperty("--at", `${target.value}%`));

  const { naturalWidth: width, naturalHeight: height, dataset: { left, top } } = pair[0];
  const canvases = pair.map(() => viewer.querySelector(".loupes").appendChild(document.createElement("canvas")));
  let x, y;
  const moveTo = (newX, newY) => {
    x = Math.min(Math.max(newX, 0), width - 1);
    y = Math.min(Math.max(newY, 0), height - 1);
    const [expected, actual] = pair.map((image, index) => drawLoupe(canvases[index], image, x, y));
    viewer.querySelector("output").textContent = `(${x + +left}, ${y + +top}): expected ${expected}, got ${actual}`;
  };
  moveTo(images.dataset.x - left, images.dataset.y - top);

  for (const image of [...shown, ...stack.children]) {
    image.addEventListener("click", ({ offsetX, offsetY }) =>
      moveTo(Math.floor((offsetX * width) / image.clientWidth), Math.floor((offsetY * height) / image.clientHeight)));
  }
  viewer.querySelector(".zoom").addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!direction) return;
    event.preventDefault();
    const step = event.shiftKey ? 10 : 1;
    moveTo(x + direction[0] * step, y + direction[1] * step);
  });
}

byId("controls").addEventListener("input", applyFilter);
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
document.addEventListener("toggle", listCases, true);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("filter")) return;
  event.preventDefault();
  byId("filter").focus();
});
addEventListener("load", () => all(".images").forEach(addViewer));
