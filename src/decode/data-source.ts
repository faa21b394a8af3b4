import { child, type Json, type JsonObject, stringAt, valueAt } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { holdsUnknown } from "../model/unknown.ts";
import { addFault, here, type Walk } from "./walk.ts";

const SNAPSHOTS = "snapshot.storage.k8s.io";

function groupFor(source: Json): string | undefined {
  const kind = stringAt(source, "kind");
  return kind === "VolumeSnapshot" ? SNAPSHOTS : kind === "PersistentVolumeClaim" ? "" : undefined;
}

/** It is a claim or a snapshot, or may be. */
export function isKnownSource(source: Json): boolean {
  return holdsUnknown(source) || (stringAt(source, "apiGroup") ?? "") === groupFor(source);
}

/** Unless it has a `dataSourceRef` too, a claim loses a `dataSource` that is neither a claim nor a snapshot. */
export function checkDataSourceKept(claim: JsonObject, walk: Walk): void {
  const source = valueAt(claim, ["spec", "dataSource"]);
  if (!source || isKnownSource(source) || child(claim.spec, "dataSourceRef")) return;
  const wanted = groupFor(source);
  addFault(walk, "silent-loss", {
    at: { ...here(walk, "spec", "dataSource"), part: "key" },
    outcome: "dropped",
    message: `\`dataSource\` takes only a PersistentVolumeClaim, or a VolumeSnapshot of ${quoted(SNAPSHOTS)}`,
    effect: "dropped with no warning, and the volume starts empty",
    help:
      wanted === undefined
        ? "use `dataSourceRef` for any other source"
        : wanted
          ? `set \`apiGroup: ${wanted}\``
          : "remove `apiGroup`",
  });
}
