// A Leaflet map whose coordinates are a picture's pixels.
import { html, iconButton } from '../dom.js';
import * as L from '../leaflet.js';

/** @typedef {import('../client/stele.js').Box} Box */
/** @typedef {import('../state/marks.js').Point} Point */

// Leaflet takes the nearest level of tiles, and so enlarges them by up to √2. At this scale for
// zoom 0 they are only ever reduced, or very nearly, and stay sharp.
export const SCALE_AT_ZERO = 0.75;

const PIXELS = {
  ...L.CRS.Simple,
  transformation: L.transformation(SCALE_AT_ZERO, 0, SCALE_AT_ZERO, 0),
};

/** @param {number} scale Screen pixels for each of the picture's. */
const zoomFor = (scale) => Math.log2(scale / SCALE_AT_ZERO);

/** @param {L.Map} map */
export const scaleOf = (map) => SCALE_AT_ZERO * 2 ** map.getZoom();

/** @param {Box} box */
export const boundsOf = ([x, y, width, height]) =>
  L.latLngBounds([y, x], [y + height, x + width]);

/**
 * @param {{width: number, height: number}} picture
 * @returns {Box}
 */
export const wholeOf = ({ width, height }) => [0, 0, width, height];

/**
 * @param {L.LatLng} place
 * @returns {Point}
 */
export const pointOf = ({ lat, lng }) => [lng, lat];

/**
 * @param {Box[]} boxes At least one.
 * @returns {Box}
 */
export function around(boxes) {
  const left = Math.min(...boxes.map(([x]) => x));
  const top = Math.min(...boxes.map(([, y]) => y));
  const right = Math.max(...boxes.map(([x, , width]) => x + width));
  const bottom = Math.max(...boxes.map(([, y, , height]) => y + height));
  return [left, top, right - left, bottom - top];
}

/**
 * Shows all of a box, clear of the tool bar.
 * @param {L.Map} map
 * @param {Box} box
 */
export function fit(map, box) {
  map.fitBounds(boundsOf(box), { paddingTopLeft: [16, 68], paddingBottomRight: [16, 16] });
}

/**
 * @param {L.Map} map
 * @param {Box} whole
 */
function zoomButtons(map, whole) {
  const actual = html('button', {
    class: 'quiet',
    title: 'Show at full resolution',
    click: () => map.setZoom(zoomFor(1)),
  });
  map.on('zoomend', () => (actual.textContent = `${Math.round(100 * scaleOf(map))}%`));
  return html(
    'div',
    { class: 'floating zoom', role: 'group', 'aria-label': 'Zoom' },
    iconButton('minus', 'Zoom out', () => map.zoomOut()),
    actual,
    iconButton('plus', 'Zoom in', () => map.zoomIn()),
    iconButton('fit', 'Show the whole picture', () => fit(map, whole)),
  );
}

/**
 * Adds a map to `frame`, which must be laid out. `map.remove()` ends it.
 * @param {HTMLElement} frame
 * @param {{width: number, height: number}} picture
 * @param {string} label
 */
export function createMap(frame, picture, label) {
  const element = html('div', { class: 'map', role: 'application', 'aria-label': label });
  frame.append(element);
  const whole = wholeOf(picture);
  const map = L.map(element, {
    crs: PIXELS,
    minZoom: zoomFor(Math.min(1, 200 / Math.max(picture.width, picture.height))),
    maxZoom: zoomFor(16),
    zoomSnap: 0,
    wheelPxPerZoomLevel: 140,
    zoomControl: false,
    attributionControl: false,
    boxZoom: false,
    doubleClickZoom: false,
    tap: false,
    trackResize: false,
  });
  frame.append(zoomButtons(map, whole));
  fit(map, whole);
  const resizes = new ResizeObserver(() => map.invalidateSize());
  resizes.observe(element);
  map.on('unload', () => resizes.disconnect());
  return map;
}
