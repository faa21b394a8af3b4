import type { EphemeralVolumeSource, ImageVolumeSource, Volume } from "../../../schemas/types.d.ts";
import {
  type Checks,
  csiDriverName,
  dnsLabel,
  dnsSubdomain,
  type Field,
  quoted,
  readQuantity,
  relativePath,
} from "../../../src/api/index.ts";
import { checkClaimMetadata } from "../meta/labels.ts";
import { storedName } from "../meta/stored-name.ts";
import { checkClaimSpec } from "../storage/claim.ts";
import { checkFileVolumes } from "./file-volumes.ts";
import type { PodScope } from "./scope.ts";
import { checkStorageSources, STORAGE_SOURCES } from "./storage-sources.ts";

const SOURCES = [
  "emptyDir",
  "configMap",
  "secret",
  "downwardAPI",
  "projected",
  "persistentVolumeClaim",
  "ephemeral",
  "csi",
  "gitRepo",
  "image",
  ...STORAGE_SOURCES,
] as const;

export function checkVolumes(pod: PodScope, check: Checks): void {
  const { volumes } = pod;
  for (const volume of volumes) {
    check.requiredFormat(volume.at("name"), dnsLabel);
    // A volume without a source becomes an `emptyDir`.
    check.atMostOne(volume, SOURCES);
    checkFileVolumes(volume, check);
    checkStorageSources(volume, volume.at("name"), check);
    checkPodSources(volume, check);
    checkImage(volume.at("image"), pod, check);
  }
  check.unique(volumes.map((volume) => volume.at("name")));
  if (pod.isPod) checkCreatedClaims(pod, check);
}

function checkImage(image: Field<ImageVolumeSource>, pod: PodScope, check: Checks): void {
  if (!image.present) return;
  // A template may leave it to whatever makes the pods.
  if (pod.isPod) check.required(image.at("reference"));
  check.oneOfIfSet(image.at("pullPolicy"), ["Always", "IfNotPresent", "Never"]);
}

function checkPodSources(volume: Field<Volume>, check: Checks): void {
  const sizeLimit = volume.at("emptyDir").at("sizeLimit");
  if ((readQuantity(sizeLimit.value) ?? 0n) < 0n) check.invalid(sizeLimit, "`sizeLimit` must not be negative");
  if (volume.at("persistentVolumeClaim").present) check.required(volume.at("persistentVolumeClaim").at("claimName"));
  if (volume.at("ephemeral").present) checkEphemeral(volume.at("ephemeral"), check);

  const repository = volume.at("gitRepo");
  if (repository.present) check.required(repository.at("repository"));
  check.format(repository.at("directory"), relativePath);

  const csi = volume.at("csi");
  if (csi.present) check.requiredFormat(csi.at("driver"), csiDriverName);
  if (csi.at("nodePublishSecretRef").present)
    check.requiredFormat(csi.at("nodePublishSecretRef").at("name"), dnsSubdomain);

  for (const source of [volume.at("cinder"), volume.at("storageos")]) {
    if (source.get("secretRef").present) check.required(source.get("secretRef").get("name"));
  }
}

function checkEphemeral(source: Field<EphemeralVolumeSource>, check: Checks): void {
  const template = source.at("volumeClaimTemplate");
  check.given(template);
  if (!template.present) return;
  checkClaimMetadata(template.at("metadata"), check);
  checkClaimSpec(template.at("spec"), check);
}

/** An ephemeral volume's claim is named `<pod>-<volume>`. */
function checkCreatedClaims({ metadata, volumes }: PodScope, check: Checks): void {
  const podName = storedName(metadata)?.text;
  if (!podName || dnsSubdomain(podName)) return;
  const created = new Set<string>();
  for (const volume of volumes) {
    const name = volume.at("name");
    if (!volume.at("ephemeral").present || !name.value) continue;
    const claim = `${podName}-${name.value}`;
    created.add(claim);
    const problem = dnsSubdomain(claim);
    if (problem) check.invalid(name, `the name of this volume's claim, \`<pod>-<volume>\`, ${problem}`);
  }
  for (const claim of volumes.map((volume) => volume.at("persistentVolumeClaim").at("claimName"))) {
    if (!claim.value || !created.has(claim.value)) continue;
    check.invalid(claim, `${quoted(claim.value)} is the claim that an ephemeral volume of this Pod creates`);
  }
}
