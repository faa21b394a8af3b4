import {
  child,
  formatPath,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  type Path,
  stringAt,
  valueAt,
} from "../../base/json.ts";
import { mergePatch } from "../../base/merge-patch.ts";
import { absolute } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { below, type Finding, type Reported, reported } from "../../model/finding.ts";
import type { Tree } from "../../model/tree.ts";
import type { Declaration } from "../../model/unit.ts";
import { isUnknown } from "../../model/unknown.ts";
import { isOpen } from "../../template/values.ts";
import { mayBeSupplied, nearestPath } from "../contents/missing-path.ts";
import type { Expansion } from "./expansion.ts";
import { parametersOf, typeOf } from "./generators.ts";
import { filled, goRenderer, plainRenderer } from "./render.ts";
import { withTemplatePatch } from "./template-patch.ts";

export interface Generated {
  readonly applications: readonly Declaration[];
  readonly findings: readonly Reported[];
  /** False when one of them stands for any number, with unknown values. */
  readonly isComplete: boolean;
}

const TEMPLATE = ["spec", "template"];
/** The fields in which text that was left unfilled cannot be meant. Elsewhere, braces may be for Helm or for alerts. */
const MUST_BE_FILLED =
  /template\.(?:metadata\.name|spec\.(?:project|destination\.\w+|sources?(?:\[\d+\])?\.(?:path|repoURL|chart|targetRevision)))$/;

/** The Applications that an ApplicationSet makes. `topOf` gives the top of a repository, when that is this one. */
export function expandApplicationSet(set: Declaration, tree: Tree, topOf: Expansion["topOf"]): Generated {
  const findings = new Map<string, Reported>();
  const expansion = expansionOf(set, tree, topOf, findings);
  const { object } = set;
  const patch = stringAt(object, "spec", "templatePatch");
  const namespace = stringAt(object, "metadata", "namespace") ?? null;
  const header = { apiVersion: "argoproj.io/v1alpha1", kind: "Application", metadata: { namespace } };
  const at = below(set.at, ...TEMPLATE);
  const applications: Declaration[] = [];
  const names = new Set<string>();
  let isComplete = !isUnknown(valueAt(object, ["spec", "generators"]));
  for (const [index, generator] of listAt(object, "spec", "generators").entries()) {
    const own = valueAt(generator, [typeOf(generator) ?? "", "template"]);
    const template = mergePatch(valueAt(object, TEMPLATE), isObject(own) ? withoutEmpty(own) : {});
    for (const parameters of parametersOf(generator, ["spec", "generators", index], expansion)) {
      const made = mergePatch(expansion.fill(template, parameters, TEMPLATE), header);
      const application = patch === undefined ? made : withTemplatePatch(made, patch, parameters, expansion);
      const name = stringAt(application, "metadata", "name");
      isComplete &&= !isOpen(parameters);
      if (name === undefined || isUnknown(name) || isOpen(parameters) || !names.has(name))
        applications.push({ object: application, at });
      else {
        expansion.report([...TEMPLATE, "metadata", "name"], {
          message: `the generators make two Applications named ${quoted(name)}`,
          effect: "Argo CD reports an error, and does not make both",
          help: "put a parameter that tells them apart into the name",
        });
      }
      if (name !== undefined && !isOpen(parameters)) names.add(name);
    }
  }
  return { applications, findings: [...findings.values()], isComplete };
}

/** A generator's own template must spell out the required fields, and an empty one there leaves the set's. */
function withoutEmpty(template: JsonObject): JsonObject {
  const entries = Object.entries(template).filter(([, value]) => value);
  return Object.fromEntries(
    entries.map(([key, value]): [string, Json] => [key, isObject(value) ? withoutEmpty(value) : value]),
  );
}

function expansionOf(
  { object, at }: Declaration,
  tree: Tree,
  topOf: Expansion["topOf"],
  findings: Map<string, Reported>,
): Expansion {
  const isGo = child(object.spec, "goTemplate") === true;
  const render = isGo
    ? goRenderer(listAt(object.spec, "goTemplateOptions").includes("missingkey=error"))
    : plainRenderer;
  const add = (rule: string, path: Path, finding: Omit<Finding, "at">): void => {
    const key = formatPath(path);
    const place = below(at, ...path);
    if (!findings.has(key)) findings.set(key, reported(rule, "breaks", { ...finding, at: place }));
  };
  const report: Expansion["report"] = (path, finding) =>
    add("invalid-application-set", path, {
      ...finding,
      effect: finding.effect ?? "Argo CD makes and updates none of the set's Applications",
    });
  return {
    tree,
    topOf,
    isGo,
    render,
    report,
    fill: (value, parameters, start) =>
      filled(
        value,
        (text, path) => {
          const rendering = render(text, parameters);
          for (const { isUnfilled, ...slip } of rendering.slips) {
            if (!isUnfilled || MUST_BE_FILLED.test(formatPath(path))) report(path, slip);
            else if (isGo || slip.suggestion) report(path, { ...slip, severity: "warning" });
          }
          return rendering;
        },
        start,
      ),
    unmatched(path, top, glob) {
      const written = stringAt(object, ...path);
      const start = /^[^*?[]*(?=\/|$)/.exec(glob)?.[0] ?? "";

      const plain = glob.replace(/^\.?\/|\/$/g, "");
      const isMisspelt = path.at(-3) === "directories" && plain !== glob;
      // A pattern that a matrix fills in need not match for every set of parameters.
      if (written !== glob || mayBeSupplied(tree, absolute(top, start || "."))) return;
      const near = nearestPath(tree, top, start);
      add("pattern-matches-nothing", path, {
        message: `${quoted(glob)} matches nothing in this repository`,
        effect: "the generator makes no Application of it",
        severity: "warning",
        suggestion: isMisspelt ? plain : near && near + glob.slice(start.length),
      });
    },
  };
}
