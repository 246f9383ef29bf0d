// Draws PEs in detail. Within a tile, places are in tiles from its lower left corner, with y up.
// For a program whose y grows downward, the whole picture is mirrored.
//
// The router takes the lower left, where each color has a junction of its own on a diagonal. From
// there its links run straight to the tile's edges, and its ramp up to the core at the upper right.

/** @typedef {[number, number]} Point */

/** @type {Record<string, Point>} */
const LINK_DIRECTIONS = { L: [-1, 0], R: [1, 0], U: [0, 1], D: [0, -1] };
const CORE_END = 0.96;
/** Pixels to a tile, from which on there is room for ramps and text. */
const ROOMY_TILE = 56;

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
const between = ([x, y], [toX, toY], share) => [x + (toX - x) * share, y + (toY - y) * share];

/**
 * The top left of a box on the screen.
 * @param {Point} one @param {Point} opposite @returns {Point}
 */
const cornerOf = ([x, y], [otherX, otherY]) => [Math.min(x, otherX), Math.min(y, otherY)];

/** @param {number} size Pixels to a tile. */
const coreStartAt = (size) => (size >= ROOMY_TILE ? 0.44 : 0.3);

/** @param {CanvasRenderingContext2D} pen @param {Point} from @param {Point} tip */
function arrowhead(pen, from, [x, y]) {
  const angle = Math.atan2(y - from[1], x - from[0]);
  const length = 3 + 2.5 * pen.lineWidth;
  pen.beginPath();
  pen.moveTo(x, y);
  for (const side of [angle - 0.45, angle + 0.45]) {
    pen.lineTo(x - length * Math.cos(side), y - length * Math.sin(side));
  }
  pen.fill();
}

class Painter {
  /**
   * @param {CanvasRenderingContext2D} pen @param {Scene} scene
   * @param {number} size Pixels to a tile.
   * @param {(pe: Coord, point: Point) => Point} toScreen
   */
  constructor(pen, scene, size, toScreen) {
    this.pen = pen;
    this.scene = scene;
    this.size = size;
    this.toScreen = toScreen;
    this.colors = scene.replay.program.colors;
    this.roomy = size >= ROOMY_TILE;
    this.coreStart = coreStartAt(size);
    this.laneGap = (this.coreStart - 0.08) / Math.max(this.colors.length, 2);
    this.dot = clamp(size / 23, 2.2, 9);
    /** @type {Dot[]} The wavelets that have been drawn, and not faded. */
    this.dots = [];
  }

  /** @param {PeState[]} states */
  draw(states) {
    for (const state of states) this.core(state);
    for (const state of states) {
      for (const route of this.scene.replay.routesOf(state)) this.route(state, route);
      for (const packet of state.packets) this.packet(state, packet);
    }
    for (const state of states) {
      for (const queue of state.queues.filter(holdsWavelets)) {
        if (queue.kind === "cable") this.cable(state, queue);
        else this.wavelets(state, queue);
      }
    }
    this.pen.globalAlpha = 1;
  }

  /** @param {string} color @returns {Point} */
  junction(color) {
    const offset = (this.colors.indexOf(color) - (this.colors.length - 1) / 2) * this.laneGap;
    return [this.coreStart / 2 + offset, this.coreStart / 2 - offset];
  }

  /**
   * Where a color's wire leaves the tile, or meets the core.
   * @returns {Point}
   */
  end(/** @type {string} */ color, /** @type {string} */ port) {
    const [x, y] = this.junction(color);
    const ramp = this.coreStart - Math.min(x, y);
    /** @type {Record<string, Point>} */
    const ends = { L: [0, y], R: [1, y], U: [x, 1], D: [x, 0], C: [x + ramp, y + ramp] };
    return ends[port];
  }

  /** @param {string} color */
  isFaded(color) {
    const { replay, color: picked } = this.scene;
    return picked !== "" && !replay.areAkin(color, picked);
  }

  /** @param {string} color @param {number} strength */
  usePaintOf(color, strength) {
    const { pen, scene } = this;
    pen.strokeStyle = pen.fillStyle = scene.replay.paintOf(color);
    pen.globalAlpha = !scene.color ? strength : this.isFaded(color) ? 0.08 : 1;
  }

