import { posix } from "node:path";
import { child, isObject, type Json, type JsonObject, listAt, stringAt, stringify, valueAt } from "../../base/json.ts";
import { once } from "../../base/lazy.ts";
import { quoted } from "../../base/text.ts";
import { headerOf } from "../../model/object.ts";
import type { Kustomization, Kustomizations, Link } from "../../repo/kustomize/kustomization.ts";
import { isRemote, objectsAt } from "../../repo/kustomize/references.ts";
import { isInside, resolve, shown } from "../../repo/paths.ts";
import { scrubbed } from "../../system/url.ts";
import { readEntries } from "../../yaml/read.ts";
import { type Build, type Failure, notRendered, type Output, type Product } from "./build.ts";
import { type Author, authorOf, patchesOf, sourceAmong, traceKustomized } from "./kustomize-trace.ts";
import type { Answer, Programs } from "./programs.ts";
import { causeIn, secretsIn } from "./refusals.ts";
import type { Sources } from "./sources.ts";

const ORIGIN = "config.kubernetes.io/origin";
const PIPE = "build it yourself, and pipe the output to `kubevet -`";

/** A kustomization and all that it takes in, outermost first. */
interface Overlay {
  readonly top: Kustomization;
  readonly members: readonly Kustomization[];
  /** The files that they name. */
  readonly links: readonly (Link & { readonly path: string })[];
}

interface KustomizeRun {
  readonly overlay: Overlay;
  readonly sources: Sources;
  readonly applier: Build["batch"]["applier"];
  readonly mayFetch: boolean;
}

export function overlayOf(top: Kustomization, kustomizations: Kustomizations): Overlay {
  const members = new Set([top]);
  const links: Overlay["links"][number][] = [];
  for (const member of members) {
    for (const { path, ...link } of member.links) {
      const inner = path === undefined ? undefined : kustomizations.at(path);
      if (inner) members.add(inner);
      else if (path !== undefined) links.push({ ...link, path });
    }
  }
  return { top, members: [...members], links };
}

export async function runKustomize(run: KustomizeRun, programs: Programs): Promise<Output | Failure> {
  const obstacle = obstacleTo(run);
  if (obstacle) return obstacle;
  const { top, links } = run.overlay;
  // Flux lifts the limit on where files may lie. Its checkout ends at the repository, though.
  const isLoose = run.applier === "flux" && links.every(({ path }) => isInside(path, run.sources.tree.root));
  const flags = isLoose ? ["--load-restrictor=LoadRestrictionsNone"] : [];
  const wrapper = wrap(top, programs);
  let answer = await build(wrapper, flags, programs);
  // The wrapper is not to blame for a failure, nor to appear in its message.
  if ("refusal" in answer) answer = await build(top.folder, flags, programs);
  if ("refusal" in answer) return failureOf(answer.refusal, run);
  if ("rule" in answer) return answer;
  const patches = links.filter(({ purpose }) => purpose === "patch").map(({ path }) => path);
  return { products: productsOf(answer.stdout, wrapper, run), patches, templates: [] };
}

function obstacleTo({ overlay, sources, mayFetch }: KustomizeRun): Failure | undefined {
  const inflater = overlay.members.find(({ value }) => value.helmCharts || value.helmChartInflationGenerator);
  if (inflater) {
    const reason = `${shown(sources.tree, inflater.file)} has \`helmCharts\`, which kustomize would download into the repository`;
    return notRendered(reason, PIPE);
  }
  const plugins = overlay.links.filter(({ purpose }) => purpose === "plugin");
  const named = [
    ...overlay.members.flatMap(({ links }) => links.map(({ written }) => written)),
    ...plugins.flatMap(({ path }) => sources.documentsOf(path)).flatMap(({ value }) => pathsOfPlugin(value)),
  ];
  const remote = mayFetch ? undefined : named.find(isRemote);
  const help = "allow kustomize to download it with --render-remote";
  return remote === undefined ? undefined : notRendered(`it needs the remote ${quoted(scrubbed(remote))}`, help);
}

function pathsOfPlugin(plugin: Json): string[] {
  const paths = ["path", "paths", "files", "envs"].flatMap((key) => child(plugin, key) ?? []);
  return paths.filter((path) => typeof path === "string").map((path) => path.replace(/^[\w.-]+=/, ""));
}

/** A kustomization outside the repository that takes the real one in, and has each object say where it came from. */
function wrap({ folder, value }: Kustomization, programs: Programs): string {
  const wrapper = programs.newFolder();
  const settings = {
    [value.kind === "Component" ? "components" : "resources"]: [posix.relative(wrapper, folder)],
    buildMetadata: ["originAnnotations"],
    // It counts only at the top.
    sortOptions: value.sortOptions,
  };
  programs.write("kustomization.yaml", stringify(settings), wrapper);
  return wrapper;
}

async function build(folder: string, flags: readonly string[], programs: Programs): Promise<Answer> {
  const answer = await programs.run("kustomize", ["build", ...flags, folder]);
  if (!("missing" in answer)) return answer;
  const second = await programs.run("kubectl", ["kustomize", ...flags, folder]);
  return "missing" in second ? { ...answer, message: "neither kustomize nor kubectl is on the PATH" } : second;
}

