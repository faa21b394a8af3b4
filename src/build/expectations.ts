import { child, isList, isObject, type Json, listAt, type Path, valueAt } from "../base/json.ts";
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
      const paths = own.flatMap(({ path }) => (path.at(-1) === "namespace" ? [path, ...accountsOf(object)] : [path]));
      const value = paths.reduce<Json>(supplied, object.value);
      // A missing namespace is unknown in any case.
      const absent = own.filter(({ path }) => path[0] !== "metadata" && (valueAt(object.value, path) ?? null) === null);
      const gaps = absent.map(({ path }): Gap => ({ path, reason: "patch", message: EXPECTED }));
      yield isObject(value) && value !== object.value ? withGaps(object, gaps, value) : object;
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

function supplied(value: Json | undefined, [step, ...rest]: Path): Json {
  if (step === undefined) return value ?? unknownValue();
  if (value === undefined || value === null)
    return typeof step === "string" ? supplied({}, [step, ...rest]) : unknownValue();
  const next = supplied(child(value, step), rest);
  if (next === child(value, step)) return value;
  if (isList(value)) return typeof step === "number" && step < value.length ? value.with(step, next) : value;
  return isObject(value) ? { ...value, [step]: next } : value;
}
