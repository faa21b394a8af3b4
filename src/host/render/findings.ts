import { grouped } from "../../base/indexing.ts";
import { withoutIndexes } from "../../base/json.ts";
import { counted } from "../../base/text.ts";
import { locateFinding, remark } from "../../engine/locate.ts";
import type { Location } from "../../model/finding.ts";
import { headerOf } from "../../model/object.ts";
import type { Diagnostic, Place } from "../../model/report.ts";
import type { Build, Failure, Trace } from "./build.ts";
import type { Judged } from "./judge.ts";
import type { Sources } from "./sources.ts";

/** The faults that stop kustomize, and that are found without it. */
const STOPPERS = new Set([
  "invalid-kustomization",
  "invalid-yaml",
  "duplicate-key",
  "duplicate-object",
  "generated-name",
]);

/** What the check of the files themselves found, by file. */
type Known = ReadonlyMap<string, readonly Diagnostic[]>;

/** The findings of the outputs at their sources: each once, and none that is known already. */
export function tracedFindings(
  all: readonly Judged[],
  sources: Sources,
  given: ReadonlySet<string>,
  known: Known,
): Diagnostic[] {
  const products = new Map(all.flatMap((judged) => [...judged.products]));
  const traceOf = (at: Location): Trace =>
    products.get(at.object.file)?.trace(at.path, at.part) ?? {
      place: sources.place(at, { kind: "", path: at.path }),
      exact: true,
    };
  const distinct = new Map<string, Diagnostic>();
  for (const { build, findings } of all) {
    const seen = new Map<string, number>();
    const nearby = build.inputs.flatMap((file) => known.get(file) ?? []);
    for (const finding of findings) {
      const product = products.get(finding.at.object.file);
      const { place, exact, value, packed } = traceOf(finding.at);
      const located = locateFinding(finding, headerOf(product?.value), (at) =>
        at === finding.at ? place : traceOf(at).place,
      );
      const related = [...(located.related ?? []), ...(value ? [{ ...value, label: "the value is set here" }] : [])];
      const places = [place, ...related];
      if (!build.whole && !places.some(({ file }) => given.has(file))) continue;
      if (nearby.some((other) => isSame(located, other, exact))) continue;
      // Overlays reword a message, so the place says whether it is the same fault, and a count tells two in one place apart.
      const spot = [finding.rule, product?.identity, withoutIndexes(located.path), ...places.map(placeText)].join(" ");
      seen.set(spot, (seen.get(spot) ?? 0) + 1);
      const key = `${spot} ${seen.get(spot)}`;
      if (distinct.has(key) && (distinct.get(key)?.severity === "error" || finding.severity !== "error")) continue;
      distinct.set(key, {
        ...located,
        message: `${located.message} (as built by ${build.label}${packed ? `, from ${packed}` : ""})`,
        related: related.length > 0 ? related : undefined,
        help: located.help ?? located.fix?.title,
        fix: undefined,
      });
    }
  }
  return [...distinct.values()];
}

function placeText({ file, line, column }: Place): string {
  return `${file}:${line}:${column}`;
}

function isSame(rendered: Diagnostic, written: Diagnostic, exact: boolean): boolean {
  // A generator's name is checked in the kustomization, and again in the object that it makes.
  if (written.rule === "invalid-kustomization" && rendered.rule === "invalid-name")
    return placeText(rendered) === placeText(written);
  if (rendered.rule !== written.rule) return false;
  const isSameWording = written.message.startsWith(rendered.message);
  const isSameSubject = withoutIndexes(rendered.path) === withoutIndexes(written.path);
  if (placeText(rendered) === placeText(written)) return isSameWording || isSameSubject;
  // kustomize sorts, so the second of two objects that clash may have been written first.
  const isMirrored = written.related?.some((other) => placeText(other) === placeText(rendered));
  return (isMirrored === true && isSameSubject) || (!exact && isSameWording);
}

/** One finding for each build that gave no output, but only one for a program that is not installed. */
export function failureFindings(failed: readonly { build: Build; failure: Failure }[], known: Known): Diagnostic[] {
  const causes = grouped(failed, ({ build, failure }) => failure.missing ?? `${build.file} ${failure.message}`);
  return [...causes.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const { build, failure } = first;
    const { rule, help, at = { file: build.file, line: 1 } } = failure;
    const rest = others.length > 0 ? ` and ${counted(others.length, "other")}` : "";
    const message = failure.missing ? `cannot render ${build.label}${rest}: ${failure.message}` : failure.message;
    const isStopper = ({ rule: other, severity }: Diagnostic): boolean => severity === "error" && STOPPERS.has(other);
    const isKnown =
      !failure.missing &&
      build.batch.sorted !== undefined &&
      build.inputs.some((file) => known.get(file)?.some(isStopper));
    if (rule === "not-rendered" || isKnown)
      return remark(at.file, at.line, { rule: "not-rendered", severity: "info", message, help });
    return remark(at.file, at.line, { rule, severity: failure.severity ?? "error", message, help });
  });
}
