import { oversizeForApply } from "../api/last-applied.ts";
import { UsageError } from "../base/errors.ts";
import { grouped } from "../base/indexing.ts";
import { stringAt } from "../base/json.ts";
import { csvField, quoted } from "../base/text.ts";
import { CRD, splitApiVersion } from "../model/object.ts";
import { printable } from "../output/text.ts";
import type { Part } from "./bundle.ts";

export const VERBS = {
  "kubectl-apply": "apply",
  "kubectl-server-side": "apply --server-side",
  "kubectl-create": "create",
} as const;
export type Kubectl = keyof typeof VERBS;

const SECONDS = 300;
const PAUSE = 2;
const TIMEOUT = `--timeout=${SECONDS}s`;
const ESTABLISHED = `kubectl wait --for=condition=Established ${TIMEOUT}`;

/** How an object is sent: in the way that was asked for, unless kubectl cannot do that. */
export function applierFor({ header, value }: Part, asked: Kubectl): Kubectl {
  if (!header.name && stringAt(value, "metadata", "generateName")) return "kubectl-create";
  return asked === "kubectl-apply" && oversizeForApply(value) ? "kubectl-server-side" : asked;
}

export function send(file: string, applier: Kubectl): string {
  return `kubectl ${VERBS[applier]} -f ${word(csvField(file), "--out")}`;
}

export function awaitCrds(parts: readonly Part[]): string[] {
  const crds = parts.filter(({ header }) => header.groupKind === CRD && header.name);
  const names = new Set(crds.map(({ header, where }) => word(`crd/${header.name}`, where)));
  return names.size > 0 ? [`${ESTABLISHED} ${[...names].join(" ")}`] : [];
}

/** `kubectl wait` needs a CRD's name, and a kind does not give its plural away. So the kind is asked for until it is served. */
export function awaitKinds(parts: readonly Part[]): string[] {
  const byGroup = grouped(parts, ({ header }) => splitApiVersion(header.apiVersion).group);
  return [...byGroup].flatMap(([group, members]) => {
    const polls = members.map(({ header: { apiVersion, kind }, where }) => {
      const name = word(`${kind}.${splitApiVersion(apiVersion).version}.${group}`, where);
      return `for try in $(seq ${SECONDS / PAUSE}); do kubectl get ${name} >/dev/null 2>&1 && break; sleep ${PAUSE}; done`;
    });
    const names = `kubectl api-resources ${word(`--api-group=${group}`, group)} -o name`;
    return [...new Set(polls), `${ESTABLISHED} crd $(${names})`];
  });
}

export function awaitDeployment({ header: { name, namespace }, where }: Part): string {
  const words = [...(namespace ? [`--namespace=${namespace}`] : []), `deployment/${name}`];
  return `kubectl wait --for=condition=Available ${TIMEOUT} ${words.map((text) => word(text, where)).join(" ")}`;
}

/** One word for a POSIX shell. A command is also read on a terminal, which quotes do not keep from acting. */
function word(text: string, where: string): string {
  if (printable(text) !== text) throw new UsageError(`${where}: ${quoted(text)} has a control character`);
  return /^[\w./-][\w./=:@+-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
