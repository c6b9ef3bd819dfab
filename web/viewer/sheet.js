// A sheet over the picture for outlines and labels, drawn in the picture's pixels.
import { svg } from '../dom.js';
import * as L from '../leaflet.js';
import { boundsOf, wholeOf } from './map.js';

/** @typedef {import('../client/stele.js').Box} Box */

/**
 * @param {L.Map} map
 * @param {{width: number, height: number}} picture
 */
export function addSheet(map, picture) {
  const whole = wholeOf(picture);
  const sheet = svg('svg', {
    class: 'sheet',
    viewBox: whole.join(' '),
    preserveAspectRatio: 'none',
    'aria-hidden': 'true', // The side panel says the same in words.
  });
  L.svgOverlay(sheet, boundsOf(whole), { pane: 'markerPane' }).addTo(map);
  return sheet;
}

/**
 * @param {Box} box
 * @param {import('../dom.js').Attributes} attributes
 */
export function rectangle([x, y, width, height], attributes = {}) {
  return svg('rect', { x, y, width, height, ...attributes });
}

/**
 * An arc from the glyph that was copied to the letter that was drawn from it.
 * @param {Box} source
 * @param {Box} letter
 */
export function sourceLink(source, letter) {
  const [[x0, y0], [x1, y1]] = [source, letter].map(([x, y, width]) => [x + width / 2, y]);
  const arc = `M${x0} ${y0}Q${(x0 + x1) / 2} ${Math.min(y0, y1) - letter[3]} ${x1} ${y1}`;
  return svg('g', { class: 'source' }, rectangle(source), svg('path', { d: arc }));
}
