import { isUtf8 } from "node:buffer";
import { type Json, type JsonObject, valueAt } from "../../base/json.ts";
import type { Gap, Writer } from "../../model/built.ts";
import { trace } from "../../model/trace.ts";
import { needsQuotes, withBareKey } from "./bare-keys.ts";
import { pairsOf } from "./generator-pairs.ts";
import { type Resource, resourceOf } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

/** A generator's object, before it is added to the build or merged into an object that is there. */
export interface Generated {
  readonly resource: Resource;
  readonly entry: Setting;
}

const UNREAD: Gap = { path: [], reason: "template", message: "not all of its generator's keys could be read" };

/** Wrapped at 70 columns, as YAML's own binary values are. The hash counts the line ends. */
function base64(bytes: Buffer): string {
  const text = bytes.toString("base64");
  return text.length < 70 ? text : text.replace(/.{1,70}/g, "$&\n");
}

export function unlessEmpty(key: string, entries: readonly (readonly [string, Json])[]): JsonObject {
  return entries.length > 0 ? { [key]: Object.fromEntries(entries) } : {};
}

/** `shared` is the kustomization's `generatorOptions`. */
export function generate(kind: "ConfigMap" | "Secret", entry: Setting, site: Site, shared?: Setting): Generated[] {
  const own = (key: string): Setting => (entry.at(key).text ? entry.at(key) : entry.at("metadata").at(key));
  const [name, namespace] = [own("name"), own("namespace")];
  const isSecret = kind === "Secret";
  const { pairs, isWhole } = pairsOf(entry, isSecret, site);
  if (!name.text) {
    site.fail({ at: entry.where(), message: "a generator must have a `name`" });
    return [];
  }
  const options = [...(shared ? [shared] : []), entry.at("options")];
  const flag = (key: string): Setting | undefined => options.map((one) => one.at(key)).find(({ isTrue }) => isTrue);
  const map = (key: string): Map<string, Setting> => new Map(options.flatMap((one) => one.at(key).entries()));
  const texts = (key: string): JsonObject =>
    unlessEmpty(
      key,
      [...map(key)].map(([one, { text }]) => [one, text]),
    );
  const encoded = pairs
    .filter(({ bytes }) => isSecret || !isUtf8(bytes))
    .map(({ key, bytes }) => [key, base64(bytes)] as const);
  const plain = pairs
    .filter(({ bytes }) => !isSecret && isUtf8(bytes))
    .map(({ key, bytes }) => [key, String(bytes)] as const);
  const value = {
    apiVersion: "v1",
    kind,
    metadata: {
      name: name.text,
      ...(namespace.text && { namespace: namespace.text }),
      ...texts("labels"),
      ...texts("annotations"),
    },
    ...(isSecret
      ? { type: entry.at("type").text || "Opaque", data: Object.fromEntries(encoded) }
      : { ...unlessEmpty("data", plain), ...unlessEmpty("binaryData", encoded) }),
    ...(flag("immutable") && { immutable: true }),
  };
  const writer: Writer = ([top, key, item], part) => {
    const pair = top === "data" || top === "binaryData" ? pairs.find((one) => one.key === key) : undefined;
    if (pair) return pair.where();
    const inMetadata = key === "name" ? name : key === "namespace" ? namespace : map(String(key)).get(String(item));
    const setting = top === "metadata" ? inMetadata : top === "type" ? entry.at("type") : undefined;
    return { ...(setting?.isSet ? setting.where(part) : name.where()), isVerbatim: false };
  };
  const built = { value, id: entry.where().object, writer, gaps: isWhole ? undefined : [UNREAD] };
  return [{ resource: withKeysChecked({ ...resourceOf(built), needsHash: !flag("disableNameSuffixHash") }), entry }];
}

export function withKeysChecked(resource: Resource): Resource {
  const { built } = resource;
  const paths = [["data"], ["binaryData"], ["metadata", "labels"], ["metadata", "annotations"]].flatMap((path) =>
    Object.keys(valueAt(built.value, path) ?? {})
      .filter(needsQuotes)
      .map((key) => [...path, key]),
  );
  return withBareKey(resource, paths[0] && trace(built, paths[0], "key").at);
}

/** The account of an IAMPolicyGenerator. */
export function generateAccount(entry: Setting, site: Site): Generated[] {
  if (entry.at("cloud").text !== "gke") {
    site.fail({ at: entry.at("cloud").where(), message: "`cloud` must be `gke`" });
    return [];
  }
  const [own, google] = [entry.at("kubernetesService"), entry.at("serviceAccount")];
  const address = `${google.at("name").text}@${google.at("projectId").text}.iam.gserviceaccount.com`;
  const namespace = own.at("namespace").text;
  const annotations = { "iam.gke.io/gcp-service-account": address };
  const metadata = { name: own.at("name").text, ...(namespace && { namespace }), annotations };
  const value = { apiVersion: "v1", kind: "ServiceAccount", metadata };
  return [{ resource: resourceOf({ value, id: entry.where().object, writer: own.writer }), entry }];
}
