// The mask as a list of marks in the picture's pixels. Undo drops the last, and the list costs the
// same on a master as on a thumbnail.
import { change, work } from './work.js';

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{kind: 'brush' | 'eraser', width: number, points: Point[]}} Stroke */
/** @typedef {{kind: 'polygon', points: Point[]}} Polygon */
/** @typedef {{kind: 'runs', runs: Int32Array}} Runs Rows of pixels: x, y and length of each. */
/** @typedef {Stroke | Polygon | Runs | {kind: 'clear'}} Mark */

/** @param {Mark} mark */
export function addMark(mark) {
  change({ marks: [...work.marks, mark], undone: [] });
}

export function undo() {
  change({ marks: work.marks.slice(0, -1), undone: [...work.undone, ...work.marks.slice(-1)] });
}

export function redo() {
  change({ marks: [...work.marks, ...work.undone.slice(-1)], undone: work.undone.slice(0, -1) });
}

/** The marks since the mask was last cleared. */
export function liveMarks() {
  const cleared = work.marks.map(({ kind }) => kind).lastIndexOf('clear');
  return /** @type {(Stroke | Polygon | Runs)[]} */ (work.marks.slice(cleared + 1));
}

/** @param {Stroke | Polygon | Runs} mark */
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
 * @param {Stroke | Polygon | Runs} mark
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
