import type { Container, EnvFromSource, EnvVar, FileKeySelector } from "../../../schemas/types.d.ts";
import {
  type Checks,
  dataKey,
  dnsSubdomain,
  type Field,
  type Format,
  pathWithoutParent,
  prefixOf,
} from "../../../src/api/index.ts";
import { checkFieldRef, checkResourceFieldRef, ENV_FIELDS } from "./downward.ts";
import type { PodScope } from "./scope.ts";

const SOURCES = ["configMapKeyRef", "secretKeyRef", "fieldRef", "resourceFieldRef"] as const;

const printableName: Format = (text) =>
  /^[ -<>-~]+$/.test(text) ? undefined : "must hold only printable ASCII characters, and no `=`";

const plainName: Format = (text) => {
  if (text === "." || text.startsWith("..")) return "must not be `.` or start with `..`";
  if (/^[-._a-zA-Z][-.\w]*$/.test(text)) return undefined;
  return "must hold only letters, digits, `_`, `-` and `.`, and not start with a digit, before Kubernetes 1.32";
};

export function checkEnvironment(container: Field<Container>, pod: PodScope, check: Checks): void {
  const variableName = check.since("1.32") ? printableName : plainName;
  for (const variable of container.at("env").items()) {
    check.requiredFormat(variable.at("name"), variableName);
    checkValueFrom(variable, check);
    checkFileKey(variable.at("valueFrom").at("fileKeyRef"), pod, check);
  }
  for (const source of container.at("envFrom").items()) {
    check.formatIfSet(source.at("prefix"), variableName);
    checkEnvFromSource(source, check);
  }
}

function checkValueFrom(variable: Field<EnvVar>, check: Checks): void {
  const source = variable.at("valueFrom");
  if (!source.present) return;
  if (variable.at("value").filled) check.forbidden(source, "together with `value`");
  if (source.at("fileKeyRef").unknown) check.atMostOne(source, SOURCES);
  else check.exactlyOne(source, check.since("1.35") ? [...SOURCES, "fileKeyRef"] : SOURCES);
  checkFieldRef(source.at("fieldRef"), ENV_FIELDS, check);
  checkResourceFieldRef(source.at("resourceFieldRef"), check);
  for (const reference of [source.at("configMapKeyRef"), source.at("secretKeyRef")]) {
    if (!reference.present) continue;
    check.requiredFormat(reference.at("name"), dnsSubdomain);
    check.requiredFormat(reference.at("key"), dataKey);
  }
}

function checkFileKey(reference: Field<FileKeySelector>, pod: PodScope, check: Checks): void {
  if (!reference.present) return;
  const name = reference.at("volumeName");
  check.requiredFormat(reference.at("key"), printableName);
  check.requiredFormat(reference.at("path"), pathWithoutParent);
  check.required(name);
  check.refersTo(name, pod.volumeNames, "volume of this pod");
  const volume = pod.volumes.find((other) => name.value && other.at("name").value === name.value);
  // A volume without a source becomes an `emptyDir`.
  if (volume?.at("emptyDir").absent && Object.keys(volume.value ?? {}).length > 1) {
    check.invalid(name, "a variable can be read only from a file of an `emptyDir` volume");
  }
}

function checkEnvFromSource(source: Field<EnvFromSource>, check: Checks): void {
  check.exactlyOne(source, ["configMapRef", "secretRef"]);
  for (const reference of [source.at("configMapRef"), source.at("secretRef")]) {
    // The server checks this name as it does a `generateName`.
    if (reference.present) check.requiredFormat(reference.at("name"), prefixOf(dnsSubdomain));
  }
}
