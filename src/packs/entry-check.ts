import { PATH_ROOTS, parsePath } from "../api/paths.ts";
import { WORKLOADS } from "../api/workloads.ts";
import type { Path } from "../base/json.ts";
import { didYouMean, nearest } from "../base/spelling.ts";
import { listed, quoted } from "../base/text.ts";
import type { Guards, PackEntry } from "./entry.ts";
import { BUILT_IN_VARIABLES, compile, PLACEHOLDER } from "./scope.ts";
import { type PackFault } from "./shape.ts";

const ID = /^[a-z0-9][a-z0-9.-]*(?:\/[a-z0-9][a-z0-9.-]*)*$/;
const KIND = /^[A-Z][A-Za-z0-9]*(?:\.[a-z0-9-]+)*$/;
const ACTIONS = ["assert", "names", "implies", "installs", "refers", "makes", "has"] as const;

// The core group's kinds. A rule about any other kind that leaves its group out would never run, and never say so.
const CORE_KINDS = new Set(
  `Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume PersistentVolumeClaim
   Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount`.split(/\s+/),
);

/** What is wrong with an entry that has the right shape. Paths start at the entry. */
export function entryFaults(entry: PackEntry): PackFault[] {
  return [idFaults, actionFaults, kindFaults, pathFaults, referenceFaults, expressionFaults, templateFaults].flatMap(
    (check) => check(entry),
  );
}

function idFaults({ id }: PackEntry): PackFault[] {
  const message = "an id holds only lower-case letters, digits, `-`, `.` and `/`, as in `team/no-latest-tag`";
  return ID.test(id) ? [] : [{ path: ["id"], message }];
}

function actionFaults(entry: PackEntry): PackFault[] {
  const [first, second] = ACTIONS.filter((key) => entry[key] !== undefined);
  if (!first) return [{ path: [], message: `a rule needs ${listed(ACTIONS.map(quoted))}` }];
  if (second)
    return [{ path: [second], part: "key", message: `a rule has ${quoted(first)} or ${quoted(second)}, not both` }];
  return first === "assert" && !entry.message ? [{ path: [], message: "a rule with `assert` needs `message`" }] : [];
}

function kindFaults({ kinds }: PackEntry): PackFault[] {
  if (typeof kinds === "string") {
    const message = "`kinds` must be a list, such as `[Deployment.apps, Service]`, or `workloads`, or `*`";
    return kinds === "workloads" || kinds === "*" ? [] : [{ path: ["kinds"], message }];
  }
  return kinds.flatMap((kind, index) => faultOfKind(kind, ["kinds", index]));
}

function faultOfKind(kind: string, path: Path): PackFault[] {
  if (KIND.test(kind) && (kind.includes(".") || CORE_KINDS.has(kind))) return [];
  const meant = WORKLOADS.find((name) => name.startsWith(`${kind}.`)) ?? nearest(kind, [...CORE_KINDS, ...WORKLOADS]);
  const advice = meant
    ? `did you mean ${quoted(meant)}?`
    : "write it as `Kind.group`, such as `Ingress.networking.k8s.io`";
  return [{ path, message: `${quoted(kind)} is no kind of the core group; ${advice}` }];
}

function referenceFaults(entry: PackEntry): PackFault[] {
  const { refers = [], makes = [], has = {} } = entry;
  const unfit = (["at", "let", "when", "unsure", "message"] as const).find((key) => entry[key] !== undefined);
  if (unfit && (entry.refers || entry.makes || entry.has)) {
    return [
      { path: [unfit], part: "key", message: `${quoted(unfit)} does not go with \`refers\`, \`makes\` or \`has\`` },
    ];
  }
  const paths = (path: Path, ...texts: (string | readonly string[] | undefined)[]): PackFault[] =>
    texts.flat().flatMap((text) => (text === undefined ? [] : faultOfPath(text, { path })));
  const guarded = ({ match, unless }: Guards, more?: Guards["match"]): string[] =>
    Object.keys({ ...match, ...unless, ...more });
  return [
    ...paths(["has"], ...Object.values(has)),
    ...[refers].flat().flatMap((item, index) => {
      const path = Array.isArray(refers) ? ["refers", index] : ["refers"];
      const { at, kindAt, groupAt, namespaceAt, needs = {}, optional } = item;
      const kinds = [item.to].flat().flatMap((kind) => faultOfKind(kind, [...path, "to"]));
      return [
        ...kinds,
        ...paths(path, at, kindAt, groupAt, namespaceAt, guarded(item, optional), ...Object.values(needs)),
      ];
    }),
    ...makes.flatMap((item, index) => [
      ...[item.kind].flat().flatMap((kind) => (kind === "*" ? [] : faultOfKind(kind, ["makes", index, "kind"]))),
      ...paths(["makes", index], item.at, guarded(item, item.open), ...Object.values(item.has ?? {})),
    ]),
  ];
}

