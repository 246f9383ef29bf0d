// The panel for one PE: its threads, its source, its queues and routes, and its memory.

const MOST_SHOWN_VALUES = 512;
/** Of a float. Pointing at it shows the rest. */
const SHOWN_DIGITS = 5;
/** @type {Record<string, string>} */
const SIDE_NAMES = { L: "the left", R: "the right", U: "above", D: "below" };
/** @type {Record<string, string>} */
const COMPASS_NAMES = { L: "WEST", R: "EAST", U: "SOUTH", D: "NORTH" };

/** @param {number} part @param {number} whole */
function meter(part, whole) {
  const fill = make("i");
  fill.style.width = `${(100 * part) / whole}%`;
  return make("span.gauge", make("span.meter", fill), `${grouped(part)} of ${grouped(whole)}`);
}

/** @param {Queue} queue @param {boolean} byCompass */
function placeOfQueue({ kind, port, socket, number }, byCompass) {
  const side = (byCompass ? COMPASS_NAMES : SIDE_NAMES)[port || ""];
  if (kind === "link") return `from ${side}`;
  if (kind === "cable") return `on the cable from ${side}`;
  if (kind === "notices") return "for the handler";
  if (byCompass && port) return `${kind} queue ${number ?? ""}`;
  return socket ? `${kind} of ${socket}` : kind;
}

/** @param {Scene} scene @param {Queue} queue */
function queueRows(scene, queue) {
  const { replay, pe } = scene;
  const { name, count, capacity, wavelets = [] } = queue;
  const place = placeOfQueue(queue, replay.program.byCompass);
  const mark = holdsWavelets(queue) ? swatch(replay.paintOf(name), "wire") : "";
  const contents = make("td.values.contents", ...wavelets.flatMap((value, index) =>
    [index ? "  " : "", isClicked(scene, pe, queue, index) ? make("mark", value) : value]));
  contents.setAttribute("colspan", "3");
  return [
    make(count === capacity ? "tr.full" : "tr", make("td", mark, name), make("td", place),
      make("td", queue.kind === "cable" ? grouped(count) : meter(count, capacity))),
    make("tr", contents),
  ];
}

/** @param {PeState} state @param {Route} route */
function remarkOn(state, route) {
  const setting = state.switches.find((each) => each.color === route.color);
  const written = state.routes.includes(route) ? "written by the kernel" : "";
  return [route.torn_down ? "torn down" : written, setting ? `position ${setting.position}` : ""]
    .filter(Boolean).join(", ");
}

/** @param {Replay} replay @param {PeState} state */
function routerRows(replay, state) {
  /** @param {string} color */
  const colorCell = (color) => make("td", swatch(replay.paintOf(color), "wire"), color);
  /** @param {HTMLElement} subject @param {string} text */
  const sentence = (subject, text) => {
    const cell = make("td", text);
    cell.setAttribute("colspan", "2");
    return make("tr", subject, cell);
  };
  return [
    ...replay.routesOf(state).map((route) => make("tr", colorCell(route.color),
      make("td.values", route.text), make("td", remarkOn(state, route)))),
    ...state.filters.map(({ color, doing }) => sentence(colorCell(color), `a filter ${doing}`)),
    ...state.packets.map(({ color, doing }) => sentence(colorCell(color), `a packet ${doing}`)),
    ...state.sockets.map(({ name, doing }) => sentence(make("td", `socket ${name}`), doing)),
  ];
}

/** Values that have just changed are marked. */
function variableRow(
  /** @type {Variable} */ { name, type, shape },
  /** @type {number[]} */ values,
  /** @type {number[]} */ earlier,
) {
  const cells = values.slice(0, MOST_SHOWN_VALUES).map((value, i) => {
    const shown = type === "f32" ? Number(value.toPrecision(SHOWN_DIGITS)) : value;
    const cell = make(Object.is(value, earlier[i]) ? "span" : "mark", String(shown));
    cell.title = String(value);
    return cell;
  });
  const block = make("div.cells", ...cells);
  if (shape.length > 1) {
    block.style.display = "grid";
    block.style.gridTemplateColumns = `repeat(${shape[shape.length - 1]}, max-content)`;
  }
  const more = shape.reduce((a, b) => a * b, 1) - cells.length;
  return make("tr", make("td", name + shape.map((length) => `[${length}]`).join("")),
    make("td.values", block, more > 0 ? `${grouped(more)} more are not shown` : ""));
}

/** @param {string} id @param {HTMLElement[]} rows @param {string} otherwise */
function fillTable(id, rows, otherwise) {
  byId(id).replaceChildren(...(rows.length ? rows : [make("tr", make("td.quiet", otherwise))]));
}

