// JSON Schema in words and tables.
import { html, table } from '../dom.js';

/** @typedef {import('../dom.js').Child} Child */

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string | string[]} [type]
 * @property {string} [format]
 * @property {string} [description]
 * @property {unknown[]} [enum]
 * @property {unknown} [const]
 * @property {unknown} [default]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {Schema} [items]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [allOf]
 * @property {string[]} [required]
 * @property {Record<string, Schema>} [properties]
 */

/**
 * A description, whose `code` is the only Markdown that the contract uses.
 * @param {string} [text]
 */
export function prose(text = '') {
  const parts = text.split('`').map((part, i) => (i % 2 ? html('code', {}, part) : part));
  return html('p', {}, ...parts);
}

/**
 * @param {Child[]} parts
 * @param {string} between
 */
function joined(parts, between) {
  return html('span', {}, ...parts.flatMap((part, i) => (i ? [between, part] : [part])));
}

/** @param {unknown} value */
const literal = (value) => html('code', {}, `${value}`);

/**
 * What kind of value it is, in a phrase.
 * @param {Schema} schema
 * @returns {Node}
 */
export function typeOf(schema) {
  const { $ref, items, allOf, minimum, maximum } = schema;
  const choices = schema.oneOf ?? schema.anyOf;
  const name = $ref?.split('/').pop();
  if (name) return html('a', { href: `#${name}` }, name);
  if (choices) return joined(choices.map(typeOf), ' or ');
  if (allOf) return joined(allOf.filter((part) => part.$ref).map(typeOf), ' with ');
  if (schema.enum) return joined(schema.enum.map(literal), ', ');
  if ('const' in schema) return literal(schema.const);
  if (items) return html('span', {}, 'array of ', typeOf(items));
  const type = schema.format === 'binary' ? 'file' : [schema.type ?? 'any'].flat().join(' or ');
  const from = minimum === undefined ? '' : ` from ${minimum}`;
  const to = maximum === undefined ? '' : ` up to ${maximum}`;
  return html('span', {}, `${type}${from}${to}`);
}

/**
 * A row for a member or a parameter.
 * @param {string} name
 * @param {Schema} schema
 * @param {boolean} [required]
 * @returns {Child[]}
 */
export function row(name, schema, required) {
  const meaning = prose(schema.description);
  if ('default' in schema) meaning.append(html('small', {}, ' Default: ', literal(schema.default)));
  const head = html('span', {}, literal(name), required && html('small', {}, ' required'));
  return [head, typeOf(schema), meaning];
}

/**
 * @param {Schema} schema
 * @param {string} prefix
 * @returns {Child[][]} A row for each member, and for those of the objects within.
 */
function rows(schema, prefix) {
  const own = Object.entries(schema.properties ?? {}).flatMap(([name, member]) => [
    row(`${prefix}${name}`, member, schema.required?.includes(name)),
    ...rows(member.items ?? member, `${prefix}${name}${member.items ? '[]' : ''}.`),
  ]);
  const parts = schema.oneOf ?? schema.anyOf ?? schema.allOf ?? [];
  return [...own, ...parts.flatMap((part) => rows(part, prefix))];
}

/** @param {Schema} schema */
export function members(schema) {
  const all = rows(schema, '');
  return all.length ? table(['Member', 'Value', 'Meaning'], all) : null;
}
