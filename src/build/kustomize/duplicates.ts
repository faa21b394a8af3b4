import { type Location, type Related, reported } from "../../model/finding.ts";
import { idText } from "../../model/object.ts";
import { trace } from "../../model/trace.ts";
import { isUnknown } from "../../model/unknown.ts";
import { describe } from "./identity.ts";
import type { Resource } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

export function nameOf({ built }: Resource): Location {
  return trace(built, ["metadata", "name"]).at;
}

/** Resources in their order, no two of one identity. The second is reported and left out. */
export class ResourceList {
  readonly resources: Resource[] = [];
  private readonly places = new Map<string, { resource: Resource; entry: Setting | undefined }>();

  constructor(private readonly site: Site) {}

  /** `entry` is the setting that brings them in, or that gave them their identities. */
  add(resources: readonly Resource[], entry?: Setting): this {
    for (const resource of resources) {
      const first = !resource.id.name || isUnknown(resource.id.name) ? undefined : this.places.get(resource.id.key);
      if (first) this.report(first.resource, resource, first.entry, entry);
      else {
        this.places.set(resource.id.key, { resource, entry });
        this.resources.push(resource);
      }
    }
    return this;
  }

  private report(first: Resource, second: Resource, firstEntry?: Setting, entry?: Setting): void {
    if (first.isStandIn || second.isStandIn) return;
    const message = `${describe(second.id)} is in the kustomization twice`;
    const effect = "kustomize refuses to build the batch";
    const link = (setting: Setting | undefined, label: string): Related[] =>
      setting ? [{ at: setting.where(), label }] : [];
    const isOneSource = idText(first.built.id) === idText(second.built.id) && firstEntry !== entry;
    const finding =
      entry && isOneSource
        ? {
            at: entry.where(),
            help: "take it in once, or give each copy its own prefix or namespace",
            related: [...link(firstEntry, "also taken in here"), { at: nameOf(first), label: "the object" }],
          }
        : {
            at: nameOf(second),
            help: "merge the copies, or rename one",
            related: [{ at: nameOf(first), label: "the first copy" }, ...link(entry, "they meet here")],
          };
    this.site.report(reported("duplicate-object", "rejected", { ...finding, message, effect }));
  }
}

export function withoutDuplicates(resources: readonly Resource[], site: Site, cause?: Setting): readonly Resource[] {
  return new ResourceList(site).add(resources, cause).resources;
}
