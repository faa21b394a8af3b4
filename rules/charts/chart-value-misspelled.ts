import {
  child,
  defineReleaseRule,
  isList,
  isObject,
  isTransposition,
  type Json,
  memoised,
  type Path,
  quoted,
  valueAt,
} from "../../src/api/index.ts";
import { hinted, isSetBeside, nameOf } from "./wording.ts";

const SHORTEST_KEY = 6;

/** A letter more or less at either end, or another letter, often makes another word: `listener`, `ports`, `minSize`. */
function isTypo(written: string, meant: string): boolean {
  if (meant.length < SHORTEST_KEY || written === meant || /\d/.test(written + meant)) return false;
  if (written.toLowerCase() === meant.toLowerCase()) return /[a-z][A-Z]/.test(meant);
  if (isTransposition(written, meant)) return true;
  const isWithout = (long: string, short: string, at: number): boolean =>
    long.slice(0, at) + long.slice(at + 1) === short;
  const inner = Array.from({ length: meant.length - 2 }, (_, index) => index + 1);
  return inner.some(
    (at) => isWithout(meant, written, at) || (isWithout(written, meant, at) && written[at] === written[at + 1]),
  );
}

function typosIn(written: Json | undefined, defaults: Json | undefined, path: Path): { path: Path; key: string }[] {
  if (!isObject(written) || !isObject(defaults)) return [];
  return Object.keys(written).flatMap((name) => {
    if (child(defaults, name) !== undefined) return typosIn(written[name], defaults[name], [...path, name]);
    const key = Object.keys(defaults).find((other) => isTypo(name, other));
    return key === undefined ? [] : { path: [...path, name], key };
  });
}

/** Keys that most charts spell alike, and from which no slip makes another word. */
const USUAL_KEYS =
  `accessMode accessModes advancedMounts affinity annotations containers controllers enabled existingClaim
  existingSecret fullnameOverride globalMounts imagePullSecrets ingressClassName initContainers mountPath nodeSelector
  persistence podAnnotations podSecurityContext priorityClassName replicaCount replicas repository resources secretKeyRef
  secretName securityContext serviceAccount serviceMonitor storageClass storageClassName tolerations volumeMounts`.split(
    /\s+/,
  );
/** So common a slip that some charts have it too. */
const ADOPTED = "persistance";
const SHORTEST_WITH_OTHER_LETTER = 9;

function hasOtherLetter(written: string, meant: string): boolean {
  if (written.length !== meant.length || meant.length < SHORTEST_WITH_OTHER_LETTER) return false;
  const [at = 0, another] = Array.from(meant).flatMap((letter, index) => (letter === written[index] ? [] : index));
  return another === undefined && at > 0 && at < meant.length - 1 && /[a-z]/i.test(written[at] ?? "");
}

/** Charts differ in case, so that says nothing here. */
const usualKeyFor = memoised((name: string) =>
  USUAL_KEYS.find(
    (key) =>
      name !== ADOPTED &&
      Math.abs(name.length - key.length) < 2 &&
      name.toLowerCase() !== key.toLowerCase() &&
      (isTypo(name, key) || hasOtherLetter(name, key)),
  ),
);

function usualTyposIn(value: Json, path: Path): { path: Path; key: string }[] {
  if (isList(value)) return value.flatMap((item, index) => usualTyposIn(item, [...path, index]));
  return Object.entries(isObject(value) ? value : {}).flatMap(([name, inner]) => {
    const key = usualKeyFor(name);
    return key === undefined ? usualTyposIn(inner, [...path, name]) : { path: [...path, name], key };
  });
}

export default defineReleaseRule({
  id: "chart-value-misspelled",
  outcome: "breaks",
  severity: "warning",
  summary:
    "In a map that takes any key, a key is a typo of one that the chart's defaults have there. Without the chart, it is a typo of one that most charts have.",
  why: "The chart passes the map on whole. Helm merges it with the defaults, so the default stays in force, and the misspelled key goes along beside it.",
  cure: "Spell the key as the chart's `values.yaml` does.",
  source: "https://helm.sh/docs/chart_template_guide/values_files/",
  checkRelease(values, { chart, report }) {
    for (const { path, key } of chart ? [] : usualTyposIn(values.written, [])) {
      if (isSetBeside(values, path, key)) continue;
      const message = `${nameOf(path)} is one slip from a key that most charts have`;
      report({ ...hinted(message, { type: "slip", key }, path, values), effect: "the chart does not read it" });
    }
    for (const { chart: outline, keys } of chart?.installed ?? []) {
      for (const { path, key } of typosIn(valueAt(values.written, keys), outline.defaults, keys)) {
        if (isSetBeside(values, path, key)) continue;
        const message = `the defaults of ${chart?.label} have no ${nameOf(path)}`;
        report({
          ...hinted(message, { type: "slip", key }, path, values),
          effect: `the default of ${quoted(key)} stays in force`,
        });
      }
    }
  },
});
