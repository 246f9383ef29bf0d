// What the run has to say: errors, the chain of waits of a hang, verdicts and prints.

const MOST_SHOWN_PRINTS = 200;

/** @param {Diagnostic} said @param {RunReport} report @param {Links} links */
function diagnosticLines(said, { cycles = 0 }, links) {
  /** @param {Remark} remark */
  const partsOf = (remark) => [...links.within(remark.message, cycles),
    remark.file ? make("span.place", links.line(remark)) : ""];
  return make(`div.finding.${said.severity}`,
    make("b", `${said.severity}[${said.code}] `), ...partsOf(said),
    make("ul", ...said.notes.map((note) => make("li", ...partsOf(note)))));
}

/** @param {RunReport} report @param {boolean} met */
function verdictLines({ expectations = [] }, met) {
  const names = expectations.filter((each) => each.met === met).map((each) => each.name);
  if (!names.length) return [];
  return [make(met ? "div.finding.met" : "div.finding.unmet",
    make("b", met ? "as expected " : "not as expected "), names.join(", "))];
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

/** @param {RunReport} report @param {Links} links */
function showFindings(report, links) {
  /** @param {string} severity */
  const diagnostics = (severity) => report.diagnostics.filter((said) => said.severity === severity)
    .map((said) => diagnosticLines(said, report, links));
  const ofLayout = printLines(report.layout_prints || [],
    (text) => [make("span.quiet", "layout"), `  ${text}`]);
  const ofKernels = printLines(report.prints || [], (print) => {
    const when = `cycle ${grouped(print.cycle)}, PE ${nameOfPe(print)}`;
    return [links.moment(print, print.cycle, when), `  ${print.text}`];
  });
  byId("findings").replaceChildren(...verdictLines(report, false), ...verdictLines(report, true),
    ...diagnostics("error"), ...diagnostics("warning"), ...ofLayout, ...ofKernels);
}

/** @param {string} status @param {string} details */
function showStatus(status, details) {
  byId("status").textContent = status;
  byId("status").dataset.status = status;
  byId("details").textContent = details;
}
