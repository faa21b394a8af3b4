import type { CustomResourceDefinition } from "../../schemas/types.d.ts";
import {
  CRD,
  defineUpdateRule,
  type Field,
  fateOf,
  groupKindOf,
  headerOf,
  type JsonObject,
  type KindSchema,
  kindsOfCrd,
  type Location,
  type Narrowing,
  named,
  narrowingsOf,
  quoted,
  type UpdateContext,
} from "../../src/api/index.ts";

const KINDS = [CRD];
const SOURCE = "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/";
const MOST_RELATED = 5;

type Crd = Field<CustomResourceDefinition>;

/** A version that was served, as it was and as it is. */
interface Upgrade {
  readonly after: KindSchema;
  readonly narrowings: readonly Narrowing[];
  /** The resources of this version that the old schema took whole, with what the new one does to each. */
  readonly resources: readonly ({ readonly resource: JsonObject } & ReturnType<typeof fateOf>)[];
  readonly at: (narrowing?: Narrowing) => Location;
}

function upgradesOf(crd: Crd, { old, lookUp, minor }: UpdateContext<CustomResourceDefinition>): Upgrade[] {
  const [earlier = [], later = []] = [old, crd].map(({ raw }) =>
    kindsOfCrd(raw ?? null, { source: "repository", label: "" }),
  );
  return later.flatMap((after, index) => {
    const before = earlier.find(({ version, served }) => served && version === after.version);
    const version = crd.at("spec").at("versions").items()[index];
    if (!before || !version || !after.served) return [];
    const resources = lookUp(groupKindOf(after.group, after.kind))
      .filter((resource) => headerOf(resource).apiVersion === `${after.group}/${after.version}`)
      .map((resource) => ({ resource, ...fateOf(resource, after, minor) }))
      .filter(({ resource, refusal, lost }) => {
        const was = refusal !== undefined || lost.length > 0 ? fateOf(resource, before, minor) : undefined;
        return was && was.refusal === undefined && was.lost.length === 0;
      });
    const { location } = version.at("schema").at("openAPIV3Schema");
    const at = (narrowing?: Narrowing): Location => ({
      ...location,
      path: [...location.path, ...(narrowing?.at ?? [])],
    });
    return { after, narrowings: narrowingsOf(before.schema, after.schema), resources, at };
  });
}

function andMore(others: readonly unknown[]): string {
  return others.length > 0 ? ` (and ${others.length} more)` : "";
}

export const crdFieldRemoved = defineUpdateRule<CustomResourceDefinition>({
  id: "crd-field-removed",
  outcome: "dropped",
  severity: "warning",
  summary: "A change takes a field out of a version of a CRD, or renames it.",
  why: "The server prunes what the schema lacks, also from the resources that are already stored: they lose the value at once when read, and for good when next written. It is an error when a resource in the repository still sets the field.",
  cure: "Keep the field until no resource sets it, or make the change in a new version with a conversion.",
  source: `${SOURCE}#field-pruning`,
  kinds: KINDS,
  checkUpdate(crd, context) {
    for (const { after, narrowings, resources, at } of upgradesOf(crd, context)) {
      const usersOf = ({ field }: Narrowing): JsonObject[] =>
        resources.filter(({ lost }) => lost.includes(field)).map(({ resource }) => resource);
      const gone = narrowings.filter(({ how }) => how === undefined);
      const first = gone.find((one) => usersOf(one).length > 0) ?? gone[0];
      if (!first) continue;
      const [users, others] = [usersOf(first), gone.filter((one) => one !== first)];
      const renamed = first.successor ? `, and ${quoted(first.successor)} is new` : "";
      const whom = users.length > 0 ? `, but is set in ${named(users)}` : renamed;
      context.report({
        at: at(first),
        severity: users.length > 0 ? "error" : "warning",
        message: `${quoted(first.field)} is gone from ${after.kind} ${after.version}${andMore(others)}${whom}`,
        effect: `every stored ${after.kind} that sets it loses the value${users.length > 0 ? "" : "; none in the repository does"}`,
        help: "keep the field until no resource sets it, or make the change in a new version",
        related: others.slice(0, MOST_RELATED).map((one) => ({ at: at(one), label: `${quoted(one.field)} is gone` })),
      });
    }
  },
});

export const crdNarrowed = defineUpdateRule<CustomResourceDefinition>({
  id: "crd-narrowed",
  outcome: "breaks",
  severity: "warning",
  summary: "A change makes a version of a CRD refuse what it took before.",
  why: "With a narrower enum or bound, another type or a new required field, a resource that is stored stays. But it cannot be created again, and an update that touches the value is refused.",
  cure: "Change the resources first, or make the change in a new version.",
  source: `${SOURCE}#validation-ratcheting`,
  kinds: KINDS,
  checkUpdate(crd, context) {
    for (const { after, narrowings, resources, at } of upgradesOf(crd, context)) {
      const [first, ...others] = narrowings.filter(({ how }) => how !== undefined);
      const hit = resources.filter(({ refusal }) => refusal !== undefined);
      if (!first && hit.length === 0) continue;
      const what = first ? `${quoted(first.field)} ${first.how}${andMore(others)}` : "the schema is stricter";
      const whom = hit.length > 0 ? `, which refuses ${named(hit.map(({ resource }) => resource))}` : "";
      context.report({
        at: at(first),
        message: `in ${after.kind} ${after.version}, ${what}${whom}`,
        effect: `a stored ${after.kind} that does not fit stays, but cannot be created again${hit[0] ? `: ${hit[0].refusal}` : "; all in the repository fit"}`,
        help: "change the resources first, or make the change in a new version",
        related: others
          .slice(0, MOST_RELATED)
          .map((one) => ({ at: at(one), label: `${quoted(one.field)} ${one.how}` })),
      });
    }
  },
});

export const crdVersionWithdrawn = defineUpdateRule<CustomResourceDefinition>({
  id: "crd-version-withdrawn",
  outcome: "breaks",
  summary: "A change stops a CRD from serving a version that resources in the repository are written in.",
  why: "The CRD is accepted, and every later apply of those resources fails.",
  cure: "Move the resources to a version that is still served.",
  source: `${SOURCE.replace("definitions/", "definition-versioning/")}#version-removal`,
  kinds: KINDS,
  checkUpdate(crd, { old, lookUp, report }) {
    const served = (form: Crd): unknown[] =>
      form
        .at("spec")
        .at("versions")
        .items()
        .flatMap((one) => (one.at("served").raw ? one.at("name").raw : []));
    const [group = "", kind = ""] = [crd.at("spec").at("group").value, crd.at("spec").at("names").at("kind").value];
    for (const version of served(old).filter((name) => !served(crd).includes(name))) {
      const users = lookUp(groupKindOf(group, kind)).filter(
        (one) => headerOf(one).apiVersion === `${group}/${String(version)}`,
      );
      const message = `the version ${quoted(String(version))} is no longer served, and is that of ${named(users)}`;
      if (users.length > 0)
        report({ at: crd.at("spec").at("versions").location, message, help: "move them to another version" });
    }
  },
});
