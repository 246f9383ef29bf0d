// A recording, read at any cycle. It knows nothing of the page.

/**
 * The index of the last item at or before `cycle`, or -1.
 * @template T
 * @param {T[]} items @param {number} cycle @param {(item: T) => number} cycleOf
 */
function indexAt(items, cycle, cycleOf) {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (cycleOf(items[middle]) <= cycle) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * The change that holds at `cycle`.
 * @template {[number, ...unknown[]]} T
 * @param {T[]} track @param {number} cycle @param {T} initial
 */
function changeAt(track, cycle, initial) {
  return track[indexAt(track, cycle, (change) => change[0])] || initial;
}

/** @param {Variable} variable @param {Uint16Array} words @returns {number[]} */
function valuesOf(variable, words) {
  let addresses = [variable.address];
  variable.shape.forEach((length, dimension) => {
    const steps = Array.from({ length }, (_, index) => index * variable.strides[dimension]);
    addresses = addresses.flatMap((start) => steps.map((step) => start + step));
  });
  const size = variable.type.endsWith("16") ? 1 : 2;
  const view = new DataView(words.buffer);
  /** @type {Record<string, (offset: number, littleEndian: boolean) => number>} */
  const readers = { f32: view.getFloat32, i32: view.getInt32, i16: view.getInt16 };
  const read = readers[variable.type] || (size === 1 ? view.getUint16 : view.getUint32);
  return addresses
    .filter((address) => address + size <= words.length)
    .map((address) => read.call(view, 2 * address, true));
}

/**
 * The thread that best shows what a PE does: the newest that has work, or else the newest that
 * rests on a socket.
 * @param {Thread[]} threads @returns {Thread | undefined}
 */
function leadingThread(threads) {
  return threads.filter((thread) => !thread.at_rest).pop() ||
    threads.filter((thread) => !thread.dormant).pop();
}

/**
 * Whether what it holds has a color. FIFOs and the queue of teardowns lie within the core.
 * @param {Queue} queue
 */
function holdsWavelets(queue) {
  return queue.kind !== "fifo" && queue.kind !== "notices";
}

/**
 * The cells of a sample in order, as runs of PEs that do the same.
 * @param {Sample} sample
 */
function* runsOf({ cells }) {
  for (const [, letter, count] of cells.matchAll(/(\D)(\d*)/g)) {
    const activity = parseInt(letter, 36) - 10;
    yield { activity, hasWavelets: letter < "a", count: Number(count || 1) };
  }
}

class Replay {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.program = recording.program;
    this.samples = recording.overview.samples;
    this.last = recording.last;
    const { x, y, width } = this.program.focus;
    /** Those in focus. */
    this.pes = this.program.pes.map((_, i) => ({
      x: x + (i % width),
      y: y + Math.floor(i / width),
    }));
    this.isWhole = this.pes.length === this.program.width * this.program.height;
    this.partners = new Map(Object.entries(this.program.partners));
    this.atFault = recording.atFault.map(([x, y, width, height]) => ({ x, y, width, height }));
  }

  /** @param {Coord} pe */
  contains({ x, y }) {
    return x >= 0 && x < this.program.width && y >= 0 && y < this.program.height;
  }

  /**
   * Whether a wavelet of one color is, or may by a swap become, one of the other.
   * @param {string} color @param {string} other
   */
  areAkin(color, other) {
    return color === other || this.partners.get(color) === other;
  }

  /**
   * -1 outside the focus.
   * @param {Coord} pe
   */
  indexOf(pe) {
    const { x, y, width, height } = this.program.focus;
    const inside = pe.x >= x && pe.x < x + width && pe.y >= y && pe.y < y + height;
    return inside ? (pe.y - y) * width + pe.x - x : -1;
  }

  /** @param {Coord} pe */
  kindOf(pe) {
    return this.program.kinds[this.program.pes[this.indexOf(pe)].kind];
  }

  /** @param {Coord} pe */
  tracksOf(pe) {
    return this.recording.history.pes[this.indexOf(pe)];
  }

  /** @param {string} color */
  paintOf(color) {
    return hueOf(this.program.colors.indexOf(color));
  }

  /** @param {number} cycle */
  sampleAt(cycle) {
    return this.samples[indexAt(this.samples, cycle, (sample) => sample.cycle)];
  }

  /**
   * What a sample saw a PE do, or 0 if it looked at only some of the PEs.
   * @param {Sample} sample @param {Coord} pe
   */
  activityIn(sample, { x, y }) {
    if (this.recording.overview.stride > 1) return 0;
    let before = y * this.program.width + x;
    for (const { activity, count } of runsOf(sample)) {
      if ((before -= count) < 0) return activity;
    }
    return 0;
  }

  /**
   * The latest recorded cycle that is not after this one.
   * @param {number} cycle
   */
  atOrBefore(cycle) {
    const wanted = clamp(Math.floor(cycle), 0, this.last);
    return Math.max(Math.min(wanted, this.recording.denseUntil), this.sampleAt(wanted).cycle);
  }

  /**
   * The next recorded cycle.
   * @param {number} cycle
   */
  after(cycle) {
    if (cycle < this.recording.denseUntil) return cycle + 1;
    const next = this.samples.find((sample) => sample.cycle > cycle);
    return next ? next.cycle : this.last;
  }

  /**
   * Whether the PEs in focus are known at this recorded cycle.
   * @param {number} cycle
   */
  hasDetail(cycle) {
    return cycle <= this.recording.sampledUntil || cycle === this.last;
  }

  /** @param {number[]} numbers @returns {any[]} */
  pieces(numbers) {
    return numbers.map((number) => this.recording.history.pieces[number]);
  }

  /** @param {Coord} pe @param {number} cycle @returns {PeState} */
  state(pe, cycle) {
    const tracks = this.tracksOf(pe);
    const [, phase, threads] = changeAt(tracks.threads, cycle, [0, -1, []]);
    const [, routes, filters, packets, sockets] =
      changeAt(tracks.router, cycle, [0, [], [], [], []]);
    const [, tasks] = changeAt(tracks.tasks, cycle, [0, []]);
    return {
      x: pe.x,
      y: pe.y,
      regions: this.program.pes[this.indexOf(pe)].regions,
      activity: this.program.activities[changeAt(tracks.activity, cycle, [0, 0])[1]],
      phase: phase < 0 ? null : this.program.phases[phase],
      threads: this.pieces(threads),
      queues: this.pieces(changeAt(tracks.queues, cycle, [0, []])[1]),
      switches: this.pieces(changeAt(tracks.switches, cycle, [0, []])[1]),
      routes: this.pieces(routes),
      filters: this.pieces(filters),
      packets: this.pieces(packets),
      sockets: this.pieces(sockets),
      ...(this.program.byCompass && { tasks: this.pieces(tasks) }),
    };
  }

  /**
   * All of a PE's routes as they stand, in the order of their colors.
   * @param {PeState} state @returns {Route[]}
   */
  routesOf(state) {
    const routes = [...state.routes, ...this.kindOf(state).routes];
    return this.program.colors
      .flatMap((color) => routes.find((each) => each.color === color) || []);
  }

  /** @param {Coord} pe @param {number} cycle @returns {Record<string, number[]>} */
  memory(pe, cycle) {
    const tracks = this.tracksOf(pe);
    const words = new Uint16Array(tracks.words);
    for (const [when, address, written] of tracks.memory) {
      if (when > cycle) break;
      words.set(written, address);
    }
    const { kernel } = this.kindOf(pe);
    const variables = kernel ? kernel.variables : [];
    return Object.fromEntries(variables.map((each) => [each.name, valuesOf(each, words)]));
  }

  /**
   * The cycles at which a PE reaches another line, starts or stops waiting, or moves a wavelet.
   * @param {Coord} pe
   */
  events(pe) {
    if (this.indexOf(pe) < 0) return this.samples.map((sample) => sample.cycle);
    const { activity, threads, queues, switches, router } = this.tracksOf(pe);
    const doing = threads.map((change) => this.pieces(change[2]).map((each) => each.doing).join());
    const moves = threads.filter((_, i) => doing[i] !== doing[i - 1]);
    const changes = [...activity, ...moves, ...queues, ...switches, ...router];
    return changes.map((change) => change[0]).sort((a, b) => a - b);
  }

  /**
   * Where and when the first wavelet appears; failing that, the first PE with code.
   * @param {Coord[]} pes @returns {Moment}
   */
  firstActivity(pes) {
    const first = { pe: pes.find((pe) => this.kindOf(pe).kernel) || pes[0], cycle: 0 };
    const sends = pes.flatMap((pe) => {
      const change = this.tracksOf(pe).queues.find(([, queues]) =>
        this.pieces(queues).some((queue) => queue.count > 0));
      return change ? [{ pe, cycle: change[0] }] : [];
    });
    return sends.sort((a, b) => a.cycle - b.cycle)[0] || first;
  }

  /**
   * A run opens on the PE that --focus names, if any. One that went wrong opens at its end.
   * @returns {Moment}
   */
  opening() {
    const { centre } = this.recording;
    const [culprit] = this.atFault;
    if (culprit) return { pe: centre || culprit, cycle: this.last };
    return this.firstActivity(centre ? [centre] : this.pes);
  }

  /** What was left out, in a sentence or two; empty if nothing was. */
  omissions() {
    const { denseUntil, sampledUntil, memoryShare, overview } = this.recording;
    const { x, y, width, height } = this.program.focus;
    const interval = grouped(this.samples[Math.min(1, this.samples.length - 1)].cycle);
    const steps = this.samples.length > this.last ? "" : `, at steps of ${interval} cycles`;
    const parts = [];
    if (!this.isWhole) {
      parts.push(`Only PEs (${x}..${x + width - 1}, ${y}..${y + height - 1}) are recorded in ` +
        `detail; the rest is a heat map${steps}.`);
    }
    if (overview.stride > 1) {
      parts.push(`It shows one PE of each ${overview.stride} × ${overview.stride}.`);
    }
    if (denseUntil < this.last) {
      parts.push(`After cycle ${grouped(denseUntil)}, only one cycle in ${interval} is recorded.`);
    }
    if (sampledUntil < this.last) {
      parts.push(`After cycle ${grouped(sampledUntil)} there is detail only at the end.`);
    }
    if (memoryShare !== null) {
      parts.push(`Only the first ${grouped(memoryShare)} words of a PE's memory are recorded.`);
    }
    return parts.join(" ");
  }
}