  /**
   * Shows which router goes with which core.
   * @param {Coord} pe
   */
  floor(pe) {
    const { pen, size } = this;
    pen.fillStyle = "#f6f7f9";
    pen.beginPath();
    const corner = cornerOf(this.toScreen(pe, [0.015, 0.015]), this.toScreen(pe, [0.985, 0.985]));
    pen.roundRect(...corner, 0.97 * size, 0.97 * size, size / 16);
    pen.fill();
  }

  /** @param {PeState} state */
  core(state) {
    const { pen, scene } = this;
    const activity = scene.replay.program.activities.indexOf(state.activity);
    const [left, top] = cornerOf(this.toScreen(state, [this.coreStart, this.coreStart]),
      this.toScreen(state, [CORE_END, CORE_END]));
    if (this.roomy) this.floor(state);
    const side = (CORE_END - this.coreStart) * this.size;
    pen.fillStyle = ACTIVITY_PAINTS[activity];
    pen.beginPath();
    pen.roundRect(left, top, side, side, side / 9);
    pen.fill();
    if (!this.roomy) return;

    const thread = leadingThread(state.threads);
    const wordy = side >= 96;
    const lines = [wordy ? nameOfPe(state) : `${state.x},${state.y}`];
    if (thread?.file && wordy) lines.push(`${baseName(thread.file)}:${thread.line}`);
    if (thread?.file && !wordy && side >= 40) lines.push(`line ${thread.line}`);
    if (wordy && activity > 0) lines.push(state.activity);
    const height = clamp(side / (wordy ? 8 : 5), 10.5, 1.4 * textSize());
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.fillStyle = activity > 0 ? INK : FAINT_INK;
    lines.forEach((line, i) => {
      pen.font = `${i === 0 && activity > 0 ? 600 : 400} ${height}px system-ui, sans-serif`;
      const y = top + side / 2 + (i - (lines.length - 1) / 2) * height * 1.35;
      pen.fillText(line, left + side / 2, y, side - 6);
    });
  }

  /** The rule in force is solid, and all others are dotted. A teardown is a cross. */
  route(/** @type {PeState} */ state, /** @type {Route} */ route) {
    const { pen } = this;
    const setting = state.switches.find((each) => each.color === route.color);
    const junction = this.toScreen(state, this.junction(route.color));
    const strength = this.roomy ? 0.75 : 0.22;
    pen.lineWidth = clamp((this.laneGap * this.size) / 3, this.scene.color ? 1.5 : 1, 3);
    route.positions.forEach((rule, position) => {
      const inForce = !route.torn_down && position === (setting ? setting.position : 0);
      pen.setLineDash(inForce ? [] : [2, 4]);
      // What a swap accepts comes along the partner's lane, and crosses over in the router.
      const accepted = (rule.swap && this.scene.replay.partners.get(route.color)) || route.color;
      for (const [i, port] of [...rule.inputs, ...rule.outputs].entries()) {
        if (port === "C" && !this.roomy) continue;
        const isOutput = i >= rule.inputs.length;
        const lane = isOutput ? route.color : accepted;
        const end = this.toScreen(state, this.end(lane, port));
        this.usePaintOf(lane, strength);
        pen.beginPath();
        pen.moveTo(...junction);
        pen.lineTo(...this.toScreen(state, this.junction(lane)));
        pen.lineTo(...end);
        pen.stroke();
        if (inForce && this.roomy && isOutput) arrowhead(pen, junction, end);
      }
    });
    pen.setLineDash([]);
    this.usePaintOf(route.color, strength);
    if (route.torn_down) this.cross(junction);
    this.filter(state, route);
    this.label(state, route);
  }

  /** @param {Point} middle */
  cross([x, y]) {
    const { pen, dot } = this;
    pen.beginPath();
    for (const rise of [dot, -dot]) {
      pen.moveTo(x - dot, y - rise);
      pen.lineTo(x + dot, y + rise);
    }
    pen.stroke();
  }

  /** The way that a router keeps open for a packet is a route for as long as that lasts. */
  packet(/** @type {PeState} */ state, /** @type {Packet} */ { color, from, to }) {
    const positions = [{ inputs: from, outputs: to }];
    this.route(state, { color, text: "", positions, torn_down: false });
  }