/** @param {Scene} scene */
function adviceOnMissingDetail({ replay, pe, cycle }) {
  if (replay.indexOf(pe) < 0) {
    return ["was not recorded in detail. For a page that opens on it, run weft with ",
      make("code", `--html run.html --focus ${pe.x},${pe.y}`)];
  }
  const until = grouped(replay.recording.sampledUntil);
  return [`was recorded in detail only up to cycle ${until}, and at the end. `,
    "To stop a run here and print its PEs, run weft with ",
    make("code", `--at ${cycle} --focus ${pe.x},${pe.y}`)];
}

class Inspector {
  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
    this.listing = new Listing();
    /** The thread whose line is kept in view, by its place in the list; -1 for the newest. */
    this.followed = -1;
    /** @type {Place | null} A line that is shown instead, because a link led to it. */
    this.pointed = null;
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { replay, pe, cycle } = scene;
    const known = replay.indexOf(pe) >= 0 && replay.hasDetail(cycle);
    setText(byId("pe-name"), `PE ${nameOfPe(pe)}`);
    byId("pe-detail").hidden = !known;
    if (!known) {
      byId("pe-summary").replaceChildren(...adviceOnMissingDetail(scene));
      return this.drawSource(replay, [], "");
    }
    const state = replay.state(pe, cycle);
    const paint = ACTIVITY_PAINTS[replay.program.activities.indexOf(state.activity)];
    byId("pe-summary").replaceChildren(
      state.regions.length ? `of ${state.regions.join(", ")}  ` : "", swatch(paint, "chip"),
      state.activity, state.phase === null ? "" : `, in phase ${state.phase}`);

    const { kernel } = replay.kindOf(pe);
    this.drawThreads(state.threads);
    setText(byId("no-threads"),
      state.threads.length ? "" : kernel ? "All have ended." : "This PE only routes.");
    byId("task-panel").hidden = !state.tasks;
    fillTable("tasks", (state.tasks ?? []).map(({ name, doing }) =>
      make("tr", make("td", name), make("td", doing))), "None.");
    fillTable("queues", state.queues.flatMap((queue) => queueRows(scene, queue)), "All are empty.");
    fillTable("routes", routerRows(replay, state), "None.");
    const now = replay.memory(pe, cycle);
    const earlier = replay.memory(pe, replay.atOrBefore(cycle - 1));
    fillTable("memory", (kernel ? kernel.variables : []).map((variable) =>
      variableRow(variable, now[variable.name], earlier[variable.name])), "No variables.");
    this.drawSource(replay, state.threads, kernel ? kernel.file : "");
  }

  /**
   * The rows are changed in place, since a button that is made anew loses the focus. For the same
   * reason, the row that has the focus outlasts its thread.
   * @param {Thread[]} threads
   */
  drawThreads(threads) {
    const table = byId("threads");
    for (let i = table.children.length; i < threads.length; ++i) table.append(this.threadRow(i));
    [...table.children].forEach((row, i) => {
      const [role, doing, progress] = row.children;
      const thread = threads[i];
      row.toggleAttribute("hidden", !thread && !row.contains(document.activeElement));
      if (thread) setText(role.children[0], thread.role);
      setText(doing, thread?.doing.replace(thread.file, () => baseName(thread.file)) ?? "ended");
      progress.replaceChildren(thread?.total ? meter(thread.done || 0, thread.total) : "");
    });
  }

  /** @param {number} index */
  threadRow(index) {
    const follow = () => {
      this.followed = index;
      this.pointed = null;
      this.listing.centredLine = 0;
      this.redraw();
    };
    return make("tr", make("td", button("button.link", follow)), make("td"), make("td"));
  }

  /** @param {Replay} replay @param {Thread[]} threads @param {string} kernelFile */
  drawSource(replay, threads, kernelFile) {
    const thread = threads[this.followed] || leadingThread(threads);
    const { file, line } = this.pointed || (thread?.file ? thread : null) || { file: kernelFile, line: 0 };
    const current = threads
      .filter((each) => each.file === file && (!each.dormant || each === thread));
    this.listing.draw(replay.recording.sources.find((each) => each.name === file),
      current.map((each) => each.line), line, this.pointed !== null);
  }

  /** Scrolls the inspector, and nothing round it, to the wavelet that was clicked. */
  showWavelet() {
    const mark = byId("queues").querySelector("mark");
    if (!mark) return;
    byId("queues").closest("details")?.setAttribute("open", "");
    const { top, bottom } = byId("inspector").getBoundingClientRect();
    const place = mark.getBoundingClientRect();
    if (place.top >= top && place.bottom <= bottom) return;
    byId("inspector").scrollBy(0, place.top - (top + bottom) / 2);
  }
}
