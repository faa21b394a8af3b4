import { startsWithPath } from "../../base/json.ts";
import { absolute, baseName, folderOf, isWithin } from "../../base/paths.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import type { Built, Gap, Use } from "../../model/built.ts";
import { type Finding, type Location, type Reported, reported, valueFix } from "../../model/finding.ts";
import { idText } from "../../model/object.ts";
import type { Tree } from "../../model/tree.ts";
import { isListed } from "../../model/tree-walk.ts";
import { type Shapes, shapesIn } from "../../patch/merge-keys.ts";
import { mayBeSupplied, nearestPath } from "../../plan/contents/missing-path.ts";
import { REMOTE } from "../../plan/links.ts";
import { objectsIn } from "../../yaml/objects.ts";
import { unreadableFinding } from "../../yaml/problems.ts";
import type { KustomizeRequest } from "../builder.ts";
import type { BuildLog } from "./log.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

export type Access = Pick<KustomizeRequest, "restrictsLoading" | "hidden">;

/** The keys of a kustomization that bring objects. */
const SOURCES = [
  "resources",
  "bases",
  "components",
  "configMapGenerator",
  "secretGenerator",
  "generators",
  "helmCharts",
];
const NOTHING_IS_APPLIED = "kustomize cannot build it, so nothing in it is applied";

export function failure(finding: Finding): Reported {
  return reported("invalid-kustomization", "rejected", { ...finding, effect: finding.effect ?? NOTHING_IS_APPLIED });
}

/** Follows the paths of one kustomization, and says why where it cannot. */
export class Loader implements Site {
  private unseen: Gap | undefined;
  private readonly misshapen: Location[] = [];

  constructor(
    readonly tree: Tree,
    readonly folder: string,
    private readonly access: Access,
    readonly log: BuildLog,
  ) {}

  get lacksObjects(): boolean {
    return this.log.lacksObjects;
  }

  get shapes(): Shapes | undefined {
    const { tree } = this;
    const file = this.log.schemaFile;
    if (file === undefined) return undefined;
    return tree.memo.get("kustomize-schema", file, () => shapesIn(objectsIn(tree, file)[0]?.value ?? {}));
  }

  fail(finding: Finding): void {
    const { object, path, inside } = finding.at;
    const explains = (fault: Location): boolean =>
      idText(fault.object) === idText(object) && (startsWithPath(fault.path, path) || startsWithPath(path, fault.path));
    if (path.length === 0 || inside || !this.misshapen.some(explains)) this.report(failure(finding));
  }

  /** Takes the faults in the keys and types of some settings. What follows from one is not reported beside it. */
  noteFaults(findings: readonly Reported[]): void {
    this.log.add(findings);
    for (const { at, outcome, suggestion } of findings) {
      // A placeholder where no string may stand is no fault, but kustomize fails until something fills it in.
      this.log.fails ||= outcome === "unchecked";
      if (outcome !== "rejected") continue;
      this.misshapen.push(at);
      this.log.lacksObjects ||= at.path.length === 1 && SOURCES.includes(suggestion ?? String(at.path[0]));
    }
  }

  report(finding: Reported): void {
    this.log.add([finding]);
  }

  noteUse(use: Use): void {
    this.log.uses.add(use);
  }

  notePatch(patch: Built): void {
    this.log.patches.add(patch);
  }

  leaveOut(setting: Setting, reason: Gap["reason"], message: string): void {
    this.unseen = { path: [], reason, message: `it may be changed by what cannot be built here: ${message}` };
    this.report(reported("not-built", "unchecked", { at: setting.where(), message: `not built: ${message}` }));
  }

  /** The result of some reading, and what it had to leave out, if anything. */
  watch<T>(read: () => T): [T, Gap | undefined] {
    this.unseen = undefined;
    return [read(), this.unseen];
  }

  file(setting: Setting, written = setting.text): string | undefined {
    const found = this.find(setting, written);
    if (found?.type === "file") return this.admit(setting, found.path, written);
    if (found) this.fail({ at: setting.where(), message: `${quoted(written)} is a folder, not a file` });
    return undefined;
  }

