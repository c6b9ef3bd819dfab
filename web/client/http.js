// Requests to the service: its key, and its errors.

/** An RFC 9457 problem from the service, or a failure of the page's own in the same shape. */
export class Problem extends Error {
  /** @param {{detail: string, input?: string, status?: number}} problem */
  constructor({ detail, input, status }) {
    super(detail);
    /** The input or option at fault. */
    this.input = input;
    this.status = status;
  }
}

export const key = {
  value: '',
  /** Called on a 401. Resolves to whether the user has set `value` anew. */
  ask: async () => false,
};

const UNREACHABLE = 'The service cannot be reached. Your work is kept: try again when it is back.';

/** @returns {Record<string, string>} */
function authorization() {
  return key.value ? { Authorization: `Bearer ${key.value}` } : {};
}

/**
 * Repeats `send` for as long as it wants a key and the user gives one.
 * @param {() => Promise<Response>} send
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>} Always a success.
 */
async function succeed(send, signal) {
  const keyUsed = key.value;
  const response = await send().catch((error) => {
    throw signal?.aborted ? error : new Problem({ detail: UNREACHABLE, status: 503 });
  });
  if (response.ok) return response;
  if (response.status === 401 && (key.value !== keyUsed || (await key.ask()))) {
    return succeed(send, signal);
  }
  // A proxy's error page is not JSON.
  const problem = await response.json().catch(() => ({}));
  const { status } = response;
  throw new Problem({ detail: `The service answered ${status}.`, status, ...problem });
}

/**
 * @param {string} path
 * @param {AbortSignal} [signal]
 */
export function get(path, signal) {
  return succeed(() => fetch(path, { headers: authorization(), signal }), signal);
}

/**
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function getJson(path, signal) {
  return (await get(path, signal)).json();
}

/**
 * @param {string} path
 * @param {object} [json]
 * @param {AbortSignal} [signal]
 */
export function post(path, json, signal) {
  const body = json && JSON.stringify(json);
  const headers = () => ({ ...authorization(), 'Content-Type': 'application/json' });
  return succeed(() => fetch(path, { method: 'POST', headers: headers(), body, signal }), signal);
}

/**
 * Posts a file as it is. XMLHttpRequest, since fetch does not tell how much has been sent.
 * @param {string} path
 * @param {Blob} file
 * @param {AbortSignal} signal
 * @param {(share: number) => void} [tell]
 */
export function postFile(path, file, signal, tell) {
  /** @returns {Promise<Response>} */
  const send = () =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const request = new XMLHttpRequest();
      request.open('POST', path);
      const headers = { ...authorization(), 'Content-Type': 'application/octet-stream' };
      for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
      request.upload.onprogress = ({ loaded, total }) => tell?.(loaded / total);
      request.onload = () => resolve(new Response(request.response, { status: request.status }));
      request.onerror = request.onabort = reject;
      signal.addEventListener('abort', () => request.abort());
      request.send(file);
    });
  return succeed(send, signal);
}
