// Digests that tell changed or damaged text from the original. They are no defence against a forger.
// Loading `node:crypto` would cost a small run more than all its hashing does.

/** Most texts are short, and a buffer of their own would cost more than their hashing. */
const SCRATCH = Buffer.allocUnsafeSlow(3 * 4096);
const SCRATCH_VIEW = viewOf(SCRATCH);

/** 64 bits, as a word that can be part of a file's name. */
export function digest(text: string): string {
  return ofText(text, asWord);
}

export function digestOf(bytes: Uint8Array): string {
  return mix(viewOf(bytes), bytes.length, asWord);
}

/** 53 bits, which a number holds exactly. */
export function hash(content: string | Float64Array): number {
  return typeof content === "string" ? ofText(content, asNumber) : mix(viewOf(content), content.byteLength, asNumber);
}

function ofText<T>(text: string, join: (a: number, b: number) => T): T {
  if (3 * text.length <= SCRATCH.length) return mix(SCRATCH_VIEW, SCRATCH.write(text), join);
  const bytes = Buffer.from(text);
  return mix(viewOf(bytes), bytes.length, join);
}

function mix<T>(view: DataView, length: number, join: (a: number, b: number) => T): T {
  const whole = length - 3;
  let a = 0x811c9dc5 ^ length;
  let b = 0x2545f491;
  for (let at = 0; at < length; at += at < whole ? 4 : 1) {
    const word = at < whole ? view.getInt32(at, true) : view.getUint8(at);
    a = Math.imul(a ^ (a >>> 15) ^ word, 0x2c1b3c6d);
    b = Math.imul(((b << 13) | (b >>> 19)) ^ word, 0x5bd1e995);
  }
  return join(a >>> 0, b >>> 0);
}

function viewOf({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

function asWord(a: number, b: number): string {
  return `${a.toString(36)}-${b.toString(36)}`;
}

function asNumber(a: number, b: number): number {
  return a * 2 ** 21 + (b >>> 11);
}
