import { nearest } from "../../base/spelling.ts";
import { listedAtMost, quoted, withArticle } from "../../base/text.ts";
import { type Finding, type Related } from "../../model/finding.ts";
import { describeObject, splitGroupKind } from "../../model/object.ts";
import { asWritten } from "../../model/unknown.ts";
import type { Member } from "../batch-rule.ts";
import type { Evidence } from "./evidence.ts";
import { HASHED } from "./likeness.ts";
import { isClusterScoped, isDefinite, type Link, type Target } from "./view.ts";

const MOST_LISTED = 5;

function kindName(kind: string): string {
  return splitGroupKind(kind).kind;
}

function describe(target: Target): string {
  const namespace = isClusterScoped(target) || !isDefinite(target.namespace) ? undefined : target.namespace;
  return describeObject({ kind: kindName(target.kind), name: target.name, namespace });
}

function placeOf(target: Target): Related {
  return { at: target.at, label: `${describe(target)} is ${target.isMade ? "made for this" : "here"}` };
}

/** Traced, these lead to the patch that took the part away, so a check of that file alone shows the finding. */
function listsOf(target: Target): Related[] {
  const { listedAt = [], member } = target;
  const places = new Map(listedAt.map((path) => [path.join(), { ...placeOf(target), at: member.at(...path) }]));
  return places.size > 0 ? [...places.values()] : [placeOf(target)];
}

function moveOf(member: Member): Related[] {
  const isMoved = member.formerly?.some(({ namespace }) => namespace !== member.header.namespace);
  const label = `the ${member.header.kind} gets its namespace here`;
  return isMoved ? [{ at: member.at("metadata", "namespace"), label }] : [];
}

/** What to tell the author of a reference that leads nowhere. */
export function findingFor(link: Link, evidence: Evidence): Finding {
  const { from, path, name } = link;
  const at = from.at(...path);
  const missing = `there is no ${kindName(link.kind)} ${quoted(name)}`;
  const here = isDefinite(link.namespace) ? `${missing} in ${quoted(link.namespace)}` : missing;
  const absent = (target?: Target): string => (target && isClusterScoped(target) ? missing : here);
  switch (evidence.sort) {
    case "lacks": {
      const { need, target, has } = evidence;
      return {
        at: need.path ? from.at(...need.path) : at,
        message: `${describe(target)} has no ${need.part} ${quoted(need.value)}${has.length > 0 ? `, only ${listedAtMost(has.map(quoted), MOST_LISTED)}` : ""}`,
        suggestion: need.path && (has.length === 1 ? has[0] : nearest(need.value, has)),
        related: listsOf(target),
      };
    }
    case "renamed":
      return {
        at,
        message: `${here}: kustomize renames it to ${quoted(asWritten(evidence.member.header.name ?? ""))}, and leaves this reference as it is`,
        help:
          evidence.member.batch === from.batch
            ? "add this field to a `nameReference` in `configurations`, or keep the name from changing"
            : "move the two into one kustomization, or keep the name from changing",
        related: [{ at: evidence.member.at("metadata", "name"), label: "renamed" }],
      };
    case "kind": {
      const kind = kindName(evidence.target.kind);
      if (HASHED.test(name)) {
        const message = `kustomize gives this reference to a ${kindName(link.kind)} the hashed name of a ${kind}`;
        return { at, message, help: "give the two different names", related: [placeOf(evidence.target)] };
      }
      return {
        at: link.kindPath ? from.at(...link.kindPath) : at,
        message: `${missing}: that is the name of ${withArticle(kind)}`,
        help: `refer to the ${kind}`,
        suggestion: link.kindPath && kind,
        related: [placeOf(evidence.target)],
      };
    }
    case "namespace": {
      const { namespace = "" } = evidence.target;
      return {
        at: link.namespacePath ? from.at(...link.namespacePath) : at,
        message: `${here}: it is in ${quoted(namespace)}`,
        suggestion: link.namespacePath && namespace,
        related: [placeOf(evidence.target), ...[evidence.target.member, from].flatMap(moveOf)],
      };
    }
    case "name": {
      const { target } = evidence;
      const written = target.isMade ? undefined : target.member.formerly?.at(-1)?.name;
      const suggestion = written && target.member.batch === from.batch ? written : target.name;
      return {
        at,
        message: absent(target),
        suggestion,
        related: [placeOf(target)],
      };
    }
    case "removed": {
      const { removed, successor } = evidence;
      return {
        at,
        message: removed.maker
          ? `after this change ${describeObject(removed.maker)} no longer makes ${describeObject(removed.header)}`
          : `this change removes ${describeObject(removed.header)}, which is still named here`,
        help: "keep it, or change this reference too",
        ...(!removed.isPruned &&
          !removed.maker && { effect: "a cluster that has it keeps it for now, and a new cluster lacks it" }),
        suggestion: successor?.name,
        related: [{ at: removed.at, label: "removed here" }, ...(successor ? [placeOf(successor)] : [])],
      };
    }
    default: {
      const { others } = evidence;
      const names = [...new Set(others.map((target) => target.name))];
      return {
        at,
        message: `${absent(others[0])}, and all that this cluster applies is in view`,
        suggestion: names.length === 1 ? names[0] : undefined,
        related: others.slice(0, 1).map(placeOf),
      };
    }
  }
}
