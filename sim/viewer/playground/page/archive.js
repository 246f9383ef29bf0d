// Saves files as one POSIX tar archive.

const TAR_BLOCK = 512;

/** @param {string} path @param {number} size */
function tarHeader(path, size) {
  const header = new Uint8Array(TAR_BLOCK);
  /** @param {number} offset @param {string} text */
  const put = (offset, text) => header.set(new TextEncoder().encode(text), offset);
  /** @param {number} number @param {number} digits */
  const octal = (number, digits) => number.toString(8).padStart(digits, "0");
  put(0, baseName(path));
  put(100, "0000644");
  put(124, octal(size, 11));
  put(136, octal(Math.floor(Date.now() / 1000), 11));
  put(148, "        0"); // The checksum counts as blanks; then the type of a plain file.
  put(257, "ustar\x0000");
  put(345, folderOf(path).slice(0, -1));
  put(148, `${octal(header.reduce((sum, byte) => sum + byte, 0), 6)}\0`);
  return header;
}

/** @param {string} name @param {{name: string, bytes: Blob}[]} files They go in a folder `name`. */
function saveArchive(name, files) {
  const parts = files.flatMap((file) => [
    tarHeader(normalized(`${name}/${file.name}`), file.bytes.size),
    file.bytes,
    new Uint8Array(-file.bytes.size & (TAR_BLOCK - 1)),
  ]);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([...parts, new Uint8Array(2 * TAR_BLOCK)]));
  link.download = `${name}.tar`;
  link.click();
}
