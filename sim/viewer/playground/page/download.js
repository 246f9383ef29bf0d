// Saves a program as one POSIX tar archive, which `weft run` can use once it is unpacked.

const TAR_BLOCK = 512;

/** @typedef {{name: string, bytes: Blob}} ArchivedFile A folder's name ends in a slash. */

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

/** @param {ArchivedFile} file @param {string} type @returns {BlobPart[]} */
function tarEntry({ name, bytes }, type) {
  const header = new Uint8Array(TAR_BLOCK);
  /** @param {number} offset @param {string} text */
  const put = (offset, text) => header.set(utf8(text), offset);
  /** @param {number} number @param {number} digits */
  const octal = (number, digits) => number.toString(8).padStart(digits, "0");
  header.set(utf8(name).slice(0, 100));
  put(100, type === "5" ? "0000755" : "0000644");
  put(124, octal(bytes.size, 11));
  put(136, octal(Math.floor(Date.now() / 1000), 11));
  put(148, `        ${type}`); // The checksum counts as blanks.
  put(257, "ustar\x0000");
  put(148, `${octal(header.reduce((sum, byte) => sum + byte, 0), 6)}\0`);
  return [header, bytes, new Uint8Array(-bytes.size & (TAR_BLOCK - 1))];
}

/**
 * A header has room for 100 bytes of a name, so the whole name goes before it in a pax record,
 * which starts with its own length.
 * @param {ArchivedFile} file
 */
function tarMember(file) {
  const record = ` path=${file.name}\n`;
  const rest = utf8(record).length;
  const length = rest + String(rest + String(rest).length).length;
  const pax = { name: "PaxHeader", bytes: new Blob([length + record]) };
  return [...tarEntry(pax, "x"), ...tarEntry(file, file.name.endsWith("/") ? "5" : "0")];
}

/**
 * As many of the last folders of `place` as the names climb out of, so none leaves the archive.
 * @param {string} place @param {string[]} names
 */
function foldersClimbed(place, names) {
  const most = Math.max(...names.map((name) => name.split("/").lastIndexOf("..") + 1));
  const folders = folderOf(place.replace("weft:", "")).split("/").filter(Boolean);
  return Array.from({ length: most }, (_, i) => folders[folders.length - most + i] || "folder");
}

/**
 * The experiment with its parameters written in, its data, and the folders for its outputs. See
 * download.hpp.
 * @param {Workspace} workspace @param {BackEnd} backEnd @returns {Promise<ArchivedFile[]>}
 */
async function askedFiles(workspace, backEnd) {
  const { signal } = new AbortController();
  await workspace.survey(backEnd, signal);
  const answer = await backEnd.ask("download", workspace.submission(), signal);
  if (!answer.ok) throw new Error(await answer.text());
  const bytes = new Uint8Array(await answer.arrayBuffer());
  let start = bytes.indexOf(0);
  /** @type {DownloadParts} */
  const parts = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start++)));
  if (parts.problem) throw new Error(parts.problem);
  return [
    { name: workspace.experiment, bytes: new Blob([parts.experiment]) },
    ...parts.data.map(({ name, size }) =>
      ({ name, bytes: new Blob([bytes.subarray(start, (start += size))]) })),
    ...parts.folders.map((name) => ({ name: `${name}/`, bytes: new Blob() })),
  ];
}

/**
 * The texts are saved whatever else fails, since this may be the only copy of the user's work.
 * @param {Workspace} workspace @param {BackEnd} backEnd
 * @returns {Promise<string>} What is missing from the archive, and why; empty if nothing is.
 */
async function download(workspace, backEnd) {
  let lack = "";
  const asked = await askedFiles(workspace, backEnd).catch((problem) => {
    lack = `The download has your texts, but no data or parameters: ${problem.message}`;
    return [];
  });
  const texts = workspace.names()
    .map((name) => ({ name, bytes: new Blob([workspace.text(name) || ""]) }));
  const files = new Map([...texts, ...asked].map(({ name, bytes }) => [name, bytes]));

  const title = workspace.experiment.replace(/\.toml$/i, "");
  const home = [title, ...foldersClimbed(workspace.place, [...files.keys()])].join("/");
  const parts = [...files]
    .flatMap(([name, bytes]) => tarMember({ name: normalized(`${home}/${name}`), bytes }));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([...parts, new Uint8Array(2 * TAR_BLOCK)]));
  link.download = `${title}.tar`;
  link.click();
  return lack;
}
