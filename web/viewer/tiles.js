// A picture from the IIIF Image API. It is fetched and drawn, since an <img> cannot send a key.
import { view } from '../client/stele.js';
import { contextOf, html } from '../dom.js';
import * as L from '../leaflet.js';
import { boundsOf, SCALE_AT_ZERO, wholeOf } from './map.js';

/** @typedef {import('../client/stele.js').Picture} Picture */
/** @typedef {import('../client/stele.js').Upload} Upload */
/** @typedef {import('../client/stele.js').Box} Box */

const TILE = 512;
export const OVERVIEW = '!900,900';

/**
 * @param {HTMLCanvasElement} canvas Takes the size of what it is given.
 * @param {Promise<Blob>} file
 */
async function show(canvas, file) {
  const image = await createImageBitmap(await file);
  canvas.width = image.width;
  canvas.height = image.height;
  contextOf(canvas).drawImage(image, 0, 0);
}

/**
 * A small view that fills itself in. If that fails, its label still says what it was.
 * @param {Upload} file
 * @param {Box | 'full'} region
 * @param {string} label
 */
export function thumbnail(file, region, label) {
  const canvas = html('canvas', { class: 'thumbnail', role: 'img', 'aria-label': label });
  show(canvas, view(file, region, '!240,240')).catch(() => (canvas.title = 'Not available'));
  return canvas;
}

/**
 * The square around a letter, since an I by itself is a sliver.
 * @param {Upload} file
 * @param {Box} box
 * @param {string} label
 */
export function letterThumbnail(file, [x, y, width, height], label) {
  const side = Math.max(width, height);
  const [left, top] = [x + (width - side) / 2, y + (height - side) / 2].map(Math.round);
  return thumbnail(file, [Math.max(left, 0), Math.max(top, 0), side, side], label);
}

/**
 * @param {Picture} picture
 * @param {string} pane
 * @param {(error: unknown) => void} fail
 */
function tileLayer(picture, pane, fail) {
  const density = devicePixelRatio >= 1.5 ? 2 : 1;
  const finest = 1 - density;
  /** @type {WeakMap<HTMLElement, AbortController>} */
  const requests = new WeakMap();
  const layer = L.gridLayer({
    pane,
    bounds: boundsOf(wholeOf(picture)),
    tileSize: (TILE * SCALE_AT_ZERO) / density,
    minZoom: -Infinity,
    maxNativeZoom: finest,
    updateWhenZooming: false,
  });
  layer.createTile = ({ x, y, z }, done) => {
    const factor = 2 ** (finest - z);
    const span = TILE * factor;
    const width = Math.min(span, picture.width - x * span);
    const height = Math.min(span, picture.height - y * span);
    const size = `${Math.ceil(width / factor)},${Math.ceil(height / factor)}`;
    const tile = html('canvas', { width: TILE, height: TILE });
    const request = new AbortController();
    requests.set(tile, request);
    view(picture, [x * span, y * span, width, height], size, request.signal)
      .then(createImageBitmap)
      .then((image) => contextOf(tile).drawImage(image, 0, 0, width / factor, height / factor))
      .catch((error) => request.signal.aborted || fail(error))
      .then(() => request.signal.aborted || done(null, tile));
    return tile;
  };
  return layer.on('tileunload', ({ tile }) => requests.get(tile)?.abort());
}

/**
 * Tiles over an overview, which stands in for those that have yet to come.
 * @param {Picture} picture
 * @param {string} pane
 * @param {(error: unknown) => void} fail
 */
export function pictureLayer(picture, pane, fail) {
  const overview = html('canvas', { class: 'overview' });
  show(overview, view(picture, 'full', OVERVIEW)).catch(fail);
  return L.layerGroup([
    L.svgOverlay(overview, boundsOf(wholeOf(picture)), { pane, zIndex: 0 }),
    tileLayer(picture, pane, fail),
  ]);
}
