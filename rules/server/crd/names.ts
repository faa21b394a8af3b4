import type { CustomResourceDefinition } from "../../../schemas/types.d.ts";
import {
  type Checks,
  dns1035Label,
  dnsSubdomain,
  type Field,
  type Format,
  quoted,
  valueFix,
} from "../../../src/api/index.ts";

const APPROVAL = "api-approved.kubernetes.io";

const groupName: Format = (text) =>
  dnsSubdomain(text) ?? (text.includes(".") ? undefined : "must be a domain with a dot, such as `example.com`");

const kindName: Format = (text) => dns1035Label(text.toLowerCase())?.replace("lower-case ", "");

const approval: Format = (text) =>
  /^unapproved|^[A-Za-z][A-Za-z\d+.-]*:\/\/[^/?#\s]+(?:[/?]|$)/.test(text)
    ? undefined
    : "must be a URL, or start with `unapproved`";

export function checkNames(crd: Field<CustomResourceDefinition>, check: Checks): void {
  const [group, names] = [crd.at("spec").at("group"), crd.at("spec").at("names")];
  const [plural, kind, listKind] = [names.at("plural"), names.at("kind"), names.at("listKind")];
  check.requiredFormat(group, groupName);
  check.requiredFormat(plural, dns1035Label);
  check.formatIfSet(names.at("singular"), dns1035Label);
  check.requiredFormat(kind, kindName);
  if (kind.filled && !kindName(kind.value ?? "")) check.format(listKind.orIfEmpty(`${kind.value}List`), kindName);
  if (kind.filled && kind.value === listKind.value) check.invalid(listKind, "`listKind` must differ from `kind`");
  for (const name of [...names.at("shortNames").items(), ...names.at("categories").items()]) {
    check.format(name, dns1035Label);
  }
  if (group.filled && plural.filled)
    checkObjectName(crd.at("metadata").at("name"), `${plural.value}.${group.value}`, check);
  if (/(?:^|\.)(?:k8s|kubernetes)\.io$/.test(group.value ?? "")) checkApproval(crd, group, check);
}

function checkObjectName(name: Field<string>, wanted: string, check: Checks): void {
  if (name.value === wanted) return;
  const fix = name.present ? valueFix(name.location, wanted) : undefined;
  check.invalid(name, `\`name\` must be ${quoted(wanted)}: the plural name, a dot and the group`, {
    suggestion: wanted,
    fix,
  });
}

function checkApproval(crd: Field<CustomResourceDefinition>, group: Field<string>, check: Checks): void {
  const annotations = crd.at("metadata").at("annotations");
  const annotation = annotations.get<string>(APPROVAL);
  if (!annotation.empty) check.format(annotation, approval);
  else if (!annotations.entries().some(({ key }) => key.unknown)) {
    const message = `${quoted(group.value ?? "")} belongs to the Kubernetes project, so the CRD needs the annotation \`${APPROVAL}\``;
    const help = "use a domain of your own as the group";
    check.invalid(annotation, message, { help, related: [{ at: group.location, label: "the group" }] });
  }
}
