import {
  globPattern,
  holdsUnknown,
  type Json,
  type JsonObject,
  listAt,
  stringAt,
  stringsAt,
  valueAt,
} from "../../src/api/index.ts";

// Each question is answered with `false` only when Argo CD is sure to refuse.

/** An AppProject, and the global projects that may add to what it allows. */
export interface Permissions {
  readonly own: JsonObject;
  readonly inherited: readonly JsonObject[];
  /** Those of `inherited` that surely apply. */
  readonly sure: readonly JsonObject[];
}

/** An Application gives its cluster by address or by name. */
export interface Target {
  readonly server?: string;
  readonly name?: string;
  /** It is the cluster that Argo CD runs in. */
  readonly isHome: boolean;
}

const IN_CLUSTER = "https://kubernetes.default.svc";

export function targetOf(application: Json): Target {
  const [server, name] = ["server", "name"].map(
    (key) => stringAt(application, "spec", "destination", key) || undefined,
  );
  if (name === "in-cluster") return { server: IN_CLUSTER, name, isHome: true };
  return { server, name, isHome: server === IN_CLUSTER };
}

function matches(pattern: string, text: string, star: "[^/]*" | ".*" = ".*"): boolean {
  if (pattern.startsWith("!")) return !matches(pattern.slice(1), text, star);
  return pattern === "*" || pattern === text || (/[*?[{]/.test(pattern) && globPattern(pattern, star).test(text));
}

function allowances({ own, inherited }: Permissions, key: string): readonly Json[] | undefined {
  const lists = [own, ...inherited].map((project) => valueAt(project, ["spec", key]));
  return lists.some(holdsUnknown) ? undefined : lists.flatMap((list) => listAt(list));
}

function normalized(url: string): string {
  const lower = url
    .trim()
    .toLowerCase()
    .replace(/\.git$/, "");
  return lower.includes("ssh://") ? lower.replace("ssh://", "") : lower.replace(/^(!?[^/:]+@[^/:]+):/, "$1/");
}

export function isSameRepository(a: string, b: string): boolean {
  return normalized(a) === normalized(b);
}

export function permitsSource(project: Permissions, url: string): boolean {
  const patterns = allowances(project, "sourceRepos");
  if (!patterns || holdsUnknown(url)) return true;
  const fits = (pattern: Json): boolean => matches(normalized(String(pattern)), normalized(url), "[^/]*");
  const denials = stringsAt(project.own, "spec", "sourceRepos").filter((pattern) => pattern.startsWith("!"));
  return patterns.some(fits) && denials.every(fits);
}

export function permitsDestination(project: Permissions, target: Target, namespace: string): boolean {
  const entries = allowances(project, "destinations");
  if (!entries || holdsUnknown(namespace)) return true;
  /** Undefined when the entry goes by a name or an address that the Application does not give. */
  const isCluster = (entry: Json, key: "server" | "name"): boolean | undefined => {
    const [pattern, actual] = [stringAt(entry, key), target[key]];
    if (!pattern || pattern === "*") return !!pattern;
    return actual === undefined || holdsUnknown(actual) ? undefined : matches(pattern, actual);
  };
  const isNamespace = (entry: Json): boolean => matches(stringAt(entry, "namespace") ?? "", namespace);
  const denies = (entry: Json): boolean =>
    !!stringAt(entry, "namespace")?.startsWith("!") && !isNamespace(entry) && isCluster(entry, "server") === true;
  return (
    entries.some(
      (entry) => isNamespace(entry) && (isCluster(entry, "server") !== false || isCluster(entry, "name") !== false),
    ) && !listAt(project.own, "spec", "destinations").some(denies)
  );
}

/** The key of the list that refuses an object, if one does. */
export function listRefusing(
  project: Permissions,
  scope: "cluster" | "namespace",
  object: { readonly group: string; readonly kind: string; readonly name?: string },
): string | undefined {
  const [whitelist, blacklist] = [`${scope}ResourceWhitelist`, `${scope}ResourceBlacklist`];
  const covers = (entry: Json, ifUnknown: boolean): boolean => {
    const name = stringAt(entry, "name");
    if (!(["group", "kind"] as const).every((key) => matches(stringAt(entry, key) ?? "", object[key]))) return false;
    return !name || (object.name === undefined || holdsUnknown(object.name) ? ifUnknown : matches(name, object.name));
  };
  if (listAt(project.own, "spec", blacklist).some((entry) => covers(entry, false))) return blacklist;
  const allowed = allowances(project, whitelist);
  if (!allowed || allowed.some((entry) => covers(entry, true))) return undefined;
  // With no list, every namespaced kind is allowed, and no other.
  const isLimited = [project.own, ...project.sure].some((one) => listAt(one, "spec", whitelist).length > 0);
  return scope === "cluster" || isLimited ? whitelist : undefined;
}
