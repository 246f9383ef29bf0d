// Writes the values of wavelets beside their dots, and rings the one that was clicked.

/**
 * Like queues of different PEs are one object, so it takes both to name a wavelet.
 * @param {Scene} scene @param {Coord} pe @param {Queue} queue @param {number} index
 */
const isClicked = ({ wavelet }, pe, queue, index) => wavelet !== null && wavelet.queue === queue &&
  wavelet.index === index && wavelet.pe.x === pe.x && wavelet.pe.y === pe.y;

/**
 * Those of the color that is picked out, or with much room the first on each link. The ones that
 * matter most come first.
 * @param {Painter} painter
 */
function dotsWorthAValue({ dots, scene, roomy, laneGap, size }) {
  const ample = laneGap * size > 24;
  /** @param {Dot} dot */
  const rank = ({ queue, index }) => index + (queue.kind === "link" ? 0 : 0.5);
  return dots.filter((dot) => (scene.color ? roomy : ample && rank(dot) === 0))
    .sort((a, b) => rank(a) - rank(b));
}

/**
 * A value that would collide with an earlier one is left out.
 * @param {Painter} painter It has drawn its dots.
 */
function drawValues(painter) {
  const { pen, scene, dot: radius } = painter;
  const clicked = painter.dots.filter(({ pe, queue, index }) => isClicked(scene, pe, queue, index));
  const { clientWidth, clientHeight } = pen.canvas;
  const height = 0.9 * textSize();
  pen.save();
  pen.font = `600 ${height}px system-ui, sans-serif`;
  pen.textAlign = "left";
  pen.textBaseline = "top";
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = "white";
  /** @type {{left: number, right: number, top: number}[]} */
  const written = [];
  for (const { at, queue, index } of [...clicked, ...dotsWorthAValue(painter)]) {
    const [left, top] = [at[0] + radius / 2, at[1] + radius + 2];
    if (left < 0 || top < 0 || left > clientWidth || top > clientHeight) continue;
    const text = queue.wavelets?.[index] ?? "";
    const right = left + pen.measureText(text).width + 4;
    const collides = written.some((other) =>
      other.left < right && left < other.right && Math.abs(other.top - top) < height);
    if (collides) continue;
    written.push({ left, right, top });
    pen.fillStyle = scene.replay.paintOf(queue.name);
    pen.strokeText(text, left, top);
    pen.fillText(text, left, top);
  }
  pen.strokeStyle = ACCENT;
  pen.lineWidth = 2;
  for (const { at } of clicked) {
    pen.beginPath();
    pen.arc(...at, radius + 3, 0, 2 * Math.PI);
    pen.stroke();
  }
  pen.restore();
}
