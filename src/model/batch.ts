import type { Unit } from "./unit.ts";

/** A unit, with what its build has shown. */
export interface Batch extends Unit, BatchTraits {
  readonly kind: Unit["source"]["kind"] | "stdin";
}

export interface BatchTraits {
  /** It also holds objects that cannot be seen: remote bases, a plugin's output, templates, or what failed to build. */
  readonly incomplete?: boolean;
  /** kustomize made the objects. */
  readonly isKustomized?: boolean;
  /** The files in a chart's `crds/` folders, which Helm installs first. In an archive, their objects' `idText`. */
  readonly crdFiles?: readonly string[];
}
