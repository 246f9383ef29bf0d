// The bands of the timeline, as numbers. Each is a list of stretches that cover the run.

/**
 * The cycles [from, to), and the share of them that each layer of a band has.
 * @typedef {{from: number, to: number, shares: number[]}} Stretch
 */

/** Places in Program.activities. */
const [RUNNING, STARVED, BLOCKED, AT_REST, ENDED] = [1, 2, 3, 4, 5];

/** @param {Replay} replay @param {(before: Sample, after: Sample) => number[]} sharesOf */
function betweenSamples({ samples }, sharesOf) {
  return samples.slice(1).map((after, i) =>
    ({ from: samples[i].cycle, to: after.cycle, shares: sharesOf(samples[i], after) }));
}

/**
 * A share for each activity. A PE counts its busy and its stalled cycles, but not what it lacked or
 * whether it had ended. That is taken from what was seen.
 * @param {number} busy @param {number} stalled
 * @param {number[][]} seen Counts of each activity, of which the first that can tell is believed.
 */
function activityShares(busy, stalled, seen) {
  /** @param {number} share @param {number} first @param {number} second */
  const split = (share, first, second) => {
    const counts = seen.find((each) => each[first] + each[second] > 0);
    const part = counts ? counts[second] / (counts[first] + counts[second]) : 0;
    return [share * (1 - part), share * part];
  };
  const idle = 1 - busy - stalled;
  return [0, busy, ...split(stalled, STARVED, BLOCKED), ...split(idle, AT_REST, ENDED)];
}

/** @param {Replay} replay */
function fabricStretches(replay) {
  const inAll = replay.samples.map((sample) => sample.activities)
    .reduce((sums, counts) => sums.map((sum, i) => sum + counts[i]));
  inAll[ENDED] = 0; // No PE has ended before one is seen to have.
  const withCode = replay.samples[0].activities.slice(RUNNING).reduce((a, b) => a + b) || 1;
  return betweenSamples(replay, (before, after) => {
    const whole = withCode * (after.cycle - before.cycle);
    return activityShares((after.busy - before.busy) / whole,
      (after.stalled - before.stalled) / whole, [before.activities, after.activities, inAll]);
  });
}

/**
 * The one share is the mean number of PEs in the phase. A pass is counted to its end as soon as its
 * last instruction starts, so a stretch may be given more cycles than it has room for.
 * @param {Replay} replay @param {number} phase
 */
function phaseStretches(replay, phase) {
  const most = replay.recording.overview.pesWithPhase[phase];
  return betweenSamples(replay, (before, after) =>
    [Math.min((after.phases[phase] - before.phases[phase]) / (after.cycle - before.cycle), most)]);
}

/** @param {Replay} replay @param {Coord} pe @returns {Stretch[]} */
function peStretches(replay, pe) {
  const index = replay.indexOf(pe);
  if (index < 0 || !replay.kindOf(pe).kernel) return [];
  const { denseUntil } = replay.recording;
  const changes = replay.tracksOf(pe).activity;
  /** @param {number} activity */
  const only = (activity) => ACTIVITY_PAINTS.map((_, i) => Number(i === activity));
  const known = changes.map(([from, activity], i) =>
    ({ from, to: Math.min(changes[i + 1]?.[0] ?? Infinity, denseUntil), shares: only(activity) }));
  const counted = betweenSamples(replay, (before, after) => {
    const [busy, awake] = [0, 1].map((i) => Number(after.ninths[2 * index + i]) / 9);
    return activityShares(busy, awake - busy,
      [before, after].map((sample) => only(replay.activityIn(sample, pe))));
  }).map((stretch) => ({ ...stretch, from: Math.max(stretch.from, denseUntil) }));
  return [...known, ...counted];
}

/**
 * The mean shares of each of `count` equal parts of a run. However short a stretch is, it counts.
 * @param {Stretch[]} stretches @param {number} last @param {number} count
 */
function columnsOf(stretches, last, count) {
  /** @type {number[][]} */
  const columns = Array.from({ length: count }, () => []);
  for (const { from, to, shares } of stretches.filter((each) => each.from < each.to)) {
    const [left, right] = [(from / last) * count, (to / last) * count];
    for (let x = Math.floor(left); x < Math.min(right, count); ++x) {
      const weight = Math.min(x + 1, right) - Math.max(x, left);
      shares.forEach((share, i) => (columns[x][i] = (columns[x][i] || 0) + share * weight));
    }
  }
  return columns;
}
