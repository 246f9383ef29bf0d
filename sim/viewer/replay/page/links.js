// Makes links of the PEs and the source lines that a run's report names.

/** A PE or the corner of a block of them, as messages name it: "(2, 1)" or "(1..3, 1)". */
const PE_IN_TEXT = /\((?<x>\d+)(?:\.\.\d+)?, (?<y>\d+)(?:\.\.\d+)?\)/;

/** @param {string} text */
const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

class Links {
  /**
   * @param {Player | null} player None for a program that could not run.
   * @param {Reveal | null} reveal
   */
  constructor(player, reveal) {
    this.player = player;
    this.reveal = reveal;
    this.files = player ? player.scene.replay.recording.sources.map(({ name }) => name) : [];
    // A file may have any name, so only those of this run are looked for.
    const line = `(?<file>${this.files.map(literally).join("|") || "(?!)"}):(?<line>\\d+)`;
    this.pattern = new RegExp(`${PE_IN_TEXT.source}|${line}`, "g");
  }

  /** @param {Coord} pe @param {number | null} cycle Null stays at the cycle shown. */
  moment(pe, cycle, label = nameOfPe(pe)) {
    const { player } = this;
    if (!player || !player.scene.replay.contains(pe)) return label;
    return button("button.link", () => {
      if (cycle === null) player.select(pe);
      else player.goTo(cycle, pe);
      byId("stage").scrollIntoView({ block: "nearest" });
    }, label);
  }

  /** @param {Place} place */
  line({ file, line, column = 1 }, label = baseName(file) + (line ? `:${line}` : "")) {
    const lister = this.files.includes(file) ? this.player : null;
    if (!lister && !this.reveal) return label;
    return button("button.link", () => {
      if (lister) lister.pointAt({ file, line });
      if (this.reveal) this.reveal({ message: "", file, line, column });
    }, label);
  }

  /** @param {string} text @param {number} cycle Where the links to its PEs lead. */
  within(text, cycle) {
    const parts = [];
    let done = 0;
    for (const { 0: label, index = 0, groups = {} } of text.matchAll(this.pattern)) {
      const { x, y, file, line } = groups;
      parts.push(text.slice(done, index), file ? this.line({ file, line: Number(line) }, label)
        : this.moment({ x: Number(x), y: Number(y) }, cycle, label));
      done = index + label.length;
    }
    return [...parts, text.slice(done)];
  }
}
