// Opening a picture: a file, the sample, or the one that was open before a reload.
import { get, Problem } from '../client/http.js';
import { measure, upload, view } from '../client/stele.js';
import { byId } from '../dom.js';
import { maskMark } from '../state/mask.js';
import { lastPicture, load, save } from '../state/storage.js';
import { blankWork, change, newReading, watch, work } from '../state/work.js';
import { OVERVIEW } from '../viewer/tiles.js';
import { onChoose, onDrop } from './files.js';
import { openEdition } from './reading.js';
import { attempt, clearNotes, naming, say, stop } from './status.js';

/** @typedef {import('../client/stele.js').Picture} Picture */
/** @typedef {import('../state/work.js').Work} Work */
/** @typedef {import('./status.js').Activity} Activity */

const status = byId('picture-status');

/**
 * Uploads a file and has the service decode it, so that a broken one fails here.
 * @param {Blob} file
 * @param {string} name
 * @param {Activity} activity
 * @returns {Promise<Picture>}
 */
export function uploadPicture(file, name, { signal, tell }) {
  const steps = async () => {
    const sent = await upload(file, name, signal, (share) => tell(`Sending ${name}`, share));
    tell(`Reading ${name}`);
    const picture = await measure(sent, signal);
    await view(picture, 'full', OVERVIEW, signal);
    return picture;
  };
  return naming(name, steps());
}

/**
 * Replaces the work, but only once `prepare` has succeeded.
 * @param {string} words
 * @param {(activity: Activity) => Promise<Partial<Work>>} prepare
 */
export function open(words, prepare) {
  stop(status);
  return attempt(status, words, async (activity) => {
    const next = await prepare(activity);
    activity.signal.throwIfAborted();
    stop();
    clearNotes();
    change({ ...blankWork(), ...next });
  });
}

/**
 * @param {string} hash
 * @returns {Promise<Partial<Work> | undefined>}
 */
export function savedWork(hash) {
  return load(hash).catch(() => undefined); // Saving says so when there is no storage.
}

/** @param {File} file */
function openFile(file) {
  return open(`Sending ${file.name}`, async (activity) => {
    const picture = await uploadPicture(file, file.name, activity);
    // Under the name that it had, since corrected letters name their glyph's picture.
    return { picture, ...(await savedWork(picture.hash)), mode: 'edit' };
  });
}

function openSample() {
  return open('Opening the sample', async (activity) => {
    const file = async (/** @type {string} */ name) =>
      (await get(`/web/sample/${name}`, activity.signal)).blob();
    const send = async (/** @type {string} */ name) =>
      upload(await file(name), name, activity.signal);
    const [picture, mask, text, reference, ...exemplars] = await Promise.all([
      file('image.png').then((image) => uploadPicture(image, 'sample.png', activity)),
      file('mask.png').then(maskMark),
      file('transcription.txt').then((blob) => blob.text()),
      send('truth.png'),
      send('exemplar-1.png'),
      send('exemplar-2.png'),
    ]);
    return { picture, marks: [mask], readings: [newReading(text.trim())], reference, exemplars };
  });
}

/** @param {File[]} files A picture, an edition, or one of each. */
async function openDropped(files) {
  const editions = files.filter(({ name }) => /\.(xml|txt)$/i.test(name));
  const pictures = files.filter((file) => !editions.includes(file));
  if (pictures.length > 1 || editions.length > 1) {
    say(status, 'Drop one photograph at a time. Drop others on Damage or Exemplars.', 'problem');
  } else if (!pictures.length && !work.picture) {
    say(status, 'Open the photograph first, and then its edition.', 'problem');
  } else {
    const before = work.picture;
    if (pictures.length) await openFile(pictures[0]);
    const failed = pictures.length && work.picture === before;
    if (editions.length && !failed) openEdition(editions[0]);
  }
}

function reopen() {
  const hash = lastPicture();
  if (!hash) return;
  open('Opening your work', async ({ signal }) => {
    const saved = await savedWork(hash);
    if (!saved?.picture) return {};
    const { name } = saved.picture;
    await measure(saved.picture, signal).catch((error) => {
      if (error.status !== 404) throw error;
      const detail = `The service no longer has “${name}”. Open it again to carry on.`;
      throw new Problem({ detail });
    });
    return saved;
  });
}

function showPicture() {
  const { picture } = work;
  document.body.classList.toggle('empty', !picture);
  document.title = picture ? `${picture.name} · Stele` : 'Stele';
  byId('picture-name').textContent = picture?.name ?? '';
  byId('picture-size').textContent = picture ? `${picture.width} × ${picture.height}` : '';
}

function keepWork() {
  if (!work.picture) return;
  save(work.picture.hash, work).catch(() =>
    say(status, 'This browser will not store your work, so a reload would lose it.', 'warning'),
  );
}

export function startPicture() {
  onChoose('open', openFile);
  byId('welcome-open').onclick = byId('open').onclick;
  byId('sample').onclick = byId('welcome-sample').onclick = openSample;
  onDrop(document.body, openDropped);
  watch(['picture'], showPicture);
  watch(/** @type {(keyof Work)[]} */ (Object.keys(work)), keepWork);
  reopen();
}
