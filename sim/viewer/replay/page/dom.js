// Small helpers. A program's text reaches the page through these, and only ever as text.

/** @param {string} id @returns {HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id @returns {HTMLInputElement} */
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {string} tag An element's name, and then any classes: "td.number".
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function make(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/** @param {string} tag @param {() => void} action @param {...(Node | string)} label */
function button(tag, action, ...label) {
  const element = make(tag, ...label);
  element.onclick = action;
  return element;
}

/**
 * Text that stays the same is left alone, so that it can be clicked and is not read out again.
 * @param {Element} element @param {string} text
 */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} paint @param {string} shape "chip" or "wire" */
function swatch(paint, shape) {
  const element = make(`i.${shape}`);
  element.style.background = paint;
  return element;
}

/** @param {number} number */
const grouped = (number) => number.toLocaleString("en-US");

/** @param {number} number @param {string} noun */
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {Coord} pe */
const nameOfPe = (pe) => `(${pe.x}, ${pe.y})`;

/** @param {string} path */
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** The size of the page's text in pixels, which grows with the screen. */
const textSize = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/**
 * Clears a canvas and matches it to its size on the screen.
 * @param {HTMLElement} element
 * @returns {CanvasRenderingContext2D} It draws in CSS pixels.
 */
function freshCanvas(element) {
  const canvas = /** @type {HTMLCanvasElement} */ (element);
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/**
 * A drag belongs to the element where it began, wherever the pointer goes.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} start @param {(event: PointerEvent) => void} move
 */
function onDrag(element, start, move) {
  let pointer = NaN;
  element.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    pointer = event.pointerId;
    element.setPointerCapture(pointer);
    start(event);
  };
  element.onpointermove = (event) => event.pointerId === pointer ? move(event) : undefined;
  element.onpointerup = element.onpointercancel = () => (pointer = NaN);
}

/** In the order of Program.activities. */
const ACTIVITY_PAINTS = ["#e9ebef", "#5cc49a", "#ffd166", "#f4826f", "#b4d0ee", "#c5c9d1"];
const INK = "#1c2330";
const FAINT_INK = "#667085";
const ACCENT = "#2450d6";
const ALARM = "#c4291c";

/**
 * Neighbors in a list get hues far apart.
 * @param {number} index
 */
const hueOf = (index) => `hsl(${(215 + index * 137.5) % 360}, 72%, ${index % 2 ? 45 : 36}%)`;

/**
 * The first of 1, 2, 5, 10, 20 and so on that is at least this.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) || 10);
}
