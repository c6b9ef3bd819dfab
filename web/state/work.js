// All that the user has done to the open picture. Panels change it, and watch it for changes.

/** @typedef {import('../client/stele.js').Upload} Upload */
/** @typedef {import('../client/stele.js').Picture} Picture */
/** @typedef {import('../client/stele.js').Letter} Letter */

/**
 * @typedef {object} Reading
 * @property {string} text
 * @property {import('../client/stele.js').Line[]} lines As last reported for this text.
 * @property {Letter[]} letters The same.
 * @property {Letter[]} pins The letters that the user has corrected.
 */

/** @typedef {{job: string, request?: Record<string, any>}} Run */

/**
 * @typedef {object} Work
 * @property {Picture | null} picture
 * @property {import('./marks.js').Mark[]} marks
 * @property {import('./undo.js').Moment[]} past
 * @property {import('./undo.js').Moment[]} future
 * @property {Reading[]} readings One, or two to compare.
 * @property {number} reading Which of them is shown.
 * @property {string} letter The name of the selected letter, or nothing.
 * @property {Upload[]} exemplars
 * @property {Upload | null} exemplarLetters
 * @property {string} collection
 * @property {Upload | null} reference
 * @property {Record<string, string>} options
 * @property {Run[]} pending One for each reading, while they are restored.
 * @property {Run[]} runs The same, for the result.
 * @property {'edit' | 'result'} mode
 * @property {'move' | 'brush' | 'eraser' | 'polygon' | 'exemplar' | 'glyph'} tool
 * @property {number} brush Its width on the screen.
 */

/**
 * @param {string} text
 * @returns {Reading}
 */
export function newReading(text) {
  return { text, lines: [], letters: [], pins: [] };
}

/** @returns {Work} */
export function blankWork() {
  return {
    picture: null,
    marks: [],
    past: [],
    future: [],
    readings: [newReading('')],
    reading: 0,
    letter: '',
    exemplars: [],
    exemplarLetters: null,
    collection: '',
    reference: null,
    options: {},
    pending: [],
    runs: [],
    mode: 'edit',
    tool: 'brush',
    brush: 24,
  };
}

/** @type {Readonly<Work>} */
export let work = blankWork();

/** @type {(() => void)[]} */
const watchers = [];

/** @param {Partial<Work>} changes New values: the old ones are never modified. */
export function change(changes) {
  work = { ...work, ...changes };
  for (const watcher of watchers) watcher();
}

/**
 * Calls `listener` now, and whenever one of these members has changed.
 * @param {(keyof Work)[]} members
 * @param {() => unknown} listener
 */
export function watch(members, listener) {
  let seen = work;
  watchers.push(() => {
    const changed = members.some((member) => work[member] !== seen[member]);
    seen = work;
    if (changed) listener();
  });
  listener();
}

/** The picture, for code that cannot be reached without one. */
export function currentPicture() {
  if (!work.picture) throw new Error('No picture is open.');
  return work.picture;
}

/**
 * @param {Partial<Reading>} changes
 * @param {number} [index]
 */
export function changeReading(changes, index = work.reading) {
  change({ readings: work.readings.map((old, i) => (i === index ? { ...old, ...changes } : old)) });
}

/** @param {number} index */
export function readingName(index) {
  return `Reading ${'AB'[index]}`;
}
