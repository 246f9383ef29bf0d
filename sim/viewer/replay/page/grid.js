// The picture of the fabric: a camera over a heat map, with the PEs in focus drawn on top.

/** Pixels to a tile, below which even the PEs in focus are a heat map. */
const SMALLEST_DETAILED_TILE = 9;
const LARGEST_TILE = 700;
/** Pixels at the left and the bottom, for the coordinates. */
const AXIS_MARGIN = 30;
/** Pixels that the pointer must move for a click to be a drag. */
const LEAST_DRAG = 4;

/** One pixel for each cell of a sample; darker where the PE holds wavelets. */
function heatImage(/** @type {Replay} */ replay, /** @type {Sample} */ sample) {
  const { stride } = replay.recording.overview;
  const image = document.createElement("canvas");
  image.width = Math.ceil(replay.program.width / stride);
  image.height = Math.ceil(replay.program.height / stride);
  const pixels = new ImageData(image.width, image.height);
  const paints = ACTIVITY_PAINTS.map((hex) => [1, 3, 5].map((i) => parseInt(hex.substr(i, 2), 16)));
  let offset = 0;
  for (const { activity, hasWavelets, count } of runsOf(sample)) {
    const pixel = [...paints[activity].map((part) => part * (hasWavelets ? 0.72 : 1)), 255];
    for (let left = count; left > 0; --left, offset += 4) {
      pixels.data.set(pixel, offset);
    }
  }
  /** @type {CanvasRenderingContext2D} */ (image.getContext("2d")).putImageData(pixels, 0, 0);
  return image;
}

class Grid {
  /** @param {() => Scene} scene @param {(pe: Coord, wavelet?: Dot) => void} select */
  constructor(scene, select) {
    this.scene = scene;
    this.select = select;
    this.canvas = byId("grid");
    /** The point of the fabric at the middle of the canvas, and the pixels to a tile. */
    this.camera = { x: 0, y: 0, size: 1 };
    /** The camera shows the whole fabric, until the user moves it. */
    this.fitted = true;
    /** @type {{sample: Sample, image: HTMLCanvasElement} | null} */
    this.heat = null;
    /** @type {Dot[]} The wavelets that can be clicked. */
    this.dots = [];
    this.listen();
  }

