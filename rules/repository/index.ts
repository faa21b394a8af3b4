import { describeRule } from "../../src/api/index.ts";

export default [
  describeRule({
    id: "invalid-kustomization",
    outcome: "rejected",
    summary: "A kustomization has an unknown key, a value of the wrong type, or a path that cannot be followed.",
    why: "`kustomize build` fails, so nothing in the kustomization is applied, nor in any that includes it.",
    cure: "Correct the key or the path. A file that a script makes is excused once an ignore file names it.",
  }),
  describeRule({
    id: "path-not-found",
    outcome: "rejected",
    summary: "A Flux or Argo CD object names a path of this repository that is not there.",
    why: "The controller cannot build it, so it applies nothing from it, and what is in the cluster goes stale.",
    cure: "Correct the path. A folder that a script makes is excused once an ignore file names it.",
    source: "https://fluxcd.io/flux/components/kustomize/kustomizations/#path",
  }),
  describeRule({
    id: "invalid-source",
    outcome: "rejected",
    summary: "Argo CD cannot make manifests of a source with these settings.",
    why: "A source's settings choose its tool, whatever the folder holds. With two tools, or one that does not fit the folder, nothing is synced.",
    cure: "Keep the settings of the one tool that the folder is written for.",
    source: "https://argo-cd.readthedocs.io/en/stable/user-guide/tool_detection/",
  }),
  describeRule({
    id: "undefined-variable",
    outcome: "rejected",
    summary: "Flux substitutes a variable that none of its sources defines, or one that was meant for a shell.",
    why: "Since 2.9 Flux fails the build. Before, it erases the variable without a word. It substitutes in every string, scripts and dashboards too.",
    cure: "Define the variable, or give it a default. If it is not meant for Flux, double its `$`.",
    source: "https://fluxcd.io/flux/components/kustomize/kustomizations/#post-build-variable-substitution",
  }),
  describeRule({
    id: "invalid-substitution",
    outcome: "rejected",
    summary: "Flux cannot substitute: it cannot read an expression, a name is invalid, or the result is not YAML.",
    why: "Flux substitutes in the YAML text of each object, with a small part of the shell's syntax. One failure stops the whole Kustomization.",
    cure: "Double the `$` of what is not meant for Flux, or turn substitution off for the object.",
    source: "https://github.com/fluxcd/pkg/blob/main/kustomize/kustomize_varsub.go",
  }),
  describeRule({
    id: "not-decrypted",
    outcome: "rejected",
    summary: "A Flux Kustomization with no `decryption` applies an object that SOPS has encrypted.",
    why: "Flux refuses an encrypted Secret, and applies nothing. A ConfigMap is applied with its ciphertext.",
    cure: "Give the Kustomization a `decryption`.",
    source: "https://fluxcd.io/flux/components/kustomize/kustomizations/#decryption",
  }),
  describeRule({
    id: "unknown-value",
    outcome: "unchecked",
    summary: "A value holds a variable or a placeholder, or is encrypted.",
    why: "It is filled in before the cluster sees it, and may become anything. The rest of the object is still checked.",
    cure: "Check the final output with `--literal`, as in `envsubst < app.yaml | kubevet --literal -`.",
  }),
];
