// The paths of the library, such as "weft:examples/starter/starter.toml".

const EXAMPLES = "weft:examples/";

/** @param {string} path */
const extensionOf = (path) => path.slice(path.lastIndexOf(".") + 1);

/**
 * With its closing slash, so that a name can follow.
 * @param {string} path
 */
const folderOf = (path) => /^(weft:)?(.*\/)?/s.exec(path)?.[0] ?? "";

/**
 * "lessons/06-chain/chain", for a bundled one.
 * @param {string} path
 */
const exampleName = (path) => path.replace(/^weft:examples\/|\.toml$/g, "");

/**
 * Cancels each `..` against the folder before it.
 * @param {string} path
 */
function normalized(path) {
  const origin = path.startsWith("weft:") ? "weft:" : "";
  /** @type {string[]} */
  const parts = [];
  for (const part of path.slice(origin.length).split("/")) {
    if (part === ".." && parts.length && parts[parts.length - 1] !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return origin + parts.join("/");
}
