import {
  containersOf,
  defineRule,
  type Field,
  type Finding,
  parseQuantity,
  podTemplateOf,
  quoted,
  valueFix,
  WORKLOADS,
} from "../../src/api/index.ts";

// Long amounts are genuine: the server itself writes 1.2Gi as 1288490188800m.
const TINY = /^(?=.*[1-9])\d{1,6}(?:\.\d+)?m$/;
const IN_BYTES = ["memory", "ephemeral-storage"];

export default defineRule({
  id: "memory-in-millibytes",
  outcome: "breaks",
  summary: "An amount of memory ends in `m`, which means thousandths of a byte.",
  why: "The server accepts `512m` as about half a byte. No container can start within such a limit, and such a request reserves nothing.",
  cure: "Write `Mi` for mebibytes, or `M` for megabytes.",
  kinds: [...WORKLOADS, "LimitRange", "ResourceQuota"],
  check(workload, { header, report }) {
    if (header.kind === "LimitRange" || header.kind === "ResourceQuota") {
      const effect = "no pod in this namespace can run within it";
      for (const amount of ceilingsOf(workload).filter(isTiny)) report(findingFor(amount, effect));
      return;
    }
    for (const owner of [podTemplateOf(workload).at("spec"), ...containersOf(workload)]) {
      const resources = owner.get("resources");
      if (!resources.present) continue;
      for (const resource of IN_BYTES) {
        const request = resources.get("requests").get<string>(resource);
        const limit = resources.get("limits").get<string>(resource);
        if (!isTiny(limit) && !isTiny(request)) continue;
        if (isRejected(request, limit)) continue;
        if (isTiny(limit)) report(findingFor(limit, "the container cannot run within this limit"));
        if (isTiny(request)) report({ ...findingFor(request, "nothing is reserved for it"), severity: "warning" });
      }
    }
  },
});

/** The amounts by which a namespace limits its pods. */
function ceilingsOf(policy: Field<unknown>): Field<string>[] {
  const spec = policy.get("spec");
  const ranges = spec.get<unknown[]>("limits").items();
  return IN_BYTES.flatMap((resource) => [
    ...["", "requests.", "limits."].map((prefix) => spec.get("hard").get<string>(prefix + resource)),
    ...ranges.flatMap((range) => ["default", "max"].map((bound) => range.get(bound).get<string>(resource))),
  ]);
}

function isTiny({ value }: Field<string>): boolean {
  return typeof value === "string" && TINY.test(value);
}

/** The server refuses a request above its limit, and that is reported as such. */
function isRejected(request: Field<string>, limit: Field<string>): boolean {
  const [wanted, allowed] = [request, limit].map(({ value }) => parseQuantity(value ?? ""));
  return wanted !== undefined && allowed !== undefined && wanted > allowed;
}

function findingFor(amount: Field<string>, effect: string): Finding {
  const written = amount.value ?? "";
  const meant = written.replace("m", "Mi");
  return {
    at: amount.location,
    message: `${quoted(written)} is less than one kilobyte: \`m\` means thousandths of a byte`,
    effect,
    suggestion: meant,
    // Unsafe: `M` could be meant too.
    fix: valueFix(amount.location, meant),
  };
}
