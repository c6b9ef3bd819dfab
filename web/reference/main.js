// The API reference, made from the contract each time that it is opened.
import { getJson } from '../client/http.js';
import { byId, fill, html, table } from '../dom.js';
import { members, prose, row, typeOf } from './schema.js';

/** @typedef {import('./schema.js').Schema} Schema */
/** @typedef {Record<string, {schema?: Schema}>} Content */
/** @typedef {{description?: string, content?: Content, headers?: object}} Message */

const contract = await getJson('/openapi.json');

/**
 * @param {any} node
 * @returns {any} What it refers to, or else itself.
 */
function resolved(node) {
  /** @type {string[] | undefined} */
  const path = node.$ref?.split('/').slice(1);
  return path?.reduce((parent, name) => parent[name], contract) ?? node;
}

/** @param {Message} message A request's body, or a response. */
function describe({ description, content = {}, headers = {} }) {
  const bodies = Object.entries(content).map(([type, { schema }]) => {
    const needed = schema?.allOf?.flatMap(({ required = [] }) => required).join(', ');
    const shape = schema && html('span', {}, ' ', typeOf(schema), needed && `. Needs ${needed}.`);
    return html('div', {}, html('code', {}, type), shape, schema && members(schema));
  });
  const fields = Object.entries(headers).map(([name, header]) =>
    prose(`\`${name}\`: ${resolved(header).description ?? ''}`),
  );
  return html('div', { class: 'message' }, prose(description), ...fields, ...bodies);
}

/**
 * @param {string} method
 * @param {string} path
 */
function signature(method, path) {
  return [html('b', { class: `method ${method}` }, method.toUpperCase()), html('code', {}, path)];
}

/** @param {{path: string, method: string, item: any, operation: any}} route */
function routeSection({ path, method, item, operation }) {
  const parameters = [...(item.parameters ?? []), ...(operation.parameters ?? [])]
    .map(resolved)
    .map(({ name, schema, description, required, in: place }) => {
      const [head, ...rest] = row(name, { description, ...schema }, required);
      return [head, place, ...rest];
    });
  const body = operation.requestBody;
  const responses = Object.entries(operation.responses).map(([status, response]) => [
    status === 'default' ? 'Else' : status,
    describe(resolved(response)),
  ]);
  return html(
    'section',
    { id: operation.operationId },
    html('h3', {}, ...signature(method, path)),
    html('p', { class: 'summary' }, operation.summary),
    prose(operation.description),
    parameters.length > 0 && table(['Parameter', 'In', 'Value', 'Meaning'], parameters),
    body && table(['Sends', ''], [['Body', describe(resolved(body))]]),
    table(['Answers', ''], responses),
  );
}

/** @param {[string, Schema]} entry */
function schemaSection([name, schema]) {
  const type = !schema.properties && html('p', {}, typeOf(schema));
  const title = html('h3', {}, name);
  return html('section', { id: name }, title, prose(schema.description), type, members(schema));
}

const routes = Object.entries(contract.paths).flatMap(([path, item]) =>
  Object.entries(item)
    .filter(([, operation]) => operation.responses)
    .map(([method, operation]) => ({ path, method, item, operation })),
);
const schemas = Object.entries(contract.components.schemas);

fill(byId('contents'), [
  ...routes.map(({ method, path, operation: { operationId, summary } }) =>
    html('a', { href: `#${operationId}`, title: summary }, ...signature(method, path)),
  ),
  html('h2', {}, 'Documents'),
  ...schemas.map(([name]) => html('a', { href: `#${name}` }, name)),
]);
fill(byId('reference'), [
  html('h2', {}, contract.info.summary),
  prose(`Version ${contract.info.version}. ${contract.info.description}`),
  ...routes.map(routeSection),
  html('h2', {}, 'Documents'),
  ...schemas.map(schemaSection),
]);
document.getElementById(location.hash.slice(1))?.scrollIntoView();
