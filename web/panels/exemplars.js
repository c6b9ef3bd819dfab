// Exemplars: files, boxes cut from the picture, and the service's collections.
import { getJson } from '../client/http.js';
import { upload, view } from '../client/stele.js';
import { byId, fill, html, iconButton } from '../dom.js';
import { change, currentPicture, watch, work } from '../state/work.js';
import { thumbnail } from '../viewer/tiles.js';
import { onChoose, onDrop } from './files.js';
import { uploadPicture } from './picture.js';
import { attempt, complain, say } from './status.js';

/** @typedef {import('../client/stele.js').Upload} Upload */

const status = byId('exemplars-status');
const collections = byId('collection', HTMLSelectElement);

/** @param {Upload} added */
function add({ hash, name }) {
  if (work.exemplars.some((old) => old.hash === hash)) return;
  // Reports and letter boxes know an exemplar by its name alone.
  if ([currentPicture(), ...work.exemplars].some((old) => old.name === name)) {
    say(status, `Another picture is already called “${name}”. Rename one of them.`, 'problem');
  } else {
    change({ exemplars: [...work.exemplars, { hash, name }] });
  }
}

/** @param {File} file A picture, or COCO letter boxes for the pictures. */
function addFile(file) {
  attempt(status, `Sending ${file.name}`, async (activity) => {
    if (!/\.json$/i.test(file.name)) add(await uploadPicture(file, file.name, activity));
    else change({ exemplarLetters: await upload(file, file.name, activity.signal) });
  });
}

/** @param {import('../client/stele.js').Box} box */
export function cutExemplar(box) {
  attempt(status, 'Cutting the exemplar', async ({ signal }) => {
    const cut = await view(currentPicture(), box, 'max', signal, 'png');
    add(await upload(cut, `box-${box.join('-')}.png`, signal));
    byId('exemplars').lastElementChild?.scrollIntoView({ block: 'nearest' });
  });
  change({ tool: 'move' });
}

/**
 * @param {Upload} file
 * @param {import('../dom.js').Child} preview
 * @param {() => void} remove
 */
function item({ name }, preview, remove) {
  const label = html('span', { title: name }, name);
  return html('li', {}, preview, label, iconButton('close', `Remove ${name}`, remove));
}

function showExemplars() {
  const { exemplars, exemplarLetters } = work;
  const picture = (/** @type {Upload} */ file) =>
    item(file, thumbnail(file, 'full', file.name), () =>
      change({ exemplars: exemplars.filter((other) => other !== file) }),
    );
  fill(byId('exemplars'), [
    ...exemplars.map(picture),
    exemplarLetters && item(exemplarLetters, null, () => change({ exemplarLetters: null })),
  ]);
}

async function listCollections() {
  const names = new Set(work.collection ? [work.collection] : []);
  for (let path = '/v1/collections'; path; ) {
    const page = await getJson(path);
    for (const { name } of page.collections) names.add(name);
    path = page.next;
  }
  fill(collections, [new Option('None', ''), ...[...names].map((name) => new Option(name, name))]);
  collections.value = work.collection;
  byId('collection-field').hidden = !names.size;
}

export function startExemplars() {
  onChoose('add-exemplar', addFile);
  onDrop(byId('exemplars-section'), (files) => files.forEach(addFile));
  byId('cut-exemplar').onclick = () => change({ tool: 'exemplar' });
  collections.onchange = () => change({ collection: collections.value });
  watch(['exemplars', 'exemplarLetters'], showExemplars);
  watch(['picture'], () => work.picture && listCollections().catch((e) => complain(status, e)));
}
