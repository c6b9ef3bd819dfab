// A reading's letters as the service found them, and the user's corrections to them.
import { checkpoint } from './undo.js';
import { change, changeReading, work } from './work.js';

/** @typedef {import('../client/stele.js').Letter} Letter */

/**
 * Tells a letter from all others of its reading.
 * @param {Letter} letter
 */
export function nameOf({ text_part, line, position, character }) {
  return `${text_part}/${line}/${position}/${character}`;
}

/** The shown reading's letters, as corrected. */
export function shownLetters() {
  const { letters, pins } = work.readings[work.reading];
  return [...new Map([...letters, ...pins].map((letter) => [nameOf(letter), letter])).values()];
}

export function selectedLetter() {
  return shownLetters().find((letter) => nameOf(letter) === work.letter);
}

/** @param {Letter} letter */
export function select(letter) {
  change({ letter: nameOf(letter), tool: 'move' });
}

/** @param {Letter} letter */
export function isPinned(letter) {
  return work.readings[work.reading].pins.some((pin) => nameOf(pin) === nameOf(letter));
}

/** @param {Letter} letter */
function pinsWithout(letter) {
  return work.readings[work.reading].pins.filter((pin) => nameOf(pin) !== nameOf(letter));
}

/** @param {Letter} letter As it should be. */
export function pin(letter) {
  // One that was missing is drawn, now that the user has said where, or from what.
  const status = letter.status === 'missing' ? 'supplied' : letter.status;
  checkpoint();
  changeReading({ pins: [...pinsWithout(letter), { ...letter, status, reason: undefined }] });
}

/**
 * Pins every letter of a reading that is still to be seen on the object.
 * @param {number} index
 */
export function pinSeen(index) {
  const letters = work.readings[index]?.letters ?? [];
  const pins = letters.filter(({ status }) => status === 'found' || status === 'mended');
  checkpoint();
  changeReading({ pins }, index);
}

/** @param {Letter} letter */
export function unpin(letter) {
  checkpoint();
  changeReading({ pins: pinsWithout(letter) });
}

/**
 * Keeps what a job says of a reading, unless the user has changed its text meanwhile.
 * @param {number} index
 * @param {string} text
 * @param {import('../client/stele.js').Report} report
 */
export function noteReport(index, text, { lines, letters }) {
  if (work.readings[index]?.text !== text || !letters.length) return;
  const names = new Set(letters.map(nameOf));
  const pins = work.readings[index].pins.filter((pinned) => names.has(nameOf(pinned)));
  changeReading({ lines, letters, pins }, index);
}

/**
 * Corrections as the `letters` input takes them. The service finds the other letters around them.
 * @param {Letter[]} pins
 * @param {import('../client/stele.js').Picture} picture
 */
export function coco(pins, { name, width, height }) {
  const characters = [...new Set(pins.map(({ character }) => character))];
  return {
    images: [{ id: 1, file_name: name, width, height }],
    categories: characters.map((character, id) => ({ id, name: character })),
    annotations: pins.map(({ character, box, text_part, line, position, status, source }) => ({
      image_id: 1,
      category_id: characters.indexOf(character),
      bbox: box,
      stele: { text_part, line, position, status, source },
    })),
  };
}
