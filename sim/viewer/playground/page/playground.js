// The editor beside the replay: choose an example, change it, and have the server run it.

/**
 * "lessons/06-chain/chain", for a bundled one.
 * @param {string} path
 */
const exampleName = (path) => path.replace(/^weft:examples\/|\.toml$/g, "");

class Playground {
  /** @param {Library} library @param {BackEnd} backEnd */
  constructor({ first, files }, backEnd) {
    this.backEnd = backEnd;
    this.library = new Map(files.map(({ name, text }) => [name, text]));
    const paths = [...this.library.keys()].filter((path) => extensionOf(path) === "toml");
    const lesson = paths.find((path) => /\/lessons\//.test(path) && !/exercise/.test(path));
    const path = [first, storage.read("example"), lesson, paths[0]]
      .find((each) => this.library.has(each));
    byId("example").append(...paths.map((each) => new Option(exampleName(each), each)));
    inputById("example").value = path;

    this.workspace = new Workspace(this.library, path);
    /** @type {Map<string, EditorDocument>} */
    this.documents = new Map();
    this.shown = "";
    /**
     * Each takes a diagnostic off its line.
     * @type {(() => void)[]}
     */
    this.unmarks = [];
    this.running = new AbortController();
    this.editor = CodeMirror(byId("editor"), {
      lineNumbers: true,
      screenReaderLabel: "Source",
      extraKeys: { Tab: false, "Shift-Tab": false }, // They move the focus, as everywhere else.
    });
    this.listen();
  }

  listen() {
    this.editor.on("change", () => {
      this.workspace.edit(this.shown, this.documentOf(this.shown).getValue());
      this.showTabs();
    });
    byId("parameters").oninput = () => {
      this.workspace.parameters = inputById("parameters").value;
      this.workspace.save();
      this.showTabs();
    };
    byId("parameters").onkeydown = (event) => event.key === "Enter" && !event.ctrlKey
      ? this.run() : undefined;
    byId("example").onchange = () => {
      this.workspace = new Workspace(this.library, inputById("example").value);
      this.open();
    };
    byId("reset").onclick = () => {
      if (!confirm("Drop your edits to this example?")) return;
      this.workspace.reset();
      this.open();
    };
    byId("run").onclick = () => this.run();
    byId("cancel").onclick = () => this.running.abort();
    byId("download").onclick = async () =>
      saveArchive(baseName(exampleName(this.workspace.path)), await this.workspace.files());
    document.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.run();
    });
  }

  /** Shows the workspace, and runs it. */
  open() {
    storage.write("example", this.workspace.path);
    inputById("parameters").value = this.workspace.parameters;
    this.documents.clear();
    this.show(this.workspace.names()[0]);
    this.run(true);
  }

  /** @param {string} name */
  documentOf(name) {
    const text = this.documents.get(name) ||
      CodeMirror.Doc(this.workspace.text(name), extensionOf(name));
    this.documents.set(name, text);
    return text;
  }

  /** @param {string} name */
  show(name) {
    this.shown = name;
    this.editor.swapDoc(this.documentOf(name));
    this.showTabs();
  }

  showTabs() {
    byId("tabs").replaceChildren(...this.workspace.names().map((name) => {
      const choose = () => {
        this.show(name);
        this.editor.focus();
      };
      const tab = button(this.workspace.edits.has(name) ? "button.edited" : "button", choose, name);
      tab.setAttribute("aria-pressed", String(name === this.shown));
      return tab;
    }));
  }

  /**
   * The tab of a file that a diagnostic names, if it has one.
   * @param {string} file
   */
  tabOf(file) {
    const name = file === this.workspace.path ? baseName(file) : file;
    return this.workspace.names().find((each) => each === name);
  }

  /** @param {Remark} place */
  reveal({ file, line, column }) {
    const name = this.tabOf(file);
    if (!name) return;
    if (name !== this.shown) this.show(name);
    this.editor.setCursor(line - 1, column - 1);
    this.editor.scrollIntoView(null, 100);
    this.editor.focus();
  }

  /**
   * Puts each error and warning under its line.
   * @param {Diagnostic[]} diagnostics
   */
  mark(diagnostics) {
    for (const unmark of this.unmarks.splice(0)) unmark();
    for (const { severity, message, file, line } of diagnostics) {
      const name = this.tabOf(file);
      if (!name || severity === "note") continue;
      const text = this.documentOf(name);
      const index = Math.min(line, text.lineCount()) - 1;
      const marked = text.addLineClass(index, "background", `line-${severity}`);
      const widget = text.addLineWidget(index, make(`div.line-message.${severity}`, message));
      this.unmarks.push(() => {
        text.removeLineClass(marked, "background", `line-${severity}`);
        widget.clear();
      });
    }
  }

  /** @param {RunData} data */
  present(data) {
    const { status, diagnostics } = data.report;
    showRun(data, (place) => this.reveal(place));
    this.mark(diagnostics);
    const error = diagnostics.find((said) => said.severity === "error" && said.file);
    if (error && status === "invalid") this.reveal(error);
  }

  /**
   * Takes the place of any run that is under way.
   * @param {boolean} toKernel Whether to show the first kernel, once it is known.
   */
  async run(toKernel = false) {
    this.running.abort();
    const run = (this.running = new AbortController());
    inputById("cancel").disabled = false;
    showStatus("running", "");
    try {
      await this.workspace.survey(this.backEnd, run.signal);
      const kernel = this.workspace.names().find((name) => extensionOf(name) === "w");
      if (toKernel && kernel) this.show(kernel);
      else this.showTabs();
      const answer = await this.backEnd.ask("run", this.workspace.submission(), run.signal);
      if (answer.ok) this.present(await answer.json());
      else showStatus("stopped", await answer.text());
    } catch (problem) {
      if (!run.signal.aborted) showStatus("failed", String(problem));
      else if (run === this.running) showStatus("cancelled", "");
    }
    if (run === this.running) inputById("cancel").disabled = true;
  }
}

/** @param {BackEnd} backEnd */
const playgroundOn = (backEnd) => (/** @type {Library} */ library) => {
  defineModes();
  new Playground(library, backEnd).open();
};
