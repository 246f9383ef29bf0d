// What is drawn over the fabric to explain a run: the PEs at fault, and the critical path.

const PATH_PAINT = "#b01fc9";

/** @param {CanvasRenderingContext2D} pen @param {Grid} grid @param {Rect[]} rects */
function drawFaults(pen, grid, rects) {
  // It lies inside the tile, where the outline of the selected PE does not cover it.
  const inset = grid.camera.size > 20 ? 3 : -2;
  pen.save();
  pen.strokeStyle = ALARM;
  pen.lineWidth = 3;
  for (const rect of rects) {
    const [left, top, width, height] = grid.boxOf(rect);
    pen.strokeRect(left + inset, top + inset, width - 2 * inset, height - 2 * inset);
  }
  pen.restore();
}

/**
 * An arrow along each link that the path crosses, and a ring round each core that it runs on. The
 * more of its cycles a core has, the thicker the ring.
 * @param {CanvasRenderingContext2D} pen @param {Grid} grid @param {CriticalPath} path
 */
function drawPath(pen, grid, { places, cycles: whole }) {
  const { size } = grid.camera;
  const middle = grid.middle();
  const start = coreStartAt(size);
  const side = (CORE_END - start) * size;
  const width = clamp(size / 16, 2, 8);
  pen.save();
  pen.strokeStyle = pen.fillStyle = PATH_PAINT;
  for (const [x, y, port, cycles] of places) {
    /** @param {Point} point */
    const at = (point) => grid.toScreen({ x, y }, point, middle);
    pen.beginPath();
    if (port === "C") {
      pen.globalAlpha = 1;
      pen.lineWidth = 2 + width * (cycles / whole);
      pen.roundRect(...cornerOf(at([start, start]), at([CORE_END, CORE_END])), side, side, side / 9);
      pen.stroke();
      continue;
    }
    // Each arrow keeps to its right, so that a link that is crossed both ways shows two.
    const [dx, dy] = LINK_DIRECTIONS[port];
    const [fromX, fromY] = [start / 2 + 0.07 * dy, start / 2 - 0.07 * dx];
    const [from, to] = [at([fromX, fromY]), at([fromX + dx, fromY + dy])];
    const hasHead = size > 8 * width;
    pen.globalAlpha = 0.7;
    pen.lineWidth = width;
    pen.moveTo(...from);
    pen.lineTo(...(hasHead ? between(to, from, (2.25 * width) / size) : to));
    pen.stroke();
    if (hasHead) arrowhead(pen, from, to);
  }
  pen.restore();
}
