// A result over its original, with a divider that the user slides between them.
import { fill, html, icon, svg } from '../dom.js';
import * as L from '../leaflet.js';
import { createMap } from './map.js';
import { addSheet, rectangle, sourceLink } from './sheet.js';
import { pictureLayer } from './tiles.js';

/** @typedef {import('../client/stele.js').Letter} Letter */
/** @typedef {import('../client/stele.js').Picture} Picture */

const LABEL_WIDTH = 72;

/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowLeft: -0.05, ArrowRight: 0.05, Home: -1, End: 1 };

/**
 * @param {HTMLElement} frame
 * @param {(share: number) => void} moved Told how much of the width shows the original.
 */
function addDivider(frame, moved) {
  let share = 0;
  /** @type {HTMLElement} */
  const handle = html(
    'div',
    {
      class: 'divider',
      role: 'slider',
      tabindex: 0,
      'aria-label': 'Before and after',
      pointerdown: (event) => handle.setPointerCapture(event.pointerId),
      pointermove(event) {
        const { left, width } = frame.getBoundingClientRect();
        if (handle.hasPointerCapture(event.pointerId)) slide((event.x - left) / width);
      },
      keydown: ({ key }) => slide(share + (KEY_STEPS[key] ?? 0)),
    },
    html('span', { class: 'before' }, 'Before'),
    html('span', { class: 'knob' }, icon('slide')),
    html('span', { class: 'after' }, 'After'),
  );
  /** @param {number} wanted */
  function slide(wanted) {
    share = Math.min(Math.max(wanted, 0), 1);
    const percent = Math.round(100 * share);
    handle.classList.toggle('at-start', share * frame.clientWidth < LABEL_WIDTH);
    handle.classList.toggle('at-end', (1 - share) * frame.clientWidth < LABEL_WIDTH);
    handle.style.left = `${100 * share}%`;
    handle.setAttribute('aria-valuenow', `${percent}`);
    handle.setAttribute('aria-valuetext', `${percent}% before, ${100 - percent}% after`);
    moved(share);
  }
  frame.append(handle);
  return slide;
}

/**
 * @param {HTMLElement} frame
 * @param {{image: Picture, result: Picture, marked: Picture}} pictures
 * @param {(error: unknown) => void} fail
 */
export function createComparison(frame, pictures, fail) {
  const map = createMap(frame, pictures.image, 'The result. Arrow keys pan, plus and minus zoom.');
  const after = map.createPane('after');
  pictureLayer(pictures.image, 'tilePane', fail).addTo(map);
  const sheet = addSheet(map, pictures.image);
  /** @type {L.Layer | undefined} */
  let restored;

  let share = 0;
  function clip() {
    const { x, y } = map.containerPointToLayerPoint(L.point(share * map.getSize().x, 0));
    const [right, top, bottom] = [x + 1e4, y - 1e4, y + 1e4];
    after.style.clip = `rect(${top}px, ${right}px, ${bottom}px, ${x}px)`;
  }
  map.on('move resize viewreset', clip);

  return {
    map,
    slide: addDivider(frame, (now) => {
      share = now;
      clip();
    }),

    /** @param {boolean} marked */
    showMarked(marked) {
      restored?.remove();
      restored = pictureLayer(marked ? pictures.marked : pictures.result, 'after', fail).addTo(map);
    },

    /**
     * Makes each drawn letter show its source when it is pointed at, and `chosen` show it now.
     * @param {Letter[]} letters
     * @param {Letter} [chosen]
     */
    linkLetters(letters, chosen) {
      const linked = (/** @type {Letter} */ letter) => {
        const { box, source } = letter;
        if (!box || !source) return null;
        const link = source.name === pictures.image.name && sourceLink(source.box, box);
        const title = svg('title', {}, `${letter.character}, copied from ${source.name}`);
        const look = `drawn ${letter === chosen ? 'chosen' : ''}`;
        return svg('g', { class: look }, title, rectangle(box), link);
      };
      fill(sheet, letters.map(linked));
    },
  };
}

/**
 * Keeps two maps on the same view.
 * @param {L.Map[]} maps
 */
export function linkViews(maps) {
  let following = false;
  for (const leader of maps) {
    leader.on('move', () => {
      if (following) return;
      following = true;
      for (const map of maps) {
        if (map !== leader) map.setView(leader.getCenter(), leader.getZoom(), { animate: false });
      }
      following = false;
    });
  }
}
