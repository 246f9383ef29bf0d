// The pane of text: the welcome, a lesson, or a page of the manual that a lesson leads to.

/** The welcome has no file, but its links start from here. */
const WELCOME = "weft:welcome.md";

/** A command that the page can carry out, with its program and its parameters. */
const RUNNABLE = /^(?:\$ )?weft (?:run|check) (\S+)((?: \w+=\S+)*)(?: --profile)?$/;

class Guide {
  /**
   * @param {Map<string, string>} library
   * @param {(path: string, parameters?: string) => void} choose Opens an experiment, and runs it.
   */
  constructor(library, choose) {
    this.library = library;
    this.choose = choose;
    this.shown = "";
    /** The experiment that is open. */
    this.program = "";
    byId("to-course").onclick = () => this.show(WELCOME);
    byId("to-lesson").onclick = () => this.showLesson();
    byId("to-task").onclick = () => this.showLesson("exercise");
  }

  /**
   * Turns to the text of a program. A reader who is there already keeps their place.
   * @param {string} path
   */
  follow(path) {
    this.program = path;
    const page = pageOf(this.library, path);
    const text = this.library.get(page || "") || "";
    inputById("to-lesson").disabled = !page;
    byId("to-task").hidden = !/^## Exercise$/m.test(text);
    if (page !== this.shown) this.showLesson();
  }

  /** @param {string} anchor By default, the section that is named after the program's folder. */
  showLesson(anchor = baseName(folderOf(this.program).slice(0, -1))) {
    this.show(pageOf(this.library, this.program) || WELCOME, anchor);
  }

  /** @param {string} path @param {string} anchor */
  show(path, anchor = "") {
    this.shown = path;
    const text = this.library.get(path) || "";
    /** @type {Renderers} */
    const renderers = { link: (href) => this.link(href), block: (code) => this.block(code) };
    const article = extensionOf(path) === "md" ? renderMarkdown(text, renderers)
      : make("article", make("h1", baseName(path)), make("pre", text));
    if (path === WELCOME) article.querySelector("h2")?.after(make("ul.course"));
    const pane = byId("lesson-text");
    pane.replaceChildren(article);
    this.showProgress();
    const headings = /** @type {NodeListOf<HTMLElement>} */ (pane.querySelectorAll("h2, h3"));
    pane.scrollTop = [...headings].find((each) => anchorOf(each) === anchor)?.offsetTop ?? 0;
  }

  showProgress() {
    const exercises = [...this.library.keys()].filter((path) => EXERCISE.test(path));
    byId("progress").textContent = `${exercises.filter(isDone).length} of ${exercises.length} done`;
    const list = document.querySelector("#lesson .course");
    if (!list) return;
    replaceIfChanged(list, exercises.map((path) => {
      const title = exerciseTitle(this.library, path);
      const link = button("button.link", () => this.choose(path), title);
      return make("li", link, isDone(path) ? " ✓ done" : "");
    }));
  }

  /**
   * A link to a lesson opens its exercise too. One to what the page does not have is plain text.
   * @param {string} href
   */
  link(href) {
    const [file, anchor] = href.split("#");
    const path = file ? normalized(folderOf(this.shown) + file) : this.shown;
    const link = make("a");
    if (/^https?:/.test(href)) {
      return Object.assign(link, { href, target: "_blank", rel: "noreferrer" });
    }
    if (!this.library.has(path)) return make("span");
    const exercise = `${folderOf(path)}exercise.toml`;
    const program = [path, exercise]
      .find((each) => each.endsWith(".toml") && this.library.has(each));
    link.setAttribute("href", "#");
    link.onclick = (event) => {
      event.preventDefault();
      if (program && !anchor) this.choose(program);
      else this.show(path, anchor);
    };
    return link;
  }

  /**
   * Each command in it that the page can carry out gets a button.
   * @param {string} code
   */
  block(code) {
    /** @param {string} line @returns {(Node | string)[]} */
    const partsOf = (line) => {
      const [, program, parameters] = RUNNABLE.exec(line.trimEnd()) || [];
      const path = program && this.experimentCalled(program);
      if (!path) return [line];
      const run = button("button.try", () => this.choose(path, parameters.trim()), "Run");
      run.setAttribute("aria-label", `Run ${program}${parameters}`);
      return [run, make("b", line)];
    };
    return make("pre", ...code.replace(/\n$/, "").split(/^/m).flatMap(partsOf));
  }

  /**
   * A file beside the page, or a bundled example, as `weft run` takes them.
   * @param {string} name
   */
  experimentCalled(name) {
    const wanted = normalized(folderOf(this.shown) + name);
    const found = [...this.library.keys()].filter((path) => extensionOf(path) === "toml" &&
      (path === wanted || path.startsWith(EXAMPLES) && path.endsWith(`/${name}.toml`)));
    return found.length === 1 ? found[0] : undefined;
  }
}
