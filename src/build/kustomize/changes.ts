import type { JsonObject } from "../../base/json.ts";
import { formatPath } from "../../base/json.ts";
import { quoted } from "../../base/text.ts";
import type { Writer } from "../../model/built.ts";
import { NOBODY } from "../../model/built.ts";
import { trace } from "../../model/trace.ts";
import { Misfit } from "./field-specs.ts";
import { describe } from "./identity.ts";
import type { Resource } from "./resource.ts";
import { changed } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

/** One change of many resources, and who asks for it. */
export interface Change {
  readonly site: Site;
  /** Completes "kustomize cannot ...". */
  readonly purpose: string;
  readonly setting?: Setting;
  readonly writer?: Writer;
  readonly adds?: boolean;
}

/** The resource with a new value or, where it does not fit the change, as it was. */
export function edited(resource: Resource, change: Change, edit: (value: JsonObject) => JsonObject): Resource {
  const { site, purpose, setting, adds } = change;
  try {
    const value = edit(resource.built.value);
    if (value === resource.built.value) return resource;
    return changed(resource, value, change.writer ?? setting?.writer ?? NOBODY, adds);
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    const field = error.path.length > 0 ? `${quoted(formatPath(error.path))} of ` : "";
    site.fail({
      at: trace(resource.built, error.path).at,
      message: `kustomize cannot ${purpose}: ${field}${describe(resource.id)} ${error.message}`,
      related: setting && [{ at: setting.where(), label: "asked for here" }],
    });
    return resource;
  }
}
