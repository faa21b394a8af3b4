import {
  changeInWords,
  type Difference,
  type Field,
  type Finding,
  type Location,
  type Path,
  pathInWords,
  type UpdateContext,
  withArticle,
} from "../../src/api/index.ts";

const MOST_RELATED = 5;

/** Reports the changes to one object that its kind does not allow. */
export class Changes<T = unknown> {
  constructor(
    readonly object: Field<T>,
    readonly context: UpdateContext<T>,
  ) {}

  get old(): Field<T> {
    return this.context.old;
  }

  /** Nothing at or beneath the field may change, but for what `allows` lets pass. */
  frozen(field: Field<unknown>, when = "", allows: (change: Difference) => boolean = () => false): void {
    const changes = this.context.differences(field).filter((change) => !allows(change));
    this.refuse(changes, `${pathInWords(field.path)} cannot change${when && ` ${when}`}`);
  }

  /** One finding for all the changes that break one rule, at the first that is certain. */
  refuse(changes: readonly Difference[], rule: string, more: Partial<Finding> = {}): void {
    const first = changes.find(({ isUnsure }) => !isUnsure) ?? changes[0];
    if (!first) return;
    const { kind } = this.context.header;
    const words = (change: Difference): string => changeInWords(change, kind === "Secret" && change.path[0] === "data");
    const others = changes.filter((change) => change !== first && !change.isUnsure).slice(0, MOST_RELATED);
    const isDoubtful = first.isUnsure && !more.severity;
    this.context.report({
      at: this.at(first.path),
      message: isDoubtful
        ? `${pathInWords(first.path)} may have changed, which cannot be told, and in ${withArticle(kind)} ${rule}`
        : `${words(first)}, but in ${withArticle(kind)} ${rule}`,
      related: others.map((change) => ({ at: this.at(change.path), label: words(change) })),
      ...(isDoubtful && { outcome: "unchecked" }),
      ...more,
    });
  }

  at(path: Path): Location {
    return { ...this.object.location, path };
  }
}

/** A change that the server refuses unless the new value happens to be the one that the cluster gave. */
export function unlessItIs(what: string): Partial<Finding> {
  return { severity: "warning", effect: `rejected, unless this is ${what}` };
}

/** Whether a path begins with these steps. `*` stands for any one. */
export function isUnder({ path }: Pick<Difference, "path">, pattern: string): boolean {
  return pattern.split(".").every((step, index) => index < path.length && (step === "*" || step === path[index]));
}
