import type { Ingress } from "../../schemas/types.d.ts";
import { defineRule, type Field, fieldsAt, fitsGlob, type Json, quoted, writtenText } from "../../src/api/index.ts";

const effect = "cert-manager requests no certificate for it";
const VARIABLES = /\$[{(]?\w+|\{\{.*?\}\}|<.*?>|[A-Z]{2,}/g;

export default defineRule<Ingress>({
  id: "certificate-never-requested",
  outcome: "breaks",
  severity: "warning",
  summary:
    "An Ingress asks cert-manager for a certificate with annotations that clash, or in a `tls` item that lacks its hosts or has others.",
  why: "cert-manager records an event and goes on, so the Secret is never made and the controller serves its default certificate.",
  cure: "Keep one of `issuer` and `cluster-issuer`, and give each `tls` item the `hosts` of its rules.",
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
    const served = fieldsAt("spec.rules[*].host", ingress as Field<Json>);
    const certified = fieldsAt("spec.tls[*].hosts[*]", ingress as Field<Json>);
    const bare = served.find((host) => !certified.some((name) => mayCover(name, host)));
    const stray = certified.find((name) => !served.some((host) => mayCover(name, host)));
    // Either one alone may be meant: a host that has the default certificate, or a name that is kept for later.
    if (!bare || !stray) return;
    const [host = "", name = ""] = [bare, stray].map(writtenText);
    report({
      at: stray.location,
      message: `the certificate is for ${quoted(name)}, which no rule serves, and not for ${quoted(host)}`,
      effect: "clients get a certificate for another name",
      suggestion: host,
      related: [{ at: bare.location, label: "the host that is served" }],
    });
  },
});

function mayCover(certified: Field<unknown>, served: Field<unknown>): boolean {
  const [name, host] = [certified, served].map(writtenText);
  if (name === undefined || host === undefined) return true;
  const [own, other] = [name, host].map((text) => text.match(VARIABLES)?.join());
  return own !== other || fitsGlob(host, name) || fitsGlob(name, host);
}
