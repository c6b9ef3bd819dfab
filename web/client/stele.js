// Stele's API, as far as the page uses it. /reference describes all of it.
import { get, getJson, key, post, postFile, Problem } from './http.js';

/** @typedef {[x: number, y: number, width: number, height: number]} Box */
/** @typedef {{hash: string, name: string}} Upload */
/** @typedef {Upload & {width: number, height: number}} Picture */
/** @typedef {Upload & {role: string, media_type: string}} JobFile */

/**
 * @typedef {object} Job
 * @property {string} id
 * @property {'accepted' | 'running' | 'successful' | 'failed' | 'dismissed'} status
 * @property {{stage: string, done: number, total: number}} progress
 * @property {string} created
 * @property {boolean} needs_review
 * @property {{detail: string, input?: string}} [error]
 * @property {JobFile[]} inputs
 * @property {JobFile[]} outputs
 * @property {Record<string, string>} links
 */

/**
 * @typedef {object} Letter
 * @property {string} character
 * @property {number} text_part
 * @property {string} line
 * @property {number} position Among its line's letters, from 1. Counted by `reportOf`.
 * @property {'found' | 'mended' | 'supplied' | 'missing'} status
 * @property {Box | null} box
 * @property {boolean} [doubtful]
 * @property {string} [reason]
 * @property {{name: string, box: Box}} [source]
 */

/** @typedef {{text_part: number, line: string, fit: 'good' | 'poor' | 'absent'}} Line */
/** @typedef {{detail: string, needs_review: boolean}} Warning */

/**
 * @typedef {object} Report
 * @property {number} restored_pixels
 * @property {Warning[]} warnings
 * @property {{box: Box}[]} regions
 * @property {Line[]} lines
 * @property {Letter[]} letters
 * @property {{name: string, color: string, pattern: string, meaning: string}[]} marked
 * @property {Record<string, unknown> & {text: {guided: boolean} | null} | null} metrics
 * @property {Record<string, unknown> | null} metrics_before
 */

/**
 * Sends a file once. Jobs and the image service then know it by its hash.
 * @param {Blob} file
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {(share: number) => void} [tell]
 * @returns {Promise<Upload>}
 */
export async function upload(file, name, signal, tell) {
  const path = `/v1/uploads?name=${encodeURIComponent(name)}`;
  const { id } = await (await postFile(path, file, signal, tell)).json();
  return { hash: id, name };
}

/**
 * An upload as a request's input.
 * @param {Upload} file
 */
export function input({ hash, name }) {
  return { upload: hash, name };
}

/**
 * A path that works for a while without the key, for where a header cannot be sent.
 * @param {string} path
 * @returns {Promise<string>}
 */
export async function signed(path) {
  if (!key.value) return path;
  return (await (await post('/v1/links', { path, seconds: 3600 })).json()).path;
}

/**
 * Tells of a job as it changes, until the stream of its events ends or breaks.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(job: Job) => void} tell
 * @returns {Promise<void>}
 */
function listen(path, signal, tell) {
  return new Promise((resolve) => {
    const events = new EventSource(path);
    const stop = () => resolve(events.close());
    events.onmessage = ({ data }) => tell(JSON.parse(data));
    events.onerror = stop;
    signal.addEventListener('abort', stop);
  });
}

/** @param {unknown} error Passed on, unless it says that the service is away for now. */
function unlessAway(error) {
  if (error instanceof Problem && [502, 503, 504].includes(error.status ?? 0)) return null;
  throw error;
}

/**
 * Waits for a job to succeed, also across a restart of the service. If it does not, this throws
 * its problem.
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {(job: Job | null) => void} tell Told null while the service cannot be reached.
 * @returns {Promise<Job>}
 */
export async function finished(id, signal, tell) {
  for (;;) {
    const rest = new Promise((resolve) => setTimeout(resolve, 500));
    /** @type {Job | null} */
    const job = await getJson(`/v1/jobs/${id}`, signal).catch(unlessAway);
    tell(job);
    if (job?.status === 'successful') return job;
    if (job && !job.links.cancel) throw new Problem(job.error ?? { detail: 'It was cancelled.' });
    const events = job && (await signed(`/v1/jobs/${id}/events`).catch(unlessAway));
    if (events) await listen(events, signal, tell);
    await rest;
  }
}

/** @param {string} id */
export function cancel(id) {
  return post(`/v1/jobs/${id}/cancel`);
}

/**
 * @param {string} job The job's path.
 * @param {AbortSignal} signal
 * @returns {Promise<Report>}
 */
export async function reportOf(job, signal) {
  /** @type {Report} */
  const report = await getJson(`${job}/report`, signal);
  report.letters.forEach((letter, i) => {
    const before = report.letters[i - 1];
    letter.position = before && sameLine(before, letter) ? before.position + 1 : 1;
  });
  return report;
}

/**
 * @param {Line | Letter} a
 * @param {Line | Letter} b
 */
export function sameLine(a, b) {
  return a.text_part === b.text_part && a.line === b.line;
}

/**
 * Finds a reading's letters. The report has them all, and the answer only those with a box.
 * @param {object} request
 * @param {AbortSignal} signal
 */
export async function align(request, signal) {
  const response = await post('/v1/align', request, signal);
  const [, job] = response.headers.get('Link')?.match(/<(.*?)>/) ?? [];
  return reportOf(job, signal);
}

/**
 * @param {Job} job
 * @param {string} role
 */
export function fileOf(job, role) {
  const file = [...job.outputs, ...job.inputs].find((each) => each.role === role);
  if (!file) throw new Problem({ detail: `The job has no ${role}.` });
  return file;
}

/**
 * A picture's size as displayed, from the IIIF Image API.
 * @param {Upload} file
 * @param {AbortSignal} signal
 * @returns {Promise<Picture>}
 */
export async function measure({ hash, name }, signal) {
  const { width, height } = await getJson(`/iiif/${hash}/info.json`, signal);
  return { hash, name, width, height };
}

/**
 * Part of a picture, from the IIIF Image API.
 * @param {Upload} file
 * @param {Box | 'full'} region
 * @param {string} size
 * @param {AbortSignal} [signal]
 * @param {'jpg' | 'png'} [format]
 */
export async function view({ hash }, region, size, signal, format = 'jpg') {
  return (await get(`/iiif/${hash}/${region}/${size}/0/default.${format}`, signal)).blob();
}
