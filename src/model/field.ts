import { child, isList, isObject, type Json, type Path } from "../base/json.ts";
import type { Location } from "./finding.ts";
import type { ObjectId } from "./object.ts";
import { isUnknown } from "./unknown.ts";

/** A place in an object, typed from the schemas. Absent fields are still fields, so chains need no `?.`. */
export class Field<out T> {
  private constructor(
    /** The value with unknown parts left marked: for comparing and for facts, not for judging. */
    readonly raw: Json | undefined,
    private readonly parent: Field<unknown> | ObjectId,
    /** The last step of the path; "" at the root. */
    readonly key: string | number,
    private readonly isKey: boolean,
  ) {}

  static root<T>(value: Json, id: ObjectId): Field<T> {
    return new Field<T>(value, id, "", false);
  }

  /** Undefined when the field is absent, null or unknown. */
  get value(): T | undefined {
    return this.raw === null || isUnknown(this.raw) ? undefined : (this.raw as T | undefined);
  }

  /** Something is there, or may be, but cannot be judged. Everything beneath an unknown value is unknown too. */
  get unknown(): boolean {
    return isUnknown(this.raw);
  }

  /** Certainly not there. An unknown field is neither `absent` nor `present`. */
  get absent(): boolean {
    return this.raw === undefined || this.raw === null;
  }

  /** Certainly there, with a known value. */
  get present(): boolean {
    return this.value !== undefined;
  }

  /** Absent, or Go's zero value for a scalar, list or map: what the server takes for "not set". */
  get empty(): boolean {
    const { raw } = this;
    if (isList(raw)) return raw.length === 0;
    return isObject(raw) ? Object.keys(raw).length === 0 : !raw;
  }

  /** Certainly there, and not a zero value. */
  get filled(): boolean {
    return !this.empty && !this.unknown;
  }

  get path(): Path {
    return this.parent instanceof Field ? [...this.parent.path, this.key] : [];
  }

  get location(): Location {
    return this.isKey ? this.keyLocation : { object: this.object, path: this.path };
  }

  get keyLocation(): Location {
    return { object: this.object, path: this.path, part: "key" };
  }

  /** The map or list that holds it. The root has none. */
  get holder(): Field<Json> | undefined {
    return this.parent instanceof Field ? (this.parent as Field<Json>) : undefined;
  }

  private get object(): ObjectId {
    return this.parent instanceof Field ? this.parent.object : this.parent;
  }

  at<S, K extends keyof S & string>(this: Field<S>, key: K): Field<NonNullable<S[K]>> {
    return this.get(key);
  }

  /** Like `at`, for a key that the type does not name: a map's, or a custom resource's. */
  get<V = Json>(key: string): Field<V> {
    return new Field<V>(this.unknown ? this.raw : child(this.raw, key), this, key, false);
  }

  /** None when the list is absent or unknown. */
  items<E>(this: Field<readonly E[]>): Field<E>[] {
    return isList(this.raw) ? this.raw.map((item, index) => new Field<E>(item, this, index, false)) : [];
  }

  /** A map's entries. A key is a field too, since it can be wrong or unknown. */
  entries<V>(this: Field<Readonly<Record<string, V>>>): { key: Field<string>; value: Field<V> }[] {
    if (!isObject(this.raw)) return [];
    return Object.entries(this.raw).map(([key, value]) => ({
      key: new Field<string>(key, this, key, true),
      value: new Field<V>(value, this, key, false),
    }));
  }

  /** This field with the server's default, if it is absent. */
  or<S>(this: Field<S>, fallback: S & Json): Field<S> {
    return this.absent ? new Field<S>(fallback, this.parent, this.key, false) : this;
  }

  /** This field with the server's default, if it is absent or a zero value. */
  orIfEmpty<S>(this: Field<S>, fallback: S & Json): Field<S> {
    return this.empty ? new Field<S>(fallback, this.parent, this.key, false) : this;
  }
}
