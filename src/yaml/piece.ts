import type { Json } from "../base/json.ts";
import { firstFew } from "../model/finding.ts";
import type { Dialect } from "./dialect.ts";
import type { Document } from "./documents.ts";
import { type Flaw, MAX_OBJECT_SIZE, pastLimit, shiftedFlaw, Unreadable } from "./flaw.ts";
import { skipBlank } from "./lines.ts";
import { parseDocument } from "./parse.ts";
import { readQuickly } from "./quick.ts";
import { buildValue } from "./values.ts";

export interface Reading {
  /** Null for an empty document; undefined when it could not be read. */
  readonly value: Json | undefined;
  readonly flaws: readonly Flaw[];
}

const NO_FLAWS: readonly Flaw[] = [];
const MOST_FLAWS = 1000;

/** Reads one part of a text. The flaws' offsets count from the start of the text. */
export function readPiece(text: string, piece: Document, dialect: Dialect): Reading {
  if (piece.value !== undefined) return { value: piece.value, flaws: NO_FLAWS };
  const { value, flaws } = readSource(text.slice(piece.start, piece.end), piece, dialect);
  return {
    value,
    flaws: flaws.length > 0 ? firstFew(flaws, MOST_FLAWS).map((flaw) => shiftedFlaw(flaw, piece.start)) : NO_FLAWS,
  };
}

function readSource(source: string, piece: Document, dialect: Dialect): Reading {
  if (source.length > MAX_OBJECT_SIZE) {
    const start = Math.min(skipBlank(source, 0), source.length - 1);
    const flaw = pastLimit({ start, end: start + 1 }, "the object is larger than the limit of 16 MiB");
    return { value: undefined, flaws: [flaw] };
  }
  const quick = piece.json ? undefined : readQuickly(source, dialect);
  if (quick !== undefined) return { value: quick, flaws: NO_FLAWS };
  try {
    const { root, ignored } = parseDocument(source, piece, dialect);
    const { value, flaws } = root ? buildValue(root, dialect) : { value: null, flaws: [] };
    return { value, flaws: ignored ? [...flaws, ignored] : flaws };
  } catch (error) {
    if (error instanceof Unreadable) return { value: undefined, flaws: [error.flaw] };
    throw error;
  }
}
