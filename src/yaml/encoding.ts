import { isAscii, isUtf8, transcode } from "node:buffer";
import type { Encoding } from "../model/tree.ts";

export type { Encoding };

const BOM = "\uFEFF";
const TAB = 9;
const SAMPLE = 1024;
const HUGE = 96 * 1024 * 1024;

/** kubectl goes by the byte order mark, and takes everything else for UTF-8. */
export function decodeText(bytes: Uint8Array): { text: string; encoding: Encoding } | { problem: string } {
  const buffer = Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (buffer[0] === 0xff && buffer[1] === 0xfe) return decodeUtf16(buffer, "utf-16le");
  if (buffer[0] === 0xfe && buffer[1] === 0xff) return decodeUtf16(buffer, "utf-16be");
  const marked = buffer[0] === 0xef && buffer[1] === 0xbb && buffer[2] === 0xbf;
  const text = decodeUtf8(marked ? buffer.subarray(3) : buffer);
  const zero = text.indexOf("\0");
  if (zero >= 0 && zero < SAMPLE) return { problem: whyNotText(text.slice(0, SAMPLE)) };
  if (!text.includes("\uFFFD") || isUtf8(buffer)) return { text, encoding: marked ? "utf-8-bom" : "utf-8" };
  const isBinary = buffer.subarray(0, SAMPLE).some((byte) => byte < TAB);
  return isBinary ? { problem: "the file is not text: it holds control bytes" } : { text, encoding: "damaged" };
}

/** Node keeps a long string outside the heap unless it decodes UTF-8, and one `€` doubles a string's size. */
function decodeUtf8(buffer: Buffer): string {
  if (buffer.length < HUGE || !isUtf8(buffer)) return buffer.toString("utf8");
  return isAscii(buffer) ? buffer.toString("latin1") : transcode(buffer, "utf8", "utf16le").toString("utf16le");
}

function decodeUtf16(buffer: Buffer, encoding: Encoding): ReturnType<typeof decodeText> {
  const units = Buffer.from(buffer.subarray(2, buffer.length - (buffer.length % 2)));
  const text = (encoding === "utf-16be" ? units.swap16() : units).toString("utf16le");
  if (text.startsWith("\0")) return { problem: "the file is UTF-32, which kubectl cannot read; save it as UTF-8" };
  return { text, encoding: buffer.length % 2 === 0 ? encoding : "damaged" };
}

function whyNotText(sample: string): string {
  const visible = sample.replaceAll("\0", "");
  const wide = visible.length * 5 > sample.length && visible.length * 3 < sample.length * 2;
  return wide && /^[\s -~]{4}/.test(visible)
    ? "the file looks like UTF-16 without a byte order mark, which kubectl cannot read; save it as UTF-8"
    : "the file is not text: it holds zero bytes";
}

export function encodeText(text: string, encoding: Encoding): Uint8Array {
  if (encoding === "utf-16le") return Buffer.from(BOM + text, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(BOM + text, "utf16le").swap16();
  return Buffer.from(encoding === "utf-8-bom" ? BOM + text : text);
}
