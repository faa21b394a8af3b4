import { child, isList, isObject, type Json, keyInAnyCase, type Path } from "../../base/json.ts";
import type { Built, Writer, Writing } from "../../model/built.ts";
import { trace } from "../../model/trace.ts";
import { textOf } from "./identity.ts";

/** A place in a kustomization, or in a transformer's or generator's file. An absent one reads as Go's zero value. */
export class Setting {
  constructor(
    readonly object: Built,
    readonly path: Path = [],
    readonly value: Json = object.value,
  ) {}

  at(key: string): Setting {
    return this.step(isObject(this.value) ? keyInAnyCase(this.value, key) : key);
  }

  items(): Setting[] {
    return isList(this.value) ? this.value.map((_, index) => this.step(index)) : [];
  }

  entries(): [string, Setting][] {
    return isObject(this.value) ? Object.keys(this.value).map((key) => [key, this.step(key)]) : [];
  }

  get isSet(): boolean {
    return this.value !== null;
  }

  get text(): string {
    return textOf(this.value);
  }

  get isTrue(): boolean {
    return this.value === true;
  }

  /** Where it is written, which may be in a Flux or Argo CD object, or in a patch of a transformer's file. */
  where(part?: "key" | "value"): Writing {
    return trace(this.object, this.path, part).at;
  }

  /** For a change that this setting makes. A fix may not edit it, since it is not the field itself. */
  get writer(): Writer {
    return () => ({ ...this.where(), isVerbatim: false });
  }

  private step(step: string | number): Setting {
    return new Setting(this.object, [...this.path, step], child(this.value, step) ?? null);
  }
}
