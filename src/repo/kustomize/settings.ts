import { isObject, type Json, type Path } from "../../base/json.ts";
import { quoted } from "../../base/text.ts";
import { dnsLabel, dnsSubdomain, type Format, labelValue, qualifiedName } from "../../model/names.ts";
import { isUnknown } from "../../model/unknown.ts";
import type { PathFault } from "../context.ts";
import type { Route } from "../routes.ts";
import { withUnknowns } from "../unknowns.ts";
import type { Kustomization } from "./kustomization.ts";
import { objectsAt } from "./references.ts";

const EFFECT = "kustomize writes it into the objects, and the server refuses them";

/** The names and labels of a kustomization that the server will refuse, unless an overlay replaces them. */
export function settingFaults({ value }: Kustomization, routes: readonly Route[]): PathFault[] {
  const settings = withUnknowns(value);
  const faults: PathFault[] = [];
  const check = (text: Json | undefined, format: Format, what: string, path: Path): void => {
    if (typeof text !== "string" || text === "" || isUnknown(text)) return;
    const problem = format(text);
    if (problem) faults.push({ path, message: `the ${what} ${quoted(text)} ${problem}`, effect: EFFECT });
  };
  const survives = (...ops: string[]): boolean =>
    routes.some(({ changes }) => !changes.some(({ op }) => op === "opaque" || op === "obscure" || ops.includes(op)));
  // Replacements may write over a stand-in.
  if (value.replacements || value.transformers) return faults;

  if (survives("namespace")) check(settings.namespace, dnsLabel, "namespace", ["namespace"]);
  for (const key of survives("json-patch") ? ["configMapGenerator", "secretGenerator"] : []) {
    for (const [index, { name }] of objectsAt(settings, key).entries()) {
      // A hash or a prefix may complete a name that ends or starts with a dash.
      check(name, (text) => dnsSubdomain(`a${text}a`), "name", [key, index, "name"]);
    }
  }
  const labels = objectsAt(settings, "labels").map(({ pairs }, index) => ({ pairs, path: ["labels", index, "pairs"] }));
  for (const { pairs, path } of [{ pairs: settings.commonLabels, path: ["commonLabels"] }, ...labels]) {
    for (const [key, text] of Object.entries(isObject(pairs) && survives("labels") ? pairs : {})) {
      check(key, qualifiedName, "label", [...path, key]);
      check(text, labelValue, "label value", [...path, key]);
    }
  }
  return faults;
}
