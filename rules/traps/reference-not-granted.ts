import {
  child,
  defineBatchRule,
  defineCollector,
  describeObject,
  grouped,
  holdsUnknown,
  isDefinite,
  isInReach,
  type Json,
  listAt,
  quoted,
  referencesIn,
  stringAt,
  unseenIn,
} from "../../src/api/index.ts";
import { GATEWAY, GATEWAY_GROUP, ROUTES } from "./gateways.ts";

const GRANT = `ReferenceGrant.${GATEWAY_GROUP}`;

/** Each as `Kind/namespace` and as `Kind/name`, with no name for any. Absent when it is not known. */
interface Grant {
  readonly from?: readonly string[];
  readonly to?: readonly string[];
}

const grantFacts = defineCollector<Grant, Json>({
  id: "reference-grants",
  kinds: [GRANT],
  collect({ raw }) {
    const spec = child(raw, "spec");
    const side = (key: string, by: string): string[] =>
      listAt(spec, key).map((one) => `${stringAt(one, "kind")}/${stringAt(one, by) ?? ""}`);
    return holdsUnknown(spec) ? {} : { from: side("from", "namespace"), to: side("to", "name") };
  },
});

export default defineBatchRule({
  id: "reference-not-granted",
  outcome: "breaks",
  severity: "warning",
  summary:
    "A route or a Gateway names a Service or a Secret of another namespace, and no ReferenceGrant there allows it.",
  why: "Such a reference holds only with the consent of the other namespace. Without it, the backend answers 500, or the listener has no certificate.",
  cure: "Add a ReferenceGrant to the target's namespace.",
  source: "https://gateway-api.sigs.k8s.io/api-types/referencegrant/",
  scope: "cluster",
  kinds: [GATEWAY, ...ROUTES],
  collectors: [grantFacts],
  check(objects, context) {
    const references = referencesIn(objects);
    const grants = grouped(objects.facts(grantFacts), ({ member: { header } }) =>
      isDefinite(header.namespace) ? header.namespace : "",
    );
    for (const link of [...references.linksBy("backend-not-found"), ...references.linksBy("tls-secret-not-found")]) {
      const { from, kind, name, namespace } = link;
      const own = from.header.namespace;
      if (!from.header.groupKind.endsWith(GATEWAY_GROUP) || !isDefinite(own) || !isDefinite(namespace)) continue;
      const target = own === namespace ? undefined : references.targetsOf(link).find((one) => isInReach(link, one));
      // A grant belongs with the namespace, so that must be this repository's.
      const [home] = objects.find("Namespace", namespace);
      if (!target || !home || target.member.batch.incomplete) continue;
      const near = [...(grants.get(namespace) ?? []), ...(grants.get("") ?? [])];
      const allows = ({ from: users, to }: Grant): boolean =>
        (users?.includes(`${from.header.kind}/${own}`) ?? true) &&
        (to?.some((one) => one === `${kind}/` || one === `${kind}/${name}`) ?? true);
      if (near.some(({ fact }) => allows(fact)) || unseenIn(objects, context).mayMake({ ...link, kind: GRANT }))
        continue;
      const grant = near[0]?.member;
      context.report({
        at: from.at(...(link.namespacePath ?? link.path)),
        message: `no ReferenceGrant in ${quoted(namespace)} lets a ${from.header.kind} of ${quoted(own)} use ${kind} ${quoted(name)}`,
        effect: kind === "Service" ? "requests for this backend get a 500" : "the listener has no certificate",
        help: `add a ReferenceGrant to ${quoted(namespace)}`,
        related: [
          { at: target.at, label: `the ${kind}` },
          ...(grant ? [{ at: grant.at("spec"), label: `${describeObject(grant.header)} does not cover it` }] : []),
        ],
      });
    }
  },
});
