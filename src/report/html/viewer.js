
// The swipe view and the pixel zoom of a failed image.

const LOUPE_RADIUS = 7;
const LOUPE_SCALE = 20;
const OPAQUE = 0xffff;
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SEARCHES = { n: 1, p: -1 };

// A canvas would round translucent and 16-bit values, so the PNG is decoded here. The judge writes it in one layout.
// Gives a function from a pixel's number to its red, green, blue and alpha, at 16 bits.
async function decode(image) {
  const text = atob(image.src.split(",")[1]);
  const file = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const [view, chunks] = [new DataView(file.buffer), []];
  for (let at = 8; at < file.length; at += 12 + view.getUint32(at)) {
    if (text.startsWith("IDAT", at + 4)) chunks.push(file.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  const inflated = new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate"));
  const rows = new Uint8Array(await new Response(inflated).arrayBuffer());
  const [width, sampleBytes, channels] = [view.getUint32(16), file[24] / 8, file[25] === 6 ? 4 : 3];
  const rowBytes = 1 + width * channels * sampleBytes;
  // Each row holds its differences from the row above.
  for (let at = rowBytes; at < rows.length; at++) rows[at] += rows[at - rowBytes];
  return (pixel, channel) => {
    const at = Math.floor(pixel / width) * rowBytes + 1 + ((pixel % width) * channels + channel) * sampleBytes;
    return channel < channels ? rows[at] * 256 + rows[at + sampleBytes - 1] : OPAQUE;
  };
}

// Only the pair in use is kept, as a decoded one may take 100 MB.
let decoded = {};
function samplesOf(pair) {
  if (decoded.pair !== pair) decoded = { pair, samples: Promise.all(pair.map(decode)) };
  return decoded.samples;
}

// Two fully transparent pixels are equal.
function isWrong([expected, actual], pixel) {
  for (let channel = 0; channel < 4; channel++) {
    if (expected(pixel, channel) !== actual(pixel, channel)) return expected(pixel, 3) + actual(pixel, 3) > 0;
  }
  return false;
}

// With as many channels and digits as it takes to tell the two apart.
function inHex(samples, pixel) {
  const colors = samples.map((sample) => [0, 1, 2, 3].map((channel) => sample(pixel, channel)));
  const channels = colors.every((color) => color[3] === OPAQUE) ? 3 : 4;
  const digits = colors.flat().some((value) => value % 257 !== 0) ? 4 : 2;
  const hex = (value) => value.toString(16).padStart(4, "0").slice(0, digits);
  return colors.map((color) => `#${color.slice(0, channels).map(hex).join("")}`);
}

function drawLoupe(canvas, image, x, y) {
  const side = 2 * LOUPE_RADIUS + 1;
  canvas.width = canvas.height = side * LOUPE_SCALE;
  const context = canvas.getContext("2d");
  context.imageSmoothingEnabled = false;
  context.drawImage(image, x - LOUPE_RADIUS, y - LOUPE_RADIUS, side, side, 0, 0, canvas.width, canvas.height);
  const corner = LOUPE_RADIUS * LOUPE_SCALE;
  for (const [color, margin] of [["#000", 3], ["#fff", 1]]) {
    context.strokeStyle = color;
    context.lineWidth = 2;
    context.strokeRect(corner - margin, corner - margin, LOUPE_SCALE + 2 * margin, LOUPE_SCALE + 2 * margin);
  }
}

async function addViewer(pictures) {
  const pair = all('img:not([alt="difference"])', pictures).map((image) => image.cloneNode());
  if (pair.length < 2) return;
  const viewer = pictures.appendChild(fromTemplate("viewer"));
  const stack = viewer.querySelector(".stack");
  pair.forEach((image) => (stack.appendChild(image).loading = "eager"));
  viewer.querySelector("input").addEventListener("input", ({ target }) => stack.style.setProperty("--at", `${target.value}%`));
  await Promise.all(pair.map((image) => image.complete || new Promise((resolve) => (image.onload = resolve))));

  const { naturalWidth: width, naturalHeight: height, dataset: { left, top } } = pair[0];
  let [x, y] = [pictures.dataset.x - left, pictures.dataset.y - top];
  const show = ([expected, actual], remark) => {
    all("canvas", viewer).forEach((canvas, index) => drawLoupe(canvas, pair[index], x, y));
    viewer.querySelector("output").textContent = `(${x + +left}, ${y + +top}): expected ${expected}, got ${actual}${remark}`;
  };
  // `choose` gives the new place. It runs once the values are known, so that quick steps add up.
  const move = async (choose) => {
    const samples = await samplesOf(pair);
    const [newX, newY] = choose(samples);
    [x, y] = [Math.min(Math.max(newX, 0), width - 1), Math.min(Math.max(newY, 0), height - 1)];
    show(inHex(samples, y * width + x), isWrong(samples, y * width + x) ? "" : " (equal)");
  };
  // In reading order, and round from the end to the start.
  const search = (samples, step) => {
    const [count, start] = [width * height, y * width + x];
    let pixel = start;
    do pixel = (pixel + step + count) % count;
    while (pixel !== start && !isWrong(samples, pixel));
    return [pixel % width, Math.floor(pixel / width)];
  };
  const press = (key, distance) =>
    move((samples) => (MOVES[key] ? [x + MOVES[key][0] * distance, y + MOVES[key][1] * distance] : search(samples, SEARCHES[key])));
  show([pictures.dataset.expected, pictures.dataset.actual], "");

  pictures.addEventListener("click", ({ target, offsetX, offsetY }) => {
    if (target.matches("button")) press(target.value, 1);
    if (!target.matches("img")) return;
    const box = target.getBoundingClientRect();
    move(() => [Math.floor((offsetX * width) / box.width), Math.floor((offsetY * height) / box.height)]);
  });
  viewer.querySelector(".zoom").addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (!(MOVES[key] || SEARCHES[key]) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    press(key, event.shiftKey ? 10 : 1);
  });
}

// A viewer is built when its pictures come near the screen.
const lookout = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    lookout.unobserve(target);
    addViewer(target);
  }
}, { rootMargin: "600px" });
const watchPictures = (scope) => all(".pictures[data-x]", scope).forEach((pictures) => lookout.observe(pictures));
watchPictures(document);
