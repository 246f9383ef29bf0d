// The panel for one PE: its threads, its source, its queues and routes, and its memory.

const MOST_SHOWN_VALUES = 512;
/** Of a float. Pointing at it shows the rest. */
const SHOWN_DIGITS = 5;
/** @type {Record<string, string>} */
const SIDE_NAMES = { L: "the left", R: "the right", U: "above", D: "below" };

/** @param {number} part @param {number} whole */
function meter(part, whole) {
  const fill = make("i");
  fill.style.width = `${(100 * part) / whole}%`;
  return make("span.gauge", make("span.meter", fill), `${grouped(part)} of ${grouped(whole)}`);
}

/** @param {Queue} queue */
function placeOfQueue({ kind, port, socket }) {
  if (kind === "link") return `from ${SIDE_NAMES[port || ""]}`;
  if (kind === "cable") return `on the cable from ${SIDE_NAMES[port || ""]}`;
  if (kind === "notices") return "for the handler";
  return socket ? `${kind} of ${socket}` : kind;
}

/** @param {Replay} replay @param {Queue} queue */
function queueRows(replay, queue) {
  const { name, count, capacity, wavelets } = queue;
  const place = placeOfQueue(queue);
  const mark = holdsWavelets(queue) ? swatch(replay.paintOf(name), "wire") : "";
  const contents = make("td.values.contents", (wavelets || []).join("  "));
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

class Inspector {
  constructor() {
    /**
     * The source that is listed.
     * @type {SourceText | undefined}
     */
    this.listed = undefined;
    /** The thread whose line is kept in view, by its place in the list; -1 for the newest. */
    this.followed = -1;
    this.followedLine = 0;
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { replay, pe, cycle } = scene;
    const known = replay.indexOf(pe) >= 0 && replay.hasDetail(cycle);
    byId("pe-name").textContent = `PE ${nameOfPe(pe)}`;
    byId("pe-detail").hidden = !known;
    if (!known) {
      byId("pe-summary").replaceChildren("was not recorded in detail here. To see it, run with " +
        `--at ${cycle} --focus ${pe.x},${pe.y}`);
      return;
    }
    const state = replay.state(pe, cycle);
    const paint = ACTIVITY_PAINTS[replay.program.activities.indexOf(state.activity)];
    byId("pe-summary").replaceChildren(
      state.regions.length ? `of ${state.regions.join(", ")}  ` : "", swatch(paint, "chip"),
      state.activity, state.phase === null ? "" : `, in phase ${state.phase}`);

    const { kernel } = replay.kindOf(pe);
    fillTable("threads", state.threads.map((thread, i) => this.threadRow(scene, thread, i)),
      kernel ? "All have ended." : "This PE only routes.");
    fillTable("queues", state.queues.flatMap((queue) => queueRows(replay, queue)),
      "All are empty.");
    fillTable("routes", routerRows(replay, state), "None.");
    const now = replay.memory(pe, cycle);
    const earlier = replay.memory(pe, replay.atOrBefore(cycle - 1));
    fillTable("memory", (kernel ? kernel.variables : []).map((variable) =>
      variableRow(variable, now[variable.name], earlier[variable.name])), "No variables.");
    this.drawSource(replay, state, kernel ? kernel.file : "");
  }

  /** @param {Scene} scene @param {Thread} thread @param {number} index */
  threadRow(scene, thread, index) {
    const follow = () => {
      this.followed = index;
      this.draw(scene);
      byId("source").focus();
    };
    const doing = thread.doing.replace(thread.file, () => baseName(thread.file));
    return make("tr", make("td", button("button.link", follow, thread.role)), make("td", doing),
      make("td", thread.total ? meter(thread.done || 0, thread.total) : ""));
  }

  /** @param {Replay} replay @param {PeState} state @param {string} kernelFile */
  drawSource(replay, { threads }, kernelFile) {
    const listing = byId("source");
    const thread = threads[this.followed] || leadingThread(threads);
    const file = thread ? thread.file : kernelFile;
    const source = replay.program.sources.find((each) => each.name === file);
    listing.hidden = !source;
    byId("source-name").textContent = file;
    if (!source) return;
    if (source !== this.listed) {
      listing.replaceChildren(...source.text.split("\n").map((line) => make("li", line)));
      this.listed = source;
      this.followedLine = 0;
    }
    for (const line of listing.querySelectorAll(".current")) line.className = "";
    for (const each of threads) {
      if (each.file === file && (!each.dormant || each === thread)) {
        listing.children[each.line - 1].className = "current";
      }
    }
    if (!thread || thread.line === this.followedLine) return;
    this.followedLine = thread.line;
    const line = /** @type {HTMLElement} */ (listing.children[thread.line - 1]);
    listing.scrollTop = line.offsetTop - (listing.clientHeight - line.clientHeight) / 2;
  }
}
