// The files of one experiment: those of the library, with the user's edits laid over them.

/** @param {(string | undefined)[]} fields */
const joinFields = (fields) => fields.map((field) => `${field}\0`).join("");

class Workspace {
  /**
   * @param {Map<string, string>} library
   * @param {string} path Of the experiment.
   * @param {string} place The same, but it tells apart two projects whose files have one name.
   */
  constructor(library, path, place = path) {
    this.library = library;
    this.path = path;
    this.place = place;
    this.experiment = baseName(path);
    this.edits = new Edits(place, path);
    /**
     * Those that the compiler or the user has opened. None is dropped: an error hides what lies
     * behind it.
     * @type {Set<string>}
     */
    this.opened = new Set();
    /**
     * Those that the compiler opened when it was last asked.
     * @type {string[]}
     */
    this.used = [];
  }

  /**
   * Looks where `weft run` would.
   * @param {string} name
   */
  original(name) {
    return [folderOf(this.path), "weft:kernels/", "weft:layouts/"]
      .map((folder) => this.library.get(normalized(folder + name)))
      .find((text) => text !== undefined);
  }

  /** @param {string} name @returns {string | undefined} */
  text(name) {
    const edit = this.edits.files.get(name);
    return edit ? edit.text ?? undefined : this.original(name);
  }

  /** The experiment, and then every source that is opened or edited. */
  names() {
    return [...new Set([this.experiment, ...this.opened, ...this.edits.files.keys()])]
      .filter((name) => this.text(name) !== undefined);
  }

  /** The sources beside the experiment that have no tab. */
  neighbors() {
    const folder = folderOf(this.path);
    const shown = this.names();
    return [...this.library.keys()]
      .filter((path) => folderOf(path) === folder && /\.(w|paint)$/.test(path))
      .map(baseName)
      .filter((name) => !shown.includes(name) && this.text(name) !== undefined);
  }

  /** The files that are not as the library has them. */
  changed() {
    return [...this.edits.files.keys()].filter((name) => this.text(name) !== this.original(name));
  }

  /** The changed files whose originals are no longer those that the user began with. */
  conflicts() {
    return this.changed().filter((name) => {
      const base = this.edits.files.get(name)?.base;
      return base !== undefined && base !== digestOf(this.original(name));
    });
  }

  /** Two runs of one version give one result. */
  version() {
    const texts = this.changed().sort().map((name) => [name, this.text(name)]);
    return JSON.stringify([this.path, this.edits.parameters.trim(), texts]);
  }

  /**
   * Asks which files the program uses now. The first time, it also asks which the original uses,
   * since a mistake in the edits would keep them from their tabs and from a download.
   * @param {BackEnd} backEnd @param {AbortSignal} signal @returns {Promise<Response>}
   */
  async survey(backEnd, signal) {
    /** @param {string} submission */
    const ask = async (submission) => {
      const answer = await backEnd.ask("files", submission, signal);
      this.used = answer.ok ? (await answer.json()).sources : [];
      for (const name of this.used) this.opened.add(name);
      return answer;
    };
    if (!this.used.length && this.changed().length) {
      await ask(joinFields([this.path, this.original(this.experiment), ""]));
    }
    return ask(this.submission());
  }

  /** @param {string} name @param {string | undefined} text None deletes the file. */
  write(name, text) {
    const { files } = this.edits;
    const original = this.original(name);
    this.opened.add(name);
    this.edits.save(() => {
      const base = this.conflicts().includes(name) ? files.get(name)?.base : digestOf(original);
      if (text === original) files.delete(name);
      else files.set(name, { text: text ?? null, base });
    });
  }

  /**
   * Settles a conflict in favor of the user's text.
   * @param {string} name
   */
  keep(name) {
    const edit = { text: this.text(name) ?? null, base: digestOf(this.original(name)) };
    this.edits.save(() => this.edits.files.set(name, edit));
  }

  /** @param {string} parameters */
  setParameters(parameters) {
    this.edits.save(() => (this.edits.parameters = parameters));
  }

  reset() {
    this.opened.clear();
    this.edits.save(() => {
      this.edits.parameters = "";
      this.edits.files.clear();
    });
  }

  /** As submission.hpp describes it. */
  submission() {
    // Unchanged texts go too, since those on disk may have changed since the page was loaded.
    const sources = this.names().slice(1).flatMap((name) => [name, this.text(name)]);
    const deleted = this.changed().filter((name) => this.text(name) === undefined)
      .flatMap((name) => ["", name]);
    return joinFields(
      [this.path, this.text(this.experiment), this.edits.parameters, ...sources, ...deleted]);
  }
}
