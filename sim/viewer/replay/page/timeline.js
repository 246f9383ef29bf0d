// The run from end to end: what share of the PEs is in each activity and in each phase.

/** The height of a row, and the width of the labels, in text sizes. The slider matches them. */
const TIMELINE_ROW = 1.25;
const TIMELINE_LABELS = 7.5;
const PHASE_PAINT = "#6b7fb8";

class Timeline {
  /** @param {(cycle: number) => void} seek */
  constructor(seek) {
    const canvas = (this.canvas = byId("timeline"));
    this.last = 1;
    /** @type {unknown[]} All that the bands depend on, as they were last drawn. */
    this.drawnFor = [];
    /** @param {PointerEvent} event */
    const point = ({ offsetX }) => {
      const left = TIMELINE_LABELS * textSize();
      seek(Math.round(((offsetX - left) / (canvas.clientWidth - left)) * this.last));
    };
    onDrag(canvas, point, point);
  }

  /** @param {Scene} scene */
  draw({ replay, cycle, pe }) {
    this.last = Math.max(replay.last, 1);
    byId("cursor").style.setProperty("--share", String(cycle / this.last));
    const inputs = [replay, pe.x, pe.y, this.canvas.clientWidth, textSize(), devicePixelRatio];
    if (inputs.every((each, i) => each === this.drawnFor[i])) return;
    this.drawnFor = inputs;
    this.drawBands(replay, pe);
  }

  /** @param {Replay} replay @param {Coord} pe */
  drawBands(replay, pe) {
    const phases = replay.program.phases.slice(0, replay.samples[0].phases.length);
    const row = TIMELINE_ROW * textSize();
    this.canvas.style.height = `${(phases.length + 4) * row}px`;
    const pen = freshCanvas(this.canvas);
    const left = Math.round(TIMELINE_LABELS * textSize());
    const width = this.canvas.clientWidth - left;
    if (width <= 0) return;

    let top = 0;
    /** @type {(label: string, rows: number, paints: string[], columns: number[][]) => void} */
    const band = (label, rows, paints, columns) => {
      const height = rows * row - 3;
      pen.fillStyle = INK;
      pen.fillText(label, left - 10, top + height / 2, left - 14);
      pen.fillStyle = "#f3f4f6";
      pen.fillRect(left, top, width, height);
      columns.forEach((shares, x) => {
        let bottom = top + height;
        shares.forEach((share, layer) => {
          if (share <= 0) return;
          pen.fillStyle = paints[layer];
          pen.fillRect(left + x, (bottom -= share * height), 1, share * height);
        });
      });
      top += rows * row;
    };
    /** @param {Stretch[]} stretches */
    const inColumns = (stretches) => columnsOf(stretches, this.last, width);
    pen.font = `${0.85 * textSize()}px system-ui, sans-serif`;
    pen.textAlign = "right";
    pen.textBaseline = "middle";
    band("all PEs", 2, ACTIVITY_PAINTS, inColumns(fabricStretches(replay)));
    phases.forEach((name, phase) =>
      band(name, 1, [PHASE_PAINT], scaledToPeak(inColumns(phaseStretches(replay, phase)))));
    band(`PE ${nameOfPe(pe)}`, 1, ACTIVITY_PAINTS, inColumns(peStretches(replay, pe)));

    pen.fillStyle = FAINT_INK;
    pen.textAlign = "center";
    const step = roundStep((this.last * 80) / width);
    for (let when = 0; (when / this.last) * width < width - 24; when += step) {
      pen.fillText(grouped(when), left + (when / this.last) * width, top + row / 2);
    }
  }
}

/**
 * The highest column fills the band, and the lowest can still be seen.
 * @param {number[][]} columns
 */
function scaledToPeak(columns) {
  const peak = Math.max(...columns.flat());
  return columns.map(([count = 0]) => [count > 0 ? Math.max(count / peak, 0.1) : 0]);
}
