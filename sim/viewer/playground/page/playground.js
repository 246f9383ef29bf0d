// Joins the panes: choose a program, read its lesson, change it, and have the back end run it.

/** The program that the address names, as in `#example=lessons/06-chain/chain`. */
const addressed = () => new URLSearchParams(location.hash.slice(1)).get("example");

class Playground {
  /** @param {Library} library @param {BackEnd} backEnd */
  constructor({ first, project, welcome, files }, backEnd) {
    this.backEnd = backEnd;
    this.library = new Map(files.map(({ name, text }) => [name, text]));
    this.library.set(WELCOME, welcome);
    const paths = [...this.library.keys()].filter((path) => /\.toml$/i.test(path));
    /** All stay, so that edits which the browser would not store last as long as the page. */
    this.workspaces = new Map(paths.map((path) =>
      [path, new Workspace(this.library, path, (path === first && project) || path)]));
    const starter = /** @type {Workspace} */ (this.workspaceCalled("starter/starter"));
    this.workspace = this.workspaceCalled(addressed()) || this.workspaces.get(first) ||
      this.workspaces.get(storage.read("example")) || starter;

    this.running = new AbortController();
    /**
     * The version of the program whose result is shown, and how the last run ended.
     * @type {{version: string, status: [string, string], verdict: ReturnType<judge>}}
     */
    this.result = { version: "", status: ["", ""], verdict: null };
    this.downloadLack = "";
    this.editor = new Editor(this.workspace, () => this.update());
    this.guide = new Guide(this.library, (path, parameters) => this.choose(path, parameters));
    this.fillPicker(paths);
    this.listen();
    this.open();
    // Also if the address names it: that is the address which a teacher copies from the welcome.
    if (this.workspace === starter) this.guide.show(WELCOME);
  }

  /** @param {string | null} name */
  workspaceCalled(name) {
    return [...this.workspaces.values()].find(({ path }) => exampleName(path) === name);
  }

  /** @param {string[]} paths */
  fillPicker(paths) {
    /** @type {[string, (path: string) => boolean][]} */
    const kinds = [
      ["Your program", (path) => !path.startsWith(EXAMPLES)],
      ["The course", (path) => path.startsWith(`${EXAMPLES}lessons/`)],
      ["Examples", (path) => path.startsWith(EXAMPLES) && !path.startsWith(`${EXAMPLES}lessons/`)],
    ];
    for (const [label, isOfKind] of kinds) {
      const options = paths.filter(isOfKind).map((path) => new Option(exampleName(path), path));
      const group = Object.assign(make("optgroup", ...options), { label });
      if (options.length) byId("example").append(group);
    }
  }

