import { nearest, quoted, words } from "../../src/api/index.ts";
import { type Family, integer, listOf, oneOf, type ValueCheck } from "./family.ts";

const SWITCHES = `ApplyOutOfSyncOnly ClientSideApplyMigration CreateNamespace FailOnSharedResource Force PruneLast Replace
  RespectIgnoreDifferences ServerSideApply SkipDryRunOnMissingResource Validate`;

/** Argo CD compares each option with its own as whole text, and passes over any other. */
function optionOf(choices: () => Readonly<Record<string, string>>): ValueCheck {
  return (option) => {
    const known = choices();
    const [, name = "", value = ""] = /^(\w*)\W*(.*)$/s.exec(option) ?? [];
    const meantName = Object.hasOwn(known, name) ? name : nearest(name, Object.keys(known));
    if (!meantName) return undefined;
    const values = words(known[meantName]);
    const spelled = values.map((one) => `${meantName}=${one}`);
    if (values.length === 0 ? option === meantName : spelled.includes(option)) return undefined;
    const meantValue = nearest(value, values);
    const meant = values.length === 0 ? meantName : meantValue && `${meantName}=${meantValue}`;
    return { problem: meant ? "and is no option" : `and must be one of ${spelled.map(quoted).join(", ")}`, meant };
  };
}

export const syncOption = optionOf(() => ({
  ...Object.fromEntries(words(SWITCHES).map((name) => [name, "true false"])),
  Prune: "false confirm true",
  Delete: "false confirm true",
  PrunePropagationPolicy: "foreground background orphan",
}));

const compareOption = optionOf(() => ({
  IgnoreExtraneous: "",
  ServerSideDiff: "true false",
  IncludeMutationWebhook: "true false",
}));

const onlyDisabled = oneOf("disabled", { harmless: "enabled true", ignoresCase: true });

export const APPLIER_KEYS: readonly Family[] = [
  {
    reader: "Flux",
    domains: ["kustomize.toolkit.fluxcd.io"],
    either: "prune reconcile force ssa substitute decrypt name namespace checksum",
    values: {
      "prune reconcile decrypt": onlyDisabled,
      substitute: oneOf("disabled", { harmless: "enabled true" }),
      force: oneOf("enabled", { harmless: "disabled false", ignoresCase: true }),
      ssa: oneOf("Override Merge IfNotPresent Ignore", { ignoresCase: true }),
    },
  },
  { reader: "Flux", domains: ["helm.toolkit.fluxcd.io"], either: "driftDetection name namespace" },
  { reader: "Flux", domains: ["reconcile.fluxcd.io"], annotations: "requestedAt forceAt resetAt", labels: "watch" },
  {
    reader: "Argo CD",
    domains: ["argocd.argoproj.io"],
    annotations: `sync-wave sync-options compare-options hook hook-delete-policy manifest-generate-paths refresh hydrate
      skip-reconcile ignore-healthcheck ignore-resource-updates ignore-restart-policy ignore-default-links
      application-set-refresh deletion-approved client-side-apply-migration-manager managed-by-url`,
    labels: "secret-type auto-label-cluster-info",
    either: "instance managed-by tracking-id installation-id kubernetes-version",
    values: {
      "sync-wave": integer,
      "sync-options": listOf(syncOption),
      "compare-options": listOf(compareOption),
      hook: listOf(oneOf("PreSync Sync PostSync SyncFail PreDelete PostDelete Skip")),
      "hook-delete-policy": listOf(oneOf("HookSucceeded HookFailed BeforeHookCreation")),
      "secret-type": oneOf("cluster repository repo-creds repository-write repo-write-creds scm-creds"),
    },
  },
  {
    reader: "Helm",
    domains: ["helm.sh"],
    annotations: "hook hook-weight hook-delete-policy hook-output-log-policy resource-policy",
    either: "chart",
    values: {
      hook: listOf(
        oneOf(
          "pre-install post-install pre-upgrade post-upgrade pre-delete post-delete pre-rollback post-rollback test",
          {
            harmless: "test-success test-failure crd-install",
            ignoresCase: true,
          },
        ),
      ),
      "hook-weight": integer,
      "hook-delete-policy": listOf(oneOf("before-hook-creation hook-succeeded hook-failed", { ignoresCase: true })),
      "resource-policy": oneOf("keep", { harmless: "delete", ignoresCase: true }),
    },
  },
  { reader: "Helm", domains: ["meta.helm.sh"], annotations: "release-name release-namespace" },
];
