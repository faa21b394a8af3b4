import type { Location, Span } from "../model/finding.ts";
import { rangeInside } from "./inside.ts";
import { Lines } from "./lines.ts";
import { Places } from "./places.ts";

export interface Locator {
  /** A path that is not written lands on its nearest written ancestor. */
  spanOf(at: Location): Span;
  lineText(line: number): string;
}

export function createLocator(text: string): Locator {
  const lines = new Lines(text);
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
