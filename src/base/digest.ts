// 64-bit digests that tell changed or damaged text from the original. They are no defence against a forger.
// Loading `node:crypto` would cost a small run more than all its hashing does.

export function digest(text: string): string {
  return digestOf(Buffer.from(text));
}

export function digestOf(bytes: Uint8Array): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const whole = bytes.length - 3;
  let a = 0x811c9dc5 ^ bytes.length;
  let b = 0x2545f491;
  for (let at = 0; at < bytes.length; at += at < whole ? 4 : 1) {
    const word = at < whole ? view.getInt32(at, true) : view.getUint8(at);
    a = Math.imul(a ^ (a >>> 15) ^ word, 0x2c1b3c6d);
    b = Math.imul(((b << 13) | (b >>> 19)) ^ word, 0x5bd1e995);
  }
  return `${(a >>> 0).toString(36)}-${(b >>> 0).toString(36)}`;
}
