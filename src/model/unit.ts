import type { Json, JsonObject, Path } from "../base/json.ts";
import type { ApplierName } from "./applier.ts";
import type { Location } from "./finding.ts";

/** Names a unit for as long as it exists: ids are cache keys, and pair the units of two trees. */
export type UnitId = string;
export type ClusterId = string;

/** What is applied in one go. It is plain JSON. */
export interface Unit<S extends Source = Source> {
  readonly id: UnitId;
  /** For people: `apps/prod/kustomization.yaml`, `Flux Kustomization flux-system/apps`. */
  readonly label: string;
  readonly cluster: ClusterId;
  readonly source: S;
  /** The file whose settings in the config are the unit's. It need not exist. */
  readonly anchor: string;
  /** Absent when nothing shows who applies it. */
  readonly applier?: ApplierName;
  /** It only lists kustomizations that Flux or Argo CD applies one by one, so its objects are never sent together. */
  readonly isUmbrella?: boolean;
  /** Nothing takes it in, and a kustomization has it under `resources`, commented out. */
  readonly isSwitchedOff?: boolean;
  /** Its applier deletes the objects that leave it. */
  readonly prunes?: boolean;
  /** The Flux Kustomizations that are applied before this one can be: all that it depends on or is made by. */
  readonly after?: readonly UnitId[];
  /** It waits for a Flux Kustomization that is named for CRDs. Those mostly come from a URL or another repository. */
  readonly afterCrds?: boolean;
  /** Some Flux Kustomization waits for this one. */
  readonly awaited?: boolean;
  /** An Argo CD Application's `syncOptions`. Absent when they are not known. */
  readonly syncOptions?: readonly string[];
  /** The namespace that the applier creates by itself. May be an unknown value. */
  readonly createdNamespace?: string;
}

export type Source =
  FileSource | FolderSource | KustomizationSource | ChartSource | ReleaseSource | FluxSource | ArgoSource;

/** What a file is, by its place and by who names it. */
export type Role =
  /** Nothing names the file, so its content must show what it is. */
  | "loose"
  /** Loose, but its name or its place suggests part of an object: a patch, a test's assertion, or test data. */
  | "fragment"
  | "test-step"
  /** A kustomization has it under `patches`, commented out. */
  | "former-patch"
  /** A unit takes it in as a resource. */
  | "manifest"
  /** Standard input: manifests, and never a template. */
  | "stream"
  /** Exactly what is sent: nothing is skipped. */
  | "literal"
  | "patch"
  | "kustomization"
  | "chart-template"
  | "chart-file"
  | "generator-input"
  | "kustomize-config";

/** A file that nothing takes in, or standard input. */
export interface FileSource {
  readonly kind: "file";
  readonly file: string;
  readonly role: "loose" | "fragment" | "test-step" | "former-patch" | "chart-file" | "stream" | "literal";
  /** Fields that its objects were written to get from a unit that takes them in. They are not known to be missing. */
  readonly expects?: readonly Expectation[];
}

export interface Expectation {
  /** A bare kind. Default: every kind. */
  readonly kind?: string;
  readonly path: Path;
}

/** A folder that was given with `--applier`: those of its files that nothing else takes in. */
export interface FolderSource {
  readonly kind: "folder";
  readonly folder: string;
  readonly files: readonly string[];
  readonly role: "loose" | "literal";
}

/** A kustomization or a Component that nothing takes in. */
export interface KustomizationSource {
  readonly kind: "kustomization";
  readonly folder: string;
  readonly expects?: readonly Expectation[];
}

export interface ChartSource {
  readonly kind: "chart";
  readonly folder: string;
  /** The rest is for a release that the config lists. */
  readonly name?: string;
  readonly namespace?: string;
  readonly values?: readonly { readonly file: string }[];
  readonly apiVersions?: readonly string[];
}

/** Under `--render`, one of the releases that another unit's HelmReleases and Applications declare. */
export interface ReleaseSource {
  readonly kind: "release";
  readonly unit: UnitId;
  readonly index: number;
}

/** A Flux Kustomization or an Argo CD Application, as its cluster gets it. */
export interface Declaration {
  readonly object: JsonObject;
  /** Where the object is: its root or, for one that an ApplicationSet makes, the template. Extend `path` for a field. */
  readonly at: Location;
}

export interface FluxSource {
  readonly kind: "flux";
  readonly declaration: Declaration;
  /** The top of its source's artifact. */
  readonly top: string;
  /** What `spec.path` names. It need not exist. */
  readonly folder: string;
  /** Something out of view fills in its declaration, and may also give it `postBuild` or `decryption`. */
  readonly hasUnseenParent?: boolean;
  /** The `spec.ignore` of its GitRepository. */
  readonly ignore?: string;
  /** The objects of `postBuild.substituteFrom`, one for each entry. Null for one that is out of view. */
  readonly variableSources: readonly (VariableSource | null)[];
}

export interface VariableSource {
  /** The root of the ConfigMap or Secret, or of the object that makes it. */
  readonly at: Location;
  /** A value is null where it is not known, as a Secret's never is. `path` is where the key stands, from `at`. */
  readonly variables: Readonly<Record<string, { readonly value: string | null; readonly path: Path }>>;
  /** It may have other keys too. */
  readonly isOpen?: boolean;
}

export interface ArgoSource {
  readonly kind: "argocd";
  readonly declaration: Declaration;
  /** Its sources that are folders of this repository. A folder need not exist. */
  readonly parts: readonly { readonly folder: string; readonly settings: Json; readonly path: Path }[];
  /** The cluster that holds the Application, where that is not the one that it is sent to. */
  readonly home?: ClusterId;
  /** It has other sources too. */
  readonly hasOthers: boolean;
  /** By the `ref` of each source that is this repository, its top. */
  readonly refs?: Readonly<Record<string, string>>;
}
