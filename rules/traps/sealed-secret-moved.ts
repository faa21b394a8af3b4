import { defineRule, type Field, formerNames, isDefinite, type Json, quoted } from "../../src/api/index.ts";

function scopeOf(secret: Field<Json>, scope: string): boolean {
  return [secret, secret.get("spec").get("template")].some((holder) => {
    const mark = holder.get("metadata").get("annotations").get(`sealedsecrets.bitnami.com/${scope}`);
    return mark.unknown || String(mark.value) === "true";
  });
}

export default defineRule({
  id: "sealed-secret-moved",
  outcome: "breaks",
  // Someone may have sealed it with `--raw`, for where it ends up.
  severity: "warning",
  summary: "A SealedSecret is applied under another namespace or name than it was sealed for.",
  why: "Both are part of what is encrypted, so the controller can decrypt it nowhere else, and makes no Secret.",
  cure: "Seal it again for the namespace and name that it gets, or with a wider `--scope`.",
  source: "https://github.com/bitnami-labs/sealed-secrets#scopes",
  kinds: ["SealedSecret.bitnami.com"],
  check(secret, { header, built, report }) {
    if (scopeOf(secret, "cluster-wide")) return;
    const written = formerNames(built)?.at(-1) ?? header;
    const template = secret.get("spec").get("template").get("metadata");
    for (const key of scopeOf(secret, "namespace-wide") ? (["namespace"] as const) : (["namespace", "name"] as const)) {
      // kubeseal writes what it sealed for into both places. People rename only the template's name, to no effect.
      const noted = key === "namespace" ? template.get<string>(key) : undefined;
      const sealed = written[key] ?? noted?.value;
      const actual = header[key];
      if (!isDefinite(sealed) || !isDefinite(actual) || sealed === actual || noted?.value === actual) continue;
      report({
        at: (noted?.value === sealed ? noted : secret.get("spec").get("encryptedData")).location,
        message: `this was sealed for the ${key} ${quoted(sealed)}, and is applied with ${quoted(actual)}`,
        effect: "the controller cannot decrypt it, and makes no Secret",
        help: `seal it again for ${quoted(actual)}`,
        related: [{ at: secret.get("metadata").get(key).location, label: `the ${key} is set here` }],
      });
      return;
    }
  },
});
