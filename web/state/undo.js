// Undo and redo for what is done on the picture: marks, and corrections to letters.
import { change, work } from './work.js';

/** @typedef {Pick<import('./work.js').Work, 'marks' | 'readings'>} Moment */

const MOST_STEPS = 200;

/** @returns {Moment} It shares all its parts with the work, and so costs next to nothing. */
function now() {
  return { marks: work.marks, readings: work.readings };
}

/**
 * Typing is left alone, since the text field has an undo of its own.
 * @param {Moment} moment
 */
function returnTo({ marks, readings }) {
  const withOldPins = (/** @type {import('./work.js').Reading} */ reading, i = 0) =>
    readings[i]?.text === reading.text ? { ...reading, pins: readings[i].pins } : reading;
  return { marks, readings: work.readings.map(withOldPins) };
}

/** Call it before each change that can be undone. */
export function checkpoint() {
  change({ past: [...work.past, now()].slice(-MOST_STEPS), future: [] });
}

export function undo() {
  const { past, future } = work;
  const last = past.at(-1);
  if (last) change({ ...returnTo(last), past: past.slice(0, -1), future: [now(), ...future] });
}

export function redo() {
  const [next, ...future] = work.future;
  if (next) change({ ...returnTo(next), past: [...work.past, now()], future });
}
