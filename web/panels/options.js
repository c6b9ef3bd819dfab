// The options, as a form made from the contract, and the truth to measure a result against.
import { getJson } from '../client/http.js';
import { byId, fill, html } from '../dom.js';
import { change, watch, work } from '../state/work.js';
import { onChoose } from './files.js';
import { uploadPicture } from './picture.js';
import { attempt, clearNotes } from './status.js';

/** @typedef {import('../reference/schema.js').Schema} Schema */

const FIRST = ['method', 'damage', 'erasures', 'lines', 'format', 'identifier', 'citation', 'note'];
/** The page has its own way to this. */
const LEFT_OUT = 'mask_from';

/** @param {Schema} schema */
function control(schema) {
  const choices = schema.type === 'boolean' ? [false, true] : schema.enum;
  const initial = schema.default === undefined ? '' : `${schema.default}`;
  if (!choices) return html('input', { type: 'text', placeholder: initial });
  const others = choices.map(String).filter((choice) => choice !== initial);
  const options = others.map((choice) => new Option(choice, choice));
  return html('select', {}, new Option(initial || 'automatic', ''), ...options);
}

/**
 * @param {string} name
 * @param {Schema} schema
 */
function field(name, schema) {
  const input = control(schema);
  const status = html('div', { class: 'status', 'data-inputs': name });
  input.id = `option-${name}`;
  input.setAttribute('aria-describedby', `about-${name}`);
  input.oninput = () => {
    clearNotes(status);
    change({ options: { ...work.options, [name]: input.value } });
  };
  watch(['picture'], () => (input.value = work.options[name] ?? ''));
  return html(
    'div',
    { class: 'option' },
    html('label', { for: input.id }, name.replaceAll('_', ' ')),
    input,
    html('small', { id: `about-${name}` }, schema.description),
    status,
  );
}

/** @param {File} file */
function setReference(file) {
  attempt(byId('reference-status'), `Sending ${file.name}`, async (activity) => {
    change({ reference: await uploadPicture(file, file.name, activity) });
  });
}

export async function startOptions() {
  onChoose('reference', setReference);
  byId('remove-reference').onclick = () => change({ reference: null });
  watch(['reference'], () => {
    byId('reference').textContent = work.reference?.name ?? 'Choose…';
    byId('remove-reference').hidden = !work.reference;
  });
  watch(['options'], () => {
    const changed = Object.values(work.options).filter(Boolean).length;
    byId('options-changed').textContent = changed ? `${changed} set` : '';
  });

  /** @type {Record<string, Schema>} */
  const schemas = (await getJson('/openapi.json')).components.schemas.Options.properties;
  const rest = Object.keys(schemas).filter((name) => ![...FIRST, LEFT_OUT].includes(name));
  const fields = (/** @type {string[]} */ names) => names.map((name) => field(name, schemas[name]));
  fill(byId('first-options'), fields(FIRST));
  fill(byId('other-options'), fields(rest));
}
