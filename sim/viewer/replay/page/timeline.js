// The run from end to end: what share of the PEs is in each activity and in each phase.

/** The height of a row, and the width of the labels, in text sizes. The slider matches them. */
const TIMELINE_ROW = 1.25;
const TIMELINE_LABELS = 7.5;

class Timeline {
  /** @param {(cycle: number) => void} seek */
  constructor(seek) {
    this.canvas = byId("timeline");
    this.last = 1;
    this.canvas.onpointerdown = this.canvas.onpointermove = (event) => {
      const left = TIMELINE_LABELS * textSize();
      const share = (event.offsetX - left) / (this.canvas.clientWidth - left);
      if (event.buttons) seek(Math.round(share * this.last));
    };
  }

  /** @param {Scene} scene */
  draw({ replay, cycle, pe }) {
    const phases = replay.program.phases.slice(0, replay.samples[0].phases.length);
    const row = TIMELINE_ROW * textSize();
    this.canvas.style.height = `${(phases.length + 4) * row}px`;
    this.last = Math.max(replay.last, 1);
    const pen = freshCanvas(this.canvas);
    const left = TIMELINE_LABELS * textSize();
    const width = this.canvas.clientWidth - left;
    const xOf = (/** @type {number} */ when) => left + (when / this.last) * width;

    let top = 0;
    /** @param {string} label @param {number} rows @param {(bar: Bar) => void} fill */
    const band = (label, rows, fill) => {
      const height = rows * row - 3;
      pen.fillStyle = INK;
      pen.fillText(label, left - 10, top + height / 2, left - 14);
      /** @type {Bar} */
      const bar = (paint, from, to, low = 0, high = 1) => {
        const x = Math.round(xOf(from));
        pen.fillStyle = paint;
        pen.fillRect(x, top + height * (1 - high), Math.round(xOf(to)) - x, height * (high - low));
      };
      bar("#f3f4f6", 0, this.last);
      fill(bar);
      top += rows * row;
    };
    pen.font = `${0.85 * textSize()}px system-ui, sans-serif`;
    pen.textAlign = "right";
    pen.textBaseline = "middle";
    band("all PEs", 2, (bar) => activityBars(replay, bar));
    phases.forEach((name, phase) => band(name, 1, (bar) => phaseBars(replay, phase, bar)));
    band(`PE ${nameOfPe(pe)}`, 1, (bar) => peBars(replay, pe, bar));

    pen.fillStyle = FAINT_INK;
    pen.textAlign = "center";
    const step = roundStep((this.last * 80) / width);
    for (let when = 0; xOf(when) < left + width - 24; when += step) {
      pen.fillText(grouped(when), xOf(when), top + row / 2);
    }
    pen.fillStyle = INK;
    pen.fillRect(Math.min(xOf(cycle), left + width - 1) - 1, 0, 2, top);
  }
}

/**
 * Fills the cycles [from, to) of a band, between two shares of its height.
 * @typedef {(paint: string, from: number, to: number, low?: number, high?: number) => void} Bar
 */

/**
 * A sample stands for the cycles up to the next.
 * @param {Replay} replay
 */
function stretchesOf({ samples }) {
  return samples.slice(0, -1)
    .map((sample, i) => ({ sample, from: sample.cycle, to: samples[i + 1].cycle }));
}

/** @param {Replay} replay @param {Bar} bar */
function activityBars(replay, bar) {
  const withCode = replay.samples[0].activities.slice(1).reduce((a, b) => a + b);
  for (const { sample, from, to } of stretchesOf(replay)) {
    let low = 0;
    for (let activity = 1; activity < sample.activities.length; ++activity) {
      const high = low + sample.activities[activity] / withCode;
      if (high > low) bar(ACTIVITY_PAINTS[activity], from, to, low, high);
      low = high;
    }
  }
}

/** @param {Replay} replay @param {number} phase @param {Bar} bar */
function phaseBars(replay, phase, bar) {
  const most = Math.max(...replay.samples.map((sample) => sample.phases[phase]));
  for (const { sample, from, to } of stretchesOf(replay)) {
    const count = sample.phases[phase];
    if (count > 0) bar("#6b7fb8", from, to, 0, Math.max(count / most, 0.1));
  }
}

/** @param {Replay} replay @param {Coord} pe @param {Bar} bar */
function peBars(replay, pe, bar) {
  if (replay.indexOf(pe) < 0) return;
  const changes = replay.tracksOf(pe).activity;
  const known = replay.recording.sampledUntil;
  changes.forEach(([from, activity], i) => {
    const to = i + 1 < changes.length ? changes[i + 1][0] : known;
    if (from <= known) bar(ACTIVITY_PAINTS[activity], from, Math.min(to, known));
  });
}
