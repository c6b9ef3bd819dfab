// Between marks and mask files, at the picture's full size.
import { contextOf, html } from '../dom.js';
import { paint } from './marks.js';
import { Bitmap } from './png.js';
import { work } from './work.js';

const BAND_PIXELS = 2e6;

/**
 * Draws in bands, so that memory does not follow the picture, and visits every light pixel.
 * @param {{width: number, height: number}} size
 * @param {(context: CanvasRenderingContext2D) => void} draw
 * @param {(x: number, y: number) => void} visit
 */
function scan({ width, height }, draw, visit) {
  const band = Math.min(height, Math.ceil(BAND_PIXELS / width));
  const context = contextOf(html('canvas', { width, height: band }), { willReadFrequently: true });
  context.fillStyle = context.strokeStyle = 'white';
  for (let top = 0; top < height; top += band) {
    context.setTransform(1, 0, 0, 1, 0, -top);
    context.clearRect(0, top, width, band);
    draw(context);
    const { data } = context.getImageData(0, 0, width, Math.min(band, height - top));
    const pixels = new Uint32Array(data.buffer);
    for (let i = 0; i < pixels.length; i++) {
      // Red and alpha are the two end bytes, whichever the byte order.
      if (pixels[i] & 0x80 && pixels[i] >>> 31) visit(i % width, top + Math.floor(i / width));
    }
  }
}

/**
 * The marks as a PNG, or null if they leave nothing marked.
 * @param {{width: number, height: number}} size
 */
export async function maskFile(size) {
  const { marks } = work;
  if (!marks.length) return null;
  const bitmap = new Bitmap(size.width, size.height);
  scan(
    size,
    (context) => marks.forEach((mark) => paint(context, mark)),
    (x, y) => bitmap.whiten(x, y),
  );
  return bitmap.rows.some(Boolean) ? bitmap.png() : null;
}

/**
 * A mask from the service as one mark.
 * @param {Blob} png
 * @returns {Promise<import('./marks.js').Runs>}
 */
export async function maskMark(png) {
  const image = await createImageBitmap(png);
  /** @type {number[]} */
  const runs = [];
  scan(
    image,
    (context) => context.drawImage(image, 0, 0),
    (x, y) => {
      const last = runs.length - 3;
      if (last >= 0 && runs[last + 1] === y && runs[last] + runs[last + 2] === x) runs[last + 2]++;
      else runs.push(x, y, 1);
    },
  );
  image.close();
  return { kind: 'runs', runs: Int32Array.from(runs) };
}
