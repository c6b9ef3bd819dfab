// The result on the stage: one comparison for each reading, side by side.
import { get, getJson } from '../client/http.js';
import { fileOf, measure, reportOf } from '../client/stele.js';
import { byId, fill, html } from '../dom.js';
import { nameOf } from '../state/letters.js';
import { addMark } from '../state/marks.js';
import { maskMark } from '../state/mask.js';
import { change, readingName, watch, work } from '../state/work.js';
import { createComparison, linkViews } from '../viewer/comparison.js';
import { editorMap } from '../viewer/editor.js';
import { around, boundsOf, fit } from '../viewer/map.js';
import { showAccount } from './account.js';
import { attempt, complain, stop } from './status.js';

/** @typedef {import('../client/stele.js').Box} Box */
/** @typedef {import('../client/stele.js').Letter} Letter */
/** @typedef {Awaited<ReturnType<typeof fetchOutcome>>} Outcome */

const status = byId('result-status');
const marking = byId('show-marked', HTMLInputElement);

/** @type {(Outcome & {comparison: ReturnType<createComparison>})[]} */
let shown = [];

/**
 * @param {import('../state/work.js').Run} run
 * @param {AbortSignal} signal
 */
async function fetchOutcome(run, signal) {
  /** @type {import('../client/stele.js').Job} */
  const job = await getJson(`/v1/jobs/${run.job}`, signal);
  const [image, result, marked] = await Promise.all(
    ['image', 'result', 'marked'].map((role) => measure(fileOf(job, role), signal)),
  );
  const report = await reportOf(job.links.self, signal);
  return { job, report, request: run.request, pictures: { image, result, marked } };
}

/**
 * @param {Box} box
 * @returns {Box}
 */
function withContext([x, y, width, height]) {
  const margin = Math.min(width, height) * 1.5;
  return [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
}

/** The boxes of the drawn letters that only one of two readings has. */
function disputedBoxes() {
  const drawn = shown.map(({ report }) => report.letters.filter(({ source }) => source));
  const alone = drawn.flatMap((own, i) => {
    const others = new Set(drawn[1 - i].map(nameOf));
    return own.filter((letter) => !others.has(nameOf(letter)));
  });
  return alone.flatMap(({ box }) => (box ? [box] : []));
}

function frameViews() {
  const [{ comparison, report }] = shown;
  const { map } = comparison;
  if (shown.length > 1) {
    linkViews(shown.map((each) => each.comparison.map));
    const disputed = disputedBoxes();
    if (disputed.length) fit(map, withContext(around(disputed)));
    for (const each of shown) each.comparison.slide(0.06);
    return;
  }
  // As the user left the picture, with the divider where it hides nothing that was restored.
  const editor = editorMap();
  if (editor) map.setView(editor.getCenter(), editor.getZoom(), { animate: false });
  const lefts = report.regions.map(({ box }) => boundsOf(box).getSouthWest());
  const first = Math.min(...lefts.map((place) => map.latLngToContainerPoint(place).x));
  comparison.slide(Math.min(Math.max(first / map.getSize().x - 0.03, 0.08), 0.5));
}

function showDetails() {
  const outcome = shown[work.reading] ?? shown[0];
  if (!outcome) return;
  const { comparison, report, pictures } = outcome;
  const variant = shown.length > 1 ? `-${'ab'[work.reading]}` : '';
  showAccount(outcome, variant, (letter) => {
    const { box, source } = letter;
    comparison.linkLetters(report.letters, letter);
    if (!box) return;
    const both = source?.name === pictures.image.name ? [box, source.box] : [box];
    fit(comparison.map, around(both.map(withContext)));
  });
}

/** @param {Outcome[]} outcomes */
function showOutcomes(outcomes) {
  for (const { comparison } of shown) comparison.map.remove();
  const frames = outcomes.map((_, i) => {
    const title = outcomes.length > 1 && html('h2', { class: 'floating title' }, readingName(i));
    return html('div', { class: 'frame' }, title);
  });
  fill(byId('comparisons'), frames);
  shown = outcomes.map((outcome, i) => {
    const comparison = createComparison(frames[i], outcome.pictures, (e) => complain(status, e));
    comparison.showMarked(marking.checked);
    comparison.linkLetters(outcome.report.letters);
    return { ...outcome, comparison };
  });
  byId('account').hidden = byId('download').hidden = !shown.length;
  byId('result-tabs').hidden = shown.length < 2;
  if (shown.length) frameViews();
  showDetails();
}

/**
 * Lets the user carry on from a job that was not made here.
 * @param {import('../client/stele.js').Job} job
 * @param {AbortSignal} signal
 */
async function adoptMask({ links }, signal) {
  const mark = await maskMark(await (await get(links.mask, signal)).blob());
  if (!signal.aborted) addMark(mark);
}

function loadRuns() {
  stop(status);
  showOutcomes([]);
  marking.checked = true;
  byId('mode-result', HTMLButtonElement).disabled = !work.runs.length;
  if (!work.runs.length) return;
  attempt(status, 'Fetching the result', async ({ signal }) => {
    showOutcomes(await Promise.all(work.runs.map((run) => fetchOutcome(run, signal))));
    if (work.mode === 'result') byId('verdict').focus();
    if (!work.marks.length && !work.past.length) await adoptMask(shown[0].job, signal);
  });
}

export function startResult() {
  byId('mode-edit').onclick = byId('correct').onclick = () => change({ mode: 'edit' });
  byId('mode-result').onclick = () => change({ mode: 'result' });
  marking.onchange = () => shown.forEach((each) => each.comparison.showMarked(marking.checked));
  watch(['mode'], () => {
    document.body.dataset.mode = work.mode;
    for (const mode of ['edit', 'result']) {
      byId(`mode-${mode}`).setAttribute('aria-pressed', `${mode === work.mode}`);
    }
  });
  watch(['runs'], loadRuns);
  watch(['reading'], showDetails);
}
