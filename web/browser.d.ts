// What browsers have that Debian's TypeScript does not yet know.

declare var CompressionStream: new (format: 'deflate') => TransformStream<Uint8Array, Uint8Array>;
