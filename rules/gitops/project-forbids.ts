import {
  type Batch,
  type BatchContext,
  child,
  type Declaration,
  defineBatchRule,
  type Finding,
  type Group,
  grouped,
  headerOf,
  isUnknown,
  type Location,
  listAt,
  type Member,
  memoised,
  objectsIn,
  quoted,
  type Related,
  splitGroupKind,
  stringAt,
  type Tree,
  valueAt,
} from "../../src/api/index.ts";
import { applicationsIn, placeIn, sourcesOf } from "./applications.ts";
import { isSameRepository, listRefusing, permitsDestination, permitsSource, targetOf } from "./project-permissions.ts";
import { type Project, projectsFor } from "./projects.ts";

const INVALID = "the Application is invalid, and is never synced";
const FAILS = "the sync fails, and nothing of the Application is applied";
const SCOPES = ["cluster", "namespace"] as const;
const ALWAYS_THERE = /^(?:default|kube-system|kube-public|kube-node-lease)$/;

export default defineBatchRule({
  id: "project-forbids",
  outcome: "breaks",
  summary: "An Argo CD Application has a source, a destination or an object that its AppProject does not permit.",
  why: "The server stores the Application, and Argo CD then refuses to sync any of it. A project allows no cluster-wide kind unless it lists it, not even the Namespace of `CreateNamespace=true`.",
  cure: "Add it to the project, or move the Application to another.",
  source: "https://argo-cd.readthedocs.io/en/stable/user-guide/projects/",
  scope: "cluster",
  kinds: "*",
  collectors: [],
  check(objects, context) {
    const projectOf = projectsFor(objects, context);
    for (const application of applicationsIn(objects, context)) {
      const project = projectOf(application.object);
      if (project) checkApplication(application, project, objects, context);
    }
    const batches = objects.batches.filter(({ kind }) => kind === "argocd");
    const sent = grouped(
      batches.length > 0 ? objects.members.filter(({ implied }) => !implied) : [],
      ({ batch }) => batch,
    );
    for (const batch of batches) {
      const { source } = batch;
      const project = source.kind === "argocd" && projectOf(source.declaration.object, source.home);
      if (project) checkSent(batch, sent.get(batch) ?? [], source.declaration, project, context);
    }
  },
});

function about({ member, mayInheritMore }: Project, key: string): Pick<Finding, "severity"> & { related: Related[] } {
  const related = [{ at: { ...member.at("spec", key), part: "key" as const }, label: `the project's ${quoted(key)}` }];
  return { related, severity: mayInheritMore ? "warning" : "error" };
}

function checkApplication(application: Declaration, project: Project, objects: Group, context: BatchContext): void {
  const { object } = application;
  const { report } = context;
  const forbids = `the project ${quoted(project.member.header.name ?? "")} does not permit`;
  for (const { source, path } of sourcesOf(application)) {
    const url = stringAt(source, "repoURL");
    if (!url || !project.refusal((permissions) => !permitsSource(permissions, url))) continue;
    if (isRegistered(url, project, objects, context)) continue;
    const at = placeIn(application, ...path, "repoURL");
    // A repository that is registered for the project is permitted too, and that Secret is seldom in view.
    report({
      at,
      message: `${forbids} this repository`,
      effect: INVALID,
      ...about(project, "sourceRepos"),
      severity: "warning",
    });
  }

  const target = targetOf(object);
  const { isHome } = target;
  const namespace = stringAt(object, "spec", "destination", "namespace") ?? "";
  if (project.refusal((permissions) => !permitsDestination(permissions, target, namespace))) {
    const place = namespace ? `the namespace ${quoted(namespace)}` : "a destination with no namespace";
    const cluster = stringAt(object, "spec", "destination", "name") ?? target.server ?? "";
    report({
      at: placeIn(application, "spec", "destination", ...(namespace ? ["namespace"] : [])),
      message: `${forbids} ${place}${isUnknown(cluster) ? "" : ` in ${quoted(cluster)}`}`,
      effect: INVALID,
      ...about(project, "destinations"),
      // So is a cluster that is registered for the project.
      ...(isHome ? {} : { severity: "warning" }),
    });
  }

  const options = listAt(object, "spec", "syncPolicy", "syncOptions");
  const index = options.indexOf("CreateNamespace=true");
  if (index < 0 || !isHome || !namespace || isUnknown(namespace) || ALWAYS_THERE.test(namespace)) return;
  const isThere = namespace === headerOf(object).namespace || objects.find("Namespace", namespace).length > 0;
  const made = { group: "", kind: "Namespace", name: namespace };
  const list = isThere ? undefined : project.refusal((permissions) => listRefusing(permissions, "cluster", made));
  if (!list) return;
  report({
    at: placeIn(application, "spec", "syncPolicy", "syncOptions", index),
    message: `${forbids} a Namespace, so Argo CD cannot create ${quoted(namespace)}`,
    effect: "the sync fails, unless something else has made the namespace",
    ...about(project, list),
    severity: "warning",
  });
}

