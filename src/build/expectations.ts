import { child, isList, isObject, type Json, type Path } from "../base/json.ts";
import { type Build, type Built, withGaps } from "../model/built.ts";
import type { Expectation } from "../model/unit.ts";
import { unknownValue } from "../model/unknown.ts";

/** Makes the fields that some absent unit would supply unknown, so that they are not reported as missing. */
export function withExpectations(build: Build, expects: readonly Expectation[] = []): Build {
  if (expects.length === 0) return build;
  function* objects(): Generator<Built> {
    for (const object of build.objects) {
      const own = expects.filter(({ kind }) => kind === undefined || kind === object.value.kind);
      const value = own.reduce<Json>((whole, { path }) => supplied(whole, path), object.value);
      yield isObject(value) && value !== object.value ? withGaps(object, [], value) : object;
    }
  }
  return { ...build, objects: objects() };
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
