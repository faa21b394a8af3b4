import type { Ingress } from "../../schemas/types.d.ts";
import { defineRule, type Field, quoted } from "../../src/api/index.ts";

const effect = "cert-manager requests no certificate for it";

export default defineRule<Ingress>({
  id: "certificate-never-requested",
  outcome: "breaks",
  severity: "warning",
  summary:
    "An Ingress asks cert-manager for a certificate with annotations that clash, or in a `tls` item that lacks its hosts.",
  why: "cert-manager records an event and goes on, so the Secret is never made and the controller serves its default certificate.",
  cure: "Keep one of `issuer` and `cluster-issuer`, and give each `tls` item its `hosts`.",
  source: "https://github.com/cert-manager/cert-manager/blob/master/pkg/controller/certificate-shim/sync.go",
  kinds: ["Ingress.networking.k8s.io"],
  check(ingress, { report }) {
    const annotation = (name: string): Field<unknown> =>
      ingress.at("metadata").at("annotations").get(`cert-manager.io/${name}`);
    if (annotation("cluster-issuer").present) {
      for (const other of ["issuer", "issuer-kind", "issuer-group"].map(annotation).filter(({ present }) => present)) {
        const message = `${quoted(other.key)} must not be set beside \`cert-manager.io/cluster-issuer\``;
        report({ at: other.keyLocation, message, effect });
      }
    } else if (!annotation("issuer").present) return;
    for (const tls of ingress.at("spec").at("tls").items()) {
      if (tls.at("secretName").filled && tls.at("hosts").empty)
        report({ at: tls.at("secretName").location, message: "this `tls` item has no `hosts`", effect });
    }
  },
});
