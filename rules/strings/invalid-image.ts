import {
  defineRule,
  describesOtherObjects,
  type Field,
  finalText,
  type JsonObject,
  mapsIn,
  quoted,
  suggesting,
} from "../../src/api/index.ts";

const HOST = /^(?:[a-z\d](?:[a-z\d-]*[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]*[a-z\d])?)*|\[[a-f\d:]+\])(?::\d+)?$/i;
const COMPONENT = /^[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const TAGGED = /^[^@]*\/[^/@]+:\w[\w.-]*$/;
const DIGEST_LENGTHS: Readonly<Record<string, number>> = { sha256: 64, sha384: 96, sha512: 128 };
const LONGEST_NAME = 255;
/** What kustomize's `images`, a pipeline or an OpenShift trigger replaces. */
const PLACEHOLDER =
  /^(?:[\s_.*-]*|[A-Z][A-Z\d_-]*(?::.*)?)$|(?:^|[/:@])[A-Z][A-Z\d]*(?:[_-][A-Z\d]+)*(?:$|[/:@])|^ko:\/\/|[$<]/;
/** Outside a container, a field of this name may as well be an icon or a disk. */
const LOOKS_LIKE_ONE =
  /[@:]sha256:|^(?:\w+:\/\/)?(?:ghcr\.io|quay\.io|docker\.io|registry\.k8s\.io|(?:\w+\.)?gcr\.io|lscr\.io)\//;

export default defineRule({
  id: "invalid-image",
  outcome: "breaks",
  summary:
    "An image reference has a scheme, capitals in its name, a bad or a second tag, or a digest of the wrong length.",
  why: "The server stores any text as an image. The kubelet cannot parse this one, and the pod stays in `InvalidImageName`. A word in capitals is taken for a placeholder.",
  cure: "Write `registry/name:tag@sha256:digest`, with the name in lower case.",
  source: "https://github.com/distribution/reference/blob/main/reference.go",
  kinds: "*",
  check(object, { header, report }) {
    if (describesOtherObjects(header) || header.groupKind === "Secret" || header.groupKind === "ConfigMap") return;
    for (const map of mapsIn(object)) {
      for (const [field, problemOf] of imageFieldsOf(map)) {
        const text = finalText(field);
        const problem = text === undefined || PLACEHOLDER.test(text) ? undefined : problemOf(text);
        // The server refuses a Pod whose image has spaces around it.
        if (text === undefined || !problem || (header.kind === "Pod" && text !== text.trim())) continue;
        const meant = text.replace(/^\w+:\/\//, "").replace(":sha256:", "@sha256:");
        report({
          at: field.location,
          message: `the image ${field.key === "tag" ? "tag " : ""}${quoted(text)} ${problem}`,
          effect: "the image cannot be pulled",
          ...suggesting(field, problemOf(meant) ? undefined : meant),
        });
      }
    }
  },
});

type Check = readonly [Field<string>, (text: string) => string | undefined];

function imageFieldsOf(map: Field<JsonObject>): Check[] {
  const { image, imageName, kind, repository, tag } = map.value ?? {};
  const checks: Check[] = [];
  // A chart or an operator joins `name@sha256` and a version of hex digits with a colon.
  const looksLikeOne = (value: unknown): boolean =>
    typeof value === "string" && LOOKS_LIKE_ONE.test(value) && !(value.endsWith("@sha256") && hasBareDigest(map));
  const isContainer = (): boolean => /^(?:c|initC|ephemeralC)ontainers$/.test(String(map.path.at(-2)));
  // Some operators name the transport: `docker://` for a disk, `oci://` for a plugin.
  const hasTransport = typeof image === "string" && /^(?:docker|oci):\/\//.test(image);
  if (typeof image === "string" && (isContainer() || (looksLikeOne(image) && !hasTransport)))
    checks.push([map.get("image"), referenceProblem]);
  if (looksLikeOne(imageName)) checks.push([map.get("imageName"), referenceProblem]);
  if (kind === "DockerImage") checks.push([map.get("name"), referenceProblem]);
  if (map.key === "image") {
    const hasTwoTags = typeof tag === "string" && TAG.test(tag.split("@")[0] ?? "") && TAGGED.test(String(repository));
    if (hasTwoTags) checks.push([map.get("repository"), secondTagProblem]);
    else if (looksLikeOne(repository)) checks.push([map.get("repository"), referenceProblem]);
    if (typeof tag === "string" && !tag.startsWith("sha256:")) checks.push([map.get("tag"), versionProblem]);
  }
  return checks;
}

function hasBareDigest({ value = {} }: Field<JsonObject>): boolean {
  return Object.values(value).some((item) => typeof item === "string" && /^[a-f\d]{64}$/.test(item));
}

function secondTagProblem(text: string): string | undefined {
  return TAGGED.test(text) ? "has a tag, and `tag` adds another" : undefined;
}

function referenceProblem(text: string): string | undefined {
  if (/^\w+:\/\//.test(text)) return "must not start with a scheme";
  const [named = ""] = text.split("@");
  const colon = named.indexOf(":", named.lastIndexOf("/") + 1);
  const name = colon < 0 ? named : named.slice(0, colon);
  if (name.length > LONGEST_NAME) return `has a name of more than ${LONGEST_NAME} characters`;
  const [first = "", ...rest] = name.split("/");
  const hasHost = rest.length > 0 && /[.:A-Z]|^localhost$/.test(first);
  if (hasHost && !HOST.test(first) && !COMPONENT.test(first)) return `has ${quoted(first)} for its registry`;
  const bad = (hasHost ? rest : [first, ...rest]).find((component) => !COMPONENT.test(component));
  if (bad !== undefined)
    return /[A-Z]/.test(bad) ? "must have its name in lower case" : `has ${quoted(bad)} in its name`;
  const version = text.slice(name.length);
  if (version === ":" || version.startsWith(":@")) return "has an empty tag";
  return version ? versionProblem(version.replace(/^:/, "")) : undefined;
}

/** `tag`, `tag@digest` or `@digest`. */
function versionProblem(text: string): string | undefined {
  const [tag = "", digest, extra] = text.split("@");
  if (/(?:^|:)sha256:/.test(tag)) return "needs `@` before its digest";
  if (tag && !TAG.test(tag)) return "may have only letters, digits, `_`, `.` and `-` in its tag";
  if (digest === undefined) return undefined;
  if (extra !== undefined) return "has two digests";
  const [, algorithm = "", hex = ""] = /^(sha\d+):([a-f\d]*)$/.exec(digest) ?? [];
  const length = DIGEST_LENGTHS[algorithm];
  if (!length) return "needs a digest of the form `sha256:` and 64 hex digits";
  return hex.length === length ? undefined : `has a digest of ${hex.length} digits, and needs ${length}`;
}
