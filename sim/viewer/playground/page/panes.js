// The panes, and the bars between them, which the user drags or moves with the arrow keys.

/**
 * A button that is replaced loses the focus, and one that is replaced while pressed is not clicked.
 * @param {Element} parent @param {HTMLElement[]} children
 */
function replaceIfChanged(parent, children) {
  const same = children.length === parent.children.length &&
    children.every((child, i) => child.isEqualNode(parent.children[i]));
  if (!same) parent.replaceChildren(...children);
}

/** Shares of the window's width, in percent. */
const LEAST_PANE = 12;
const PANE_STEP = 2;

/** @param {HTMLElement} bar It follows the pane that it sizes. */
function makeResizable(bar) {
  const pane = /** @type {HTMLElement} */ (bar.previousElementSibling);
  /** @param {number} pixels */
  const share = (pixels) => (100 * pixels) / document.body.clientWidth;
  /** @param {number} wanted */
  const resize = (wanted) => {
    const most = share(pane.offsetWidth + byId("results").offsetWidth) - 2 * LEAST_PANE;
    const width = clamp(wanted, LEAST_PANE, Math.max(most, LEAST_PANE));
    pane.style.setProperty("--width", `${width}%`);
    bar.setAttribute("aria-valuenow", String(Math.round(width)));
    storage.write(`width ${pane.id}`, width);
  };
  const stored = storage.read(`width ${pane.id}`);
  if (stored) pane.style.setProperty("--width", `${stored}%`);
  bar.setAttribute("aria-valuenow", String(Math.round(share(pane.offsetWidth))));

  bar.onpointerdown = (event) => {
    event.preventDefault();
    bar.setPointerCapture(event.pointerId);
  };
  bar.onpointermove = (event) => {
    if (bar.hasPointerCapture(event.pointerId)) resize(share(event.clientX - pane.offsetLeft));
  };
  bar.onkeydown = (event) => {
    const way = ["ArrowLeft", "", "ArrowRight"].indexOf(event.key) - 1;
    if (Math.abs(way) !== 1) return;
    event.preventDefault();
    resize(share(pane.offsetWidth) + way * PANE_STEP);
  };
}

function arrangePanes() {
  byId("results").append(byId("replay"));
  for (const bar of document.querySelectorAll(".divider")) {
    makeResizable(/** @type {HTMLElement} */ (bar));
  }
}
