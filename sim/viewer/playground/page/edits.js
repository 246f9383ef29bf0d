// What the user has changed in one program, as the browser keeps it.
//
// Several tabs may have one program open. Each takes in what the others have stored whenever it
// hears of it, and again before it stores anything itself, so that none writes over another's work.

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
  /** @param {string} key @param {unknown} value @returns {boolean} Whether it was stored. */
  write(key, value) {
    try {
      localStorage.setItem(`weft ${key}`, JSON.stringify(value));
      return true;
    } catch (refused) {
      return false;
    }
  },
};

/** @type {StoredEdits} */
const NO_EDITS = { parameters: "", edits: [] };

/**
 * A short name for a text, or for the lack of a file: its 32-bit FNV-1a hash.
 * @param {string | undefined} text
 */
function digestOf(text) {
  if (text === undefined) return 0;
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; ++i) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

class Edits {
  /**
   * @param {string} key
   * @param {string} formerKey Read until something is stored under `key`. Release 0.1 kept a
   *   project's edits by the name of its file alone.
   */
  constructor(key, formerKey) {
    this.keys = [`edits ${key}`, `edits ${formerKey}`];
    this.parameters = "";
    /** @type {Map<string, Edit>} */
    this.files = new Map();
    /** What the browser held when we last looked. */
    this.seen = NO_EDITS;
    this.isSaved = true;
    this.refresh();
  }

  /** Takes in what has been stored since we last looked. */
  refresh() {
    /** @type {StoredEdits} */
    const stored = storage.read(this.keys[0]) || storage.read(this.keys[1]) || NO_EDITS;
    /** @param {StoredEdits} record @returns {Map<string, Edit>} */
    const filesOf = ({ edits }) =>
      new Map(edits.map(([name, text, base]) => [name, { text, base }]));
    const before = filesOf(this.seen);
    const now = filesOf(stored);
    for (const name of before.keys()) {
      if (!now.has(name)) this.files.delete(name);
    }
    for (const [name, edit] of now) {
      if (JSON.stringify(edit) !== JSON.stringify(before.get(name))) this.files.set(name, edit);
    }
    if (stored.parameters !== this.seen.parameters) this.parameters = stored.parameters;
    this.seen = stored;
  }

  /** @returns {StoredEdits} */
  record() {
    return {
      parameters: this.parameters,
      edits: [...this.files].map(([name, { text, base }]) =>
        (base === undefined ? [name, text] : [name, text, base])),
    };
  }

  /** @param {() => void} change */
  save(change) {
    this.refresh();
    change();
    const record = this.record();
    this.isSaved = storage.write(this.keys[0], record);
    if (this.isSaved) this.seen = record;
  }
}
