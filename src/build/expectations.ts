import { child, isObject, type JsonObject, listAt, type Path, valueAt } from "../base/json.ts";
import { withValue } from "../base/json-edit.ts";
import { type Build, type Built, type Gap, withGaps } from "../model/built.ts";
import type { Expectation } from "../model/unit.ts";
import { unknownValue } from "../model/unknown.ts";

const EXPECTED = "nothing applies this for now, and a patch gives this field to the others of its kind";

/** Makes the fields that some absent unit would supply unknown, so that they are not reported as missing. */
export function withExpectations(build: Build, expects: readonly Expectation[] = []): Build {
  if (expects.length === 0) return build;
  function* objects(): Generator<Built> {
    for (const object of build.objects) {
      const own = expects.filter(({ kind }) => kind === undefined || kind === object.value.kind);
      const paths = own.flatMap(({ path }) => (path[0] === "metadata" ? [path, ...accountsOf(object)] : [path]));
      const absent = new Map(
        paths.flatMap((path) => firstAbsent(object.value, path)).map((path) => [path.join(), path]),
      );
      const value = [...absent.values()].reduce((whole, path) => withValue(whole, path, unknownValue()), object.value);
      // A missing namespace is unknown in any case.
      const fields = [...absent.values()].filter((path) => path[0] === "spec");
      const gaps = fields.map((path): Gap => ({ path, reason: "expected", message: EXPECTED }));
      yield absent.size > 0 ? withGaps(object, gaps, value) : object;
    }
  }
  return { ...build, objects: objects() };
}

/** kustomize gives a binding's subjects the namespace that it gives their accounts. */
function accountsOf({ value }: Built): Path[] {
  return listAt(value, "subjects").flatMap((subject, index) =>
    child(subject, "kind") === "ServiceAccount" ? [["subjects", index, "namespace"]] : [],
  );
}

/** As much of a path as it takes to reach what is not there. Nothing when all is, or it leads into a scalar. */
function firstAbsent(object: JsonObject, path: Path): Path[] {
  const depth = path.findIndex((_, index) => (valueAt(object, path.slice(0, index + 1)) ?? null) === null);
  if (depth < 0 || (depth === 0 && path[0] === "metadata")) return [];
  return isObject(valueAt(object, path.slice(0, depth))) ? [path.slice(0, depth + 1)] : [];
}
