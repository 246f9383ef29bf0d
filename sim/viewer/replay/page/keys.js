// The replay's shortcuts. Each presses a button, unless what has the focus needs the key itself.

/** @type {Record<string, string>} The button that each key presses. */
const SHORTCUTS = {
  " ": "play", ",": "back", ".": "forward", ArrowLeft: "back", ArrowRight: "forward",
  "[": "previous-event", "]": "next-event", Home: "start", End: "end",
  "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "zoom-fit",
};

/**
 * @param {HTMLElement} target @param {string} key
 * @param {boolean} byPointer Whether a click gave it the focus.
 */
function needsKey(target, key, byPointer) {
  if (target.matches("select")) return true;
  if (key === " ") return !byPointer && target.matches("button, summary, [type=checkbox]");
  if (target.matches("#cycle")) return true;
  return key.startsWith("Arrow") && target.closest("#source, #figure") !== null;
}

function listenForShortcuts() {
  const replay = byId("replay");
  // After a click on Step, Space should play, and not step again.
  let byPointer = false;
  replay.addEventListener("pointerdown", () => (byPointer = true));
  document.addEventListener("keydown", (event) => {
    const { key } = event;
    if (key === "Tab") byPointer = false;
    const target = /** @type {HTMLElement} */ (event.target);
    const ours = replay.contains(target) || target.matches("body.alone");
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!SHORTCUTS[key] || !ours || replay.matches(".empty") || modified) return;
    if (event.defaultPrevented || needsKey(target, key, byPointer)) return;
    event.preventDefault();
    byId(SHORTCUTS[key]).click();
  });
}
