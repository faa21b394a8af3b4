import type { ApplierName } from "./applier.ts";

/** What a caller may set for a whole run. Each is a flag of the command, and wins over the config. */
export interface Options {
  /** Relative paths start here, and findings are named from here. Default: the process's. */
  readonly cwd?: string;
  /** `1.34` or `v1.34.2`. */
  readonly kubernetesVersion?: string;
  readonly crds?: readonly string[];
  readonly schemaLocations?: readonly string[];
  readonly applier?: ApplierName;
  readonly freshCluster?: boolean;
  readonly requireSchemas?: boolean;
  readonly literal?: boolean;
  /** Also run `kustomize` and `helm`, and check their output. */
  readonly render?: boolean;
  /** Values files for every chart that is rendered. A later one wins. */
  readonly values?: readonly string[];
  /** Let them download what a kustomization or a chart names by URL. */
  readonly renderRemote?: boolean;
  /** A git ref. The cluster holds what was built there, so updates, removals and new files are judged too. */
  readonly against?: string;
  /** As `against`, but a commit that cannot be had is an `unchecked` finding, and no reason to stop. */
  readonly tryAgainst?: string;
  /** Also judge the files that have been deleted since that ref, wherever they were. */
  readonly deleted?: boolean;
  /** Objects whose deletion is meant, as `Kind/namespace/name`. */
  readonly allowDeletion?: readonly string[];
  /** The repository is a stranger's: only these options can run a program, use the network or reach outside it. */
  readonly untrusted?: boolean;
  /** A config file, or false for none. Default: the nearest `.kubevet.yaml` above each file. */
  readonly config?: string | false;
  /** Default: true. */
  readonly cache?: boolean;
}

/** What the library's `check` takes. */
export interface CheckOptions extends Options {
  /** Text to check in place of a file's content, by path. The file need not exist, nor be among the paths. */
  readonly contents?: Readonly<Record<string, string>>;
  /** A baseline file, or false for none. Default: the one that the command would use. */
  readonly baseline?: string | false;
}
