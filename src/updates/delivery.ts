import { type JsonObject, valueAt } from "../base/json.ts";
import type { Location } from "../model/finding.ts";
import { below } from "../model/finding.ts";
import { CRD, headerOf, type ObjectId } from "../model/object.ts";
import type { Unit } from "../model/unit.ts";
import { FLUX, fluxLeavesAlone, fluxMark, isArgoHook, isHelmHook, SYNC_OPTIONS, syncOptionsOf } from "./marks.ts";
import type { Method } from "./merge.ts";

/** What an applier does with an object that has changed. */
export interface Delivery {
  /** None when it sends no update. Of several, it is not known which one it takes. */
  readonly methods: readonly Method[];
  /** It deletes the object and creates it again: whatever the change, or when the server refuses it. */
  readonly recreates?: "always" | "when-refused";
  /** The setting that says so. */
  readonly forcedAt?: Location;
}

export interface Sending {
  readonly unit: Unit;
  readonly id: ObjectId;
  readonly before: JsonObject;
  readonly after: JsonObject;
}

const NO_UPDATE: Delivery = { methods: [] };
const EITHER: readonly Method[] = ["server-side", "client-side"];

export function deliveryOf(sending: Sending): Delivery {
  switch (sending.unit.applier) {
    case "kubectl-apply":
      return { methods: ["client-side"] };
    case "kubectl-server-side":
      return { methods: ["server-side"] };
    case "kubectl-create":
      return NO_UPDATE;
    case "helm":
      // Helm 4 applies server-side, but for a release that Helm 3 installed.
      return isHelmHook(sending.after) ? NO_UPDATE : { methods: EITHER };
    case "flux":
      return byFlux(sending);
    case "argocd":
      return byArgo(sending);
    case undefined: {
      // An applier's mark on an object is a sign of that applier.
      const marked = [byFlux(sending), byArgo(sending)].find(({ methods, recreates }) => recreates || !methods.length);
      return marked ?? { methods: EITHER };
    }
  }
}

function byFlux({ unit: { source }, id, before, after }: Sending): Delivery {
  if (fluxLeavesAlone(before) || fluxLeavesAlone(after) || fluxMark(after, "ssa", "ifnotpresent")) return NO_UPDATE;
  const methods = ["server-side"] as const;
  const mark = fluxMark(after, "force", "enabled") ?? fluxMark(before, "force", "enabled");
  if (mark) return { methods, recreates: "when-refused", forcedAt: { object: id, path: mark } };
  if (source.kind !== "flux" || valueAt(source.declaration.object, ["spec", "force"]) !== true) return { methods };
  const { at } = source.declaration;
  return { methods, recreates: "when-refused", forcedAt: below(at, "spec", "force") };
}

function byArgo({ unit, id, before, after }: Sending): Delivery {
  if (isArgoHook(after)) return NO_UPDATE;
  const own = syncOptionsOf(after);
  const marks = [...own, ...syncOptionsOf(before)];
  const general = unit.syncOptions ?? [];
  const forcedAt = { object: id, path: ["metadata", "annotations", SYNC_OPTIONS] };
  const isForced = marks.includes("Force=true");
  if (marks.includes("Replace=true") || general.includes("Replace=true")) {
    const isSpared = [CRD, "Namespace"].includes(headerOf(after).groupKind);
    return isForced && !isSpared ? { methods: [], recreates: "always", forcedAt } : { methods: ["replace"] };
  }
  const isServerSide = [...own, ...general].find((option) => option.startsWith("ServerSideApply="))?.endsWith("=true");
  if (isServerSide) return { methods: ["server-side"] };
  const methods = unit.syncOptions ? (["client-side"] as const) : EITHER;
  return isForced ? { methods, recreates: "when-refused", forcedAt } : { methods };
}

/** How to get a refused change through. `losesData`: deleting the object deletes what it holds. */
export function wayOut({ applier }: Unit, kind: string, losesData: boolean): string {
  if (losesData) return `undo the change, or move the data to a new ${kind}: deleting this one deletes what it holds`;
  if (kind === "StatefulSet") {
    return "undo the change, or run `kubectl delete --cascade=orphan` on the StatefulSet first, which keeps its pods and claims";
  }
  const lead = `undo the change, rename the ${kind}, or`;
  if (applier === "flux") return `${lead} have Flux recreate it: annotate it \`${FLUX}/force: enabled\``;
  if (applier === "argocd")
    return `${lead} have Argo CD recreate it: annotate it \`${SYNC_OPTIONS}: Force=true,Replace=true\``;
  if (applier === "helm")
    return `${lead} delete it before the upgrade${kind === "Job" ? ", as Helm does with a hook" : ""}`;
  return `${lead} recreate it with \`kubectl replace --force\``;
}
