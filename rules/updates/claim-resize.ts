import type { PersistentVolumeClaim } from "../../schemas/types.d.ts";
import {
  child,
  classOfClaim,
  defineUpdateRule,
  type Field,
  headerOf,
  isUnknown,
  quoted,
  readQuantity,
  STORAGE_CLASS,
} from "../../src/api/index.ts";

const SOURCE = "https://kubernetes.io/docs/concepts/storage/persistent-volumes/#expanding-persistent-volumes-claims";
const HELP = "keep the size, or move the data to a new claim";

export const claimShrunk = defineUpdateRule<PersistentVolumeClaim>({
  id: "claim-shrunk",
  outcome: "rejected",
  summary: "A change makes a PersistentVolumeClaim smaller.",
  why: "A bound claim can never ask for less than its volume holds, and `2G` is less than `2Gi`.",
  cure: "Keep the size, or move the data to a new claim.",
  source: SOURCE,
  kinds: ["PersistentVolumeClaim"],
  checkUpdate(claim, { old, differences, report }) {
    const at = sizeOf(claim).location;
    const resize = resizeOf(old, claim);
    if (resize && resize.by < 0n)
      report({ at, message: `the claim shrinks ${resize.sizes}, and a volume cannot`, help: HELP });
    if (!resize && differences(sizeOf(claim)).length > 0) {
      report({ at, outcome: "unchecked", message: "the claim's size may have changed, which cannot be told" });
    }
  },
});

export const claimNotExpandable = defineUpdateRule<PersistentVolumeClaim>({
  id: "claim-not-expandable",
  outcome: "rejected",
  summary: "A change grows a PersistentVolumeClaim whose StorageClass does not allow that.",
  why: "A claim grows only when it has a class with `allowVolumeExpansion: true`.",
  cure: "Allow expansion in the class, or move the data to a new claim.",
  source: SOURCE,
  kinds: ["PersistentVolumeClaim"],
  checkUpdate(claim, { old, lookUp, lookUpEarlier, report }) {
    const resize = resizeOf(old, claim);
    if (!resize || resize.by <= 0n) return;
    const [at, grows] = [sizeOf(claim).location, `the claim grows ${resize.sizes}`];
    const { name, found } = classOfClaim(old.raw, lookUpEarlier(STORAGE_CLASS));
    if (name === "") return report({ at, message: `${grows}, which only one that has a StorageClass can`, help: HELP });
    const forms = [...found, ...lookUp(STORAGE_CLASS).filter((one) => name && headerOf(one).name === name)];
    const allows = forms.map((one) => child(one, "allowVolumeExpansion"));
    if (allows.includes(true)) return;
    if (allows.length === 0 || allows.some(isUnknown)) {
      const message = `${grows}, which needs \`allowVolumeExpansion\` in a StorageClass that is not in view`;
      return report({ at, outcome: "unchecked", message });
    }
    report({
      at,
      message: `${grows}, but the StorageClass ${quoted(name ?? "")} does not allow expansion`,
      help: "set `allowVolumeExpansion: true` in the class, if its driver can do that; else move the data to a new claim",
    });
  },
});

/** Nothing when a size is not known. */
function resizeOf(...claims: Field<PersistentVolumeClaim>[]): { by: bigint; sizes: string } | undefined {
  const [before = "", after = ""] = claims.map((claim) => sizeOf(claim).value);
  const [then, now] = [readQuantity(before), readQuantity(after)];
  if (then === undefined || now === undefined) return undefined;
  return { by: now - then, sizes: `from ${quoted(before)} to ${quoted(after)}` };
}

function sizeOf(claim: Field<PersistentVolumeClaim>): Field<string | number> {
  return claim.at("spec").at("resources").at("requests").get("storage");
}
