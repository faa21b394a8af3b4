import { grouped } from "../base/indexing.ts";
import { type Json, jsonEquals, type Path, stringAt, valueAt } from "../base/json.ts";
import type { Location } from "../model/finding.ts";
import { APPLICATION } from "../model/gitops-kinds.ts";
import { type Labels, labelsOf } from "../model/selectors.ts";
import { isUnknown } from "../model/unknown.ts";
import { defineCollector, type Group, type Member } from "./batch-rule.ts";

interface Labelled {
  readonly name: string;
  readonly labels: Labels;
  readonly path: Path;
}

/** Argo CD labels the namespace that it creates for an Application. */
export const namespaceLabels = defineCollector<Labelled, Json>({
  id: "namespace-labels",
  kinds: ["Namespace", APPLICATION],
  collect({ raw }, { header }) {
    if (header.kind === "Namespace") {
      const path = ["metadata", "labels"];
      return header.name ? { name: header.name, labels: labelsOf(valueAt(raw, path)), path } : undefined;
    }
    const path = ["spec", "syncPolicy", "managedNamespaceMetadata", "labels"];
    const [name, labels] = [stringAt(raw, "spec", "destination", "namespace"), valueAt(raw, path)];
    const target = stringAt(raw, "spec", "destination", "name") ?? stringAt(raw, "spec", "destination", "server");
    const isHere = target === "in-cluster" || target?.startsWith("https://kubernetes.default.svc");
    return name && labels && isHere ? { name, labels: labelsOf(labels), path } : undefined;
  },
});

export interface KnownNamespace {
  readonly member: Member;
  readonly labels: Labels;
  at(label: string): Location;
}

/** Undefined for one that is not in view, or that is written several times with different labels. */
export function namespacesIn(objects: Group): (name: string | undefined) => KnownNamespace | undefined {
  const known = new Map<string | undefined, KnownNamespace>();
  for (const [name, all] of grouped(objects.facts(namespaceLabels), ({ fact }) => fact.name)) {
    // A Namespace in an Application takes the place of what the Application says of it.
    const written = all.filter(({ member }) => member.header.kind === "Namespace");
    const [first, ...others] = written.length > 0 ? written : all;
    if (!first || isUnknown(name) || others.some(({ fact }) => !jsonEquals(fact.labels, first.fact.labels))) continue;
    const { member, fact } = first;
    const labels = { ...fact.labels, "kubernetes.io/metadata.name": name };
    known.set(name, { member, labels, at: (label) => member.at(...fact.path, label) });
  }
  return (name) => known.get(name);
}
