import {
  type BatchContext,
  CRD,
  defineBatchRule,
  definedKinds,
  definitionIndex,
  describeObject,
  type Finding,
  HELM_RELEASE,
  type Member,
  OPERATOR_BUNDLE,
  type Order,
  orderOf,
  schedules,
} from "../../src/api/index.ts";
import { needsCrd } from "./needs.ts";
import { suppliesOf } from "./supplies.ts";
import { APPLIER_NAMES, hedged, SPLIT } from "./wording.ts";

const MOST_GUESSES = 5;

export default defineBatchRule({
  id: "crd-not-ready",
  outcome: "out-of-order",
  summary: "A custom resource is applied before its CRD is ready.",
  why: "The first install fails, yet every cluster that already has the CRD hides the mistake.",
  cure: "Apply the CRD in a step of its own and wait for it: `kubevet split` writes the steps. If every cluster has the CRD already, name it with `--crds`.",
  scope: "batch",
  kinds: [CRD],
  collectors: [definedKinds, schedules],
  check(objects, context) {
    const order = orderOf(objects, context.batch);
    const definitionsOf = definitionIndex(objects);
    // An operator's bundle is built from this output, and installed by OLM.
    if (!order.certain && objects.ofKind(OPERATOR_BUNDLE).length > 0) return;
    const [release] = !order.certain && context.batch.kind === "kustomization" ? objects.ofKind(HELM_RELEASE) : [];
    const isForFlux = release !== undefined && definitionsOf(release).length === 0;
    const findings: Finding[] = [];
    for (const resource of objects.members) {
      const crds = definitionsOf(resource);
      const [crd] = crds;
      if (!crd || !needsCrd(resource) || !order.applies(resource)) continue;
      if (context.installed(resource.header.groupKind) || crds.some((one) => order.crdReady(one, resource))) continue;
      // `flux bootstrap` applies the components, waits, and then applies this file.
      if (!order.certain && resource.id.file.endsWith("/gotk-sync.yaml")) continue;
      if (crd.implied && comesEarlier(crd, resource, context)) continue;
      const related = [
        { at: crd.at("spec", "names", "kind"), label: crd.implied ? "installed by this" : "defined here" },
      ];
      const chart = order.applier === "flux" && !context.freshCluster ? crd.implied?.installer : undefined;
      const unless = chart ? { installedBy: chart } : undefined;
      const finding = hedged({ at: resource.at("kind"), related, unless, ...explain(crd, resource, order) }, order);
      if (isForFlux && !crd.implied) {
        const message = `${finding.message}; but beside a HelmRelease it is likely Flux's, which waits for the CRD`;
        context.report({ at: finding.at, related, message, outcome: "unchecked" });
        continue;
      }
      // `helm template --include-crds` prints what is in crds/ among the templates.
      const maybeEarly = order.applier === "helm" && context.batch.kind === "stdin";
      findings.push(maybeEarly ? { ...finding, severity: "warning" } : finding);
    }
    for (const finding of order.certain ? findings : folded(findings)) context.report(finding);
  },
});

/** One setting answers all the warnings that rest on a guess at the applier. */
function folded(findings: readonly Finding[]): readonly Finding[] {
  const [first] = findings;
  if (!first || findings.length <= MOST_GUESSES) return findings;
  return [{ ...first, message: `${first.message}; the same goes for ${findings.length - 1} more objects` }];
}

/** The CRD also comes from a Flux Kustomization that does not wait for this one. Flux tries again until it is there. */
function comesEarlier(crd: Member, resource: Member, context: BatchContext): boolean {
  const { batch, objectsOf, everywhere } = context;
  const { origin } = resource;
  if (batch.afterCrds) return true;
  const isEarlier = (other: Member): boolean =>
    (other.id.file !== crd.id.file || !!batch.after?.includes(other.batch.id)) &&
    other.batch.kind === "flux" &&
    other.batch.id !== batch.id &&
    !other.batch.after?.includes(batch.id);
  const owner = crd.implied?.owner.groupKind;
  if (batch.kind === "flux" && owner && suppliesOf(everywhere(owner)).crdsOf(resource).some(isEarlier)) return true;
  return !!origin?.file && batch.kind === "flux" && objectsOf(origin.file).members.some(isEarlier);
}

function explain(crd: Member, resource: Member, { applier }: Order): Pick<Finding, "message" | "effect" | "help"> {
  const { kind } = resource.header;
  const name = APPLIER_NAMES[applier];
  const effect = `the first install fails: the cluster does not know the kind ${kind} yet`;
  if (crd.implied) {
    const message = `${name} looks ${kind} up before ${describeObject(crd.implied.owner)} has installed its CRD`;
    const cures: Partial<Record<typeof applier, string>> = {
      flux: "move it to a Kustomization of its own, with `dependsOn` and with `wait: true` on this one",
      argocd: "give it a later sync wave, and the sync option `SkipDryRunOnMissingResource=true`",
      helm: "make it a post-install hook, or move it to a release of its own",
    };
    return { message, effect, help: cures[applier] ?? `apply it in a later step: ${SPLIT}` };
  }
  if (applier === "kubectl-create") {
    return { message: `${name} sends this ${kind} before its CRD`, effect, help: `put the CRD first, or ${SPLIT}` };
  }
  if (applier === "helm") {
    const help = "move the CRD to the chart's `crds/` folder";
    return { message: `Helm looks ${kind} up before it installs a CRD from \`templates/\``, effect, help };
  }
  const message = `${name} looks ${kind} up before it creates the CRD, wherever that stands`;
  return { message, effect, help: `apply the CRD first, and wait for it: ${SPLIT}` };
}
