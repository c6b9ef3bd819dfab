// The mask as a whole: the detector's proposal, a file, and starting again.
import { post } from '../client/http.js';
import { input, upload } from '../client/stele.js';
import { byId } from '../dom.js';
import { addMark, clearMarks } from '../state/marks.js';
import { maskMark } from '../state/mask.js';
import { requestFor } from '../state/request.js';
import { change, currentPicture, watch, work } from '../state/work.js';
import { onChoose, onDrop } from './files.js';
import { attempt, clearNotes, say, stop } from './status.js';

const status = byId('damage-status');

/**
 * Adds the mask that the service makes of a request, and resolves to whether it marks anything.
 * @param {object} request
 * @param {AbortSignal} signal
 */
async function addDetected(request, signal) {
  const mark = await maskMark(await (await post('/v1/detect', request, signal)).blob());
  signal.throwIfAborted();
  if (mark.runs.length) addMark(mark);
  return mark.runs.length > 0;
}

function propose() {
  stop(status);
  attempt(status, 'Looking for damage', async ({ signal }) => {
    const { image, transcription, letters } = requestFor(work.readings[work.reading], null);
    const found = await addDetected({ image, transcription, letters }, signal);
    if (!found) return say(status, 'Stele found no damage. Paint what you can see.');
    change({ tool: 'eraser' });
    say(status, 'This is only a proposal. Rub out what is sound, and paint what it missed.');
  });
}

/** @param {File} file The service reads it, so it may be any mask that the API takes. */
function openMask(file) {
  stop(status);
  attempt(status, `Reading ${file.name}`, async ({ signal }) => {
    const mask = input(await upload(file, file.name, signal));
    const found = await addDetected({ image: input(currentPicture()), mask }, signal);
    if (!found) say(status, `“${file.name}” marks nothing. Damage is light in a mask.`, 'warning');
  });
}

export function startDamage() {
  const clear = byId('clear-mask', HTMLButtonElement);
  byId('propose').onclick = propose;
  onChoose('open-mask', openMask);
  onDrop(byId('damage-section'), ([file]) => openMask(file));
  clear.onclick = clearMarks;
  watch(['marks'], () => {
    clear.disabled = !work.marks.length;
    clearNotes(status);
  });
}
