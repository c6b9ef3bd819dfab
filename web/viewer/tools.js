// What each tool makes of presses and moves. Points are in the picture's pixels.
import { svg } from '../dom.js';
import { addMark } from '../state/marks.js';
import { rectangle } from './sheet.js';

/** @typedef {import('../state/marks.js').Point} Point */
/** @typedef {import('../state/marks.js').Stroke} Stroke */

/**
 * @typedef {object} Tool
 * @property {(point: Point) => void} press
 * @property {(point: Point) => void} move Pressed or not.
 * @property {() => void} release
 * @property {boolean} [survivesPinch] Whether a press alone commits it to nothing.
 * @property {() => void} abandon Drops what is half made.
 * @property {() => SVGElement | undefined} outline Of that, or of the cursor.
 */

/** Screen pixels within which two points are the same to a hand. */
const NEAR = 9;

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * @param {'brush' | 'eraser'} kind
 * @param {() => number} width
 * @param {{preview: (piece: Stroke) => void, redraw: () => void}} layer
 * @returns {Tool}
 */
export function strokeTool(kind, width, layer) {
  /** @type {Stroke | undefined} */
  let stroke;
  /** @type {Point | undefined} */
  let at;
  return {
    press(point) {
      stroke = { kind, width: width(), points: [] };
      this.move(point);
    },
    move(point) {
      at = point;
      if (!stroke) return;
      stroke.points.push(point);
      layer.preview({ ...stroke, points: stroke.points.slice(-2) });
    },
    release() {
      if (stroke) addMark(stroke);
      stroke = undefined;
    },
    abandon() {
      stroke = undefined;
      layer.redraw();
    },
    outline: () => at && svg('circle', { class: kind, cx: at[0], cy: at[1], r: width() / 2 }),
  };
}

/**
 * @param {() => number} scale
 * @returns {Tool}
 */
export function polygonTool(scale) {
  /** @type {Point[]} */
  let points = [];
  /** @type {Point} */
  let at = [0, 0];
  const isNear = (/** @type {Point} */ point) => distance(point, at) * scale() < NEAR;
  return {
    survivesPinch: true,
    press: (point) => (at = point),
    move: (point) => (at = point),
    release() {
      // The first corner closes it, and so does the last, as a double click presses that twice.
      if (![...points.slice(0, 1), ...points.slice(-1)].some(isNear)) points.push(at);
      else if (points.length >= 3) addMark({ kind: 'polygon', points: points.splice(0) });
    },
    abandon: () => (points = []),
    outline: () =>
      points[0] &&
      svg(
        'g',
        {},
        svg('polygon', { points: [...points, at].join(' ') }),
        svg('circle', { cx: points[0][0], cy: points[0][1], r: NEAR / 2 / scale() }),
      ),
  };
}

/**
 * A box is dragged out, or given by a press at each of two corners.
 * @param {() => number} scale
 * @param {(box: import('../client/stele.js').Box) => void} take
 * @returns {Tool}
 */
export function boxTool(scale, take) {
  /** @type {Point | undefined} */
  let corner;
  /** @type {Point} */
  let at = [0, 0];
  /** @type {(from: Point) => import('../client/stele.js').Box} */
  const box = ([x, y]) => [
    Math.min(x, at[0]),
    Math.min(y, at[1]),
    Math.abs(x - at[0]),
    Math.abs(y - at[1]),
  ];
  return {
    press(point) {
      at = point;
      corner = corner ?? point;
    },
    move: (point) => (at = point),
    release() {
      if (!corner || distance(corner, at) * scale() < NEAR) return;
      const made = box(corner);
      corner = undefined;
      take(made);
    },
    abandon: () => (corner = undefined),
    outline: () => corner && rectangle(box(corner)),
  };
}
