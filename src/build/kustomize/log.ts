import type { Built, Use } from "../../model/built.ts";
import type { Reported } from "../../model/finding.ts";
import type { DeclaredRelease } from "../../model/release.ts";

/** What a build has to say besides its objects. A base that is reached twice says it once. */
export class BuildLog {
  readonly findings = new Set<Reported>();
  readonly uses = new Set<Use>();
  /** Those whose objects are not at hand. */
  readonly patches = new Set<Built>();
  readonly skipped = new Map<string, string>();
  readonly releases = new Set<DeclaredRelease>();
  fails = false;
  lacksObjects = false;
  /** A chart in it takes its namespace from an overlay, where there is one. */
  takesNamespace = false;
  /** How many Components the kustomization has applied, its bases aside. */
  components = 0;
  /** That of the first `openapi` that kustomize meets, which holds for the rest of the build. */
  schemaFile: string | undefined;

  add(findings: Iterable<Reported>): void {
    for (const finding of findings) {
      this.findings.add(finding);
      this.fails ||= finding.outcome === "rejected" || finding.rule === "limit-exceeded";
    }
  }

  include(base: BuildLog): void {
    for (const finding of base.findings) this.findings.add(finding);
    for (const use of base.uses) this.uses.add(use);
    for (const release of base.releases) this.releases.add(release);
    for (const patch of base.patches) this.patches.add(patch);
    for (const [file, reason] of base.skipped) this.skipped.set(file, reason);
    this.schemaFile ??= base.schemaFile;
    this.fails ||= base.fails;
    this.lacksObjects ||= base.lacksObjects;
    this.takesNamespace ||= base.takesNamespace;
  }
}
