import { child, formatPath, isObject, valueAt } from "../base/json.ts";
import { nearest } from "../base/spelling.ts";
import { listed, quoted } from "../base/text.ts";
import type { Field } from "../model/field.ts";
import { type Finding, safeFix, spellingFix, unsafeFix, valueFix } from "../model/finding.ts";
import { type Format, portName } from "../model/names.ts";
import type { ObjectContext } from "./rule.ts";

type Extra = Omit<Finding, "at" | "message">;
type Numeric = Field<number | bigint>;

// Each hint costs a pass over the candidates.
const MOST_CANDIDATES = 200;
const MOST_LISTED = 6;

/** The names that something may refer to. `open`: there may be more, behind an unknown value. */
export interface Names {
  readonly known: ReadonlySet<string>;
  readonly open: boolean;
}

/** The `name` of each item of some lists. */
export function namesIn(...lists: Field<readonly unknown[]>[]): Names {
  const known = new Set<string>();
  let open = false;
  for (const list of lists) {
    open ||= list.unknown;
    for (const item of list.items()) {
      const name = item.get<string>("name");
      if (name.value) known.add(name.value);
      // An item without a name is reported on its own, and may be the one that was meant.
      else open = true;
    }
  }
  return { known, open };
}

/** A field's name in a message: its key, or `ports[0]` for a list item. */
export function nameOf(field: Field<unknown>): string {
  return quoted(typeof field.key === "number" ? formatPath(field.path.slice(-2)) : field.key);
}

/** Offers another value for a field, if there is one to offer. */
export function suggesting(field: Field<string>, suggestion: string | undefined, fixOf = unsafeFix): Extra {
  if (!suggestion) return {};
  return { suggestion, fix: valueFix(field.location, suggestion, fixOf) };
}

/**
 * The verbs of the API server's own validation. All pass over an unknown value, and over an absent one unless they
 * require something. A place gets one finding, the first: an empty name is not also a malformed one.
 */
export class Checks {
  private faulted: Set<string> | undefined;

  constructor(readonly context: ObjectContext) {}

  /** Whether the Kubernetes version is this one (`1.30`) or later. */
  since(version: `1.${number}`): boolean {
    return this.context.minor >= Number(version.slice(2));
  }

  /** Reports a fault that no other verb describes. */
  invalid(field: Field<unknown>, message: string, extra?: Extra): void {
    // Only part of an implied object is known, so nothing is missing from it.
    if (field.unknown || (field.absent && this.context.implied)) return;
    this.reportOnce({ at: field.location, message, ...extra });
  }

  /** For what a default server refuses, and a feature gate allows. */
  invalidUnless(gate: string, field: Field<unknown>, message: string): void {
    this.invalid(field, `${message}, unless the ${quoted(gate)} feature gate is on`, { unless: { gate } });
  }

  /** Reports that the server's answer cannot be predicted, as for a field behind a feature gate. */
  unchecked(field: Field<unknown>, message: string): void {
    this.context.report({ at: field.keyLocation, message, outcome: "unchecked" });
  }

  /** The field must not be absent or a zero value. */
  required(field: Field<unknown>, when?: string): void {
    if (!field.empty) return;
    this.invalid(
      field,
      `${nameOf(field)} ${field.absent ? "is required" : "must not be empty"}${tail(when ?? within(field))}`,
    );
  }

  /** The field must be there, though it may be a zero value: a pointer in Go. */
  given(field: Field<unknown>, when?: string): void {
    if (field.absent) this.required(field, when);
  }

  /** The field must not be there, even as a zero value: a pointer in Go. */
  forbidden(field: Field<unknown>, when?: string): void {
    if (!field.present) return;
    this.reportOnce({ at: field.keyLocation, message: `${nameOf(field)} must not be set${tail(when)}` });
  }

  /** The field must be absent or a zero value. */
  unset(field: Field<unknown>, when?: string): void {
    if (field.filled) this.forbidden(field, when);
  }

  format(field: Field<string>, format: Format): void {
    const { value } = field;
    const problem = value === undefined ? undefined : format(value, this.context.minor);
    if (value === undefined || !problem) return;
    this.invalid(field, `${field.key === value ? "the key" : nameOf(field)} ${quoted(value)} ${problem}`);
  }

  /** For a string that may be left out, which "" also means. */
  formatIfSet(field: Field<string>, format: Format): void {
    if (!field.empty) this.format(field, format);
  }

  requiredFormat(field: Field<string>, format: Format): void {
    this.required(field);
    this.format(field, format);
  }

  /** A port's number or its name. */
  port(field: Field<number | string>): void {
    const { value } = field;
    if (typeof value !== "string") this.range(field as Numeric, 1, 65535);
    else if (/^[1-9]\d{0,4}$/.test(value) && Number(value) <= 65535) this.quotedNumber(field, "a port's name");
    else this.format(field as Field<string>, portName);
  }

  /** Reports digits in quotes, in a field that takes a number or a string with another meaning. */
  quotedNumber(field: Field<number | string>, readAs: string): void {
    const number = Number(field.value);
    const fix = safeFix("remove the quotes", { at: field.location, op: "set", value: number });
    const message = `${nameOf(field)} is the string "${field.value}", which is read as ${readAs}`;
    this.invalid(field, message, { help: `write ${number} without quotes`, fix });
  }

