// Keeps the cycle and the PE in the page's address, as "#cycle=120&pe=2,1".
// Other keys are left alone.

/** In milliseconds. Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_DELAY = 350;

class Address {
  /** @param {() => void} changed Called when the user has changed it. */
  constructor(changed) {
    /** The place that it holds is one in a run that has been shown, and so not for the next. */
    this.spent = false;
    this.timer = 0;
    /** @type {Moment | null} Waits for the timer. */
    this.pending = null;
    addEventListener("hashchange", () => {
      this.spent = false;
      this.pending = null;
      changed();
    });
  }

  /** @returns {Partial<Moment>} What makes no sense is left out. */
  read() {
    const keys = new URLSearchParams(location.hash.slice(1));
    const cycle = /^\d+$/.exec(keys.get("cycle") || "");
    const pe = /^(\d+),(\d+)$/.exec(keys.get("pe") || "");
    return {
      cycle: cycle ? Number(cycle[0]) : undefined,
      pe: pe ? { x: Number(pe[1]), y: Number(pe[2]) } : undefined,
    };
  }

  /** Where a new run should open, if anywhere in particular. */
  takeForNewRun() {
    this.pending = null;
    if (this.spent) this.replace(null);
    this.spent = true;
    return this.read();
  }

  /** @param {Moment} moment */
  write({ cycle, pe }) {
    this.spent = true;
    this.pending = { cycle, pe };
    if (!this.timer) this.flush();
  }

  flush() {
    this.timer = this.pending ? setTimeout(() => this.flush(), ADDRESS_DELAY) : 0;
    if (this.pending) this.replace(this.pending);
    this.pending = null;
  }

  /** @param {Moment | null} moment */
  replace(moment) {
    const keys = new URLSearchParams(location.hash.slice(1));
    if (moment) {
      keys.set("cycle", String(moment.cycle));
      keys.set("pe", `${moment.pe.x},${moment.pe.y}`);
    } else {
      keys.delete("cycle");
      keys.delete("pe");
    }
    const url = new URL(location.href);
    url.hash = String(keys).replace(/%2C|%2F/g, decodeURIComponent);
    history.replaceState(history.state, "", url);
  }
}