/** Whether a Secret in view, or what makes one, may register a repository for the project. */
function isRegistered(url: string, { member }: Project, objects: Group, { sent }: BatchContext): boolean {
  const makers = [...objects.ofKind("Secret"), ...objects.ofKind("ExternalSecret.external-secrets.io")];
  return makers.some((maker) => {
    const object = sent(maker);
    const template = valueAt(object, ["spec", "target", "template"]);
    const data = child(template, "data") ?? object.stringData;
    const labels = valueAt(template ?? object, ["metadata", "labels"]);
    if (stringAt(labels, "argocd.argoproj.io/secret-type") !== "repository") return false;
    const [project, registered] = ["project", "url"].map((key) => stringAt(data, key));
    const isOpen = (text: string | undefined): boolean => isUnknown(text) || !!text?.includes("{{");
    if (project !== member.header.name && !isOpen(project)) return false;
    return registered === undefined || isOpen(registered) || isSameRepository(registered, url);
  });
}

/** One finding for each kind and each namespace. */
function checkSent(
  batch: Batch,
  members: readonly Member[],
  application: Declaration,
  project: Project,
  { report, tree }: BatchContext,
): void {
  const told = new Set<string>();
  const tell = (at: Location, what: string, key: string): void => {
    if (told.has(what)) return;
    told.add(what);
    const { related, severity } = about(project, key);
    const user = { at: placeIn(application, "spec", "project"), label: `${batch.label} is in this project` };
    // A check of the project's file does not reach into other clusters, so it must not be a place of their findings.
    const isNear = project.member.batch.cluster === batch.cluster;
    report({
      at,
      message: `the project ${quoted(project.member.header.name ?? "")} does not permit ${what}`,
      effect: FAILS,
      help: `permit it in the project's ${quoted(key)}`,
      severity,
      related: [user, ...(isNear ? related : [])],
    });
  };
  const target = targetOf(application.object);
  const refuses = memoised((namespace: string) =>
    project.refusal((permissions) => !permitsDestination(permissions, target, namespace)),
  );
  const checkNamespace = (at: Location, namespace: string | undefined): void => {
    // With a destination that it does not permit, the Application itself is at fault.
    if (
      !namespace ||
      !refuses(namespace) ||
      refuses(stringAt(application.object, "spec", "destination", "namespace") ?? "")
    )
      return;
    tell(at, `the namespace ${quoted(namespace)}`, "destinations");
  };
  for (const member of members) {
    const { header, namespaced } = member;
    const object = { ...splitGroupKind(header.groupKind), name: header.name };
    const scopes = namespaced === undefined ? SCOPES : [SCOPES[namespaced ? 1 : 0]];
    const lists = scopes.map((scope) => project.refusal((permissions) => listRefusing(permissions, scope, object)));
    const list = lists.every(Boolean) ? lists.at(-1) : undefined;
    if (list) tell(member.at("kind"), `the kind ${quoted(header.groupKind)}`, list);
    if (namespaced) checkNamespace(member.at("metadata", "namespace"), header.namespace);
  }
  const isMoved = sourcesOf(application).some(({ source }) => stringAt(source, "kustomize", "namespace"));
  for (const { at, namespace } of batch.isKustomized && !isMoved ? chartNamespaces(tree, batch.anchor) : [])
    checkNamespace(at, namespace);
}

/** A kustomization's charts are not rendered, but it says where their objects go. */
function chartNamespaces(tree: Tree, file: string): { at: Location; namespace?: string }[] {
  const [kustomization] = tree.typeOf(file) === "file" ? objectsIn(tree, file) : [];
  if (!kustomization || kustomization.value.namespace) return [];
  return listAt(kustomization.value, "helmCharts").map((chart, index) => ({
    at: { object: kustomization.id, path: ["helmCharts", index, "namespace"] },
    namespace: stringAt(chart, "namespace"),
  }));
}
