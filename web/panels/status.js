// Progress and problems, shown in the `.status` element beside the thing that they concern.
import { Problem } from '../client/http.js';
import { html, iconButton } from '../dom.js';
import { change } from '../state/work.js';

/**
 * @typedef {object} Activity
 * @property {AbortSignal} signal Its reason is CANCELLED if the user pressed Cancel.
 * @property {(words: string, share?: number) => void} tell
 */

export const CANCELLED = new DOMException('The user cancelled.', 'AbortError');

/** @type {Map<AbortController, HTMLElement>} */
const running = new Map();

/**
 * Ends the activities of one place, or of all.
 * @param {HTMLElement} [place]
 */
export function stop(place) {
  for (const [controller, its] of running) if (!place || its === place) controller.abort();
}

/** @param {ParentNode} within */
export function clearNotes(within = document) {
  for (const note of within.querySelectorAll('.status .note')) note.remove();
}

/**
 * @param {HTMLElement} place
 * @param {string} words
 * @param {'plain' | 'warning' | 'problem'} kind
 */
export function say(place, words, kind = 'plain') {
  if ([...place.children].some((old) => old.textContent === words)) return;
  const dismiss = iconButton('close', 'Dismiss', () => note.remove());
  const role = kind === 'problem' ? 'alert' : 'status';
  const note = html('div', { class: `note ${kind}`, role }, html('p', {}, words), dismiss);
  place.append(note);
  if (kind === 'problem') note.scrollIntoView({ block: 'nearest' });
}

/**
 * Shows a failure at the input that it blames, or else at `place`.
 * @param {HTMLElement} place
 * @param {unknown} error
 */
export function complain(place, error) {
  const input = error instanceof Problem && error.input;
  /** @type {HTMLElement | null} */
  const blamed = input ? document.querySelector(`[data-inputs~="${CSS.escape(input)}"]`) : null;
  if (blamed?.closest('#edit-panel')) change({ mode: 'edit' });
  for (let fold = blamed?.closest('details'); fold; fold = fold.parentElement?.closest('details')) {
    fold.open = true;
  }
  if (!(error instanceof Problem)) reportError(error);
  say(blamed ?? place, error instanceof Error ? error.message : `${error}`, 'problem');
}

/**
 * Runs a task with a progress bar and a Cancel button, and shows its failure.
 * @param {HTMLElement} place
 * @param {string} words
 * @param {(activity: Activity) => Promise<unknown>} task
 */
export async function attempt(place, words, task) {
  const controller = new AbortController();
  const label = html('span', { role: 'status' }, words);
  const bar = html('progress', { 'aria-label': words });
  const cancel = html('button', { click: () => controller.abort(CANCELLED) }, 'Cancel');
  const row = html('div', { class: 'activity' }, label, bar, cancel);
  /** @type {Activity['tell']} */
  const tell = (now, share) => {
    if (label.textContent !== now) label.textContent = now;
    if (share === undefined) bar.removeAttribute('value');
    else bar.value = share;
  };
  clearNotes(place);
  place.append(row);
  running.set(controller, place);
  try {
    await task({ signal: controller.signal, tell });
  } catch (error) {
    if (!controller.signal.aborted) complain(place, error);
  } finally {
    running.delete(controller);
    row.remove();
  }
}

/**
 * Makes the failure of `step` a problem with a file that the user knows by this name.
 * @template T
 * @param {string} name
 * @param {Promise<T>} step
 */
export function naming(name, step) {
  return step.catch((error) => {
    if (!(error instanceof Problem)) throw error;
    const named = error.message.replace(/^image\b/, () => `“${name}”`);
    const detail = named === error.message ? `“${name}”: ${named}` : named;
    throw new Problem({ detail, status: error.status });
  });
}
