// The tool bar, and the keys that stand for it.
import { byId, isTyping } from '../dom.js';
import { redo, undo } from '../state/undo.js';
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
const shortcuts = [...tools, byId('bare')];

/** @param {number} factor */
function scaleBrush(factor) {
  size.valueAsNumber = work.brush * factor + Math.sign(factor - 1); // The input clamps it.
  change({ brush: size.valueAsNumber });
}

/** @param {boolean} bare Whether to show the photograph with nothing on it. */
function showBare(bare) {
  byId('editor').classList.toggle('bare', bare);
  byId('bare').setAttribute('aria-pressed', `${bare}`);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (work.mode !== 'edit' || isTyping(event)) return;
  const key = event.key.toLowerCase();
  if (key === '[' || key === ']') {
    scaleBrush(key === ']' ? 1.2 : 1 / 1.2);
  } else if (event.ctrlKey || event.metaKey) {
    if (key !== 'z' && key !== 'y') return;
    event.preventDefault();
    (key === 'y' || event.shiftKey ? redo : undo)();
  } else if (!event.altKey) {
    shortcuts.find((button) => button.getAttribute('aria-keyshortcuts') === key)?.click();
  }
}

export function startToolbar() {
  for (const tool of tools) {
    tool.onclick = () => change({ tool: /** @type {ToolName} */ (tool.value) });
  }
  size.oninput = () => change({ brush: size.valueAsNumber });
  byId('bare').onclick = () => showBare(!byId('editor').classList.contains('bare'));
  byId('undo').onclick = undo;
  byId('redo').onclick = redo;
  addEventListener('keydown', onKey);

  watch(['tool'], () => {
    for (const tool of tools) tool.setAttribute('aria-pressed', `${tool.value === work.tool}`);
    size.disabled = work.tool !== 'brush' && work.tool !== 'eraser';
    byId('hint').textContent = HINTS[work.tool];
  });
  watch(['picture', 'marks', 'letter'], () => showBare(false));
  watch(['brush'], () => (size.valueAsNumber = work.brush));
  watch(['past', 'future'], () => {
    byId('undo', HTMLButtonElement).disabled = !work.past.length;
    byId('redo', HTMLButtonElement).disabled = !work.future.length;
  });
}
