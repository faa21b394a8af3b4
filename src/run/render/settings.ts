import { UsageError } from "../../base/errors.ts";
import { absolute, inFolder } from "../../base/paths.ts";
import type { Config } from "../../config/config.ts";
import { configPath } from "../../config/settings.ts";
import { apiVersionOf } from "../../model/object.ts";
import type { Options } from "../../model/options.ts";
import type { KindName } from "../../model/schema.ts";
import type { Tree } from "../../model/tree.ts";
import { isChart } from "../../model/tree-walk.ts";
import type { ChartSource } from "../../model/unit.ts";
import { statOf } from "../../system/file-state.ts";
import type { Environment } from "../environment.ts";
import type { Capabilities, RenderSettings } from "./rendering.ts";

const DEFAULT_SECONDS = 120;

/** Nothing when no program is to be run. */
export function renderSettings(
  options: Options,
  config: Config | undefined,
  cwd: string,
  isLiteral: boolean,
): RenderSettings | undefined {
  const { render, renderRemote, renderTimeout = DEFAULT_SECONDS } = config?.values ?? {};
  if (options.render && isLiteral) throw new UsageError("--render and --literal cannot be used together");
  if ((options.render ?? render) && !isLiteral) {
    const absent = options.values?.find((name) => !isFile(absolute(cwd, name)));
    if (absent) throw new UsageError(`--values ${absent}: there is no such file`);
    const values = (options.values ?? []).map((name) => absolute(cwd, name));
    return { seconds: renderTimeout, mayFetch: options.renderRemote ?? renderRemote ?? false, values };
  }
  if (options.values?.length) throw new UsageError("--values is for Helm, and needs --render");
  if (options.renderRemote) throw new UsageError("--render-remote needs --render");
  return undefined;
}

/** Settings name what is on the disk now, whichever commit is being built. */
function isFile(path: string): boolean {
  return statOf(path)?.isFile() === true;
}

/** The releases that a config lists under `charts`. */
export function configuredReleases(config: Config, tree: Tree): ChartSource[] {
  return (config.values.charts ?? []).flatMap(({ path, values = [], release, namespace, apiVersions }, index) => {
    const folder = configPath(config, path);
    if (!isFile(inFolder(folder, "Chart.yaml")))
      throw config.fault(["charts", index, "path"], "this folder has no Chart.yaml");
    const files = values.map((file) => configPath(config, file));
    const absent = files.findIndex((file) => !isFile(file));
    if (absent >= 0) throw config.fault(["charts", index, "values", absent], "there is no such file");
    if (!isChart(tree, folder)) return [];
    return { kind: "chart", folder, name: release, namespace, apiVersions, values: files.map((file) => ({ file })) };
  });
}

/** Without a cluster to ask, Helm knows no kinds, and a chart that asks for one falls back to a removed API. */
export function capabilitiesOf({ settings, release, builtin }: Environment, custom: readonly KindName[]): Capabilities {
  const isServed = (name: KindName): boolean => builtin.find(name)?.served !== false;
  const both = [...builtin.names().filter(isServed), ...custom].flatMap(({ group, version, kind }) => [
    apiVersionOf(group, version),
    `${apiVersionOf(group, version)}/${kind}`,
  ]);
  const kubeVersion = `v${settings.version?.text.replace(/^\d+\.\d+$/, "$&.0") ?? `1.${release.minor}.0`}`;
  return { kubeVersion, apiVersions: [...new Set(both)] };
}
