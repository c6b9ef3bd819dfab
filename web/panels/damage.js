// The mask as a whole: the detector's proposal, and starting again.
import { post } from '../client/http.js';
import { byId } from '../dom.js';
import { addMark, clearMarks } from '../state/marks.js';
import { maskMark } from '../state/mask.js';
import { requestFor } from '../state/request.js';
import { change, watch, work } from '../state/work.js';
import { attempt, clearNotes, say, stop } from './status.js';

const status = byId('damage-status');

function propose() {
  stop(status);
  attempt(status, 'Looking for damage', async ({ signal }) => {
    const { image, transcription, letters } = requestFor(work.readings[work.reading], null);
    const response = await post('/v1/detect', { image, transcription, letters }, signal);
    const mark = await maskMark(await response.blob());
    signal.throwIfAborted();
    if (!mark.runs.length) return say(status, 'Stele found no damage. Paint what you can see.');
    addMark(mark);
    change({ tool: 'eraser' });
    say(status, 'This is only a proposal. Rub out what is sound, and paint what it missed.');
  });
}

export function startDamage() {
  const clear = byId('clear-mask', HTMLButtonElement);
  byId('propose').onclick = propose;
  clear.onclick = clearMarks;
  watch(['marks'], () => {
    clear.disabled = !work.marks.length;
    clearNotes(status);
  });
}
