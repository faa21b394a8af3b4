import { quoted } from "../base/text.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import { splitApiVersion } from "../model/object.ts";
import type { Diagnostic } from "../model/report.ts";
import type { ClusterSetup } from "../plan/cluster-setup.ts";

/**
 * A fault of a default cluster becomes `unchecked` when the repository shows that its own cluster is no such one.
 * `assumedMinor` is the Kubernetes version that was taken, when the user has named none.
 */
export function excused(diagnostic: Diagnostic, setup: ClusterSetup, assumedMinor: number | undefined): Diagnostic {
  const excuse = diagnostic.severity === "info" ? undefined : excuseFor(diagnostic, setup, assumedMinor);
  return asUnchecked(diagnostic, excuse);
}

export function asUnchecked<F extends { readonly message: string }>(finding: F, excuse: string | undefined): F {
  if (!excuse) return finding;
  const message = `${finding.message}; but ${excuse}`;
  return { ...finding, message, outcome: "unchecked", severity: "info", effect: undefined, fix: undefined };
}

function excuseFor(diagnostic: Diagnostic, setup: ClusterSetup, minor: number | undefined): string | undefined {
  const { unless } = diagnostic;
  const say = (source: string | undefined, what: string): string | undefined => source && `${quoted(source)} ${what}`;
  if (unless && "installedBy" in unless) return say(setup.installs(unless.installedBy), "may install the CRD first");
  if (unless) return say(setup.enables(unless.gate), "turns it on");
  if (minor === undefined || !mayBeNewer(diagnostic)) return undefined;
  return say(
    setup.versions().find((named) => named.minor > minor)?.file,
    `names a later Kubernetes than 1.${minor}, which may have it`,
  );
}

/** A built-in kind or field that is unknown, and like no other. */
function mayBeNewer({ rule, suggestion, help, resource }: Diagnostic): boolean {
  if (suggestion || !resource || !isBuiltinGroup(splitApiVersion(resource.apiVersion).group)) return false;
  return rule === "unknown-kind" || (rule === "unknown-field" && !help);
}
