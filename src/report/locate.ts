import { digest } from "../base/digest.ts";
import { addTo } from "../base/indexing.ts";
import { formatPath } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import type { Diagnostic, Place } from "../model/report.ts";
import type { Tree } from "../model/tree.ts";
import { isKustomizationName, isManifestName } from "../model/tree-walk.ts";
import { asWritten } from "../model/unknown.ts";
import { createLocator } from "../yaml/locate.ts";
import { isSecretKind, maskLine, secretLines } from "./secrets.ts";
import type { Traced, Written } from "./trace.ts";

// A longer line is minified JSON or a blob, which helps nobody as an excerpt.
export const LONGEST_EXCERPT = 400;

type Spot = Omit<Place, "file">;

/** Gives findings their lines and excerpts. Each file is parsed once, and only the documents that are asked about. */
export function locate(findings: readonly Traced[], tree: Tree): Diagnostic[] {
  const wanted = new Map<string, Written[]>();
  for (const { at, related = [] } of findings) {
    addTo(wanted, at.object.file, at);
    for (const other of related) addTo(wanted, other.at.object.file, other.at);
  }
  const spots = new Map<Written, Spot | undefined>();
  for (const [file, places] of wanted) {
    const key = `${digest(JSON.stringify(places))} ${file}`;
    const found = tree.memo.get("spots", key, () => spotsIn(file, tree.text(file) ?? "", places), ALWAYS);
    for (const [index, place] of places.entries()) spots.set(place, found[index]);
  }
  return findings.map((finding) => diagnosticOf(finding, (at) => spots.get(at) as Spot));
}

function spotsIn(file: string, text: string, places: readonly Written[]): Spot[] {
  const locator = createLocator(text);
  const implied = isKustomizationName(file) ? "Kustomization" : undefined;
  // What a generator reads into a ConfigMap has no kind to say what it is.
  const isText = !implied && !isManifestName(file);
  const isBesideSecrets = secretLines(text);
  return places.map((at) => {
    const span = at.span ?? locator.spanOf(at);
    const line = locator.lineText(span.line);
    const shownAs = (excerpt: string): Spot => {
      return { line: span.line, column: span.column, endLine: span.endLine, endColumn: span.endColumn, excerpt };
    };
    const isWholeLine = span.line === span.endLine && span.endColumn === 1;
    if (line.length > LONGEST_EXCERPT || (isWholeLine && at.object.document < 0)) return span;
    // A line within a Secret's value is value from end to end, even when it looks like a key.
    if (at.inside && isSecretKind(at.kind)) return shownAs(line.replace(/\S/g, "*"));
    const isMasked = isSecretKind(at.kind) || (!(isText && at.kind === "ConfigMap") && isBesideSecrets(span.line));
    // Within a patch of some other kind of object, only the line itself can give a Secret away.
    const path =
      at.inside && at.kind && !/^(?:Kustomization|Component)$/.test(at.kind) && !isSecretKind(at.kind) ? [] : at.path;
    return shownAs(isMasked ? maskLine(line, at.kind ?? implied, at.span ? undefined : path) : line);
  });
}

function diagnosticOf(finding: Traced, spotOf: (at: Written) => Spot): Diagnostic {
  const { at, rule, severity, outcome, message, path, effect, help, suggestion, resource, aliases } = finding;
  const { schema, related, fix, unless } = finding;
  // Spelled out, since an object that is spread or assigned to takes five times the memory.
  const { line, column, endLine, endColumn, excerpt } = spotOf(at);
  return {
    file: at.object.file,
    line,
    column,
    endLine,
    endColumn,
    excerpt,
    rule,
    severity,
    outcome,
    message,
    path,
    effect,
    help,
    suggestion,
    resource,
    aliases,
    setting: isKustomizationName(at.object.file) ? formatPath(at.path) : undefined,
    schema,
    related: related?.map(({ at: other, label }) => relatedPlace(other.object.file, spotOf(other), label)),
    fix,
    unless,
  };
}

function relatedPlace(file: string, spot: Spot, label: string): Place & { label: string } {
  const { line, column, endLine, endColumn, excerpt } = spot;
  return { file, line, column, endLine, endColumn, excerpt, label: asWritten(label) };
}

/** A finding about a whole file, or a whole document, that has no place of its own. */
export function remark(
  file: string,
  line: number,
  finding: Pick<Diagnostic, "rule" | "severity" | "message" | "help">,
): Diagnostic {
  return { file, line, column: 1, endLine: line, endColumn: 1, outcome: "unchecked", ...finding };
}
