// The tool bar, and the keys that stand for it.
import { byId } from '../dom.js';
import { redo, undo } from '../state/marks.js';
import { change, watch, work } from '../state/work.js';

/** @typedef {import('../state/work.js').Work['tool']} ToolName */

/** @type {Record<ToolName, string>} */
const HINTS = {
  move: 'Drag to pan. Click a letter’s box to correct it.',
  brush: 'Paint over the damage. Scroll to zoom; hold Space to pan.',
  eraser: 'Rub out what is not damage.',
  polygon: 'Click each corner, then the first again. Esc gives up.',
  exemplar: 'Drag a box around well-preserved writing.',
  glyph: 'Drag a box around the letter to copy.',
};

const size = byId('brush-size', HTMLInputElement);
const tools = [...byId('tools').querySelectorAll('button')];

/** @param {number} factor */
function scaleBrush(factor) {
  size.valueAsNumber = work.brush * factor + Math.sign(factor - 1); // The input clamps it.
  change({ brush: size.valueAsNumber });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const typing = 'textarea, select, dialog *, input:not([type=range])';
  if (work.mode !== 'edit' || /** @type {Element} */ (event.target).matches(typing)) return;
  const key = event.key.toLowerCase();
  if (key === '[' || key === ']') {
    scaleBrush(key === ']' ? 1.2 : 1 / 1.2);
  } else if (event.ctrlKey || event.metaKey) {
    if (key !== 'z' && key !== 'y') return;
    event.preventDefault();
    (key === 'y' || event.shiftKey ? redo : undo)();
  } else if (!event.altKey) {
    tools.find((tool) => tool.getAttribute('aria-keyshortcuts') === key)?.click();
  }
}

export function startToolbar() {
  for (const tool of tools) {
    tool.onclick = () => change({ tool: /** @type {ToolName} */ (tool.value) });
  }
  size.oninput = () => change({ brush: size.valueAsNumber });
  byId('undo').onclick = undo;
  byId('redo').onclick = redo;
  addEventListener('keydown', onKey);

  watch(['tool'], () => {
    for (const tool of tools) tool.setAttribute('aria-pressed', `${tool.value === work.tool}`);
    size.disabled = work.tool !== 'brush' && work.tool !== 'eraser';
    byId('hint').textContent = HINTS[work.tool];
  });
  watch(['brush'], () => (size.valueAsNumber = work.brush));
  watch(['marks', 'undone'], () => {
    byId('undo', HTMLButtonElement).disabled = !work.marks.length;
    byId('redo', HTMLButtonElement).disabled = !work.undone.length;
  });
}