  /** The text of the file that a setting names. */
  text(setting: Setting): { file: string; text: string } | undefined {
    const file = this.file(setting);
    if (file === undefined) return undefined;
    const content = this.tree.read(file);
    if ("text" in content) return { file, text: content.text };
    this.report(unreadableFinding(file, content));
    this.log.fails = true;
    return undefined;
  }

  find(setting: Setting, written = setting.text): { path: string; type: "file" | "folder" } | undefined {
    const path = absolute(this.folder, written);
    const mayExist = isOfSecret(setting) ? isListed(this.tree, path) : !written.includes("://");
    const type = written !== "" && mayExist ? this.typeOf(path) : undefined;
    if (type === "file" && this.isEncrypted(setting, path)) return undefined;
    if (type) return { path: this.tree.real(path), type };
    if (written === "") this.fail({ at: setting.where(), message: "this entry names no file or folder" });
    else if (REMOTE.test(written)) this.leaveOut(setting, "remote", "this is not in the repository");
    else this.explainAbsence(setting, written, path);
    return undefined;
  }

  typeOf(path: string): "file" | "folder" | undefined {
    const type = this.tree.typeOf(path);
    return type && this.access.hidden?.has(path) ? undefined : type;
  }

  /** A file outside the folder fails the build, but is still read for its other faults. */
  admit(setting: Setting, file: string, written = setting.text): string {
    if (this.access.restrictsLoading && !isWithin(this.folder, file)) {
      const message = `${quoted(written)} is outside the kustomization's folder, and kustomize loads no such file`;
      const help = "move the file, or take in a folder that has a kustomization of its own";
      this.fail({ at: setting.where(), message, help });
    }
    return file;
  }

  /** As things are, the build fails, but through no fault of the entry. */
  awaitSupply(setting: Setting): void {
    this.leaveOut(setting, "template", "this is not there, and a script or a submodule may supply it");
    this.log.fails = true;
  }

  /** Whoever applies the repository has the key, but here the build would fail. */
  private isEncrypted(setting: Setting, file: string): boolean {
    const content = this.tree.read(file);
    if (!("problem" in content) || content.rule !== "skipped") return false;
    this.leaveOut(setting, "encrypted", `this is ${content.problem}`);
    this.log.skipped.set(this.tree.real(file), content.problem);
    this.log.fails = true;
    return true;
  }

  private explainAbsence(setting: Setting, written: string, path: string): void {
    const { tree } = this;
    const at = setting.where();
    const names = isListed(this.tree, folderOf(path)) ? tree.list(folderOf(path)) : [];
    if (names.includes(baseName(path))) {
      const why = tree.typeOf(path)
        ? "is left out of the source by an ignore rule"
        : "is a broken link, or not a regular file";
      this.fail({ at, message: `${quoted(written)} ${why}` });
    } else if (/[${<]|^\/|^[\w-]+(?:\.[\w-]+)+\/.+\//.test(written) || mayBeSupplied(tree, path)) {
      this.awaitSupply(setting);
    } else {
      const near = nearest(baseName(path), names);
      const beside = near && written.replace(/[^/]+(?=\/*$)/, () => near);
      const suggestion = isOfSecret(setting) ? beside : nearestPath(tree, this.folder, written);
      const value = suggestion && setting.text.slice(0, -written.length) + suggestion;
      const fix = valueFix(at, value);
      const hint = written.includes("*") ? ": kustomize takes no wildcards" : "";
      const mayBeSecret = isOfSecret(setting) && !near && !/^[\w./-]*\.[a-z]{2,10}$/.test(written);
      this.fail({
        at,
        message: `${mayBeSecret ? "this file" : quoted(written)} does not exist${hint}`,
        suggestion,
        fix,
      });
    }
  }
}

/** `password=hunter2` under `files` may have been meant for `literals`, so it is neither shown nor looked for. */
function isOfSecret({ path, object }: Setting): boolean {
  return String(path[0]).toLowerCase() === "secretgenerator" || object.value.kind === "SecretGenerator";
}
