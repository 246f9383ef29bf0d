// The critical path: the chain of causes that leads from the run's first cycle to its last.

/** In one list. A longer one keeps its longest steps. */
const MOST_SHOWN_STEPS = 100;

/**
 * Each step links to its PE. Within a repeat, the cycle is that of an average first pass.
 * @param {PathStep[]} steps @param {number} start @param {number} passes @param {number} whole
 * @param {Visits} visits
 * @returns {HTMLElement}
 */
function stepList(steps, start, passes, whole, visits) {
  const shown = new Set([...steps].sort((a, b) => b.cycles - a.cycles).slice(0, MOST_SHOWN_STEPS));
  const list = make("ol");
  let cycle = start;
  for (const step of steps) {
    const begins = cycle;
    cycle += step.cycles / passes;
    if (!shown.has(step)) continue;
    const link = button("button.link", () => visits.moment(step, begins), nameOfPe(step));
    const item = make("li", meter(step.cycles, whole), " from ", link, `  ${step.text}`);
    if (step.steps) {
      item.append(stepList(step.steps, begins, passes * (step.times || 1), whole, visits));
    }
    list.append(item);
  }
  const others = steps.length - shown.size;
  if (others > 0) list.append(make("li.quiet", `${grouped(others)} shorter steps are not shown.`));
  return list;
}

/** @param {CriticalPath | null} path @param {Visits} visits */
function pathPanel(path, visits) {
  if (!path || !path.computed) {
    const reason = path ? "It has too many steps to keep." : "In a run this large, add --profile.";
    return make("div.finding.quiet", `The critical path was not computed. ${reason}`);
  }
  const [dearest] = [...path.lines].sort((a, b) => b.cycles - a.cycles);
  const summary = make("summary", "Critical path ", make("span.quiet",
    `${grouped(path.cycles)} cycles`,
    dearest ? `, ${grouped(dearest.cycles)} of them at ${baseName(dearest.file)}:${dearest.line}`
      : ""));
  return make("details.path", summary, stepList(path.steps, 0, 1, path.cycles, visits));
}
