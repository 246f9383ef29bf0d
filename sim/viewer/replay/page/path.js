// The critical path: the chain of causes that leads from the run's first cycle to its last.

/** In one list. A longer one keeps its longest steps. */
const MOST_SHOWN_STEPS = 100;
const MOST_SHOWN_SHARES = 10;

/**
 * Each step links to its PE. Within a repeat, the cycle is that of an average first pass.
 * @param {PathStep[]} steps @param {number} start @param {number} passes @param {number} whole
 * @param {Links} links
 * @returns {HTMLElement}
 */
function stepList(steps, start, passes, whole, links) {
  const shown = new Set([...steps].sort((a, b) => b.cycles - a.cycles).slice(0, MOST_SHOWN_STEPS));
  const list = make("ol.steps");
  let cycle = start;
  for (const step of steps) {
    const begins = cycle;
    cycle += step.cycles / passes;
    if (!shown.has(step)) continue;
    const item = make("li", meter(step.cycles, whole), " from ", links.moment(step, begins),
      "  ", ...links.within(step.text, begins));
    if (step.steps) {
      item.append(stepList(step.steps, begins, passes * (step.times || 1), whole, links));
    }
    list.append(item);
  }
  const others = steps.length - shown.size;
  if (others > 0) list.append(make("li.quiet", `${grouped(others)} shorter steps are not shown.`));
  return list;
}

/** @param {Recording} recording @param {Links} links */
function pathPanel({ criticalPath: path, profile }, links) {
  if (!path || !path.computed) {
    const reason = path ? "It has too many steps to keep." : "In a run this large, add --profile.";
    return [make("p.quiet", `The critical path was not computed. ${reason}`)];
  }
  /** @param {Place} place */
  const textAt = ({ file, line }) =>
    profile?.lines.find((each) => each.file === file && each.line === line)?.text ?? "";
  const dearest = [...path.lines].sort((a, b) => b.cycles - a.cycles).slice(0, MOST_SHOWN_SHARES);
  return [
    make("p", `The critical path has ${counted(path.cycles, "cycle")}.`),
    figureTable(">><#", ["cycles", "share", "spent on", ""], dearest.map((line) =>
      [grouped(line.cycles), percent(line.cycles, path.cycles), links.line(line), textAt(line)])),
    stepList(path.steps, 0, 1, path.cycles, links),
  ];
}
