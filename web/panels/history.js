// Earlier jobs, from the page or from anywhere else, newest first.
import { get, getJson } from '../client/http.js';
import { fileOf, measure } from '../client/stele.js';
import { byId, fill, html } from '../dom.js';
import { newReading } from '../state/work.js';
import { thumbnail } from '../viewer/tiles.js';
import { open, savedWork } from './picture.js';
import { attempt, stop } from './status.js';

/** @typedef {import('../client/stele.js').Job} Job */

const dialog = byId('history-dialog', HTMLDialogElement);
const more = byId('more-jobs');

const DATES = new Intl.DateTimeFormat([], { dateStyle: 'medium', timeStyle: 'short' });
const STATES = {
  accepted: 'Waiting',
  running: 'Running',
  successful: 'Restored',
  failed: 'Failed',
  dismissed: 'Cancelled',
};

/**
 * For a picture that this browser has not worked on: the job's inputs, to carry on from. Its mask
 * comes with its result.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
async function workOf({ inputs }, signal) {
  const given = (/** @type {string} */ role) => inputs.filter((file) => file.role === role);
  const [reading] = given('transcription');
  const text = reading && (await (await get(`/v1/uploads/${reading.hash}/content`, signal)).text());
  return {
    readings: [newReading(text ?? '')],
    exemplars: given('exemplar'),
    exemplarLetters: given('exemplar_letters')[0] ?? null,
  };
}

/** @param {Job} job */
function openJob(job) {
  dialog.close();
  open('Opening the job', async ({ signal }) => {
    const picture = await measure(fileOf(job, 'image'), signal);
    const saved = await savedWork(picture.hash);
    const known = [...(saved?.runs ?? []), ...(saved?.pending ?? [])];
    const runs = [known.find((run) => run.job === job.id) ?? { job: job.id }];
    const rest = { picture, ...(saved ?? (await workOf(job, signal))) };
    if (job.status === 'successful') return { ...rest, runs, mode: 'result' };
    return { ...rest, pending: runs, mode: 'edit' };
  });
}

/** @param {Job} job */
function item(job) {
  const image = fileOf(job, 'image');
  const restored = job.status === 'successful';
  const when = DATES.format(new Date(job.created));
  const state = restored && job.needs_review ? 'Needs review' : STATES[job.status];
  const button = html(
    'button',
    { click: () => openJob(job) },
    thumbnail(restored ? fileOf(job, 'marked') : image, 'full', ''),
    html('span', {}, html('b', {}, image.name), html('small', {}, job.error?.detail ?? when)),
    html('span', { class: `badge ${job.status} ${job.needs_review ? 'review' : ''}` }, state),
  );
  return html('li', {}, button);
}

/** @param {string} path */
function listPage(path) {
  more.hidden = true;
  attempt(byId('history-status'), 'Fetching jobs', async ({ signal }) => {
    /** @type {{jobs: Job[], next: string | null}} */
    const { jobs, next } = await getJson(path, signal);
    // A list leaves out each job's files.
    const whole = await Promise.all(jobs.map(({ links }) => getJson(links.self, signal)));
    byId('jobs').append(...whole.map(item));
    byId('no-jobs').hidden = byId('jobs').hasChildNodes();
    more.hidden = !next;
    more.onclick = () => next && listPage(next);
  });
}

export function startHistory() {
  byId('history').onclick = () => {
    fill(byId('jobs'), []);
    dialog.showModal();
    listPage('/v1/jobs?kind=restore&limit=8');
  };
  dialog.onclose = () => stop(byId('history-status'));
}
