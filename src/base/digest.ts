// Digests that tell changed or damaged text from the original. They are no defence against a forger.
// Loading `node:crypto` would cost a small run more than all its hashing does.

/** Most texts are short, and a buffer of their own would cost more than their hashing. */
const SCRATCH = Buffer.allocUnsafeSlow(3 * 4096);
const SCRATCH_VIEW = viewOf(SCRATCH);
const HALVES = new Int32Array(2);
/** Node 20 optimises a loop that has never ended, and then gives that code up at the end of every later call. */
const CHUNK = 1024;

/** 64 bits, as a word that can be part of a file's name. */
export function digest(text: string): string {
  mixText(text);
  return asWord();
}

export function digestOf(bytes: Uint8Array): string {
  mix(viewOf(bytes), bytes.length);
  return asWord();
}

/** 53 bits, which a number holds exactly. */
export function hash(content: string | Float64Array): number {
  if (typeof content === "string") mixText(content);
  else mix(viewOf(content), content.byteLength);
  return half(0) * 2 ** 21 + (half(1) >>> 11);
}

function mixText(text: string): void {
  const isShort = 3 * text.length <= SCRATCH.length;
  const view = isShort ? SCRATCH_VIEW : viewOf(Buffer.from(text));
  mix(view, isShort ? SCRATCH.write(text) : view.byteLength);
}

function mix(view: DataView, length: number): void {
  HALVES[0] = 0x811c9dc5 ^ length;
  HALVES[1] = 0x2545f491;
  for (let at = 0; at < length; at += CHUNK) mixChunk(view, at, Math.min(at + CHUNK, length));
}

function mixChunk(view: DataView, start: number, end: number): void {
  const whole = end - 3;
  let a = HALVES[0] as number;
  let b = HALVES[1] as number;
  for (let at = start; at < end; at += at < whole ? 4 : 1) {
    const word = at < whole ? view.getInt32(at, true) : view.getUint8(at);
    a = Math.imul(a ^ (a >>> 15) ^ word, 0x2c1b3c6d);
    b = Math.imul(((b << 13) | (b >>> 19)) ^ word, 0x5bd1e995);
  }
  HALVES[0] = a;
  HALVES[1] = b;
}

function viewOf({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

function half(index: 0 | 1): number {
  return (HALVES[index] as number) >>> 0;
}

function asWord(): string {
  return `${half(0).toString(36)}-${half(1).toString(36)}`;
}
