import type { JsonObject } from "../../base/json.ts";
import { isEmpty, valueAt } from "../../base/json.ts";
import { withValue } from "../../base/json-edit.ts";
import type { Built } from "../../model/built.ts";
import { NOBODY, revise } from "../../model/built.ts";
import type { Tree } from "../../model/tree.ts";
import { withTextIn, writtenScalar } from "./resources-scalars.ts";

export const ANNOTATIONS = ["metadata", "annotations"];

const BOOKKEEPING =
  /^(?:internal\.config\.kubernetes\.io\/(?:previous(?:Kinds|Names|Namespaces)|prefixes|suffixes|allow(?:Name|Kind)Change|refBy|generatorBehavior|needsHashSuffix|path|index|seqindent|id|annotations-migration-resource-id|helm-generated)|config\.kubernetes\.io\/(?:path|index)|config\.k8s\.io\/id)$/;

/** What `kustomize build` prints: every annotation is a string, and there are none of its own, nor an empty map of them. */
export function finalForm(object: Built, tree: Tree): Built {
  const annotations = valueAt(object.value, ANNOTATIONS);
  if (annotations === undefined) return object;
  const own = Object.keys(annotations ?? {}).filter((key) => BOOKKEEPING.test(key));
  const rest = own.reduce((value, key) => withValue(value, [...ANNOTATIONS, key], undefined), object.value);
  const spelled = withTextIn(rest, "annotations", (path) => writtenScalar(tree, object, path).text);
  return revise(object, withoutEmptyAnnotations(spelled), NOBODY);
}

export function withoutEmptyAnnotations(value: JsonObject): JsonObject {
  const annotations = valueAt(value, ANNOTATIONS);
  return annotations !== undefined && isEmpty(annotations) ? withValue(value, ANNOTATIONS, undefined) : value;
}
