import { fileURLToPath, pathToFileURL } from "node:url";
import { absolute } from "../base/paths.ts";
import type { Options } from "../model/options.ts";
import { Workbench } from "./workbench.ts";

/** In a folder of its own, so that it has the workspace's config and CRDs, and no neighbours to contradict. */
const NOT_ON_DISK = ".kubevet-unsaved/document.yaml";

/** Where a document is checked. */
export interface Seat {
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
 * Files share one workbench. Any other document has its own: it may be a scratch buffer, or the old side of a diff,
 * and the CRDs in it must not count for the files.
 */
export class Workbenches {
  private readonly files: Workbench;
  private readonly seats = new Map<string, Seat>();

  constructor(private readonly options: Options) {
    this.files = new Workbench(options);
  }

  all(): Workbench[] {
    return [...new Set([this.files, ...Array.from(this.seats.values(), ({ workbench }) => workbench)])];
  }

  seatOf(uri: string): Seat {
    let seat = this.seats.get(uri);
    if (!seat) {
      const path = uri.endsWith("/") ? undefined : pathOf(uri);
      const workbench = path ? this.files : new Workbench(this.options);
      const file = absolute(workbench.cwd, path ?? NOT_ON_DISK);
      seat = { workbench, file, uriOf: (other) => (other === file ? uri : pathToFileURL(other).href) };
      this.seats.set(uri, seat);
    }
    return seat;
  }

  close(uri: string): void {
    const { workbench, file } = this.seatOf(uri);
    workbench.update(file);
    this.seats.delete(uri);
  }
}
