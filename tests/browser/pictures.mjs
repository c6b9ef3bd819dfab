// Pictures made and read by the browser, whose decoders owe nothing to Stele's.

export const WIDTH = 640;
export const HEIGHT = 170;

// An APP1 segment: its length, "Exif", a TIFF header, and one tag.
const ORIENTATION_6 =
  'ffe1 0022 457869660000 4d4d002a00000008 0001 0112 0003 00000001 00060000 00000000';

/** The last two lines of the undamaged sample. `turned` stores it on its side, as cameras do. */
export async function stone(tab, { turned = false, shift = 0 } = {}) {
  const draw = async (width, height, turned, shift) => {
    const sample = await createImageBitmap(await (await fetch('/web/sample/truth.png')).blob());
    const canvas = new OffscreenCanvas(...(turned ? [height, width] : [width, height]));
    const context = canvas.getContext('2d', { alpha: false });
    if (turned) context.setTransform(0, -1, 1, 0, 0, width);
    context.drawImage(sample, -130 - shift, -370);
    const type = turned ? 'image/jpeg' : 'image/png';
    const file = await canvas.convertToBlob({ type, quality: 1 });
    return [...new Uint8Array(await file.arrayBuffer())];
  };
  const bytes = Buffer.from(await tab.run(draw, WIDTH, HEIGHT, turned, shift));
  if (!turned) return bytes;
  const exif = Buffer.from(ORIENTATION_6.replaceAll(' ', ''), 'hex');
  return Buffer.concat([bytes.subarray(0, 2), exif, bytes.subarray(2)]);
}

/** The x and y of each pixel in which two files differ, as they are displayed. */
export function differences(tab, ...files) {
  const compare = async (...encoded) => {
    const decode = async (base64) => {
      const file = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
      const image = await createImageBitmap(file, { colorSpaceConversion: 'none' });
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      return { width: image.width, pixels: new Uint32Array(data.buffer) };
    };
    const [a, b] = await Promise.all(encoded.map(decode));
    if (a.width !== b.width || a.pixels.length !== b.pixels.length) throw new Error('Other size.');
    const changed = [...a.pixels.keys()].filter((i) => a.pixels[i] !== b.pixels[i]);
    return changed.map((i) => [i % a.width, Math.floor(i / a.width)]);
  };
  return tab.run(compare, ...files.map((bytes) => bytes.toString('base64')));
}
