// Holds the scene, moves it through time, and keeps the panels up to date.

/** At rest, a wavelet on a link is drawn halfway along it. */
const HALFWAY = 0.5;

/** @type {Record<string, string>} The button that each key presses. */
const SHORTCUTS = {
  " ": "play", ",": "back", ".": "forward", ArrowLeft: "back", ArrowRight: "forward",
  "[": "previous-event", "]": "next-event", Home: "start", End: "end",
  "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "zoom-fit",
};

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  const taken = target.matches("textarea, select, input:not([type=range])") ||
    (event.key === " " && target.matches("button, summary"));
  if (!SHORTCUTS[event.key] || event.defaultPrevented || modified || taken) return;
  event.preventDefault();
  byId(SHORTCUTS[event.key]).click();
}

class Player {
  /** @param {Replay} replay */
  constructor(replay) {
    /** @type {Scene} */
    this.scene = { replay, cycle: 0, travel: HALFWAY, pe: replay.pes[0], color: "", suspects: [] };
    this.grid = new Grid(() => this.scene, (pe) => this.visit(pe, this.scene.cycle));
    this.timeline = new Timeline((cycle) => this.seek(cycle));
    this.inspector = new Inspector();
    /** The animation frame that is asked for while it plays, or else 0. */
    this.frame = 0;
    this.listen();
  }

  listen() {
    /** @type {Record<string, (scene: Scene) => number>} */
    const moves = {
      start: () => 0,
      end: ({ replay }) => replay.last,
      back: ({ cycle }) => cycle - 1,
      forward: ({ replay, cycle }) => replay.after(cycle),
      "previous-event": ({ replay, pe, cycle }) =>
        replay.events(pe).reverse().find((when) => when < cycle) || 0,
      "next-event": ({ replay, pe, cycle }) =>
        replay.events(pe).find((when) => when > cycle) || replay.last,
    };
    for (const [id, move] of Object.entries(moves)) {
      byId(id).onclick = () => this.seek(move(this.scene));
    }
    byId("play").onclick = () => (this.frame ? this.seek(this.scene.cycle) : this.play());
    byId("scrub").oninput = () => this.seek(Number(inputById("scrub").value));
    // Playing would write over what is typed.
    byId("cycle").onfocus = () => this.seek(this.scene.cycle);
    byId("cycle").onchange = () => this.seek(Number(inputById("cycle").value));
    document.addEventListener("keydown", pressShortcut);
    new ResizeObserver(() => this.draw()).observe(byId("grid"));
  }

  /**
   * A run that went wrong opens at its end.
   * @param {Replay} replay @param {RunReport} report
   */
  open(replay, report) {
    const failed = report.status === "deadlock" || report.status === "fault";
    const suspects = failed ? suspectsOf(report) : [];
    const { pe, cycle } = replay.firstActivity();
    this.scene = { replay, cycle, travel: HALFWAY, pe, color: "", suspects };
    this.grid.fitted = true;
    inputById("scrub").max = inputById("cycle").max = String(replay.last);
    byId("last").textContent = `of ${grouped(replay.last)}`;
    byId("omissions").textContent = replay.omissions();
    this.showLegend();
    this.visit(suspects[0] || pe, failed ? replay.last : cycle);
  }

  showLegend() {
    const { replay } = this.scene;
    const activities = replay.program.activities
      .map((name, i) => make("span", swatch(ACTIVITY_PAINTS[i], "chip"), name));
    const dark = make("span", swatch("#428d6f", "chip"), "dark: has wavelets");
    dark.id = "heat-key";
    byId("activities").replaceChildren(...activities.slice(1), dark);
    byId("colors").replaceChildren(...replay.program.colors.map((color) => {
      const pick = () => {
        this.scene.color = this.scene.color === color ? "" : color;
        this.draw();
      };
      return button("button", pick, swatch(replay.paintOf(color), "wire"), color);
    }));
  }

  /** @param {Coord} pe @param {number} cycle */
  visit({ x, y }, cycle) {
    const { width, height } = this.scene.replay.program;
    if (x < 0 || x >= width || y < 0 || y >= height) return;
    this.scene.pe = { x, y };
    this.inspector.followed = -1;
    this.grid.follow();
    if (this.frame && cycle === this.scene.cycle) this.draw();
    else this.seek(cycle);
  }

  /**
   * Stops playing, too.
   * @param {number} cycle
   */
  seek(cycle) {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.scene.cycle = this.scene.replay.atOrBefore(cycle);
    this.scene.travel = HALFWAY;
    this.draw();
  }

  play() {
    const { scene } = this;
    const { replay } = scene;
    if (scene.cycle === replay.last) scene.cycle = 0;
    let then = performance.now();
    const advance = () => {
      const now = performance.now();
      const before = scene.cycle;
      scene.travel += (Number(inputById("speed").value) * Math.min(now - then, 200)) / 1000;
      then = now;
      for (; scene.travel >= 1; --scene.travel) scene.cycle = replay.after(scene.cycle);
      if (scene.cycle === replay.last) return this.seek(replay.last);
      this.frame = requestAnimationFrame(advance);
      return scene.cycle === before ? this.grid.draw() : this.draw();
    };
    this.frame = requestAnimationFrame(advance);
    this.draw();
  }

  draw() {
    const { scene } = this;
    inputById("scrub").value = inputById("cycle").value = String(scene.cycle);
    const label = this.frame ? "Pause" : "Play";
    if (byId("play").textContent !== label) byId("play").textContent = label;
    for (const choice of byId("colors").children) {
      choice.setAttribute("aria-pressed", String(choice.textContent === scene.color));
    }
    this.timeline.draw(scene);
    this.grid.draw();
    this.inspector.draw(scene);
  }
}

/**
 * It is made for the first run that has a recording.
 * @type {Player | null}
 */
let player = null;

/** @param {RunData} data @param {Visits["source"]} source Opens a place in an editor. */
function showRun({ report, recording }, source) {
  /** @type {Visits} */
  const visits = { moment: (pe, cycle) => player && player.visit(pe, cycle), source };
  showFindings(report, visits);
  byId("replay").classList.toggle("empty", !recording);
  if (!recording) {
    if (player) player.seek(0);
    return showStatus(report.status, "");
  }
  byId("findings").append(pathPanel(report.critical_path || recording.criticalPath, visits));
  const { width, height } = recording.program;
  const wrong = report.diagnostics.some((said) => said.severity === "error");
  showStatus(report.status === "finished" && wrong ? "wrong result" : report.status,
    `${width} × ${height} PEs, ${grouped(report.wavelet_hops || 0)} wavelet hops`);
  const replay = new Replay(recording);
  player = player || new Player(replay);
  player.open(replay, report);
}

/** @param {RunData} data */
function startReplay(data) {
  byId("title").textContent = document.title;
  showRun(data, null);
}
