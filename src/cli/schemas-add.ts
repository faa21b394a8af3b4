import { existsSync } from "node:fs";
import { UsageError } from "../base/errors.ts";
import { TESTED_MINOR } from "../schemas/bundled.ts";
import { addSchemas, parseVersioned } from "../schemas/manage.ts";
import type { AddedSource } from "../schemas/read-source.ts";
import type { StoreProject } from "../schemas/restore.ts";
import { isUrl, portable, withoutCredentials } from "../system/url.ts";

interface AddArguments {
  readonly reference: string;
  readonly source?: string;
  readonly fromCluster?: boolean;
  readonly context?: string;
  readonly set?: readonly string[];
}

export async function add(project: StoreProject, args: AddArguments): Promise<void> {
  const reference = parseVersioned(args.reference);
  const source = sourceOf(args, reference.version, project.store.projectRoot);
  const { builtin } = await addSchemas(project, reference, source);
  if (builtin && builtin.minor !== TESTED_MINOR) {
    const version = `1.${builtin.minor}`;
    project.say(
      `its built-in kinds are used with --kubernetes-version ${version}, or \`kubernetesVersion: "${version}"\` in the config`,
    );
  }
}

function sourceOf(
  { source, fromCluster, context, set }: AddArguments,
  version: string,
  projectRoot: string,
): AddedSource {
  if (fromCluster) {
    if (source !== undefined || set) throw new UsageError("--from-cluster takes no SOURCE and no --set");
    return { type: "cluster", context };
  }
  if (context !== undefined) throw new UsageError("--context needs --from-cluster");
  if (!source) throw new UsageError("give a SOURCE (a file, a folder, a URL or a Helm chart), or --from-cluster");
  const helm = set && { set };
  if (isUrl(source)) return { type: "url", location: source, helm };
  if (isChartReference(source)) return { type: "chart", location: source, version, helm };
  if (source.includes("://")) {
    throw new UsageError(
      `cannot read ${withoutCredentials(source)}: a URL must start with https://, http:// or oci://`,
    );
  }
  return { type: "path", location: portable(source, process.cwd(), projectRoot), helm };
}

/** `repo/name` is a chart unless it looks like a path: it has an extension, or there is a folder `repo`. */
function isChartReference(source: string): boolean {
  const [, repository] = /^(\w[\w.-]*)\/\w[\w-]*$/.exec(source) ?? [];
  return source.startsWith("oci://") || (repository !== undefined && !existsSync(repository));
}
