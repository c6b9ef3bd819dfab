// The reading letter by letter, and what can be corrected about the selected one.
import { sameLine } from '../client/stele.js';
import { byId, html, refill } from '../dom.js';
import * as letters from '../state/letters.js';
import { change, currentPicture, watch, work } from '../state/work.js';
import { editorMap } from '../viewer/editor.js';
import { inside } from '../viewer/letter-layer.js';
import { pointOf } from '../viewer/map.js';
import { letterThumbnail } from '../viewer/tiles.js';

/** @typedef {import('../client/stele.js').Box} Box */
/** @typedef {import('../client/stele.js').Letter} Letter */

const MOST_GLYPHS = 18;

/** @type {Record<string, string>} */
const FATES = {
  found: 'found on the object',
  mended: 'damaged, but still there to be read',
  supplied: 'drawn only because the reading gives it',
  outside_frame: 'outside the photograph',
  outside_mask: 'not seen, and its place is not marked as damage',
  no_room: 'not drawn, as there is no room for it',
  no_glyph: 'not drawn, as no sound example of it was found',
  erased: 'erased in antiquity, and left so',
  no_fit: 'not drawn, as the reading does not fit here',
};

/** @param {Letter} letter */
export const fateOf = ({ status, reason }) => FATES[reason ?? status] ?? status;

/** @param {Letter} letter */
export const placeOf = ({ line, position }) => `line ${line}, letter ${position}`;

/** @param {Letter[]} all */
function lineRows(all) {
  const reachable = letters.selectedLetter() ?? all[0];
  const button = (/** @type {Letter} */ letter) => {
    const attributes = {
      class: `${letter.status} ${letter.reason ?? ''} ${letters.isPinned(letter) ? 'pinned' : ''}`,
      id: `letter-${letters.nameOf(letter)}`,
      tabindex: letter === reachable ? 0 : -1,
      title: `${letter.character}, ${placeOf(letter)}: ${fateOf(letter)}`,
      'aria-pressed': `${letters.nameOf(letter) === work.letter}`,
      click: () => letters.select(letter),
    };
    return html('button', { ...attributes, 'aria-label': attributes.title }, letter.character);
  };
  const shown = work.readings[work.reading].lines.filter(({ fit }) => fit !== 'absent');
  return shown.map((line) =>
    html(
      'div',
      { class: 'line' },
      html('span', { class: 'number' }, line.line),
      html(
        'span',
        {},
        ...all.filter((letter) => sameLine(letter, line)).map(button),
        line.fit === 'poor' && html('em', {}, 'does not fit'),
      ),
    ),
  );
}

/**
 * @param {Letter} letter
 * @param {Box} box
 */
function boxFields(letter, box) {
  const field = (/** @type {string} */ label, /** @type {number} */ i) => {
    const change = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      const typed = box.map((old, side) => (side === i ? Number(target.value) : old));
      letters.pin({ ...letter, box: inside(typed, currentPicture()) });
    };
    const input = html('input', { type: 'number', id: `box-${i}`, value: box[i], change });
    return html('label', {}, label, input);
  };
  return html('div', { class: 'box-fields' }, ...['Left', 'Top', 'Width', 'Height'].map(field));
}

/**
 * @param {Letter} letter
 * @param {Letter[]} all
 */
function glyphChoices(letter, all) {
  const picture = currentPicture();
  const choice = (/** @type {Letter} */ other, /** @type {number} */ i) => {
    const source = { name: picture.name, box: /** @type {Box} */ (other.box) };
    const label = `Copy ${placeOf(other)}`;
    const attributes = {
      id: `glyph-${i}`,
      title: label,
      'aria-pressed': `${letter.source?.name === source.name && overlap(letter.source, source)}`,
      click: () => letters.pin({ ...letter, source }),
    };
    return html('button', attributes, letterThumbnail(picture, source.box, label));
  };
  const sound = all.filter((it) => it.status === 'found' && it.character === letter.character);
  const pick = () => change({ tool: 'glyph' });
  return html(
    'div',
    { class: 'glyphs', role: 'group', 'aria-label': 'Glyph to copy' },
    ...sound.slice(0, MOST_GLYPHS).map(choice),
    html('button', { class: 'other', click: pick }, 'Pick on the picture'),
  );
}

/** @type {(a: {box: Box}, b: {box: Box}) => boolean} */
const overlap = ({ box: [x, y, width, height] }, { box }) =>
  Math.abs(x - box[0]) < width / 2 && Math.abs(y - box[1]) < height / 2;

/**
 * Gives a letter that has no place a box in the middle of the view, to be dragged from there.
 * @param {Letter} letter
 * @param {Letter[]} all
 */
function place(letter, all) {
  const [, , width, height] = all.find(({ box }) => box)?.box ?? [0, 0, 40, 40];
  const centre = editorMap()?.getCenter();
  const [x, y] = centre ? pointOf(centre) : [0, 0];
  const box = inside([x - width / 2, y - height / 2, width, height], currentPicture());
  letters.pin({ ...letter, box });
}

/**
 * @param {Letter} letter
 * @param {Letter[]} all
 */
function inspector(letter, all) {
  const { character, box, status } = letter;
  const undo = () => letters.unpin(letter);
  return [
    html('p', {}, html('b', {}, character), `, ${placeOf(letter)}: ${fateOf(letter)}.`),
    box ? boxFields(letter, box) : html('button', { click: () => place(letter, all) }, 'Place it'),
    box && status !== 'found' && glyphChoices(letter, all),
    letters.isPinned(letter) && html('button', { click: undo }, 'Undo my correction'),
  ];
}

function showLetters() {
  const all = letters.shownLetters();
  const selected = letters.selectedLetter();
  byId('letters').hidden = !all.length;
  refill(byId('lines'), lineRows(all));
  refill(byId('inspector'), selected ? inspector(selected, all) : []);
}

/** @param {KeyboardEvent} event */
function step(event) {
  const buttons = [...byId('lines').querySelectorAll('button')];
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const next = by && buttons[buttons.findIndex((button) => button === event.target) + by];
  if (!next) return;
  next.focus();
  next.click();
}

export function startLetters() {
  byId('lines').onkeydown = step;
  watch(['readings', 'reading', 'letter'], showLetters);
  watch(['letter'], () => byId('inspector').scrollIntoView({ block: 'nearest' }));
}
