// Writes a PNG of one bit a pixel. A canvas could, but tablets allow none of a master's size.

/** @param {Uint8Array} bytes */
function crc(bytes) {
  let sum = ~0;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum;
}

/** @param {number} number */
function bigEndian(number) {
  return Uint8Array.of(number >> 24, number >> 16, number >> 8, number);
}

/**
 * @param {string} type
 * @param {Iterable<number>} data
 */
function chunk(type, data) {
  const body = Uint8Array.from([...new TextEncoder().encode(type), ...data]);
  return new Blob([bigEndian(body.length - type.length), body, bigEndian(crc(body))]);
}

export class Bitmap {
  /**
   * All black.
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    // Each row begins with its filter, which is 0 for none.
    this.stride = 1 + Math.ceil(width / 8);
    this.rows = new Uint8Array(this.stride * height);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  whiten(x, y) {
    this.rows[y * this.stride + 1 + (x >> 3)] |= 0x80 >> (x & 7);
  }

  async png() {
    const deflated = new Blob([this.rows]).stream().pipeThrough(new CompressionStream('deflate'));
    return new Blob([
      Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a),
      chunk('IHDR', [...bigEndian(this.width), ...bigEndian(this.height), 1, 0, 0, 0, 0]),
      chunk('IDAT', new Uint8Array(await new Response(deflated).arrayBuffer())),
      chunk('IEND', []),
    ]);
  }
}
