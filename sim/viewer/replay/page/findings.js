// What the run has to say: errors, the chain of waits of a hang, verdicts and prints.

const MOST_SHOWN_PRINTS = 200;
/** A PE or the corner of a block of them, as messages name it: "(2, 1)" or "(1..3, 1)". */
const PE_IN_TEXT = /\((\d+)(?:\.\.\d+)?, (\d+)(?:\.\.\d+)?\)/g;

/**
 * @typedef {object} Visits Where the findings' links lead.
 * @property {(pe: Coord, cycle: number) => void} moment
 * @property {((place: Remark) => void) | null} source
 */

/**
 * The PEs that the errors name, in order.
 * @param {RunReport} report @returns {Coord[]}
 */
function suspectsOf({ diagnostics }) {
  return diagnostics
    .filter((diagnostic) => diagnostic.severity === "error")
    .flatMap((diagnostic) => [diagnostic, ...diagnostic.notes])
    .flatMap((remark) => [...remark.message.matchAll(PE_IN_TEXT)])
    .map((match) => ({ x: Number(match[1]), y: Number(match[2]) }));
}

/** A message, with a link for each PE and for its place. */
function remarkParts(
  /** @type {Remark} */ remark,
  /** @type {RunReport} */ { cycles },
  /** @type {Visits} */ { moment, source },
) {
  const { message, file, line } = remark;
  const parts = [];
  let done = 0;
  for (const match of cycles === undefined ? [] : message.matchAll(PE_IN_TEXT)) {
    const visit = () => moment({ x: Number(match[1]), y: Number(match[2]) }, cycles || 0);
    parts.push(message.slice(done, match.index), button("button.link", visit, match[0]));
    done = (match.index || 0) + match[0].length;
  }
  parts.push(message.slice(done));
  if (!file) return parts;
  const place = `${baseName(file)}:${line}`;
  const link = source ? button("button.link.place", () => source(remark), place) : null;
  return [...parts, link || make("span.place", place)];
}

/**
 * @template T
 * @param {T[]} prints @param {(print: T) => (HTMLElement | string)[]} partsOf
 */
function printLines(prints, partsOf) {
  const lines = prints.slice(0, MOST_SHOWN_PRINTS)
    .map((each) => make("div.finding", ...partsOf(each)));
  if (prints.length > lines.length) lines.push(make("div.finding", "Later prints are not shown."));
  return lines;
}

/** @param {RunReport} report @param {Visits} visits */
function showFindings(report, visits) {
  const diagnostics = report.diagnostics
    .filter(({ severity }) => severity !== "note")
    .sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"))
    .map((said) => make(`div.finding.${said.severity}`,
      make("b", `${said.severity}[${said.code}] `), ...remarkParts(said, report, visits),
      make("ul", ...said.notes.map((note) => make("li", ...remarkParts(note, report, visits))))));

  const met = (report.expectations || []).filter((each) => each.met).map((each) => each.name);
  const verdict = met.length ? [make("div.finding.met", make("b", "as expected "), met.join(", "))]
    : [];

  const ofLayout = printLines(report.layout_prints || [],
    (text) => [make("span.quiet", "layout"), `  ${text}`]);
  const ofKernels = printLines(report.prints || [], (print) => {
    const visit = () => visits.moment(print, print.cycle);
    const when = `cycle ${grouped(print.cycle)}, PE ${nameOfPe(print)}`;
    return [button("button.link", visit, when), `  ${print.text}`];
  });
  byId("findings").replaceChildren(...diagnostics, ...verdict, ...ofLayout, ...ofKernels);
}

/** @param {string} status @param {string} details */
function showStatus(status, details) {
  byId("status").textContent = status;
  byId("status").dataset.status = status;
  byId("details").textContent = details;
}
