import {
  ALWAYS,
  type BatchContext,
  child,
  type Group,
  grouped,
  isObject,
  isUnknown,
  type Json,
  type JsonObject,
  listAt,
  type Member,
  maySelect,
  memoised,
  once,
  readEmbeddedYaml,
  stringAt,
  type Tree,
  valueAt,
} from "../../src/api/index.ts";
import type { Permissions } from "./project-permissions.ts";

const PROJECT = "AppProject.argoproj.io";

/** What `initializeDefaultProject` gives the project `default`. */
const DEFAULT_SPEC: JsonObject = {
  sourceRepos: ["*"],
  destinations: [{ server: "*", namespace: "*" }],
  clusterResourceWhitelist: [{ group: "*", kind: "*" }],
};

export interface Project {
  readonly member: Member;
  /** A global project picks by labels, so one that is out of view may reach a project that has some. */
  readonly mayInheritMore: boolean;
  /** What a test refuses, unless a global project may allow it. */
  refusal<R>(test: (permissions: Permissions) => R | undefined): R | undefined;
}

/** Finds the AppProject of an Application. `home` is the cluster that holds both: by default, this one. */
export function projectsFor(
  objects: Group,
  context: BatchContext,
): (application: Json, home?: string) => Project | undefined {
  const { cluster } = context.batch;
  const homeOf = memoised((home: string) => {
    const group = home === cluster ? objects : context.everywhere(PROJECT);
    const members = group.ofKind(PROJECT).filter(({ batch }) => batch.cluster === home);
    const byName = grouped(members, ({ header }) => header.name);
    const settings = once(() => globalProjects(home === cluster ? objects : context.objectsIn(home), context));
    const projectsNamed = (names: readonly (string | undefined)[]): JsonObject[] =>
      names.flatMap((name) => byName.get(name)?.map(context.sent) ?? []);
    // A project with no destination is of no use but as a global one.
    const unfit = once(() =>
      members.flatMap((member) =>
        listAt(context.sent(member), "spec", "destinations").length > 0 ? [] : member.header.name,
      ),
    );

    return memoised((name: string | undefined): Project | undefined => {
      const [member, ...others] = byName.get(name) ?? [];
      const own = member && asStored(context.sent(member));
      if (!member || !own || others.some(({ id }) => id.file !== member.id.file) || isUnknown(own.spec))
        return undefined;
      const labels = valueAt(own, ["metadata", "labels"]);
      const reaching = once(() =>
        settings()
          ?.filter((entry) => maySelect(child(entry, "labelSelector") ?? {}, isObject(labels) ? labels : {}))
          .map((entry) => stringAt(entry, "projectName")),
      );
      const sure = labels ? projectsNamed(reaching() ?? []) : [];
      const possible = once(() =>
        projectsNamed(reaching() ?? [...mentionedAsGlobal(context.tree), ...(labels ? unfit() : [])]),
      );
      return {
        member,
        mayInheritMore: !!labels && !settings(),
        refusal: (test) => test({ own, sure, inherited: sure }) && test({ own, sure, inherited: possible() }),
      };
    });
  });
  return (application, home = cluster) => homeOf(home)(stringAt(application, "spec", "project"));
}

/** Argo CD makes `default` when it starts, and an apply leaves the fields that it does not name. */
function asStored(project: JsonObject): JsonObject {
  const spec = project.spec ?? {};
  const isDefault = stringAt(project, "metadata", "name") === "default";
  return isDefault && isObject(spec) ? { ...project, spec: { ...DEFAULT_SPEC, ...spec } } : project;
}

/** Nothing when Argo CD's settings are out of view. */
function globalProjects(home: Group, { sent }: BatchContext): readonly Json[] | undefined {
  const texts = home.find("ConfigMap", "argocd-cm").map((member) => stringAt(sent(member), "data", "globalProjects"));
  return texts.length > 0 ? texts.flatMap((text) => listAt(readEmbeddedYaml(text ?? "").value)) : undefined;
}

/** The setting may stand in a chart's values, a patch, or an operator's resource. */
function mentionedAsGlobal(tree: Tree): readonly string[] {
  const search = (): string[] =>
    tree.files().flatMap((file) => {
      const text = tree.text(file) ?? "";
      const found = text.includes("globalProjects") ? text.matchAll(/projectName"?: *["']?([\w.-]+)/g) : [];
      return Array.from(found, ([, name = ""]) => name);
    });
  return tree.memo.get("global-projects", "", search, ALWAYS);
}