function failureOf(refusal: string, { overlay, sources, applier }: KustomizeRun): Failure {
  if (/plugins disabled|unable to find plugin root|--enable-(?:alpha-plugins|exec|helm)/.test(refusal)) {
    return notRendered("it needs a kustomize plugin, and kubevet runs no code from the repository", PIPE);
  }
  const cause = causeIn(refusal, sources.tree, secretsOf(overlay, sources));
  if (overlay.top.value.kind === "Component") return notRendered(`this Component cannot be built alone: ${cause}`);
  const failure: Failure = { rule: "render-failed", message: `kustomize cannot build this: ${cause}` };
  if (!/security; file .* is not in or below/.test(refusal) || applier?.startsWith("kubectl")) return failure;
  return { ...failure, severity: "warning", help: "Flux allows this: if it is the applier, say so with `--applier`" };
}

function secretsOf({ members, links }: Overlay, sources: Sources): string[] {
  const generators = members.flatMap(({ value }) => listAt(value, "secretGenerator"));
  const written = links.flatMap(({ path, purpose }) => {
    if (purpose === "generator-input") return secretsIn(sources.tree.text(path)?.split("\n").slice(0, 1000), true);
    const secrets = sources.documentsOf(path).filter(({ value }) => headerOf(value).kind === "Secret");
    return secrets.flatMap(({ value }) => secretsIn(value));
  });
  return [...secretsIn(generators), ...written];
}

function productsOf(text: string, wrapper: string, { overlay, sources }: KustomizeRun): Product[] {
  const patches = once(() => overlay.members.flatMap((member) => patchesOf(member, sources)));
  const settings = overlay.members.map(({ file }) => file);
  return Array.from(readEntries(text), (entry): Product => {
    const object = isObject(entry.value) ? asSent(entry.value) : null;
    const origin = stringAt(entry.value, "metadata", "annotations", ORIGIN);
    const { source, isGenerated } = sourceOf(object, origin, wrapper, overlay, sources);
    const { object: id, path: entryPath } = source.locate([]);
    const { kind, name } = headerOf(object);
    return {
      text,
      entry,
      value: object ?? entry.value,
      source: id.file,
      identity: `${id.file} ${id.document} ${id.item} ${isGenerated && (entryPath.join() || `${kind} ${name}`)}`,
      trace: (path, part) =>
        traceKustomized({ object, source, isGenerated, patches: patches(), settings }, sources, path, part),
    };
  });
}

/** Without the origin that was asked for. Flux decrypts a generator's input first, so what came of ciphertext is unknown. */
function asSent(object: JsonObject): JsonObject {
  const { metadata, data } = object;
  if (!isObject(metadata) || !isObject(metadata.annotations)) return object;
  const { annotations: _all, ...rest } = metadata;
  const { [ORIGIN]: _origin, ...annotations } = metadata.annotations;
  const sent = { ...object, metadata: Object.keys(annotations).length > 0 ? { ...rest, annotations } : rest };
  if (object.kind !== "Secret" || !isObject(data)) return sent;
  const isEncrypted = (value: Json): boolean =>
    typeof value === "string" && Buffer.from(value, "base64").includes("ENC[AES256_GCM,");
  const values = Object.entries(data).map(([key, value]) => [key, isEncrypted(value) ? "ENC[]" : value]);
  return { ...sent, data: Object.fromEntries(values) };
}

function sourceOf(
  object: Json,
  annotation: string | undefined,
  wrapper: string,
  { top, members, links }: Overlay,
  sources: Sources,
): { source: Author; isGenerated: boolean } {
  const header = headerOf(object);
  const [origin] = Array.from(readEntries(annotation ?? ""), ({ value }) => value);
  const [path, generator] = ["path", "configuredIn"].map((key) => {
    const written = child(origin, "repo") ? undefined : stringAt(origin, key);
    return written && resolve(wrapper, written.replaceAll("\\", "/"));
  });
  // A patch that replaces the annotations takes the origin with them.
  const resources = (): string[] => links.filter(({ purpose }) => purpose === "resource").map((link) => link.path);
  const named = links.some((link) => link.path === path) ? path : undefined;
  const files = named ? [named] : generator || child(origin, "repo") ? [] : resources();
  const candidates = files.flatMap((file) => sources.documentsOf(file));
  const written = sourceAmong(candidates, header);
  if (written) return { source: authorOf(written), isGenerated: false };

  const maker = members.find(({ file }) => file === generator) ?? top;
  const list = header.kind === "Secret" ? "secretGenerator" : "configMapGenerator";
  const names = objectsAt(maker.value, list).map(({ name }) => (typeof name === "string" ? name : ""));
  const [name] = names.filter((one) => one && header.name?.includes(one)).sort((a, b) => b.length - a.length);
  const at = generator && name ? [list, names.indexOf(name), "name"] : [];
  const location = { object: { file: maker.file, document: 0 }, path: at };
  return { source: { value: valueAt(maker.value, at) ?? null, locate: () => location }, isGenerated: true };
}
