import { child, formatPath, isList, isObject } from "../../base/json.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import { type Finding, type Reported, reported, safeFix, spellingFix } from "../../model/finding.ts";
import { failure } from "./loader.ts";
import type { Setting } from "./setting.ts";
import type { Shape, Struct } from "./shapes.ts";
import { fieldOf } from "./shapes.ts";

/** kustomize decodes each kind of its files in another way. */
export interface Decoding {
  /** What the file is, as in "a kustomization". */
  readonly owner: string;
  readonly refusesUnknownKeys: boolean;
  /** A number or a boolean passes for a string. */
  readonly coerces: boolean;
}

/** No struct has nearly so many fields, so those that are looked at already give errors enough. */
const MOST_KEYS = 500;

function isListShape(wanted: Shape): wanted is readonly [Shape] {
  return Array.isArray(wanted);
}

/** The keys and types that kustomize refuses, and the misspelled keys that it passes over. */
export function shapeFindings(root: Setting, shape: Shape, decoding: Decoding): Reported[] {
  const findings: Reported[] = [];

  function check(setting: Setting, wanted: Shape): void {
    const { value, path } = setting;
    if (value === null || typeof value === wanted) return;
    const mustBe = (what: string, more?: Partial<Finding>): void => {
      const at = setting.where();
      const subject = path.length > 0 ? quoted(formatPath(path)) : decoding.owner;
      findings.push(
        typeof value === "string" && /^\$\{|^\{\{/.test(value)
          ? reported("not-built", "unchecked", { at, message: `not built: ${subject} is a placeholder` })
          : failure({ at, message: `${subject} must be ${what}`, ...more }),
      );
    };
    if (isListShape(wanted)) {
      if (!isList(value)) mustBe("a list");
      for (const item of setting.items()) check(item, wanted[0]);
    } else if (wanted === "boolean") mustBe("a boolean");
    else if (wanted === "integer") {
      if (typeof value !== "bigint" && !Number.isInteger(value))
        mustBe(typeof value === "number" ? "whole" : "a number");
    } else if (wanted === "string") {
      if (typeof value === "object") mustBe("a string");
      else if (!decoding.coerces)
        mustBe("a string", { fix: safeFix("quote it", { at: setting.where(), op: "quote" }) });
    } else if (!isObject(value)) {
      mustBe("a map", { help: path[0] === "patches" && path.length === 2 ? "write `- path: FILE`" : undefined });
    } else if (wanted === "strings") for (const [, item] of setting.entries()) check(item, "string");
    else if (wanted !== "map") checkFields(setting, wanted);
  }

  function checkFields(parent: Setting, struct: Struct): void {
    for (const [key, field] of parent.entries().slice(0, MOST_KEYS)) {
      const wanted = fieldOf(struct, key);
      if (wanted) check(field, wanted);
      else findings.push(...unknownKey(parent, key, field, struct, decoding));
    }
  }

  check(root, shape);
  return findings;
}

function unknownKey(parent: Setting, key: string, field: Setting, struct: Struct, decoding: Decoding): Reported[] {
  const at = field.where("key");
  const suggestion = nearest(key, Object.keys(struct));
  const isFree = suggestion !== undefined && child(parent.value, suggestion) === undefined;
  const fix = isFree
    ? spellingFix(
        key,
        suggestion,
        Object.keys(struct),
      )(`rename to ${quoted(suggestion)}`, { at, op: "rename", key: suggestion })
    : undefined;
  const owner = parent.path.length > 0 ? quoted(formatPath(parent.path)) : decoding.owner;
  const finding = { at, message: `${owner} has no field ${quoted(key)}`, suggestion, fix };
  if (decoding.refusesUnknownKeys) return [failure(finding)];
  // A key that is like no field may be there to hold an anchor or a remark.
  if (!isFree) return [];
  const effect = "kustomize passes over it, and builds as if it were not there";
  // The setting then takes effect, and what is built may change.
  const unsafe = fix && ({ ...fix, safety: "unsafe" } as const);
  return [reported("ignored-setting", "dropped", { ...finding, fix: unsafe, effect, severity: "warning" })];
}
