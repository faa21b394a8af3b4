import { fileURLToPath, pathToFileURL } from "node:url";
import { absolute, isWithin } from "../base/paths.ts";
import type { Options } from "../model/options.ts";
import { Workbench } from "./workbench.ts";

/** In a folder of its own, so that it has the workspace's config and CRDs, and no neighbours to contradict. */
const NOT_ON_DISK = ".kubevet-unsaved/document.yaml";

/** A document, as the file that a workbench checks. */
export interface OpenFile {
  readonly workbench: Workbench;
  readonly file: string;
  /** The URI of a file that one of the document's findings names. */
  readonly uriOf: (file: string) => string;
}

/** The path that a URI names on this machine. Neovim gives a buffer without a name as `file://`. */
export function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

/**
 * The files of one workspace folder share a workbench, and each sees every open file, since two folders may lie in one
 * repository. Any other document has its own: it may be a scratch buffer, or the old side of a diff, and the CRDs in it
 * must not count for the files.
 */
export class Workbenches {
  private readonly first: Workbench;
  private readonly folders: readonly Workbench[];
  private readonly openFiles = new Map<string, OpenFile>();

  /** The first folder also takes the files that are in none. */
  constructor([first, ...others]: readonly Options[]) {
    this.first = new Workbench(first ?? {});
    const all = [this.first, ...others.map((options) => new Workbench(options))];
    this.folders = all.sort((a, b) => b.cwd.length - a.cwd.length);
  }

  /** Each, with its open files. */
  all(): Map<Workbench, string[]> {
    const files = new Map(this.folders.map((workbench): [Workbench, string[]] => [workbench, []]));
    for (const { workbench, file } of this.openFiles.values())
      files.set(workbench, [...(files.get(workbench) ?? []), file]);
    return files;
  }

  openFileOf(uri: string): OpenFile {
    let open = this.openFiles.get(uri);
    if (!open) {
      const path = uri.endsWith("/") ? undefined : pathOf(uri);
      const file = absolute(this.first.cwd, path ?? NOT_ON_DISK);
      const workbench = path
        ? (this.folders.find(({ cwd }) => isWithin(cwd, file)) ?? this.first)
        : new Workbench({ ...this.first.options, tryAgainst: undefined });
      open = { workbench, file, uriOf: (other) => (other === file ? uri : this.uriOf(other)) };
      this.openFiles.set(uri, open);
    }
    return open;
  }

  /** Without text, the document was closed. */
  update(uri: string, text?: string): void {
    const { workbench, file } = this.openFileOf(uri);
    for (const one of this.folders.includes(workbench) ? this.folders : [workbench]) one.update(file, text);
    if (text === undefined) this.openFiles.delete(uri);
  }

  /** Editors differ in what they escape, so an open file keeps the editor's spelling. */
  private uriOf(file: string): string {
    return [...this.openFiles].find(([, open]) => open.file === file)?.[0] ?? pathToFileURL(file).href;
  }
}
