// The result in the side panel: what was made up and from what, and the files to take away.
import { curlCommand } from '../client/curl.js';
import { key } from '../client/http.js';
import { fileOf, signed } from '../client/stele.js';
import { byId, counted, fill, html, icon } from '../dom.js';
import { letterThumbnail } from '../viewer/tiles.js';
import { fateOf, placeOf } from './letters.js';
import { metricsTable } from './metrics.js';
import { complain } from './status.js';

/** @typedef {import('../client/stele.js').Letter} Letter */
/** @typedef {import('./result.js').Outcome} Outcome */

/** @typedef {{stem: string, result: string}} FileNames */

/**
 * @param {Outcome} outcome
 * @param {string} variant
 * @returns {FileNames}
 */
function fileNames({ job, pictures }, variant) {
  const stem = pictures.image.name.replace(/\.\w+$/, '') + variant;
  const [, extension] = fileOf(job, 'result').media_type.split('/');
  return { stem, result: `${stem}-restored.${extension}` };
}

/** @param {Outcome} outcome */
function showVerdict({ job, report }) {
  byId('verdict').textContent = job.needs_review ? 'Restored, but look closely' : 'Restored';
  const pixels = counted(report.restored_pixels, 'pixel');
  byId('summary').textContent = `${pixels} were made up.`;
  const note = (/** @type {import('../client/stele.js').Warning} */ { detail, needs_review }) =>
    html('div', { class: `note ${needs_review ? 'warning' : 'plain'}` }, html('p', {}, detail));
  const lesser = report.warnings.filter(({ needs_review }) => !needs_review);
  const summary = html('summary', {}, counted(lesser.length, 'remark'));
  fill(byId('warnings'), [
    ...report.warnings.filter(({ needs_review }) => needs_review).map(note),
    lesser.length > 0 && html('details', {}, summary, ...lesser.map(note)),
  ]);
}

/** @param {Outcome} outcome */
function showLegend({ report }) {
  const items = report.marked.map(({ color, pattern, meaning }) => {
    const swatch = html('i', { class: 'swatch', 'data-pattern': pattern });
    swatch.style.setProperty('--tint', color);
    return html('li', {}, swatch, meaning);
  });
  fill(byId('legend'), items);
}

/**
 * @param {Outcome} outcome
 * @param {(letter: Letter) => void} reveal
 */
function showLetters({ job, report, pictures }, reveal) {
  const item = (/** @type {Letter} */ letter) => {
    const { box, source, character, doubtful } = letter;
    if (!box || !source) return null;
    const own = source.name === pictures.image.name;
    const from = own ? pictures.image : job.inputs.find(({ name }) => name === source.name);
    const button = html(
      'button',
      { title: fateOf(letter), click: () => reveal(letter) },
      from ? letterThumbnail(from, source.box, 'The glyph that was copied') : html('span'),
      icon('arrow'),
      letterThumbnail(pictures.result, box, 'The letter as drawn'),
      html(
        'span',
        {},
        html('b', {}, character),
        ` ${placeOf(letter)}`,
        html('small', {}, doubtful && 'Doubtful. ', `From ${own ? 'this picture' : source.name}`),
      ),
    );
    return html('li', {}, button);
  };
  const fold = (/** @type {Letter['status']} */ status) => {
    const letters = report.letters.filter((letter) => letter.status === status && letter.source);
    const list = html('ul');
    // Filled on opening, since a papyrus may have hundreds, each with two pictures.
    const toggle = () => list.hasChildNodes() || fill(list, letters.map(item));
    const summary = html('summary', {}, counted(letters.length, `${status} letter`));
    const open = status === 'supplied';
    return letters.length > 0 && html('details', { open, toggle }, summary, list);
  };
  const folds = [fold('supplied'), fold('mended')];
  fill(byId('drawn-letters'), folds);
  byId('drawn-section').hidden = !folds.some(Boolean);
}

/**
 * @param {Outcome} outcome
 * @param {FileNames} names
 */
function showDownloads({ job }, { stem, result }) {
  /** @type {(label: string, route: string, name?: string) => HTMLElement} */
  const button = (label, route, name) => {
    const fetchIt = async () => {
      const href = await signed(`${job.links.self}/${route}`);
      html('a', name ? { href, download: name } : { href, target: '_blank' }).click();
    };
    const click = () => fetchIt().catch((error) => complain(byId('result-status'), error));
    return html('button', { click }, icon(name ? 'download' : 'out'), label);
  };
  fill(byId('downloads'), [
    button('Marked picture', 'marked', `${stem}-marked.png`),
    button('Mask', 'mask', `${stem}-mask.png`),
    button('Report', 'report.html'),
    button('Report as JSON', 'report', `${stem}-report.json`),
    button('Archive bag', 'bag', `${stem}-bag.zip`),
    button('IIIF manifest', 'iiif/manifest.json'),
  ]);
  const main = button('Download', 'result', result);
  main.className = 'primary';
  fill(byId('download'), [main]);
}

/**
 * @param {Outcome} outcome
 * @param {FileNames} names
 */
function showCommand({ request }, { result }) {
  byId('curl-section').hidden = !request;
  const command = request ? curlCommand(request, result, !!key.value) : '';
  const copy = byId('copy-curl');
  byId('curl').textContent = command;
  copy.textContent = 'Copy';
  copy.hidden = !isSecureContext; // Only then is there a clipboard. One click selects it anyway.
  copy.onclick = async () => {
    await navigator.clipboard.writeText(command);
    copy.textContent = 'Copied';
  };
}

/**
 * @param {Outcome} outcome
 * @param {string} variant Tells its files' names from those of the other reading.
 * @param {(letter: Letter) => void} reveal Shows a letter and its source on the stage.
 */
export function showAccount(outcome, variant, reveal) {
  showVerdict(outcome);
  showLegend(outcome);
  showLetters(outcome, reveal);
  fill(byId('metrics'), [metricsTable(outcome.report)]);
  const names = fileNames(outcome, variant);
  showDownloads(outcome, names);
  showCommand(outcome, names);
}
