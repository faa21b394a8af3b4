import { isObject, type JsonObject, stringify, valueAt } from "../base/json.ts";
import { asWritten } from "../model/unknown.ts";

export const ANNOTATIONS_LIMIT = 256 * 1024;
export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** The size of the annotations once client-side apply has added its copy of the object, when that is too much. */
export function oversizeForApply(sent: JsonObject): number | undefined {
  const metadata = isObject(sent.metadata) ? sent.metadata : {};
  const written = valueAt(sent, ["metadata", "annotations"]);
  const others = Object.entries(isObject(written) ? written : {}).filter(([key]) => key !== LAST_APPLIED);
  const copy = stringify({ ...sent, metadata: { ...metadata, annotations: Object.fromEntries(others) } });
  // Six bytes a character, and each character in two annotations, is the worst that can happen.
  if (copy.length * 12 < ANNOTATIONS_LIMIT) return undefined;
  // Go writes `<`, `>` and `&` as six-byte escapes. Ciphertext says little about the size of what it hides.
  const plain = asWritten(copy)
    .replace(/ENC\[[^\]]*\]/g, "")
    .replace(/[<>&]/g, "\\u0000");
  const own = others.flat().filter((part) => typeof part === "string");
  const size = Buffer.byteLength(`${LAST_APPLIED}${plain}\n${own.join("")}`);
  return size > ANNOTATIONS_LIMIT ? size : undefined;
}
