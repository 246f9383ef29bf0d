// Holds the scene, moves it through time, and keeps the panels up to date.

/** At rest, a wavelet on a link is drawn halfway along it. */
const HALFWAY = 0.5;

class Player {
  /** @param {Replay} replay */
  constructor(replay) {
    /** @type {Scene} */
    this.scene = { replay, cycle: 0, travel: HALFWAY, pe: replay.pes[0], color: "", wavelet: null };
    this.grid = new Grid(() => this.scene, (pe, wavelet) => this.select(pe, wavelet));
    this.timeline = new Timeline((cycle) => this.seek(cycle));
    this.inspector = new Inspector(() => this.draw());
    /** @type {Address} */
    this.address = new Address(() => this.land(this.address.read()));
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
    byId("play").onclick = () => (this.frame ? this.pause() : this.play());
    byId("scrub").oninput = () => this.seek(Number(inputById("scrub").value));
    // Playing would write over what is typed. Passing through with Tab does not stop it.
    byId("cycle").onpointerdown = () => this.pause();
    byId("cycle").addEventListener("beforeinput", () => {
      if (!this.frame) return;
      this.pause();
      inputById("cycle").select();
    });
    byId("cycle").onchange = () => this.goTo(Number(inputById("cycle").value));
    listenForShortcuts();
    new ResizeObserver(() => this.draw()).observe(byId("grid"));
  }

  /** @param {Replay} replay */
  open(replay) {
    const { pe, cycle } = replay.opening();
    this.scene = { replay, cycle, travel: HALFWAY, pe, color: "", wavelet: null };
    this.grid.fitted = true;
    inputById("scrub").max = inputById("cycle").max = String(replay.last);
    byId("last").textContent = `of ${grouped(replay.last)}`;
    byId("omissions").textContent = replay.omissions();
    this.showLegend();
    this.land(this.address.takeForNewRun());
  }

  showLegend() {
    const { replay } = this.scene;
    const activities = replay.program.activities
      .map((name, i) => make("span", swatch(ACTIVITY_PAINTS[i], "chip"), name));
    const dark = make("span", swatch("#428d6f", "chip"), "dark: has wavelets");
    dark.id = "heat-key";
    byId("activities").replaceChildren(...activities.slice(1), dark);
    byId("path-key").hidden = !replay.recording.criticalPath?.computed;
    byId("colors").replaceChildren(...replay.program.colors.map((color) => {
      const pick = () => {
        this.scene.color = replay.areAkin(color, this.scene.color) ? "" : color;
        this.draw();
      };
      return button("button", pick, swatch(replay.paintOf(color), "wire"), color);
    }));
  }

  // Only the moves of the user are written to the address: select(), goTo() and seek().

  /**
   * It goes on playing, unless a wavelet was clicked.
   * @param {Coord} pe @param {Dot} [wavelet]
   */
  select(pe, wavelet) {
    if (!this.scene.replay.contains(pe)) return;
    this.turnTo(pe);
    if (wavelet) this.stopAt(this.scene.cycle);
    this.scene.wavelet = wavelet || null;
    this.draw();
    this.inspector.showWavelet();
    this.address.write(this.scene);
  }

  /**
   * For a cycle that the user has named, or that a link has.
   * @param {number} cycle @param {Coord} [pe]
   */
  goTo(cycle, pe) {
    this.land({ cycle, pe });
    this.address.write(this.scene);
  }

  /**
   * For a step or a drag, where any cycle nearby will do.
   * @param {number} cycle
   */
  seek(cycle) {
    this.stopAt(cycle);
    this.draw();
    this.address.write(this.scene);
  }

  pause() {
    if (this.frame) this.seek(this.scene.cycle);
  }

  /**
   * Goes as near as the recording allows, and says so if that is somewhere else.
   * @param {Partial<Moment>} moment
   */
  land({ cycle = this.scene.cycle, pe = this.scene.pe }) {
    const { replay } = this.scene;
    this.turnTo(replay.contains(pe) ? pe : this.scene.pe);
    this.stopAt(cycle);
    const [wanted, shown] = [Math.max(Math.floor(cycle), 0), this.scene.cycle];
    const remarks = replay.contains(pe) ? [] : [`This fabric has no PE ${nameOfPe(pe)}.`];
    if (wanted > replay.last) {
      remarks.push(`The run ends at cycle ${grouped(shown)}.`);
    } else if (wanted !== shown) {
      remarks.push(`Cycle ${grouped(wanted)} was not recorded. This is cycle ${grouped(shown)}, ` +
        "the nearest before it.");
    }
    setText(byId("landing"), remarks.join(" "));
    this.draw();
  }

  /** @param {Coord} pe */
  turnTo({ x, y }) {
    this.scene.pe = { x, y };
    this.inspector.followed = -1;
    this.inspector.pointed = null;
    this.grid.follow();
  }

  /** @param {number} cycle */
  stopAt(cycle) {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.scene.cycle = this.scene.replay.atOrBefore(cycle);
    this.scene.travel = HALFWAY;
    this.scene.wavelet = this.inspector.pointed = null;
    setText(byId("landing"), "");
  }

  /**
   * Shows a line of source, until the user moves on.
   * @param {Place} place
   */
  pointAt(place) {
    this.inspector.pointed = place;
    this.inspector.listing.centredLine = 0;
    byId("listing").setAttribute("open", "");
    this.draw();
    byId("listing").scrollIntoView({ block: "nearest" });
  }

  play() {
    const { scene } = this;
    const { replay } = scene;
    this.stopAt(scene.cycle === replay.last ? 0 : scene.cycle);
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
    setText(byId("play"), this.frame ? "Pause" : "Play");
    for (const choice of byId("colors").children) {
      const picked = scene.replay.areAkin(choice.textContent || "", scene.color);
      choice.setAttribute("aria-pressed", String(picked));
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

/** @param {RunData} data @param {Reveal | null} reveal */
function showRun({ report, recording }, reveal) {
  byId("replay").classList.toggle("empty", !recording);
  if (!recording) {
    player?.stopAt(0);
    showFindings(report, new Links(null, reveal));
    return showStatus(report.status, "");
  }
  const { width, height } = recording.program;
  const wrong = report.diagnostics.some((said) => said.severity === "error");
  showStatus(report.status === "finished" && wrong ? "wrong result" : report.status,
    `${counted(recording.last, "cycle")}, ${width} × ${height} PEs, ` +
    counted(report.wavelet_hops || 0, "wavelet hop"));
  const replay = new Replay(recording);
  player = player || new Player(replay);
  player.open(replay);
  const links = new Links(player, reveal);
  showFindings(report, links);
  showFigures(report, recording, links);
}

/** @param {RunData} data */
function startReplay(data) {
  document.body.classList.add("alone");
  byId("title").textContent = document.title;
  showRun(data, null);
}
