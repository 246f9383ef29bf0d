// The source in the inspector, with the lines that the threads are at, or that a link points to.

class Listing {
  constructor() {
    /** @type {SourceText | undefined} */
    this.listed = undefined;
    /** It is scrolled only when this changes, so that the user can read the rest. */
    this.centredLine = 0;
  }

  /**
   * @param {SourceText | undefined} source @param {number[]} current The threads' lines.
   * @param {number} centred A line to keep in view, or 0.
   * @param {boolean} pointed Whether to mark it.
   */
  draw(source, current, centred, pointed) {
    const list = byId("source");
    byId("listing").hidden = !source;
    if (!source) return;
    if (source !== this.listed) {
      byId("source-name").textContent = source.name;
      list.replaceChildren(...source.text.split("\n").map((line) => make("li", line)));
      this.listed = source;
      this.centredLine = 0;
    }
    for (const line of list.querySelectorAll(".current, .pointed")) line.className = "";
    for (const line of current) list.children[line - 1]?.classList.add("current");
    const item = /** @type {HTMLElement | undefined} */ (list.children[centred - 1]);
    if (pointed) item?.classList.add("pointed");
    if (!item || centred === this.centredLine) return;
    this.centredLine = centred;
    list.scrollTop = item.offsetTop - (list.clientHeight - item.clientHeight) / 2;
  }
}
