import type { Json, JsonObject, Path } from "../base/json.ts";
import type { ApplierName } from "../model/batch.ts";
import type { ChangeSource } from "../model/patch-marks.ts";

/** Which objects a change is for. All but the selectors are regular expressions that must match in full. */
export interface Target {
  readonly group?: string;
  readonly version?: string;
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly annotationSelector?: string;
}

/** One thing that kustomize, Flux or Argo CD does to objects on their way to the cluster. */
export type Change =
  | { readonly op: "namespace"; readonly namespace: string }
  /** Fills in the namespace only where none is written. */
  | { readonly op: "default-namespace"; readonly namespace: string }
  | { readonly op: "affix"; readonly prefix: string; readonly suffix: string; readonly source?: ChangeSource }
  | { readonly op: "labels"; readonly pairs: JsonObject; readonly reach: "metadata" | "templates" | "selectors" }
  | { readonly op: "annotations"; readonly pairs: JsonObject; readonly reach: "metadata" | "templates" }
  | { readonly op: "images"; readonly images: readonly Json[] }
  | {
      readonly op: "merge";
      readonly target: Target;
      readonly patch: JsonObject;
      readonly renames?: boolean;
      readonly source?: ChangeSource;
    }
  | {
      readonly op: "json-patch";
      readonly target: Target;
      readonly steps: readonly Json[];
      readonly source?: ChangeSource;
    }
  /** Sets fields to values that cannot be worked out. A step is a key, an index, `*` or `[key=value]`. */
  | {
      readonly op: "obscure";
      readonly target: Target;
      readonly paths: readonly (readonly string[])[];
      readonly create: boolean;
    }
  /** Makes the fields at these paths unknown where they are absent. */
  | { readonly op: "maybe-add"; readonly target: Target; readonly paths: readonly (readonly string[])[] }
  /** kustomize's `vars`, which take the place of `$(NAME)` before Kubernetes sees it. */
  | { readonly op: "vars"; readonly names: readonly string[] }
  /** A plugin or a remote component, which may do anything at all. */
  | { readonly op: "opaque" };

/** One way in which a file reaches a cluster. */
export interface Use {
  readonly applier?: ApplierName;
  readonly changes: readonly Change[];
  /** Its Argo CD Application asks for server-side apply. */
  readonly serverSide?: boolean;
  /** Who makes the changes, for people. */
  readonly by?: string;
}

export type Role =
  /** Nothing names the file, so its content must show what it is. */
  | "loose"
  /** Loose, but its name or its place suggests part of an object: a patch, a test's assertion, or test data. */
  | "fragment"
  | "test-step"
  /** Something applies the file, so it must hold manifests. */
  | "manifest"
  /** Standard input or rendered output: manifests, and never a template. */
  | "stream"
  /** Exactly what is sent: nothing is skipped. */
  | "literal"
  | "patch"
  | "kustomization"
  | "chart-template"
  | "chart-file"
  | "generator-input"
  | "kustomize-config";

/** What is wrong with a path or a setting in a kustomization. */
export interface PathFault {
  readonly path: Path;
  readonly message: string;
  readonly suggestion?: string;
  /** Absent when kustomize itself fails. */
  readonly effect?: string;
}

/** What the repository says about a file. It is plain JSON: it is cached, and is part of a result's key. */
export interface FileContext {
  readonly role: Role;
  /** At least one. */
  readonly uses: readonly Use[];
  /** There are too many to follow them all. */
  readonly hasMoreUses?: boolean;
  readonly faults?: readonly PathFault[];
  /** For a patch that is always given a `target`: the kinds that they name, "" for any. */
  readonly targetKinds?: readonly string[];
}

/** The context of standard input and rendered output. */
export function streamContext(literal: boolean, applier?: ApplierName): FileContext {
  return { role: literal ? "literal" : "stream", uses: [{ applier, changes: [] }] };
}
