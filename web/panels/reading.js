// The reading's text, a second one to compare with it, and finding their letters.
import { align, input, upload } from '../client/stele.js';
import { byId, counted } from '../dom.js';
import { noteReport, pinSeen } from '../state/letters.js';
import { requestFor, uploadMask } from '../state/request.js';
import { change, changeReading, watch, work } from '../state/work.js';
import { onChoose, onDrop } from './files.js';
import { attempt, clearNotes, say, stop } from './status.js';

const status = byId('reading-status');
const field = byId('reading', HTMLTextAreaElement);
/** @type {NodeListOf<HTMLButtonElement>} The result's panel has a pair too. */
const tabs = document.querySelectorAll('.reading-tab');

/** @param {File} [boxes] COCO letter boxes, which take the place of the user's corrections. */
function findLetters(boxes) {
  stop(status);
  attempt(status, 'Finding the letters', async ({ signal }) => {
    const index = work.reading;
    const reading = work.readings[index];
    const request = requestFor(reading, await uploadMask(signal));
    if (boxes) request.letters = input(await upload(boxes, boxes.name, signal));
    const report = await align(request, signal);
    noteReport(index, reading.text, report);
    if (boxes) pinSeen(index);
    const placed = report.letters.filter(({ box }) => box).length;
    say(status, `Placed ${placed} of ${counted(report.letters.length, 'letter')}.`);
    for (const { detail, needs_review } of report.warnings) {
      if (needs_review) say(status, detail, 'warning');
    }
  });
}

/** @param {string} text */
function setText(text) {
  clearNotes(status);
  // With the line ends that the field would give it.
  changeReading({ text: text.replace(/\r\n?/g, '\n'), lines: [], letters: [] });
}

/** @param {File} file */
export async function openEdition(file) {
  try {
    setText(new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer()));
  } catch {
    say(status, `“${file.name}” is not text in UTF-8. Save it as that, or paste it.`, 'problem');
    return;
  }
  change({ mode: 'edit' });
  findLetters();
}

/** @param {File} file An edition, or letter boxes for the one that is shown. */
function openFile(file) {
  if (!/\.json$/i.test(file.name)) openEdition(file);
  else if (work.readings[work.reading].text.trim()) findLetters(file);
  else say(status, 'Give the reading first, and then its letter boxes.', 'problem');
}

function addReading() {
  change({ readings: [work.readings[0], work.readings[0]], reading: 1 });
  field.focus();
}

function removeReading() {
  change({ readings: work.readings.filter((_, i) => i !== work.reading), reading: 0 });
  field.focus();
}

/** An EpiDoc file's text comes after pages of header. */
function scrollToEdition() {
  const lines = field.value.split('\n');
  const first = lines.findIndex((line) => line.includes('type="edition"'));
  field.scrollTop = (field.scrollHeight * first) / lines.length;
}

function showReading() {
  const { text } = work.readings[work.reading];
  field.classList.toggle('xml', /^\s*<[?!a-zA-Z][^]*<\//.test(text));
  if (field.value !== text) {
    field.value = text;
    scrollToEdition();
  }
  byId('find-letters', HTMLButtonElement).disabled = !text.trim();
  byId('add-reading').hidden = work.readings.length > 1 || !text.trim();
  byId('reading-tabs').hidden = work.readings.length < 2;
  for (const tab of tabs) tab.setAttribute('aria-pressed', `${Number(tab.value) === work.reading}`);
}

export function startReading() {
  for (const tab of tabs) tab.onclick = () => change({ reading: Number(tab.value) });
  byId('remove-reading').onclick = removeReading;
  field.oninput = () => setText(field.value);
  byId('find-letters').onclick = () => {
    change({ tool: 'move' });
    findLetters();
  };
  byId('add-reading').onclick = addReading;
  onChoose('edition', openFile);
  onDrop(byId('reading-section'), ([file]) => openFile(file));
  watch(['readings', 'reading'], showReading);
}
