// The marks, on a canvas a little larger than the view, so painting is as quick on any picture.
import { contextOf, html } from '../dom.js';
import * as L from '../leaflet.js';
import { paint } from '../state/marks.js';
import { work } from '../state/work.js';
import { pointOf } from './map.js';

const MARGIN = 0.2;

/**
 * @param {L.Map} map
 * @param {{width: number, height: number}} picture
 */
export function maskLayer(map, picture) {
  const canvas = html('canvas', { class: 'mask' });
  const context = contextOf(canvas);
  // This overlay takes any element, and carries it through pans and zooms.
  const overlay = L.svgOverlay(canvas, map.getBounds()).addTo(map);

  function redraw() {
    const size = map.getSize();
    const margin = size.multiplyBy(MARGIN).round();
    const first = map.containerPointToLatLng(margin.multiplyBy(-1));
    const last = map.containerPointToLatLng(size.add(margin));
    overlay.setBounds(L.latLngBounds(first, last));
    canvas.width = (size.x + 2 * margin.x) * devicePixelRatio;
    canvas.height = (size.y + 2 * margin.y) * devicePixelRatio;

    const [left, top] = pointOf(first);
    const [right, bottom] = pointOf(last);
    context.scale(canvas.width / (right - left), canvas.height / (bottom - top));
    context.translate(-left, -top);
    context.rect(0, 0, picture.width, picture.height);
    context.clip();
    context.fillStyle = context.strokeStyle = '#ff2e7e';
    for (const mark of work.marks) paint(context, mark);
  }

  map.on('moveend', redraw);
  redraw();
  return {
    redraw,
    /** @param {import('../state/marks.js').Stroke} piece Of a stroke that is being made. */
    preview: (piece) => paint(context, piece),
  };
}
