import {
  containersOf,
  defineRule,
  finalText,
  nearest,
  podTemplateOf,
  quoted,
  suggesting,
  WORKLOADS,
} from "../../src/api/index.ts";

const normal = (path: string): string => path.replace(/^\.\/|\/$/g, "");

export default defineRule({
  id: "sub-path-not-projected",
  outcome: "breaks",
  summary: "A mount's `subPath` is none of the paths that its volume's `items` make.",
  why: "The kubelet makes an empty folder for a missing `subPath`. The container gets that in place of the file, or does not start.",
  cure: "Use the item's `path`, and not its `key`.",
  source: "https://kubernetes.io/docs/concepts/storage/volumes/#using-subpath",
  kinds: WORKLOADS,
  check(workload, { report }) {
    const volumes = podTemplateOf(workload).at("spec").at("volumes").items();
    if (volumes.length === 0) return;
    const byName = new Map(volumes.map((volume) => [volume.at("name").value, volume]));
    for (const mount of containersOf(workload).flatMap((container) => container.at("volumeMounts").items())) {
      const field = mount.at("subPath");
      const wanted = normal(finalText(field) ?? "");
      const volume = byName.get(mount.at("name").value ?? "");
      if (!wanted || wanted === "." || !volume) continue;
      const list = volume.at("configMap").present
        ? volume.at("configMap").at("items")
        : volume.at("secret").at("items");
      const paths = list.items().map((item) => normal(finalText(item.at("path")) ?? ""));
      if (paths.length === 0 || paths.some((path) => !path || `${path}/`.startsWith(`${wanted}/`))) continue;
      const byKey = paths[list.items().findIndex((item) => item.at("key").value === wanted)];
      report({
        at: field.location,
        message: `the volume has no file ${quoted(wanted)}`,
        effect: "an empty folder is mounted in its place",
        related: [{ at: list.location, label: "only these are in the volume" }],
        ...suggesting(field, byKey ?? nearest(wanted, paths)),
      });
    }
  },
});
