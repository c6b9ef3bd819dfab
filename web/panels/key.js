// Asks for a key when the service wants one.
import { key } from '../client/http.js';
import { byId } from '../dom.js';

const dialog = byId('key-dialog', HTMLDialogElement);
const field = byId('key', HTMLInputElement);
const remember = byId('key-remember', HTMLInputElement);

/** @type {Promise<boolean> | undefined} Many requests may be waiting for the one answer. */
let asking;

/** @param {string} value */
function useKey(value) {
  key.value = value;
  byId('forget-key').hidden = !value;
}

async function askOnce() {
  byId('key-refused').hidden = !key.value;
  field.value = dialog.returnValue = '';
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  asking = undefined;
  if (!dialog.returnValue) return false;
  useKey(field.value.trim());
  (remember.checked ? localStorage : sessionStorage).setItem('key', key.value);
  (remember.checked ? sessionStorage : localStorage).removeItem('key');
  return true;
}

export function startKey() {
  useKey(sessionStorage.getItem('key') ?? localStorage.getItem('key') ?? '');
  key.ask = () => (asking = asking ?? askOnce());
  byId('key-cancel').onclick = () => dialog.close();
  byId('forget-key').onclick = () => {
    // The open picture is the key's, and so is forgotten with it. Its work is kept.
    for (const storage of [sessionStorage, localStorage]) storage.clear();
    location.reload();
  };
}
