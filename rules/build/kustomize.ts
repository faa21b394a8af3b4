import { describeRule } from "../../src/api/index.ts";

export default [
  describeRule({
    id: "ignored-setting",
    outcome: "dropped",
    severity: "warning",
    summary: "kustomize passes over a misspelled key or a second document in one of its own files.",
    why: "It refuses an unknown key only in a kustomization and under `configurations`. In a replacement's file, or in a transformer or generator that is given as an object, the key is lost without a word, and a default takes its place.",
    cure: "Correct the key, or give the document a file of its own.",
    source: "https://kubectl.docs.kubernetes.io/references/kustomize/builtins/",
  }),
  describeRule({
    id: "not-built",
    outcome: "unchecked",
    summary: "Part of a kustomization is not in the repository, or is a program.",
    why: "kubevet downloads no remote base or chart, and runs no plugin. Their objects go unchecked, and an object that they may change is checked for types and unknown fields only.",
    cure: "Use `--render` with `--render-remote`, or pipe the output of your own build to `kubevet -`.",
    source: "https://kubectl.docs.kubernetes.io/references/kustomize/kustomization/resource/",
  }),
];
