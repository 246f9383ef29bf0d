// The tables of the command line's report, each behind a tab: phases, profile, path, budget, notes.

/** @type {ThreadActivity[]} */
const THREAD_ACTIVITIES = ["running", "wavelet", "room", "fifo", "join", "pipeline", "rest"];
const MOST_SHOWN_PLACES = 5;

/** @param {number} part @param {number} whole */
const percent = (part, whole) => `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;

/** @param {Spread} spread */
const fromTo = ({ min, max }) => grouped(min) + (min === max ? "" : ` to ${grouped(max)}`);

/**
 * Nothing, if it has no rows.
 * @param {string} alignment For each column: "<" for words, ">" for numbers, "#" for source.
 * @param {string[]} headings @param {(Node | string)[][]} rows
 */
function figureTable(alignment, headings, rows) {
  /** @type {Record<string, string>} */
  const classes = { "<": "", ">": ".number", "#": ".code" };
  /** @param {string} tag @param {(Node | string)[]} cells */
  const row = (tag, cells) =>
    make("tr", ...cells.map((cell, i) => make(tag + classes[alignment[i]], cell)));
  if (!rows.length) return "";
  return make("table", row("th", headings), ...rows.map((each) => row("td", each)));
}

/** @param {RunReport} report */
function phasesPanel({ phases = [] }) {
  const rows = phases.map(({ name, count, last, total }) =>
    [name, grouped(count), fromTo(last), fromTo(total)]);
  return [figureTable("<>>>", ["phase", "passes", "cycles in the last", "cycles in all"], rows)];
}

/** @param {RunReport} report */
function budgetPanel({ budget = {}, limits = {} }) {
  return [figureTable("<>>", ["budget of a PE", "used", "limit"], Object.entries(budget)
    .map(([part, used]) => [part.replace("_", " "), grouped(used), grouped(limits[part])]))];
}

/** @param {LineProfile[]} lines @param {Links} links */
function linesTable(lines, links) {
  /** @param {LineProfile} line */
  const cost = (line) => THREAD_ACTIVITIES.reduce((sum, each) => sum + line[each], -line.rest);
  const rows = [...lines].sort((a, b) => cost(b) - cost(a)).map((line) => [links.line(line),
    ...THREAD_ACTIVITIES.map((each) => (line[each] ? grouped(line[each]) : "-")), line.text]);
  return figureTable("<>>>>>>>#", ["line", ...THREAD_ACTIVITIES, ""], rows);
}

/** @param {Recording} recording @param {Links} links */
function profilePanel({ profile, last }, links) {
  if (!profile) return [make("p.quiet", "A run this large has a profile only with --profile.")];
  const { pes } = profile;
  const all = Object.values(pes).reduce((a, b) => a + b);
  const share = (/** @type {number} */ cycles) => percent(cycles, all);
  const busiest = profile.links.slice(0, MOST_SHOWN_PLACES).map((link) => [
    make("span", links.moment(link, null), " to ",
      links.moment({ x: link.to_x, y: link.to_y }, null)),
    grouped(link.wavelets), percent(link.wavelets, last * profile.link_width)]);
  const fullest = profile.queues.slice(0, MOST_SHOWN_PLACES).map((queue) => [
    make("span", links.moment(queue, null), ` ${queue.side}`,
      queue.socket ? ` of ${queue.socket}` : ""),
    queue.color, `${queue.peak} of ${queue.capacity}`, grouped(queue.wavelets)]);
  return [
    make("p", `The PEs ran for ${share(pes.running)} of their cycles, and were idle for ` +
      `${share(pes.rest)}. They were stalled for a wavelet in ${share(pes.wavelet)}, ` +
      `for room in ${share(pes.room)}, and on a FIFO in ${share(pes.fifo)}.`),
    make("p.quiet", "Cycles of all threads of all PEs, running or by what they waited for:"),
    linesTable(profile.lines, links),
    figureTable("<>>", ["busiest links", "wavelets", "in use"], busiest),
    figureTable("<<>>", ["fullest queues", "color", "most slots taken", "wavelets"], fullest),
  ];
}

/** The tab that is open, or "". It lasts from run to run, so that a change can be seen in it. */
let openFigure = "phases";

/** @param {RunReport} report @param {Recording} recording @param {Links} links */
function showFigures(report, recording, links) {
  const notes = report.diagnostics.filter((said) => said.severity === "note");
  const figures = [
    { id: "phases", label: "Phases", absent: !report.phases?.length,
      fill: () => phasesPanel(report) },
    { id: "profile", label: "Profile", fill: () => profilePanel(recording, links) },
    { id: "path", label: "Critical path", fill: () => pathPanel(recording, links) },
    { id: "budget", label: "Budget", fill: () => budgetPanel(report) },
    { id: "notes", label: `Notes (${notes.length})`, absent: !notes.length,
      fill: () => notes.map((said) => diagnosticLines(said, report, links)) },
  ].filter(({ absent }) => !absent);

  const show = () => {
    const open = figures.find(({ id }) => id === openFigure);
    tabs.forEach((tab, i) => tab.setAttribute("aria-expanded", String(figures[i] === open)));
    byId("figure").hidden = !open;
    byId("figure").replaceChildren(...(open ? open.fill() : []));
  };
  const tabs = figures.map(({ id, label }) => {
    const tab = button("button", () => {
      openFigure = openFigure === id ? "" : id;
      show();
      byId("figure").scrollTo(0, 0);
      byId("figures").scrollIntoView({ block: "nearest" });
      if (id === "path" && inputById("show-path").checked !== Boolean(openFigure)) {
        byId("show-path").click();
      }
    }, label);
    tab.id = `${id}-tab`;
    return tab;
  });
  byId("figure-tabs").replaceChildren(...tabs);
  show();
}
