import { defineBatchRule, describeObject, perObject } from "../../src/api/index.ts";
import { isJob, labelsAt, type Pods, podFacts, podIndexOf } from "./pods.ts";
import { serviceFacts } from "./services.ts";

/** A Job that declares the port may well be meant to serve it, so the one with the fewest ports is the suspect. */
const mixOf = perObject((selected: readonly Pods[]) => ({
  server: selected.find((pods) => pods.lasting && !isJob(pods)),
  jobs: selected.filter((pods) => isJob(pods) && pods.ports).sort((a, b) => portCount(a) - portCount(b)),
}));

function portCount({ ports = [] }: Pods): number {
  return ports.length;
}

export default defineBatchRule({
  id: "service-selects-job",
  outcome: "breaks",
  severity: "warning",
  summary: "A Service selects the pods of a Job as well as those of the workload that it is for.",
  why: "While the Job runs, its pods are endpoints too, and their share of the connections is refused. A `targetPort` that is a number does not keep them out.",
  cure: "Give the Job's pods other labels, add a label to the selector, or use a named `targetPort`.",
  scope: "related",
  kinds: ["Job.batch", "CronJob.batch"],
  collectors: [serviceFacts, podFacts],
  check(objects, { report }) {
    for (const { member, fact } of objects.facts(serviceFacts)) {
      const numbers = (fact.ports ?? []).map(({ target }) => target).filter((target) => typeof target === "number");
      if (!fact.selector || numbers.length === 0) continue;
      const { server, jobs } = mixOf(podIndexOf(objects).certain(member.header.namespace, fact.selector));
      const [job] = jobs;
      if (!server || !job || job.ports?.some(({ number }) => number === undefined || numbers.includes(number)))
        continue;
      const [meant, stray] = [server, job].map((pods) => describeObject(pods.member.header));
      report({
        at: member.at("spec", "selector"),
        message: `the selector matches the pods of ${stray} as well as those of ${meant}`,
        effect: `while the Job runs, some connections go to its pods, which declare no port ${numbers[0]}`,
        help: "give the Job's pods other labels, or use a named `targetPort`",
        related: [
          { at: labelsAt(job), label: "the Job's pods match" },
          { at: labelsAt(server), label: "and so do these" },
        ],
      });
    }
  },
});
