// Restoring: one job for each reading, followed to its end, also after a reload.
import { post, Problem } from '../client/http.js';
import { cancel, finished, input, reportOf } from '../client/stele.js';
import { byId } from '../dom.js';
import { noteReport } from '../state/letters.js';
import { requestFor, uploadMask } from '../state/request.js';
import { change, readingName, watch, work } from '../state/work.js';
import { attempt, CANCELLED, clearNotes, say } from './status.js';

/** @typedef {import('../state/work.js').Run} Run */
/** @typedef {import('./status.js').Activity} Activity */

const status = byId('run-status');
const button = byId('restore', HTMLButtonElement);

/** @param {AbortSignal} signal */
async function submit(signal) {
  const { readings, reference } = work;
  const mask = await uploadMask(signal);
  if (!mask) {
    const detail = 'Nothing is marked yet. Paint over the damage, or let Stele propose it.';
    throw new Problem({ detail, input: 'mask' });
  }
  const requests = readings.map((reading) => ({
    ...requestFor(reading, mask),
    ...(reference && { reference: input(reference) }),
  }));
  for (const request of requests) {
    signal.throwIfAborted();
    // Without the signal: a job that was accepted must be known, or it could not be cancelled.
    const { id } = await (await post('/v1/jobs', request)).json();
    if (signal.aborted) await cancel(id);
    else change({ pending: [...work.pending, { job: id, request }] });
  }
}

/**
 * @param {Run} run
 * @param {number} index
 * @param {Activity} activity
 */
async function follow(run, index, { signal, tell }) {
  const prefix = work.pending.length > 1 ? `${readingName(index)}: ` : '';
  const show = (/** @type {import('../client/stele.js').Job | null} */ job) => {
    if (!job) return tell('Waiting for the service to come back');
    const { stage, done, total } = job.progress;
    const words = job.status === 'accepted' ? 'waiting for a worker' : stage;
    return tell(`${prefix}${words}`, total ? done / total : undefined);
  };
  const job = await finished(run.job, signal, show).catch((error) => {
    if (!signal.aborted && index < work.readings.length) change({ reading: index });
    throw error;
  });
  const report = await reportOf(job.links.self, signal);
  noteReport(index, run.request?.transcription?.text, report);
}

/** Resolves to whether the service was told of all. */
async function cancelPending() {
  const requests = work.pending.map(({ job }) => cancel(job));
  change({ pending: [] });
  return (await Promise.allSettled(requests)).every((request) => request.status === 'fulfilled');
}

/** @param {boolean} resuming */
async function restore(resuming) {
  const { picture } = work;
  if (!resuming) clearNotes(byId('edit-panel'));
  await attempt(status, 'Sending the job', async (activity) => {
    const { signal } = activity;
    try {
      if (!resuming) await submit(signal);
      signal.throwIfAborted();
      for (const [index, run] of work.pending.entries()) await follow(run, index, activity);
      change({ runs: work.pending, pending: [], mode: 'result' });
    } catch (error) {
      // With another picture open, the jobs go on, and are followed when this one is back.
      if (work.picture !== picture) return;
      const stopped = await cancelPending();
      if (signal.reason !== CANCELLED) throw error;
      if (stopped) say(status, 'Cancelled.');
      else say(status, 'The service was not reached, so the job may still run.', 'problem');
    }
  });
}

export function startRun() {
  button.onclick = () => restore(false);
  addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
    // The button is hidden while a job runs, and while a result is shown.
    if (key === 'Enter' && (ctrlKey || metaKey) && button.offsetParent) button.click();
  });
  watch(['readings'], () => {
    button.textContent = work.readings.length > 1 ? 'Restore both readings' : 'Restore';
  });
  watch(['picture'], () => work.pending.length && restore(true));
}
