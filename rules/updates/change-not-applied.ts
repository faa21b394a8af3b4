import {
  changeInWords,
  containersOf,
  defineUpdateRule,
  type Field,
  grouped,
  identityOf,
  podTemplateOf,
  quoted,
  type UpdateContext,
  valueInWords,
  WORKLOADS,
} from "../../src/api/index.ts";

const CSR = "CertificateSigningRequest.certificates.k8s.io";

export default defineUpdateRule<unknown>({
  id: "change-not-applied",
  outcome: "dropped",
  severity: "warning",
  summary: "The server accepts an update, and the stored object does not become what the manifest says.",
  why: "Some values outlive the line that set them: `clusterIP: None`, `serviceAccountName` and a key of `stringData`. And client-side apply knows a port by its number and a variable by its name, so it mixes up two that share one.",
  cure: "Write the value that you want, apply server-side, or create the object anew.",
  source:
    "https://kubernetes.io/docs/tasks/manage-kubernetes-objects/declarative-config/#how-apply-calculates-differences-and-merges-changes",
  kinds: [...WORKLOADS, "Service", "Secret", CSR],
  checkUpdate(object, context) {
    const { header, fresh, differences, report } = context;
    if (header.groupKind === CSR) {
      const [change] = differences(object.get("spec")).filter(({ isUnsure }) => !isUnsure);
      const message = change && `${changeInWords(change)}, but the server keeps a request's first \`spec\``;
      if (message)
        report({ at: { ...object.location, path: change.path }, message, help: "give the request a new name" });
    } else if (header.kind === "Secret") {
      for (const { path, before } of differences(object.get("data"), fresh)) {
        if (before !== undefined || path.length < 2) continue;
        report({
          at: object.get("stringData").location,
          message: `the key ${quoted(path[1] ?? "")} is gone from \`stringData\`, and stays in the stored Secret`,
          help: "remove the key from the cluster's Secret, and write `data` so that the next one goes by itself",
        });
      }
    } else if (header.kind === "Service") checkService(object.get("spec"), context);
    else checkPods(object, context);
  },
});

function checkService(spec: Field<unknown>, context: UpdateContext): void {
  const wanted = context.fresh.get("spec");
  if (spec.get("clusterIP").value === "None" && wanted.get("clusterIP").raw !== "None") {
    const help = "delete the Service, and apply it again";
    context.report({ at: spec.location, message: "`clusterIP: None` is gone, and the Service stays headless", help });
  }
  checkTwins(spec.get("ports"), wanted.get("ports"), context.old.get("spec").get("ports"), "port", context);
}

function checkPods(workload: Field<unknown>, context: UpdateContext): void {
  const account = (form: Field<unknown>): Field<string> => podTemplateOf(form).at("spec").at("serviceAccountName");
  const kept = account(workload).value;
  if (kept && kept !== "default" && account(context.fresh).absent) {
    context.report({
      at: podTemplateOf(workload).at("spec").location,
      message: `\`serviceAccountName\` is gone, and the pods go on running as ${quoted(kept)}`,
      effect: "the server restores it from the deprecated `serviceAccount`, which it filled in itself",
      help: "write `serviceAccountName: default`",
    });
  }
  const [wanted, earlier] = [context.fresh, context.old].map(
    (form) => new Map(containersOf(form).map((container) => [container.at("name").raw, container])),
  );
  for (const container of containersOf(workload)) {
    const [fresh, old] = [wanted, earlier].map((form) => form?.get(container.at("name").raw));
    if (!fresh || !old) continue;
    for (const [list, key] of TWINS) checkTwins(container.get(list), fresh.get(list), old.get(list), key, context);
  }
}

const TWINS = [
  ["ports", "containerPort"],
  ["env", "name"],
] as const;

type List = Field<readonly unknown[]>;

function checkTwins(stored: List, wanted: List, old: List, key: string, { method, report }: UpdateContext): void {
  if (method !== "client-side") return;
  const [now, fresh, then] = [stored, wanted, old].map((list) => grouped(list.items(), (item) => item.get(key).raw));
  const all = (items: Field<unknown>[] = []): string =>
    items
      .map(({ raw }) => identityOf(raw))
      .sort()
      .join();
  for (const [name, items] of fresh ?? []) {
    const [first] = items;
    const hasTwins = items.length > 1 || (then?.get(name)?.length ?? 0) > 1;
    if (!first || !hasTwins || all(items) === all(now?.get(name))) continue;
    const count = now?.get(name)?.length ?? 0;
    const result = count === 0 ? "deletes them all" : count < items.length ? "keeps only one" : "changes the wrong one";
    report({
      at: first.get(key).location,
      message: `client-side apply cannot tell apart the items whose ${quoted(key)} is ${valueInWords(name)}, and ${result}`,
      help: "apply this change server-side, or with `kubectl replace`",
    });
  }
}
