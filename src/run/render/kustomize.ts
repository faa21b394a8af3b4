import { digest } from "../../base/digest.ts";
import { grouped } from "../../base/indexing.ts";
import { isObject, type JsonObject, jsonEquals, stringify } from "../../base/json.ts";
import { absolute, inFolder } from "../../base/paths.ts";
import type { BuildContext, KustomizeRequest } from "../../build/builder.ts";
import { kustomize } from "../../build/kustomize/index.ts";
import { type Built, NOBODY, revise, type WholeBuild } from "../../model/built.ts";
import type { Location } from "../../model/finding.ts";
import { headerOf } from "../../model/object.ts";
import type { Tree } from "../../model/tree.ts";
import { kustomizationFile, shown } from "../../model/tree-walk.ts";
import type { ProgramFailure } from "../../system/program.ts";
import { withScratch } from "../../system/scratch.ts";
import { wholeLine } from "../../yaml/problems.ts";
import { readEntries } from "../../yaml/read.ts";
import { type Inputs, inputsOf } from "./kustomize-inputs.ts";
import { mirror, mirrored } from "./mirror.ts";
import { causeIn } from "./refusals.ts";
import type { Job, Rendering } from "./rendering.ts";

const PIPE = "build it yourself, and pipe the output to `kubevet -`";
const NEEDS_PLUGIN = /plugins disabled|unable to find plugin root|--enable-(?:alpha-plugins|exec|helm)/;

/** The real kustomize. Its objects take their history from those of the build in process. */
export function renderKustomization(
  request: KustomizeRequest,
  context: BuildContext,
  rendering: Rendering,
): WholeBuild {
  const { tree } = context;
  const { folder, kustomization, hidden } = request;
  const own = kustomize(request, context);
  const file = kustomizationFile(tree, folder) ?? kustomization?.id.file;
  if (!file) return own;
  const key = `${folder} ${hidden?.id} ${digest(stringify(kustomization?.value ?? null))}`;
  const job: Job = { kind: "kustomization", key, label: shown(tree, file), file };
  const at =
    kustomization && kustomization.id.file !== file ? { object: kustomization.id, path: [] } : wholeLine(file, 1);

  const inputs = inputsOf(tree, request);
  const [inflation] = inputs.inflations;
  if (inflation) {
    // kustomize would download into the repository, and hand Helm any flags. The build in process has run Helm itself.
    if (own.isComplete) return rendering.rendered(job, own);
    const message = "it has `helmCharts`, and some part of it is not at hand";
    return rendering.declined(job, own, {
      at: inflation.where("key"),
      message,
      help: "`kubevet schemas pull` gets the charts",
    });
  }
  const [remote] = rendering.options.mayFetch ? [] : inputs.remotes;
  if (remote) return rendering.declined(job, own, remote);

  const answer = run(tree, request, inputs, rendering);
  if (!("failure" in answer))
    return rendering.rendered(job, withOutput(own, answer.toString(), inputs.remotes[0]?.at ?? at));
  if (answer.failure !== "refusal") return rendering.broke(job, own, answer, at);
  if (NEEDS_PLUGIN.test(answer.message)) {
    const message = "it needs a kustomize plugin, and kubevet runs no code from the repository";
    return rendering.declined(job, own, { at, message, help: PIPE });
  }
  const cause = causeIn(answer.message, tree, inputs.secrets);
  if (/^kind: *["']?Component/m.test(tree.text(file) ?? "") && !kustomization) {
    return rendering.declined(job, own, { at, message: `this Component cannot be built alone: ${cause}` });
  }
  const message = `kustomize cannot build this: ${cause}`;
  const isKnown = own.fails && own.findings.some(({ severity }) => severity === "error");
  return isKnown ? rendering.declined(job, own, { at, message }) : rendering.failed(job, own, { at, message });
}

function run(tree: Tree, request: KustomizeRequest, { paths }: Inputs, rendering: Rendering): Buffer | ProgramFailure {
  return withScratch((scratch) => {
    mirror(tree, paths, scratch);
    const folder = mirrored(tree.real(request.folder));
    const { kustomization, restrictsLoading } = request;
    if (kustomization) scratch.write(inFolder(folder, "kustomization.yaml"), stringify(kustomization.value));
    const args = [
      ...(restrictsLoading ? [] : ["--load-restrictor=LoadRestrictionsNone"]),
      absolute(scratch.folder, folder),
    ];
    let answer = rendering.run("kustomize", ["build", ...args]);
    if ("failure" in answer && answer.failure === "missing") answer = rendering.run("kubectl", ["kustomize", ...args]);
    if (!("failure" in answer)) return answer;
    const said = answer.failure === "missing" ? "neither kustomize nor kubectl is on the PATH" : answer.message;
    return { ...answer, message: said.replaceAll(scratch.folder, "") };
  });
}

function withOutput(own: WholeBuild, output: string, source: Location): WholeBuild {
  const values = Array.from(readEntries(output), ({ value }) => value).filter(isObject);
  const twinOf = pairing(values, own.objects);
  const objects = values.map((value, index): Built => {
    const twin = twinOf.get(value);
    if (!twin)
      return { value, id: { ...source.object, item: -1 - index }, writer: () => ({ ...source, isVerbatim: false }) };
    // What is encrypted or filled in later is no better known to the real program.
    if (twin.gaps?.some(({ reason }) => reason === "encrypted" || reason === "variable")) return twin;
    const same = jsonEquals(twin.value, value) ? twin : revise(twin, value, NOBODY);
    return same.gaps ? { ...same, gaps: undefined } : same;
  });
  const findings = own.findings.filter(
    ({ rule, outcome }) => rule !== "not-built" && !(own.fails && outcome === "rejected"),
  );
  return { ...own, objects, findings, isComplete: true, fails: false };
}

/** By the whole name or, where something out of view has changed a hash or a namespace, by what is left of it. */
function pairing(values: readonly JsonObject[], own: readonly Built[]): Map<JsonObject, Built> {
  const pairs = new Map<JsonObject, Built>();
  const keys = [
    (value: JsonObject) => stringify({ ...headerOf(value), apiVersion: "" }),
    (value: JsonObject) => `${value.kind} ${headerOf(value).name?.replace(/-[\da-z]{10}$/, "")}`,
  ];
  for (const keyOf of keys) {
    const taken = new Set(pairs.values());
    const free = grouped(
      own.filter((object) => !taken.has(object)),
      ({ value }) => keyOf(value),
    );
    for (const value of values) {
      const twin = pairs.has(value) ? undefined : free.get(keyOf(value))?.shift();
      if (twin) pairs.set(value, twin);
    }
  }
  return pairs;
}
