// The picture while it is marked: its layers, and the tools that act on them.
import { byId, fill } from '../dom.js';
import { cutExemplar } from '../panels/exemplars.js';
import { complain } from '../panels/status.js';
import { pin, selectedLetter } from '../state/letters.js';
import { change, watch, work } from '../state/work.js';
import { handleGestures } from './gestures.js';
import { letterLayer } from './letter-layer.js';
import { boundsOf, createMap, scaleOf } from './map.js';
import { maskLayer } from './mask-layer.js';
import { addSheet } from './sheet.js';
import { pictureLayer } from './tiles.js';
import { boxTool, polygonTool, strokeTool } from './tools.js';

/** @typedef {import('../client/stele.js').Box} Box */
/** @typedef {import('../client/stele.js').Picture} Picture */

const LABEL =
  'The photograph. Arrow keys pan it, plus and minus zoom, and Enter uses the tool at its centre.';

/**
 * Passes on the part of a box that is on the picture, in whole pixels, if there is any.
 * @param {Picture} picture
 * @param {(box: Box) => unknown} take
 * @returns {(box: Box) => void}
 */
function clipped(picture, take) {
  return ([x, y, width, height]) => {
    const left = Math.max(0, Math.round(x));
    const top = Math.max(0, Math.round(y));
    const right = Math.min(picture.width, Math.round(x + width));
    const bottom = Math.min(picture.height, Math.round(y + height));
    if (left < right && top < bottom) take([left, top, right - left, bottom - top]);
  };
}

/** @param {Picture} picture */
function createEditor(picture) {
  const map = createMap(fill(byId('editor'), []), picture, LABEL);
  pictureLayer(picture, 'tilePane', (error) => complain(byId('picture-status'), error)).addTo(map);
  const mask = maskLayer(map, picture);
  const letters = letterLayer(map, picture);
  const cursor = addSheet(map, picture);
  cursor.classList.add('cursor');

  const scale = () => scaleOf(map);
  const width = () => Math.max(1, work.brush / scale());
  const pickGlyph = (/** @type {Box} */ box) => {
    const letter = selectedLetter();
    if (letter) pin({ ...letter, source: { name: picture.name, box } });
    change({ tool: 'move' });
  };
  const tools = {
    move: undefined,
    brush: strokeTool('brush', width, mask),
    eraser: strokeTool('eraser', width, mask),
    polygon: polygonTool(scale),
    exemplar: boxTool(scale, clipped(picture, cutExemplar)),
    glyph: boxTool(scale, clipped(picture, pickGlyph)),
  };
  const showCursor = () => fill(cursor, [tools[work.tool]?.outline()]);
  handleGestures(map, () => tools[work.tool], showCursor);
  map.on('zoomend', showCursor);

  function takeTool() {
    for (const tool of Object.values(tools)) tool?.abandon();
    map.getContainer().dataset.tool = work.tool;
    if (work.tool === 'move') map.dragging.enable();
    else map.dragging.disable();
    showCursor();
  }
  takeTool();
  return { map, mask, letters, takeTool, showCursor };
}

/** @type {ReturnType<createEditor> | undefined} */
let editor;

export function editorMap() {
  return editor?.map;
}

function revealLetter() {
  const box = selectedLetter()?.box;
  if (!editor || !box || editor.map.getBounds().contains(boundsOf(box))) return;
  editor.map.panTo(boundsOf(box).getCenter());
}

export function startEditor() {
  watch(['picture'], () => {
    editor?.map.remove();
    editor = work.picture ? createEditor(work.picture) : undefined;
  });
  watch(['marks'], () => editor?.mask.redraw());
  watch(['readings', 'reading', 'letter'], () => editor?.letters.redraw());
  watch(['letter'], revealLetter);
  watch(['tool'], () => editor?.takeTool());
  watch(['brush'], () => editor?.showCursor());
}