  range(field: Numeric, least: number, most: number = Infinity): void {
    const { value } = field;
    if (value === undefined || (value >= least && value <= most)) return;
    const wanted = most === Infinity ? `at least ${least}` : `from ${least} to ${most}`;
    this.invalid(field, `${nameOf(field)} is ${value}, and must be ${wanted}`);
  }

  /** The field must not exceed another. */
  notAbove(field: Numeric, limit: Numeric): void {
    if (field.value === undefined || limit.value === undefined || field.value <= limit.value) return;
    this.invalid(field, `${nameOf(field)} is ${field.value}, and must not exceed ${nameOf(limit)} (${limit.value})`);
  }

  maxItems(field: Field<readonly unknown[]>, most: number): void {
    const count = field.value?.length ?? 0;
    if (count > most) this.invalid(field, `${nameOf(field)} has ${count} items, and may have at most ${most}`);
  }

  oneOf(field: Field<string>, allowed: readonly string[], when?: string): void {
    const { value } = field;
    if (value === undefined || allowed.includes(value)) return;
    const message = `${nameOf(field)} is ${quoted(value)}, and must be ${listed(allowed.map(quoted))}${tail(when)}`;
    const meant = nearest(value, allowed);
    this.invalid(field, message, meant ? suggesting(field, meant, spellingFix(value, meant, allowed)) : {});
  }

  /** For a string that has a default, which "" also gets. */
  oneOfIfSet(field: Field<string>, allowed: readonly string[]): void {
    if (!field.empty) this.oneOf(field, allowed);
  }

  requiredOneOf(field: Field<string>, allowed: readonly string[]): void {
    if (field.absent) this.invalid(field, `${nameOf(field)} is required, and must be ${listed(allowed.map(quoted))}`);
    this.oneOf(field, allowed);
  }

  /** The field must name one of `names`. `what` is for the message: "volume of this pod". */
  refersTo(field: Field<string>, names: Names, what: string): void {
    const { value } = field;
    if (!value || names.open || names.known.has(value)) return;
    const suggestion = names.known.size <= MOST_CANDIDATES ? nearest(value, names.known) : undefined;
    const few = !suggestion && names.known.size > 0 && names.known.size <= MOST_LISTED;
    const help = few ? `add one, or use ${listed([...names.known].map(quoted))}` : undefined;
    this.invalid(field, `no ${what} is named ${quoted(value)}`, { help, ...suggesting(field, suggestion) });
  }

  /** No two fields may have one value, or one identity when `identify` is given. An undefined identity is skipped. */
  unique<T>(fields: readonly Field<T>[], identify?: (field: Field<T>) => string | undefined): void {
    if (fields.length < 2) return;
    const seen = new Map<string, Field<T>>();
    for (const field of fields) {
      const identity = identify ? identify(field) : field.present ? String(field.value) : undefined;
      if (identity === undefined) continue;
      const first = seen.get(identity);
      if (!first) seen.set(identity, field);
      else {
        const related = [{ at: first.location, label: "first used here" }];
        const problem = identity
          ? `repeats ${quoted(identity)}, which must be unique`
          : "may be empty in only one item";
        this.invalid(field, `${nameOf(field)} ${problem}`, { related });
      }
    }
  }

  atMostOne<T>(parent: Field<T>, keys: readonly (keyof T & string)[]): void {
    let first: Field<unknown> | undefined;
    for (const key of keys) {
      if (child(parent.raw, key) === undefined) continue;
      const field = parent.get(key);
      const cure = typeof parent.key === "number" ? "give each a list item of its own" : "keep one of them";
      if (first) this.forbidden(field, `together with ${nameOf(first)}: ${cure}`);
      else if (field.present) first = field;
    }
  }

  exactlyOne<T>(parent: Field<T>, keys: readonly (keyof T & string)[]): void {
    if (keys.every((key) => parent.get(key).absent)) {
      // At the key that a misspelled one stands for, the two findings become one.
      const sent = valueAt(this.context.sent, parent.path);
      const meant = Object.keys(isObject(sent) ? sent : {}).flatMap((key) => nearest(key, keys) ?? [])[0];
      this.invalid(meant ? parent.get(meant) : parent, `${nameOf(parent)} needs one of ${listed(keys.map(quoted))}`);
    }
    this.atMostOne(parent, keys);
  }

  private reportOnce(finding: Finding): void {
    const place = JSON.stringify(finding.at.path);
    this.faulted ??= new Set();
    if (this.faulted.has(place)) return;
    this.faulted.add(place);
    this.context.report(finding);
  }
}

/** Where a field belongs, as a missing field's own name, such as `name`, says little. */
function within({ path }: Field<unknown>): string | undefined {
  const named = path.slice(0, -1).findLastIndex((step) => typeof step === "string");
  return named < 0 ? undefined : `in ${quoted(formatPath(path.slice(named, -1)))}`;
}

function tail(clause: string | undefined): string {
  return clause ? ` ${clause}` : "";
}
