import { asWritten, isUnknown } from "../model/unknown.ts";
import type { RefersEntry } from "./entry.ts";

/** Anything else is a template, a pattern or a provider's own notation. */
export const NAME = /^(?!\.+$)[\w.:-]+$/;

const HOST = /^([a-z\d-]+)(?:\.([a-z\d-]+)\.svc(?:\.cluster\.local)?\.?)?$/;
const ADDRESS =
  /(?<![\w.*}$)-])([a-z][a-z\d-]{0,62})\.([a-z\d][a-z\d-]{0,62})\.svc(?:\.cluster\.local\.?)?(?::(\d{1,5}))?(?![\w.$-])/g;
const COMMENT = /^[ \t]*(?:#|\/\/).*/gm;
const MOST_ADDRESSES = 50;

interface Named {
  readonly name: string;
  readonly namespace?: string;
  readonly port?: string;
}

/** What a string names, in one of the forms that references take. */
export function namesIn(text: string, form: RefersEntry["form"]): Named[] {
  if (form === "text") {
    const addresses = new Map<string, Named>();
    for (const [whole, name = "", namespace, port] of asWritten(text).replace(COMMENT, "").matchAll(ADDRESS)) {
      if (addresses.size < MOST_ADDRESSES) addresses.set(whole, { name, namespace, port });
    }
    return [...addresses.values()];
  }
  if (isUnknown(text)) return [{ name: text }];
  if (form === "host") {
    const [, name, namespace] = HOST.exec(text) ?? [];
    return name === undefined ? [] : [{ name, namespace }];
  }
  const [name = "", namespace, more] = form === "path" ? text.split("/").reverse() : [text];
  return NAME.test(name) && more === undefined ? [{ name, namespace: namespace === "." ? undefined : namespace }] : [];
}
