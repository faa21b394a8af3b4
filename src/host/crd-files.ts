import { digest } from "../base/digest.ts";
import type { JsonObject } from "../base/json.ts";
import { kindsOfCrd } from "../model/crd.ts";
import { CRD, headerOf } from "../model/object.ts";
import type { KindName, KindSchema, SchemaOrigin } from "../model/schema.ts";
import { keyOf } from "../schemas/kind-key.ts";
import type { DiskTree } from "./disk-tree.ts";

export const CRD_KIND = "CustomResourceDefinition";

/** The CRDs in a list of files. A file is parsed only when one of its kinds is asked for, and then cached. */
export class CrdFiles {
  private readonly kinds = new Map<string, readonly KindSchema[]>();
  private readonly definitions = new Map<string, readonly KindSchema[]>();
  private allNames?: readonly KindName[];

  constructor(
    private readonly tree: DiskTree,
    readonly files: readonly string[],
    private readonly originOf: (file: string) => SchemaOrigin,
    /** A CRD as it will be applied: kustomize often adds its conversion webhook. */
    private readonly asApplied: (crd: JsonObject, file: string) => JsonObject = (crd) => crd,
  ) {}

  /** Every definition of a kind, in the files' order. */
  find(name: KindName): readonly KindSchema[] {
    const key = keyOf(name);
    let found = this.definitions.get(key);
    if (!found) {
      const files = this.files.filter((file) => this.tree.kindsIn(file).includes(name.kind));
      found = files.flatMap((file) => this.kindsIn(file).findLast((kind) => keyOf(kind) === key) ?? []);
      this.definitions.set(key, found);
    }
    return found;
  }

  names(): readonly KindName[] {
    this.allNames ??= this.files.flatMap((file) => this.namesIn(file));
    return this.allNames;
  }

  /** Changes whenever one of the files does. */
  fingerprint(): string {
    return this.files.map((file) => `${file}:${this.tree.versionOf(file)}`).join();
  }

  private namesIn(file: string): readonly KindName[] {
    return this.tree.remember("crd-names", file, () =>
      this.crdsIn(file)
        .flatMap((crd) => kindsOfCrd(crd, this.originOf(file)))
        .map(({ group, version, kind }) => ({ group, version, kind })),
    );
  }

  private kindsIn(file: string): readonly KindSchema[] {
    let kinds = this.kinds.get(file);
    if (!kinds) {
      kinds = this.crdsIn(file).flatMap((crd) => kindsOfCrd(this.asApplied(crd, file), this.originOf(file)));
      this.kinds.set(file, kinds);
    }
    return kinds;
  }

  private crdsIn(file: string): readonly JsonObject[] {
    return this.tree.remember(`crds-${digest(file)}`, file, () =>
      this.tree.objects(file).filter((object) => headerOf(object).groupKind === CRD),
    );
  }
}
