import {
  type Batch,
  child,
  defineBatchRule,
  defineCollector,
  describesOtherObjects,
  holdsUnknown,
  isObject,
  isUnknown,
  type Json,
  type Location,
  listAt,
  type Path,
  quoted,
  stringAt,
  valueAt,
} from "../../src/api/index.ts";
import { placeIn } from "./applications.ts";
import { stringsIn } from "./strings-in.ts";

const VARIABLE = /(?<!\$)\$\{([A-Za-z_]\w*)(?:\}|:?[-=])/;
/** What these hold is for the objects that they make. A Secret's text must not be kept. */
const PASSED_OVER = /^(?:Secret|Kustomization\.kustomize\.toolkit\.fluxcd\.io|ResourceSet\..*)$/;
const FOR_A_SHELL = /^(?:command|args|script|exec)$/;
const VALUES_FILE = /values[\w.-]*\.ya?ml$/;
/** In the plain value of a key, where neither a comment nor a line of a script has it. */
const IN_VALUES = /^[ -]*[\w./-]+: +[^\s#$]*\$\{([A-Za-z_]\w*)\}/gm;
const MOST_USES = 20;

interface Use {
  readonly name: string;
  readonly path: Path;
  /** Flux substitutes it, from a source that is out of view. */
  readonly isSubstituted?: boolean;
}

const variables = defineCollector<Use[], Json>({
  id: "flux-variables",
  kinds: "*",
  collect({ raw }, { applier, header }) {
    if (applier !== "flux" || PASSED_OVER.test(header.groupKind) || describesOtherObjects(header)) return undefined;
    const key = "kustomize.toolkit.fluxcd.io/substitute";
    if (["labels", "annotations"].some((map) => stringAt(raw, "metadata", map, key) === "disabled")) return undefined;
    const uses = stringsIn(raw, (text) => text.includes("${")).flatMap(({ path, text }): Use[] => {
      if (header.kind === "ConfigMap" && VALUES_FILE.test(String(path.at(-1))) && !isUnknown(text))
        return [...text.matchAll(IN_VALUES)].map(([, name = ""]) => ({ name, path }));
      const name = VARIABLE.exec(text)?.[1];
      if (name && isUnknown(text)) return [{ name, path: [], isSubstituted: true }];
      // Scripts, dashboards and configuration files have variables of their own.
      const isProse = (header.kind === "ConfigMap" ? /\s/ : /\n./).test(text.trim());
      return name && !isProse && !path.some((step) => FOR_A_SHELL.test(String(step))) ? [{ name, path }] : [];
    });
    return uses.length > 0 ? uses.slice(0, MOST_USES) : undefined;
  },
});

export default defineBatchRule({
  id: "variable-not-substituted",
  outcome: "breaks",
  severity: "warning",
  summary:
    "An object holds a variable that Flux fills in elsewhere in the cluster, but its own Kustomization has no `postBuild`.",
  why: "Each Flux Kustomization substitutes only for itself, so the cluster gets the variable as it is written.",
  cure: "Give the Kustomization the `postBuild` that its neighbours have.",
  source: "https://fluxcd.io/flux/components/kustomize/kustomizations/#post-build-variable-substitution",
  scope: "cluster",
  kinds: "*",
  collectors: [variables],
  check(objects, { report }) {
    const facts = objects.facts(variables);
    if (facts.length === 0) return;
    const users = new Map(objects.batches.flatMap((batch) => namesDefinedBy(batch).map((name) => [name, batch])));
    for (const { member, fact } of facts) {
      for (const { name, isSubstituted } of fact)
        if (isSubstituted && substitutes(member.batch)) users.set(name, member.batch);
    }
    const lacking = facts.filter(
      ({ member: { batch, implied }, fact }) =>
        batch.kind === "flux" &&
        !implied &&
        !substitutes(batch) &&
        fact.some((use) => !use.isSubstituted && users.has(use.name)),
    );
    // Where most go without, and the cluster still runs, something out of view gives them their variables.
    if (
      new Set(lacking.map(({ member }) => member.batch)).size > Math.max(2, objects.batches.filter(substitutes).length)
    )
      return;
    for (const { member, fact } of lacking) {
      const own = placeOf(member.batch, "spec");
      const told = new Set<string>();
      for (const { name, path, isSubstituted } of fact) {
        const user = users.get(name);
        const other = user && placeOf(user, "spec", "postBuild");
        if (!own || !other || isSubstituted || told.has(name)) continue;
        told.add(name);
        report({
          at: member.at(...path),
          message: `${quoted(`\${${name}}`)} is not substituted: ${member.batch.label} has no variables in \`postBuild\``,
          effect: "the cluster gets it as it is written",
          related: [
            { at: own, label: "this needs a `postBuild`" },
            { at: other, label: `${user.label} substitutes it` },
          ],
        });
      }
    }
  },
});

function placeOf({ source }: Batch, ...path: Path): Location | undefined {
  return source.kind === "flux" ? placeIn(source.declaration, ...path) : undefined;
}

function postBuildOf({ source }: Batch): Json | undefined {
  return source.kind === "flux" ? valueAt(source.declaration.object, ["spec", "postBuild"]) : undefined;
}

function namesDefinedBy(batch: Batch): string[] {
  const sources = batch.source.kind === "flux" ? batch.source.variableSources : [];
  const maps = [child(postBuildOf(batch), "substitute"), ...sources.map((source) => source?.variables)];
  return maps.flatMap((map) => (isObject(map) ? Object.keys(map) : []));
}

function substitutes(batch: Batch): boolean {
  const postBuild = postBuildOf(batch);
  const hasSources = listAt(postBuild, "substituteFrom").length > 0 || namesDefinedBy(batch).length > 0;
  return hasSources || holdsUnknown(postBuild) || stringAt(postBuild, "substituteStrategy") === "Always";
}
