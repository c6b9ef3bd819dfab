// The reading's letters on the picture, where their boxes can be moved and resized.
import { fill, svg } from '../dom.js';
import { isPinned, nameOf, pin, select, shownLetters } from '../state/letters.js';
import { work } from '../state/work.js';
import { pointOf, scaleOf } from './map.js';
import { addSheet, rectangle, sourceLink } from './sheet.js';

/** @typedef {import('../client/stele.js').Box} Box */
/** @typedef {import('../client/stele.js').Letter} Letter */
/** @typedef {import('../client/stele.js').Picture} Picture */

/**
 * The nearest box of whole pixels that is inside the picture.
 * @param {number[]} box
 * @param {Picture} picture
 * @returns {Box}
 */
export function inside([x, y, width, height], picture) {
  /** @type {(value: number, least: number, most: number) => number} */
  const clamp = (value, least, most) => Math.min(Math.max(Math.round(value), least), most);
  const across = clamp(width, 1, picture.width);
  const down = clamp(height, 1, picture.height);
  return [clamp(x, 0, picture.width - across), clamp(y, 0, picture.height - down), across, down];
}

/**
 * @param {import('../leaflet.js').Map} map
 * @param {Picture} picture
 */
export function letterLayer(map, picture) {
  const sheet = addSheet(map, picture);
  sheet.classList.add('letters');
  /** @type {Letter | undefined} The one being dragged, where it is now. */
  let dragged;

  /**
   * @param {PointerEvent} press
   * @param {Letter} letter
   * @param {(dx: number, dy: number) => number[]} reshape
   */
  function drag(press, letter, reshape) {
    const [x0, y0] = pointOf(map.mouseEventToLatLng(press));
    const ended = new AbortController();
    const until = { signal: ended.signal };
    const finish = () => {
      ended.abort();
      map.dragging.enable();
      const moved = dragged;
      dragged = undefined;
      if (moved) pin(moved);
    };
    const move = (/** @type {PointerEvent} */ event) => {
      if (!dragged && Math.hypot(event.x - press.x, event.y - press.y) < 3) return;
      const [x, y] = pointOf(map.mouseEventToLatLng(event));
      dragged = { ...letter, box: inside(reshape(x - x0, y - y0), picture) };
      redraw();
    };
    map.dragging.disable();
    addEventListener('pointermove', move, until);
    addEventListener('pointerup', finish, until);
    addEventListener('pointercancel', finish, until);
  }

  /**
   * @param {Letter} letter
   * @param {Box} box
   */
  function handles(letter, box) {
    const [x, y, width, height] = box;
    const { source } = letter;
    /** @type {(reshape: (dx: number, dy: number) => number[]) => (e: PointerEvent) => void} */
    const dragging = (reshape) => (event) => drag(event, letter, reshape);
    return svg(
      'g',
      { class: 'selected' },
      source?.name === picture.name && sourceLink(source.box, box),
      rectangle(box, { pointerdown: dragging((dx, dy) => [x + dx, y + dy, width, height]) }),
      svg('circle', {
        cx: x + width,
        cy: y + height,
        r: 6 / scaleOf(map),
        pointerdown: dragging((dx, dy) => [x, y, width + dx, height + dy]),
      }),
    );
  }

  /**
   * A first press only selects, so that panning across a dense text moves no box.
   * @param {Letter} letter
   * @param {Box} box
   */
  function outline(letter, box) {
    const size = Math.min(box[3] / 2.5, 15 / scaleOf(map));
    const label = { x: box[0] + size / 6, y: box[1] + size, 'font-size': size };
    return svg(
      'g',
      { class: `letter ${letter.status} ${isPinned(letter) ? 'pinned' : ''}` },
      rectangle(box, { click: () => select(letter) }),
      svg('text', label, letter.character),
    );
  }

  function redraw() {
    const letters = shownLetters();
    const selected = dragged ?? letters.find((letter) => nameOf(letter) === work.letter);
    fill(sheet, [
      ...letters.map((letter) => letter.box && outline(letter, letter.box)),
      selected?.box && handles(selected, selected.box),
    ]);
  }

  map.on('zoomend', redraw);
  redraw();
  return { redraw };
}
