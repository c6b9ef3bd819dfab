// What outlasts a reload: the work on each picture, in IndexedDB, under the picture's hash.

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function settled(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

const opening = indexedDB.open('stele');
opening.onupgradeneeded = () => opening.result.createObjectStore('work');
const database = settled(opening);

/**
 * @param {string} hash
 * @param {object} work
 */
export async function save(hash, work) {
  // Each tab returns to its own picture, and a new tab to the latest of any.
  sessionStorage.setItem('picture', hash);
  localStorage.setItem('picture', hash);
  const transaction = (await database).transaction('work', 'readwrite');
  const saved = settled(transaction.objectStore('work').put(work, hash));
  transaction.commit();
  await saved;
}

/**
 * @param {string} hash
 * @returns {Promise<object | undefined>}
 */
export async function load(hash) {
  return settled((await database).transaction('work').objectStore('work').get(hash));
}

export function lastPicture() {
  return sessionStorage.getItem('picture') ?? localStorage.getItem('picture');
}
