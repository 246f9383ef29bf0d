// The exercises of the bundled course, and which of them are done.

const EXERCISE = /^weft:examples\/lessons\/(.+)\/exercise\.toml$/;

/**
 * The file that an exercise asks to have changed: the one for which there is a solution.
 * @param {Workspace} workspace @returns {string | undefined}
 */
function fileToChange(workspace) {
  if (!EXERCISE.test(workspace.path)) return undefined;
  const ending = ["w", "paint"].find((each) => workspace.original(`solution.${each}`));
  return `exercise.${ending}`;
}

/** @param {string} path */
const isDone = (path) => storage.read(`done ${path}`) === true;

/**
 * Judges a run of an exercise, and keeps a pass.
 * @param {Workspace} workspace @param {RunReport} report
 * @returns {{passed: boolean, words: string} | null} Null if the run speaks for itself.
 */
function judge(workspace, { status, diagnostics }) {
  const wanted = fileToChange(workspace);
  const failed = status !== "finished" || diagnostics.some((said) => said.severity === "error");
  if (!wanted || failed) return null;
  if (workspace.used.includes(`solution.${extensionOf(wanted)}`)) {
    return { passed: false, words: "This run does not count, since it uses the solution." };
  }
  const others = workspace.changed()
    .filter((name) => name !== wanted && workspace.original(name) !== undefined);
  if (workspace.edits.parameters.trim()) others.push("the parameters");
  if (others.length) {
    const words = `This run does not count, since it changes ${others.join(" and ")}. ` +
      `The exercise is to change only ${wanted}. Restore undoes the changes to one file.`;
    return { passed: false, words };
  }
  storage.write(`done ${workspace.path}`, true);
  return { passed: true, words: "Exercise done." };
}

/**
 * "6. A chain reduction", or "Broken programs: early".
 * @param {Map<string, string>} library @param {string} path Of an exercise.
 */
function exerciseTitle(library, path) {
  const page = pageOf(library, path) || "";
  const title = /^# (.*)/.exec(library.get(page) || "")?.[1] || exampleName(path);
  const within = folderOf(path).slice(folderOf(page).length, -1);
  return within ? `${title}: ${within}` : title;
}

/**
 * The README beside an experiment; a bundled one may have its README further up.
 * @param {Map<string, string>} library @param {string} path
 */
function pageOf(library, path) {
  return (path.startsWith(EXAMPLES) ? ["", "../"] : [""])
    .map((up) => normalized(`${folderOf(path)}${up}README.md`))
    .find((page) => library.has(page));
}