  /** A filter is a hollow square on the ramp of a route that leads to the core. */
  filter(/** @type {PeState} */ state, /** @type {Route} */ { color, positions }) {
    const toCore = positions.some((rule) => rule.outputs.includes("C"));
    if (!this.roomy || !toCore || !state.filters.some((each) => each.color === color)) return;
    const { pen, dot } = this;
    const [x, y] = this.toScreen(state, between(this.junction(color), this.end(color, "C"), 0.6));
    pen.save();
    pen.fillStyle = "white";
    pen.beginPath();
    pen.rect(x - 0.7 * dot, y - 0.7 * dot, 1.4 * dot, 1.4 * dot);
    pen.fill();
    pen.stroke();
    pen.restore();
  }

  /** Writes a color's name along its links, where there is room or it is picked out. */
  label(/** @type {PeState} */ state, /** @type {Route} */ route) {
    const { pen } = this;
    const picked = this.scene.color !== "" && !this.isFaded(route.color);
    const room = picked ? this.size / 7 : this.laneGap * this.size - 2;
    if (room < 8 || !this.roomy) return;
    const ports = route.positions
      .map((rule) => (rule.swap ? "" : rule.inputs) + rule.outputs).join("");
    const [x, y] = this.junction(route.color);
    const middle = (this.coreStart + CORE_END) / 2;
    pen.font = `${Math.min(room, textSize())}px system-ui, sans-serif`;
    pen.textBaseline = "bottom";
    for (const port of ["R", "U"].filter((each) => ports.includes(each))) {
      pen.save();
      pen.translate(...this.toScreen(state, port === "R" ? [middle, y] : [x, middle]));
      if (port === "U") pen.rotate(-Math.PI / 2);
      pen.fillText(route.color, 0, -pen.lineWidth, this.size * 0.6);
      pen.restore();
    }
  }

  /**
   * Where the wavelet that is `index` behind a queue's head lies.
   * @returns {Point}
   */
  placeOf(/** @type {Queue} */ queue, /** @type {number} */ index) {
    const junction = this.junction(queue.name);
    if (queue.kind !== "link") {
      const core = this.end(queue.name, "C");
      const share = (index + 0.5) / queue.capacity;
      return between(junction, core, queue.kind === "input" ? 1 - share : share);
    }
    const [dx, dy] = LINK_DIRECTIONS[queue.port || "L"];
    const queued = (index + 1) * Math.min(0.45 / queue.capacity, (2.2 * this.dot) / this.size);
    const arriving = index >= queue.count - (queue.arriving || 0);
    const distance = arriving ? Math.max(queued, 1 - this.scene.travel) : queued;
    return [junction[0] + dx * distance, junction[1] + dy * distance];
  }

  /** All that a cable carries is one dot at the tile's edge, with their number beside it. */
  cable(/** @type {PeState} */ state, /** @type {Queue} */ { name, port, count }) {
    const { pen, dot } = this;
    const [x, y] = this.toScreen(state, this.end(name, port || "L"));
    this.usePaintOf(name, 1);
    pen.beginPath();
    pen.arc(x, y, dot, 0, 2 * Math.PI);
    pen.fill();
    if (!this.roomy) return;
    pen.font = `600 ${0.9 * textSize()}px system-ui, sans-serif`;
    pen.textAlign = port === "R" ? "right" : "left";
    pen.textBaseline = "top";
    pen.fillText(`× ${grouped(count)}`, port === "R" ? x - dot : x + dot, y + dot / 2);
  }

  /** @param {PeState} state @param {Queue} queue */
  wavelets(state, queue) {
    const { pen } = this;
    this.usePaintOf(queue.name, 1);
    pen.strokeStyle = queue.count === queue.capacity ? INK : "white";
    pen.lineWidth = this.roomy ? 1.2 : 0.5;
    const crowded = queue.kind !== "link" && queue.count > 2 && this.roomy;
    const radius = crowded ? 0.7 * this.dot : this.dot;
    for (let index = queue.count - 1; index >= 0; --index) {
      const [x, y] = this.toScreen(state, this.placeOf(queue, index));
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
      if (!this.isFaded(queue.name)) this.dots.push({ at: [x, y], pe: state, queue, index });
    }
  }
}
