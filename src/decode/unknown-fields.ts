import { formatPath, type Path } from "../base/json.ts";
import { counted, quoted } from "../base/text.ts";
import { firstFew, type Location, type Reported, reported, safeFix, unsafeFix } from "../model/finding.ts";
import { lagExcuses, restsOn, softened } from "./catalog.ts";
import { fateOf } from "./consequences.ts";
import { type Hint, type HintContext, hintFor } from "./field-hints.ts";
import { type Fault, nameAt, type Stray, type Walk } from "./walk.ts";

// A hint searches the schema, and nobody reads past the first few hundred findings of one object.
const MOST_HINTED = 100;
const MOST_REPORTED = 500;

/** All that a walk found. A stray key and the missing field that it was meant as become one finding. */
export function findingsOf(walk: Walk, context: HintContext): Reported[] {
  const { strays, faults } = walk;
  const mayLag = context.kind.origin.source === "catalog";
  const wanting = new Map<string, Fault>();
  for (const fault of faults) for (const path of fault.wants ?? []) wanting.set(formatPath(path), fault);

  const hints = strays.slice(0, MOST_HINTED).map((stray) => hintFor(stray, context));
  const claims = hints.flatMap(({ targets = [] }) => targets.map(formatPath));
  const explained = new Set(claims.map((claim) => wanting.get(claim)));
  const newFields = mayLag ? strays.slice(0, MOST_REPORTED).filter((_stray, index) => !hints[index]?.targets) : [];
  const findings = strays.slice(0, MOST_REPORTED).map((stray, index) => {
    const hint = hints[index] ?? {};
    const required = hint.targets?.find((target) => wanting.has(formatPath(target)));
    // Renaming two keys to one name would lose one of them.
    const contested = claims.filter((claim) => claim === formatPath(hint.targets?.[0] ?? [])).length > 1;
    const finding = strayFinding(stray, { ...hint, certain: hint.certain && !contested }, required, walk, context);
    return mayLag && !hint.targets ? softened(finding) : finding;
  });
  const rest = strays[MOST_REPORTED];
  if (rest) {
    const message = `${counted(strays.length - MOST_REPORTED, "more unknown field")}, from this one on`;
    const finding = reported("unknown-field", "dropped", { at: keyLocation(rest, walk), message });
    findings.push(mayLag ? softened(finding) : finding);
  }
  const others = faults
    .filter((fault) => !explained.has(fault))
    .map((fault) =>
      mayLag && (lagExcuses(fault) || restsOn(fault, newFields)) ? softened(fault.finding) : fault.finding,
    );
  return [...findings, ...firstFew(others, MOST_REPORTED)];
}

function keyLocation({ path, key }: Stray, walk: Walk): Location {
  return { object: walk.id, path: [...path, key], part: "key" };
}

function strayFinding(
  stray: Stray,
  hint: Hint,
  required: Path | undefined,
  walk: Walk,
  context: HintContext,
): Reported {
  const { suggestion, certain, help } = hint;
  const { kind } = context;
  const at = keyLocation(stray, walk);
  const owner = stray.schema.title ?? (stray.path.length === 0 ? kind.kind : nameAt(stray.path));
  const message =
    owner === "JSONSchemaProps"
      ? `a CRD's schema has no keyword ${quoted(stray.key)}`
      : `${owner} has no field ${quoted(stray.key)}`;
  const fix = suggestion
    ? (certain ? safeFix : unsafeFix)(`rename to ${quoted(suggestion)}`, { at, op: "rename", key: suggestion })
    : undefined;
  const finding = { at, message, suggestion, help, fix };
  if (required) {
    return reported("unknown-field", "rejected", {
      ...finding,
      effect: `rejected, since ${nameAt(required)} is required`,
    });
  }
  if (stray.silent) {
    // `readOnly`, `examples` and the like are often there on purpose, for other tools.
    const effect = "dropped with no warning, even under strict field validation";
    return reported("silent-loss", "dropped", { ...finding, effect, severity: suggestion ? "error" : "warning" });
  }
  return reported("unknown-field", "dropped", { ...finding, effect: fateOf(stray, hint, kind, context.applier) });
}
