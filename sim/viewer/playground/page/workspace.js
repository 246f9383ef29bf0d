// The files of one experiment, with the user's edits, which the browser keeps.

/** @param {string} path */
const extensionOf = (path) => path.slice(path.lastIndexOf(".") + 1);

/**
 * With its closing slash.
 * @param {string} path
 */
const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/**
 * Cancels each `..` against the folder before it.
 * @param {string} path
 */
function normalized(path) {
  /** @type {string[]} */
  const parts = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length && parts[parts.length - 1] !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** A browser may refuse to store anything; the playground then works without. */
const storage = {
  /** @param {string} key */
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(`weft ${key}`) || "null");
    } catch (refused) {
      return null;
    }
  },
  /** @param {string} key @param {unknown} value */
  write(key, value) {
    try {
      localStorage.setItem(`weft ${key}`, JSON.stringify(value));
    } catch (refused) {
      showStatus("not saved", "This browser cannot keep your edits: download them.");
    }
  },
};

class Workspace {
  /** @param {Map<string, string>} library @param {string} path Of the experiment. */
  constructor(library, path) {
    this.library = library;
    this.path = path;
    const saved = storage.read(`edits ${path}`) || { parameters: "", edits: [] };
    /** @type {string} */
    this.parameters = saved.parameters;
    /** @type {Map<string, string>} */
    this.edits = new Map(saved.edits);
    /**
     * Those that the compiler has opened. None is dropped: an error hides what lies behind it.
     * @type {Set<string>}
     */
    this.sources = new Set();
    /** @type {string[]} */
    this.data = [];
  }

  /**
   * Looks where `weft run` would.
   * @param {string} name
   */
  original(name) {
    const folders = [folderOf(this.path), "weft:kernels/", "weft:layouts/"];
    return folders.map((folder) => this.library.get(normalized(folder + name)))
      .find((text) => text !== undefined);
  }

  /** @param {string} name */
  text(name) {
    return (this.edits.has(name) ? this.edits.get(name) : this.original(name)) || "";
  }

  /** The experiment, and then every source that it has reached or that is edited. */
  names() {
    return [...new Set([baseName(this.path), ...this.sources, ...this.edits.keys()])];
  }

  /**
   * Asks the server which files the program uses now.
   * @param {BackEnd} backEnd @param {AbortSignal} signal
   */
  async survey(backEnd, signal) {
    const answer = await backEnd.ask("files", this.submission(), signal);
    if (!answer.ok) return;
    const { sources, data } = await answer.json();
    for (const name of sources) this.sources.add(name);
    this.data = data;
  }

  /** @param {string} name @param {string} text */
  edit(name, text) {
    if (text === this.original(name)) this.edits.delete(name);
    else this.edits.set(name, text);
    this.save();
  }

  reset() {
    this.parameters = "";
    this.edits.clear();
    this.sources.clear();
    this.save();
  }

  save() {
    storage.write(`edits ${this.path}`, { parameters: this.parameters, edits: [...this.edits] });
  }

  /** As playground.hpp describes it. */
  submission() {
    const [experiment, ...sources] = this.names();
    const fields = [this.path, this.text(experiment), this.parameters,
      ...sources.flatMap((name) => [name, this.text(name)])];
    return fields.map((field) => `${field}\0`).join("");
  }

  /** The sources, and the bundled data that the experiment reads. */
  async files() {
    const files = this.names().map((name) => ({ name, bytes: new Blob([this.text(name)]) }));
    for (const name of new Set(this.data)) {
      const path = normalized(folderOf(this.path) + name).replace("weft:", "");
      const answer = await fetch(`/bundled/${path}`);
      if (answer.ok) files.push({ name, bytes: await answer.blob() });
    }
    return files;
  }
}
