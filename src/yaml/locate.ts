import type { Location, Span } from "../model/finding.ts";
import { rangeInside } from "./inside.ts";
import { Lines } from "./lines.ts";
import { Places } from "./places.ts";

const MOST_BLANK_LINES = 5;
const LONGEST_BLOCK = 2000;

export interface Locator {
  /** A path that is not written lands on its nearest written ancestor. */
  spanOf(at: Location): Span;
  lineText(line: number): string;
}

export function createLocator(text: string): Locator {
  const lines = Lines.of(text);
  const places = new Places(text);
  return {
    spanOf({ object, path, part, inside }) {
      const place = inside && places.find(object, path);
      const node = place?.node.kind === "alias" ? place.node.target : place?.node;
      const within = inside && place?.exact && node?.kind === "scalar" && rangeInside(text, place.base, node, inside);
      return lines.spanOf(within || places.rangeOf(object, path, part));
    },
    lineText: (line) => lines.textOf(line),
  };
}

/** A line, and those after it that belong to its key. */
export function blockAt({ lineText }: Locator, first: number): string {
  const lines = [lineText(first)];
  const indent = /^[\s-]*/.exec(lineText(first))?.[0].length ?? 0;
  for (let blanks = 0; blanks < MOST_BLANK_LINES && lines.length < LONGEST_BLOCK; ) {
    const line = lineText(first + lines.length);
    const start = line.search(/\S/);
    blanks = start < 0 ? blanks + 1 : 0;
    if (start >= 0 && line[start] !== "#" && start + Number(line[start] === "-") <= indent) break;
    lines.push(line);
  }
  return lines.join("\n");
}
