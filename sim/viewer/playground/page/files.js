// The buttons that add, rename, delete and restore a source.

/**
 * Why a source cannot have this name; empty if it can.
 * @param {string} name
 */
function faultOfName(name) {
  if (!/[^/]\.(w|paint)$/.test(name)) return "A kernel's name ends in .w, a layout's in .paint.";
  if (/[\p{Cc}\\:]/u.test(name)) return "A name has no backslash, colon or control character.";
  const strays = name.split("/").some((part) => ["", ".", ".."].includes(part));
  return strays ? "The file must lie in the experiment's folder, or in one within it." : "";
}

/**
 * Asks for the name of a source, until it gets a good one or the user gives up.
 * @param {object} question
 * @param {string} question.title
 * @param {string} [question.name] What it starts with.
 * @param {string[]} [question.choices]
 * @param {(name: string) => string} [question.faultOf] A further test.
 * @param {(name: string) => void} take
 */
function askName({ title, name = "", choices = [], faultOf = () => "" }, take) {
  const dialog = /** @type {Dialog} */ (byId("naming"));
  const input = inputById("file-name");
  byId("naming-title").textContent = title;
  byId("naming-fault").textContent = "";
  byId("file-choices").replaceChildren(...choices.map((each) => new Option(each)));
  input.value = name;
  byId("naming-cancel").onclick = () => dialog.close();
  dialog.onsubmit = (event) => {
    event.preventDefault();
    const given = input.value.trim();
    const fault = faultOfName(given) || faultOf(given);
    byId("naming-fault").textContent = fault;
    if (fault) return;
    dialog.close();
    take(given);
  };
  dialog.showModal();
  input.select();
}

/** @param {Editor} editor */
function listenToFileButtons(editor) {
  /** @param {string} name */
  const turnTo = (name) => {
    editor.show(name);
    editor.view.focus();
    editor.onChange();
  };
  byId("add").onclick = () => {
    const { workspace } = editor;
    askName({ title: "A new file, or one to open", choices: workspace.neighbors() }, (name) => {
      if (workspace.text(name) === undefined) {
        workspace.write(name, workspace.original(name) ?? "");
      }
      turnTo(name);
    });
  };
  byId("rename").onclick = () => {
    const { workspace, shown } = editor;
    /** @param {string} name */
    const faultOf = (name) =>
      (name === shown || workspace.text(name) === undefined ? "" : `There is a ${name} already.`);
    askName({ title: `Rename ${shown}`, name: shown, faultOf }, (name) => {
      if (name === shown) return;
      workspace.write(name, workspace.text(shown));
      workspace.write(shown, undefined);
      turnTo(name);
    });
  };
  byId("delete").onclick = () => {
    if (!confirm(`Delete ${editor.shown}?`)) return;
    editor.workspace.write(editor.shown, undefined);
    editor.onChange();
  };
  byId("restore").onclick = () => {
    const { workspace, shown } = editor;
    if (!confirm(`Drop your edits to ${shown}?`)) return;
    workspace.write(shown, workspace.original(shown));
    editor.onChange();
  };
}