function pathFaults(entry: PackEntry): PackFault[] {
  const parts: [Path, Guards & Pick<PackEntry, "at">][] = [
    [[], entry],
    ...(entry.implies ?? []).map((item, index): [Path, Guards] => [["implies", index], item]),
    ...(entry.installs ?? []).map((item, index): [Path, Guards] => [["installs", index], item]),
  ];
  return parts.flatMap(([path, part]) => [
    ...[part.at ?? []].flat().flatMap((text) => faultOfPath(text, { path: [...path, "at"] })),
    ...(["match", "unless"] as const).flatMap((guard) =>
      Object.keys(part[guard] ?? {}).flatMap((text) =>
        faultOfPath(text, { path: [...path, guard, text], part: "key" }),
      ),
    ),
  ]);
}

function faultOfPath(text: string, place: Omit<PackFault, "message">): PackFault[] {
  const [root] = parsePath(text) ?? [];
  const roots = Object.keys(PATH_ROOTS);
  if (root === undefined) {
    return [{ ...place, message: `${quoted(text)} is no path, such as \`spec.ports[*].name\` or \`data["a.b"]\`` }];
  }
  if (root === "object") return [{ ...place, message: "a path starts at the object already: leave `object.` out" }];
  if (typeof root !== "string" || !root.startsWith("$") || roots.includes(root)) return [];
  return [{ ...place, message: `a path may start with ${listed(roots.map(quoted))}${didYouMean(root, roots)}` }];
}

function expressionFaults(entry: PackEntry): PackFault[] {
  const variables = [...BUILT_IN_VARIABLES];
  const faultOf = (source: string | undefined, ...path: Path): PackFault[] => {
    const expression = source === undefined ? undefined : compile(source, variables);
    if (!expression || !("error" in expression)) return [];
    return [{ path, message: `${quoted(path.join("."))} does not compile: ${expression.error.split("\n")[0]}` }];
  };
  const faults: PackFault[] = [];
  for (const [name, source] of Object.entries(entry.let ?? {})) {
    if (!/^[A-Za-z]\w*$/.test(name) || variables.includes(name)) {
      return [{ path: ["let", name], part: "key", message: `${quoted(name)} cannot be the name of a variable` }];
    }
    faults.push(...faultOf(source, "let", name));
    variables.push(name);
  }
  return [...faults, ...(["when", "unsure", "assert"] as const).flatMap((key) => faultOf(entry[key], key))];
}

/** Text in braces is only text, unless it is plainly a slip for a variable or a path. */
function templateFaults(entry: PackEntry): PackFault[] {
  const variables = [...BUILT_IN_VARIABLES, ...Object.keys(entry.let ?? {})];
  const templates: [Path, string | undefined][] = [
    ...(["message", "effect", "help"] as const).map((key): [Path, string | undefined] => [[key], entry[key]]),
    ...(entry.implies ?? []).map(({ name }, index): [Path, string] => [["implies", index, "name"], name]),
    ...(entry.installs ?? []).map(({ crds }, index): [Path, string] => [["installs", index, "crds"], crds.join(" ")]),
  ];
  return templates.flatMap(([path, template = ""]) =>
    [...template.matchAll(PLACEHOLDER)].flatMap(([text, name = "", rest]) => {
      if (variables.includes(name)) return [];
      const meant = name === "metadata" || name === "spec" ? `object.${name}` : nearest(name, variables);
      return meant ? [{ path, message: `${quoted(text)} names no variable; did you mean \`{${meant}${rest}}\`?` }] : [];
    }),
  );
}
