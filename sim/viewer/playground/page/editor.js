// The editor: a tab for each file of a workspace, and each error under its line.

/**
 * Tab indents. After Escape it moves the focus instead, so that the keyboard is never trapped.
 * @param {CodeEditor} view
 */
function listenToTab(view) {
  let leaving = false;
  view.addKeyMap({
    Tab: () => view.execCommand(view.somethingSelected() ? "indentMore" : "insertSoftTab"),
    "Shift-Tab": "indentLess",
  });
  view.on("focus", () => (leaving = false));
  view.on("keydown", (_, event) => {
    if (event.key === "Tab") Object.assign(event, { codemirrorIgnore: leaving });
    else if (event.key !== "Shift") leaving = event.key === "Escape";
  });
}

class Editor {
  /** @param {Workspace} workspace @param {() => void} onChange */
  constructor(workspace, onChange) {
    this.workspace = workspace;
    this.onChange = onChange;
    /** @type {Map<string, EditorDocument>} */
    this.documents = new Map();
    this.shown = "";
    /**
     * Each takes a diagnostic off its line.
     * @type {(() => void)[]}
     */
    this.unmarks = [];
    this.view = CodeMirror(byId("editor"), {
      lineNumbers: true,
      lineWrapping: true,
      tabSize: 2,
      screenReaderLabel: "Source. Tab indents; Escape and then Tab leaves.",
    });
    listenToTab(this.view);
    this.view.on("changes", () => {
      const text = this.documentOf(this.shown).getValue();
      if (text === this.workspace.text(this.shown)) return;
      this.workspace.write(this.shown, text);
      this.onChange();
    });
    new ResizeObserver(() => this.view.refresh()).observe(byId("editor"));
  }

  /** @param {Workspace} workspace @param {string} name */
  open(workspace, name) {
    this.workspace = workspace;
    this.documents.clear();
    this.show(name);
  }

  /** @param {string} name */
  documentOf(name) {
    const text = this.documents.get(name) ||
      CodeMirror.Doc(this.workspace.text(name) || "", extensionOf(name));
    this.documents.set(name, text);
    return text;
  }

  /** @param {string} name */
  show(name) {
    this.workspace.opened.add(name);
    this.shown = name;
    this.view.swapDoc(this.documentOf(name));
    this.showTabs();
  }

  /** Catches up with the workspace, which another tab or a button may have changed. */
  update() {
    if (this.workspace.text(this.shown) === undefined) this.show(this.workspace.experiment);
    for (const [name, document] of this.documents) {
      const text = this.workspace.text(name);
      if (text === undefined) this.documents.delete(name);
      else if (text !== document.getValue()) document.setValue(text);
    }
    this.showTabs();
  }

  showTabs() {
    const changed = this.workspace.changed();
    replaceIfChanged(byId("tabs"), this.workspace.names().map((name) => {
      const choose = () => {
        this.show(name);
        this.view.focus();
      };
      const tab = button(changed.includes(name) ? "button.edited" : "button", choose, name);
      tab.setAttribute("aria-pressed", String(name === this.shown));
      return tab;
    }));
    inputById("rename").disabled = inputById("delete").disabled =
      this.shown === this.workspace.experiment;
    inputById("restore").disabled =
      !changed.includes(this.shown) || this.workspace.original(this.shown) === undefined;
  }

  /**
   * The tab of a file that a diagnostic names, if it has one.
   * @param {string} file
   */
  tabOf(file) {
    const name = file === this.workspace.path ? this.workspace.experiment : file;
    return this.workspace.names().find((each) => each === name);
  }

  /** @param {Remark} place */
  reveal({ file, line, column }) {
    const name = this.tabOf(file);
    if (!name) return;
    if (name !== this.shown) this.show(name);
    this.view.setCursor(line - 1, (column || 1) - 1);
    this.view.scrollIntoView(null, 100);
    this.view.focus();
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
}