  listen() {
    const { canvas } = this;
    let dragged = 0;
    /** @type {Point} */
    let held = [0, 0];
    onDrag(canvas, ({ clientX, clientY }) => {
      dragged = 0;
      held = [clientX, clientY];
    }, ({ clientX, clientY }) => {
      const [dx, dy] = [clientX - held[0], clientY - held[1]];
      dragged = Math.max(dragged, Math.hypot(dx, dy));
      if (dragged < LEAST_DRAG) return;
      held = [clientX, clientY];
      const { x, y, size } = this.camera;
      this.look({ x: x - dx / size, y: y + (this.rise() * dy) / size, size });
    });
    canvas.onclick = (event) => {
      if (dragged < LEAST_DRAG) this.pick(event.offsetX, event.offsetY);
    };
    canvas.onwheel = (event) => {
      // Where the page scrolls, the wheel is the page's until the grid has been clicked.
      const scrolls = [byId("replay"), document.documentElement]
        .some((each) => each.scrollHeight > each.clientHeight + 1);
      if (scrolls && !event.ctrlKey && document.activeElement !== canvas) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400), this.toFabric(event.offsetX, event.offsetY));
    };
    canvas.onkeydown = (event) => {
      const step = event.key.startsWith("Arrow") && LINK_DIRECTIONS[event.key["Arrow".length]];
      if (!step) return;
      event.preventDefault();
      const { pe } = this.scene();
      this.select({ x: pe.x + step[0], y: pe.y + this.rise() * step[1] });
    };
    byId("zoom-in").onclick = () => this.zoom(1.6, this.anchor());
    byId("zoom-out").onclick = () => this.zoom(1 / 1.6, this.anchor());
    byId("show-path").onchange = () => this.draw();
    byId("zoom-fit").onclick = () => {
      this.fitted = true;
      this.draw();
    };
  }

  /** A wavelet on a link lies over the tile that it has left, but is in a queue of the next. */
  pick(/** @type {number} */ left, /** @type {number} */ top) {
    /** @param {Dot} dot */
    const distance = ({ at }) => Math.hypot(at[0] - left, at[1] - top);
    const reach = clamp(this.camera.size / 10, 3, 12);
    const [dot] = this.dots.filter((each) => distance(each) <= reach)
      .sort((a, b) => distance(a) - distance(b));
    if (dot) return this.select(dot.pe, dot);
    const [x, y] = this.toFabric(left, top);
    this.select({ x: Math.floor(x), y: Math.floor(y) });
  }

  showsSelected() {
    const [left, top] = this.toScreen(this.scene().pe, [0.5, 0.5]);
    const { clientWidth, clientHeight } = this.canvas;
    return left > 0 && left < clientWidth && top > 0 && top < clientHeight;
  }

  /**
   * What stays where it is when a button zooms: the selected PE if it is in view, and otherwise the
   * middle.
   * @returns {Point}
   */
  anchor() {
    return this.showsSelected() ? this.selectedPoint() : [this.camera.x, this.camera.y];
  }

  /** @returns {Point} */
  selectedPoint() {
    const { x, y } = this.scene().pe;
    return [x + 0.5, y + 0.5];
  }

  /** 1 if y grows up the screen, and -1 if it grows down. */
  rise() {
    return this.scene().replay.program.byCompass ? -1 : 1;
  }

  /** @returns {Point} */
  middle() {
    const { clientWidth, clientHeight } = this.canvas;
    return [(clientWidth + AXIS_MARGIN) / 2, (clientHeight - AXIS_MARGIN * 0.6) / 2];
  }

  /** @param {Coord} pe @param {Point} point @returns {Point} */
  toScreen(pe, [dx, dy], middle = this.middle()) {
    const { x, y, size } = this.camera;
    const up = this.rise() * (pe.y + dy - y);
    return [middle[0] + (pe.x + dx - x) * size, middle[1] - up * size];
  }

  /** @param {number} left @param {number} top @returns {Point} */
  toFabric(left, top) {
    const { x, y, size } = this.camera;
    const middle = this.middle();
    return [x + (left - middle[0]) / size, y - (this.rise() * (top - middle[1])) / size];
  }

  wholeView() {
    const { width, height } = this.scene().replay.program;
    const across = (this.canvas.clientWidth - AXIS_MARGIN - 16) / width;
    const up = (this.canvas.clientHeight - AXIS_MARGIN - 4) / height;
    const size = clamp(Math.min(across, up), 1e-4, 22 * textSize());
    return { x: width / 2, y: height / 2, size };
  }

  /** @param {Coord & {size: number}} camera */
  look({ x, y, size }) {
    const { width, height } = this.scene().replay.program;
    this.camera = { x: clamp(x, 0, width), y: clamp(y, 0, height), size };
    this.fitted = false;
    this.draw();
  }

  /** @param {number} factor @param {Point} fixed The point that stays where it is. */
  zoom(factor, fixed) {
    const { x, y, size } = this.camera;
    const wanted = clamp(size * factor, this.wholeView().size, LARGEST_TILE);
    const [toX, toY] = between(fixed, [x, y], size / wanted);
    this.look({ x: toX, y: toY, size: wanted });
  }

  /** Brings the selected PE into view. */
  follow() {
    if (this.fitted || this.showsSelected()) return;
    const [x, y] = this.selectedPoint();
    this.look({ x, y, size: this.camera.size });
  }

  draw() {
    if (this.fitted) this.camera = this.wholeView();
    const scene = this.scene();
    const { replay, cycle } = scene;
    const pen = freshCanvas(this.canvas);
    const detailed = this.camera.size >= SMALLEST_DETAILED_TILE && replay.hasDetail(cycle);
    const hasHeat = !detailed || !replay.isWhole;
    byId("heat-key").style.visibility = hasHeat ? "" : "hidden";
    if (hasHeat) this.drawHeat(pen);
    this.dots = [];
    if (detailed) {
      const middle = this.middle();
      pen.clearRect(...this.boxOf(replay.program.focus));
      const painter =
        new Painter(pen, scene, this.camera.size, (pe, point) => this.toScreen(pe, point, middle));
      painter.draw(replay.pes.map((pe) => replay.state(pe, cycle)));
      this.dots = painter.dots;
      drawValues(painter);
    }
    if (!replay.isWhole) this.outline(pen, replay.program.focus, INK, 1);
    const path = replay.recording.criticalPath;
    if (path && inputById("show-path").checked) drawPath(pen, this, path);
    if (cycle === replay.last) drawFaults(pen, this, replay.atFault);
    this.outline(pen, { ...scene.pe, width: 1, height: 1 }, ACCENT, 2);
    this.drawAxes(pen);
  }

  /** @param {Rect} rect @returns {[number, number, number, number]} */
  boxOf(rect) {
    const { size } = this.camera;
    const corner = cornerOf(this.toScreen(rect, [0, 0]), this.toScreen(rect, [0, rect.height]));
    return [...corner, rect.width * size, rect.height * size];
  }

  /**
   * @param {CanvasRenderingContext2D} pen @param {Rect} rect @param {string} paint
   * @param {number} width
   */
  outline(pen, rect, paint, width) {
    pen.strokeStyle = paint;
    pen.lineWidth = width;
    pen.strokeRect(...this.boxOf(rect));
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawHeat(pen) {
    const { replay, cycle } = this.scene();
    const sample = replay.sampleAt(cycle);
    if (!this.heat || this.heat.sample !== sample) {
      this.heat = { sample, image: heatImage(replay, sample) };
    }
    const { size } = this.camera;
    pen.save();
    pen.imageSmoothingEnabled = false;
    pen.translate(...this.toScreen({ x: 0, y: 0 }, [0, 0]));
    pen.scale(size, -this.rise() * size);
    pen.drawImage(this.heat.image, 0, 0, replay.program.width, replay.program.height);
    pen.restore();
  }

  /** The coordinates stay in view when the fabric's edges do not. */
  drawAxes(/** @type {CanvasRenderingContext2D} */ pen) {
    const { width, height } = this.scene().replay.program;
    const { clientWidth, clientHeight } = this.canvas;
    const [edge, top, , depth] = this.boxOf({ x: 0, y: 0, width, height });
    const left = Math.max(edge, AXIS_MARGIN) - 2;
    const bottom = Math.min(top + depth, clientHeight - AXIS_MARGIN * 0.6) + 2;
    pen.clearRect(0, 0, left, clientHeight);
    pen.clearRect(0, bottom, clientWidth, clientHeight);
    pen.font = `${0.8 * textSize()}px system-ui, sans-serif`;
    pen.fillStyle = FAINT_INK;
    const step = roundStep((width > 100 ? 40 : 22) / this.camera.size);
    pen.textAlign = "center";
    pen.textBaseline = "top";
    for (let x = 0; x < width; x += step) {
      pen.fillText(String(x), this.toScreen({ x, y: 0 }, [0.5, 0])[0], bottom + 2);
    }
    pen.textAlign = "right";
    pen.textBaseline = "middle";
    for (let y = 0; y < height; y += step) {
      pen.fillText(String(y), left - 3, this.toScreen({ x: 0, y }, [0, 0.5])[1]);
    }
  }
}