  listen() {
    listenToFileButtons(this.editor);
    byId("parameters").oninput = () => {
      this.workspace.setParameters(inputById("parameters").value);
      this.update();
    };
    byId("parameters").onkeydown = (event) => event.key === "Enter" && !event.ctrlKey
      ? this.run() : undefined;
    byId("example").onchange = () => this.choose(inputById("example").value);
    byId("reset").onclick = () => {
      if (!confirm(`Drop your edits to ${exampleName(this.workspace.path)}?`)) return;
      this.workspace.reset();
      this.open();
    };
    byId("run").onclick = () => this.run();
    byId("cancel").onclick = () => this.running.abort();
    byId("download").onclick = async () => {
      this.downloadLack = await download(this.workspace, this.backEnd);
      this.update();
    };
    document.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.run();
    });
    // A page that comes back from the browser's history has heard of no change meanwhile.
    for (const event of ["storage", "pageshow", "focus"]) {
      addEventListener(event, () => {
        this.workspace.edits.refresh();
        this.update();
      });
    }
    addEventListener("hashchange", () => {
      const { path } = this.workspaceCalled(addressed()) || this.workspace;
      if (path !== this.workspace.path) this.choose(path);
    });
    addEventListener("beforeunload", (event) => this.unsaved().length && event.preventDefault());
  }

  /** @param {string} path @param {string} [parameters] */
  choose(path, parameters) {
    this.workspace = this.workspaces.get(path) || this.workspace;
    this.workspace.edits.refresh();
    if (parameters !== undefined) this.workspace.setParameters(parameters);
    this.open();
  }

  /** Shows the workspace, and runs it. */
  open() {
    const { workspace } = this;
    const example = exampleName(workspace.path);
    if (addressed() !== example) {
      const address = new URLSearchParams({ example });
      history.replaceState(null, "", `#${address}`.replace(/%2F/g, "/"));
    }
    storage.write("example", workspace.path);
    this.downloadLack = "";
    this.guide.follow(workspace.path);
    const wanted = fileToChange(workspace);
    const hasIt = wanted && workspace.text(wanted) !== undefined;
    this.editor.open(workspace, hasIt ? wanted : workspace.experiment);
    this.run(!hasIt);
  }

  /** The programs with edits that the browser would not store. */
  unsaved() {
    return [...this.workspaces.values()].filter(({ edits }) => !edits.isSaved);
  }

  /** Brings all but the replay into line with the workspace. */
  update() {
    const { workspace, result } = this;
    inputById("example").value = workspace.path;
    if (inputById("parameters").value !== workspace.edits.parameters) {
      inputById("parameters").value = workspace.edits.parameters;
    }
    this.editor.update();
    this.guide.showProgress();
    this.showNotices();

    const isOld = result.version !== workspace.version();
    const isRunning = !inputById("cancel").disabled;
    byId("results").classList.toggle("old", isOld || isRunning);
    byId("old").hidden = !isOld || isRunning || byId("replay").matches(".empty");
    if (isRunning) showStatus("running", "");
    else if (isOld && result.version) showStatus("edited", "");
    else showStatus(...result.status);
    byId("verdict").hidden = isOld || isRunning || !result.verdict;
    byId("verdict").textContent = result.verdict?.words ?? "";
    byId("verdict").classList.toggle("passed", Boolean(result.verdict?.passed));
  }

  showNotices() {
    const { workspace } = this;
    const unsaved = this.unsaved().map(({ path }) => exampleName(path)).join(", ");
    const words = [
      unsaved && `Not saved: this browser cannot keep your edits to ${unsaved}. Download them.`,
      this.downloadLack,
    ].filter(Boolean).map((text) => make("p.notice", text));
    /** @param {string} label @param {(current: Workspace) => void} settle */
    const choice = (label, settle) => button("button", () => {
      settle(this.workspace);
      this.run();
    }, label);
    const conflicts = workspace.conflicts().map((name) =>
      make("p.notice", `The original of ${name} has changed since you edited it. `,
        choice("Keep mine", (current) => current.keep(name)),
        choice("Take the new one", (current) => current.write(name, current.original(name)))));
    replaceIfChanged(byId("notices"), [...words, ...conflicts]);
  }

  /**
   * Takes the place of any run that is under way.
   * @param {boolean} toKernel Whether to show the first kernel, once it is known.
   */
  async run(toKernel = false) {
    this.running.abort();
    const run = (this.running = new AbortController());
    inputById("cancel").disabled = false;
    this.update();
    /** @type {[string, string] | null} */
    let failure = null;
    try {
      const answer = await this.ask(run.signal, toKernel);
      if (answer) failure = ["stopped", await answer.text()];
    } catch (problem) {
      failure = run.signal.aborted ? ["cancelled", ""] : ["failed", Object(problem).message];
    }
    if (run !== this.running) return;
    if (failure) this.result = { version: "", status: failure, verdict: null };
    inputById("cancel").disabled = true;
    this.update();
  }

  /**
   * Has the program run, and shows its result.
   * @param {AbortSignal} signal @param {boolean} toKernel
   * @returns {Promise<Response | null>} The back end's refusal, if there is no result.
   */
  async ask(signal, toKernel) {
    const { workspace, editor } = this;
    const surveyed = await workspace.survey(this.backEnd, signal);
    if (!surveyed.ok) return surveyed;
    const kernel = workspace.names().find((name) => extensionOf(name) === "w");
    const untouched = editor.shown === workspace.experiment && !editor.view.hasFocus();
    if (toKernel && kernel && untouched && !signal.aborted) editor.show(kernel);
    else editor.showTabs();

    const version = workspace.version();
    const answer = await this.backEnd.ask("run", workspace.submission(), signal);
    if (!answer.ok) return answer;
    /** @type {RunData} */
    const data = await answer.json();
    if (signal.aborted) throw new Error("cancelled");
    this.present(data, version);
    return null;
  }

  /** @param {RunData} data @param {string} version Of the program that was run. */
  present(data, version) {
    const { status, diagnostics } = data.report;
    const isCurrent = version === this.workspace.version();
    showRun(data, (place) => this.editor.reveal(place));
    this.result = {
      version,
      status: [byId("status").textContent || "", byId("details").textContent || ""],
      verdict: isCurrent ? judge(this.workspace, data.report) : null,
    };
    this.editor.mark(isCurrent ? diagnostics : []);
    const errors = diagnostics.filter((said) => said.severity === "error");
    if (errors.length) byId("replay").scrollTop = 0;
    const located = errors.find((said) => said.file);
    if (located && status === "invalid" && isCurrent) this.editor.reveal(located);
  }
}

/** @param {BackEnd} backEnd */
const playgroundOn = (backEnd) => (/** @type {Library} */ library) => {
  defineModes();
  arrangePanes();
  new Playground(library, backEnd);
};
