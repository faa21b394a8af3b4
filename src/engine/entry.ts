import { isObject, type Json, type JsonObject, stringAt } from "../base/json.ts";
import { type Reported, reported } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import type { FileContext } from "../repo/context.ts";
import { checkKustomization } from "../repo/kustomization-check.ts";
import { maskUnknowns } from "../repo/unknowns.ts";
import { internalError } from "./failure.ts";
import { checkInlinePatches } from "./inline-patches.ts";
import { checkPatch, type ObjectResult } from "./object.ts";
import type { Setup } from "./results.ts";
import { checkUses } from "./uses.ts";

const DISABLE_ANNOTATION = "kubevet.dev/disable";

/** One document, or one item of a List, and what it is. */
interface Written {
  readonly id: ObjectId;
  readonly value: Json;
  /** The document's text. */
  readonly source: string;
  readonly as: "object" | "patch" | "fragment" | "kustomization";
}

export function checkWritten(written: Written, context: FileContext, setup: Setup): ObjectResult {
  const { id, value } = written;
  const at = { object: id, path: [] };
  if (!isObject(value)) {
    const message = `this is ${Array.isArray(value) ? "a list" : "a single value"}, not an object with \`apiVersion\` and \`kind\``;
    return only(reported("not-an-object", "rejected", { at, message }));
  }
  try {
    const disabled = stringAt(value, "metadata", "annotations", DISABLE_ANNOTATION)?.split(/[\s,]+/);
    const result = checkMapping(value, written, disabled, context, setup);
    return disabled ? { ...result, findings: result.findings.filter(({ rule }) => !disabled.includes(rule)) } : result;
  } catch (error) {
    return only(internalError("decoding", at, error));
  }
}

function only(finding: Reported): ObjectResult {
  return { findings: [finding], records: [], hasSchema: false };
}

function checkMapping(
  value: JsonObject,
  { id, source, as }: Written,
  disabled: readonly string[] | undefined,
  context: FileContext,
  setup: Setup,
): ObjectResult {
  const inline = setup.literal ? [] : checkInlinePatches(value, id, as === "kustomization", setup);
  if (as === "kustomization") {
    return { findings: checkKustomization(value, id, context).concat(inline), records: [], hasSchema: true };
  }
  const masked = setup.literal ? undefined : maskUnknowns(value, source, id);
  const sent = masked?.value ?? value;
  const result =
    as === "object" ? checkUses(sent, { id, disabled }, context.uses, setup) : checkPart(sent, id, as, setup);
  for (const finding of inline) result.findings.push(finding);
  return masked?.findings.length ? { ...result, findings: masked.findings.concat(result.findings) } : result;
}

function checkPart(sent: JsonObject, id: ObjectId, as: "patch" | "fragment", setup: Setup): ObjectResult {
  const result = checkPatch({ id, sent, use: 0 }, setup);
  const isAboutVersion = ({ at, outcome }: Reported): boolean => at.path[0] === "apiVersion" && outcome !== "unchecked";
  const findings = as === "patch" ? result.findings : result.findings.filter((finding) => !isAboutVersion(finding));
  const message = `${as === "patch" ? "a patch" : "what may be part of an object"} is checked for types and unknown fields only`;
  const help = "run with --render to check a patched object, or with --literal to check this as a whole one";
  findings.push(reported("partial-object", "unchecked", { at: { object: id, path: [] }, message, help }));
  return { ...result, findings };
}
