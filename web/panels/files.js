// The two ways in which files arrive: chosen, and dropped.
import { byId } from '../dom.js';

/**
 * Makes the button `id` stand for the hidden file input `id`-file.
 * @param {string} id
 * @param {(file: File) => unknown} take
 */
export function onChoose(id, take) {
  const input = byId(`${id}-file`, HTMLInputElement);
  byId(id).onclick = () => input.click();
  input.onchange = () => {
    for (const file of [...(input.files ?? [])]) take(file);
    input.value = ''; // Or the same file could not be chosen again.
  };
}

/**
 * @param {HTMLElement} target The innermost one gets the files.
 * @param {(files: File[]) => unknown} take
 */
export function onDrop(target, take) {
  /** @type {(event: DragEvent, over: boolean) => boolean} */
  const claim = (event, over) => {
    if (!event.dataTransfer?.types.includes('Files')) return false;
    event.preventDefault();
    event.stopPropagation();
    target.classList.toggle('dropping', over);
    return true;
  };
  target.addEventListener('dragover', (event) => claim(event, true));
  target.addEventListener('dragleave', (event) => claim(event, false));
  target.addEventListener('drop', (event) => {
    if (claim(event, false)) take([...(event.dataTransfer?.files ?? [])]);
  });
}
