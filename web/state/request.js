// The work as the JSON body of a job.
import { input, upload } from '../client/stele.js';
import { coco } from './letters.js';
import { maskFile } from './mask.js';
import { currentPicture, work } from './work.js';

/**
 * @param {AbortSignal} signal
 * @returns {Promise<import('./work.js').Upload | null>} Null if nothing is marked.
 */
export async function uploadMask(signal) {
  const file = await maskFile(currentPicture());
  return file && upload(file, 'mask.png', signal);
}

/**
 * What an alignment and a restoration both take. Members that say nothing are left out.
 * @param {import('./work.js').Reading} reading
 * @param {import('./work.js').Upload | null} mask
 */
export function requestFor({ text, pins }, mask) {
  const picture = currentPicture();
  const { exemplars, exemplarLetters, collection, options } = work;
  const reads = text.trim() !== '';
  const members = {
    image: input(picture),
    mask: mask && input(mask),
    transcription: reads && { text },
    letters: reads && pins.length && coco(pins, picture),
    exemplar: exemplars.length && exemplars.map(input),
    exemplar_letters: exemplars.length && exemplarLetters && input(exemplarLetters),
    collection,
    ...options,
  };
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value));
}
