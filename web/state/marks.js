// The mask as a list of marks in the picture's pixels, which costs the same on any size of picture.
import { checkpoint } from './undo.js';
import { change, work } from './work.js';

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{kind: 'brush' | 'eraser', width: number, points: Point[]}} Stroke */
/** @typedef {{kind: 'polygon', points: Point[]}} Polygon */
/** @typedef {{kind: 'runs', runs: Int32Array}} Runs Rows of pixels: x, y and length of each. */
/** @typedef {Stroke | Polygon | Runs} Mark */

/** @param {Mark} mark */
export function addMark(mark) {
  checkpoint();
  change({ marks: [...work.marks, mark] });
}

export function clearMarks() {
  checkpoint();
  change({ marks: [] });
}

/** @param {Mark} mark */
function outline(mark) {
  const path = new Path2D();
  if (mark.kind === 'runs') {
    const { runs } = mark;
    for (let i = 0; i < runs.length; i += 3) path.rect(runs[i], runs[i + 1], runs[i + 2], 1);
  } else {
    // Starts a hair aside, since browsers draw no dot for a line of no length.
    path.moveTo(mark.points[0][0] + 0.01, mark.points[0][1]);
    for (const point of mark.points) path.lineTo(...point);
  }
  return path;
}

/** @type {WeakMap<Mark, Path2D>} */
const outlines = new WeakMap();

/**
 * Paints opaque where there is damage, both for the screen and for the mask that is sent.
 * @param {CanvasRenderingContext2D} context Set to draw in the picture's pixels.
 * @param {Mark} mark
 */
export function paint(context, mark) {
  const path = outlines.get(mark) ?? outline(mark);
  outlines.set(mark, path);
  context.globalCompositeOperation = mark.kind === 'eraser' ? 'destination-out' : 'source-over';
  if ('width' in mark) {
    context.lineWidth = mark.width;
    context.lineCap = context.lineJoin = 'round';
    context.stroke(path);
  } else {
    context.fill(path);
  }
}
