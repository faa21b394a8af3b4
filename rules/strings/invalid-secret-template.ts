import {
  defineRule,
  type Field,
  fieldsAt,
  type Json,
  listed,
  nearest,
  once,
  parseTemplate,
  quoted,
  SPRIG_FUNCTIONS,
  writtenText,
} from "../../src/api/index.ts";
import { type Fault, findingAt } from "./fault.ts";
import { explainFault, fieldsAlwaysRead } from "./templates.ts";

const OWN_FUNCTIONS = `certSANs filterCertChain filterPEM fromYaml fullPemToPkcs12 fullPemToPkcs12Pass jwkPrivateKeyPem
  jwkPublicKeyPem pemToPkcs12 pemToPkcs12Pass pemTruststoreToPKCS12 pemTruststoreToPKCS12Pass pkcs12cert pkcs12certPass
  pkcs12key pkcs12keyPass rsaDecrypt toYaml`;
const FIRST_ENGINE = "base64decode base64encode fromJSON pemCertificate pemPrivateKey toBytes toJSON";
const functions = once(() => new Set([...SPRIG_FUNCTIONS, ...OWN_FUNCTIONS.split(/\s+/)]));
const TEMPLATES = ["data[*]", "metadata.labels[*]", "metadata.annotations[*]", "templateFrom[*].literal"];
const MOST_LISTED = 6;

export default defineRule({
  id: "invalid-secret-template",
  outcome: "breaks",
  summary: "An ExternalSecret's template does not parse, or reads a key that it does not fetch.",
  why: "The operator fails on the template, and the Secret is never written. The keys are known when the ExternalSecret has `data` and no `dataFrom`.",
  cure: 'Correct the template. A key with a dash or a dot is read as `index . "my-key"`.',
  source: "https://external-secrets.io/latest/guides/templating/",
  kinds: ["ExternalSecret.external-secrets.io", "ClusterExternalSecret.external-secrets.io"],
  check(object, { header, report }) {
    const spec = header.kind === "ExternalSecret" ? object.get("spec") : object.get("spec").get("externalSecretSpec");
    const template = spec.get("target").get("template");
    if (!template.present) return;
    const isFirstEngine = template.get("engineVersion").value === "v1" || header.apiVersion.endsWith("/v1alpha1");
    const known = isFirstEngine ? new Set([...functions(), ...FIRST_ENGINE.split(" ")]) : functions();
    const keys = fetchedKeys(spec);
    for (const field of TEMPLATES.flatMap((path) => fieldsAt(path, template))) {
      const text = writtenText(field);
      // A variable inside an action may be any part of it, and Helm's own objects show a chart's template.
      if (!text?.includes("{{") || /\{\{[^}]*\$[${]|\.(?:Values|Release)\./.test(text)) continue;
      const fault = faultOf(text, known, keys);
      if (fault) report(findingAt(field, { effect: "the Secret is never written", ...fault }));
    }
  },
});

/** Undefined when the store decides them. */
function fetchedKeys(spec: Field<Json>): string[] | undefined {
  const keys = fieldsAt("data[*].secretKey", spec).map(({ value }) => value);
  const areKnown = keys.length > 0 && keys.every((key) => typeof key === "string");
  return areKnown && spec.get("dataFrom").empty ? keys : undefined;
}

function faultOf(text: string, known: ReadonlySet<string>, keys: readonly string[] | undefined): Fault | undefined {
  const { template, fault } = parseTemplate(text, { functions: known });
  if (fault) {
    const explained = explainFault(fault, { functions: known, variables: [] });
    const lacksDot = fault.name !== undefined && (keys?.includes(fault.name) || /^[A-Z\d_]+$/.test(fault.name));
    if (lacksDot) return { ...explained, severity: undefined, suggestion: `.${fault.name}` };
    return explained;
  }
  const stray = keys && fieldsAlwaysRead(template.nodes).find(({ names: [name = ""] }) => !keys.includes(name));
  if (!keys || !stray) return undefined;
  const [name = ""] = stray.names;
  const suggestion = nearest(name, keys);
  const choices = keys.length <= MOST_LISTED ? `, or use ${listed(keys.map(quoted))}` : "";
  return {
    range: stray,
    message: `the template reads ${quoted(name)}, and no item of \`data\` has that \`secretKey\``,
    effect: "the Secret is never written; older releases write `<no value>` into it",
    help: suggestion ? undefined : `fetch it${choices}`,
    suggestion,
  };
}
