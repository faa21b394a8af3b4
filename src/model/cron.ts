import { counted, listed, quoted } from "../base/text.ts";
import { goDuration, INT64_LIMIT } from "./duration.ts";
import type { Format } from "./names.ts";

interface Column {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  /** The words for its values, from `least` up. */
  readonly words?: readonly string[];
}

const COLUMNS: readonly Column[] = [
  { name: "minute", least: 0, most: 59 },
  { name: "hour", least: 0, most: 23 },
  { name: "day of the month", least: 1, most: 31 },
  { name: "month", least: 1, most: 12, words: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { name: "day of the week", least: 0, most: 6, words: "sun mon tue wed thu fri sat".split(" ") },
];

const SHORTHANDS = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
const EVERY = "@every ";

/** A CronJob's schedule, as the server's cron library reads it. */
export const cronSchedule: Format = (text) => {
  if (text.includes("TZ")) return "must not name a time zone: set `timeZone` instead";
  if (text.startsWith(EVERY)) {
    return goDuration(text.slice(EVERY.length));
  }
  if (text.startsWith("@")) {
    return SHORTHANDS.includes(text)
      ? undefined
      : `must be ${listed([...SHORTHANDS, "@every <duration>"].map(quoted))}`;
  }
  const fields = text.split(/\p{White_Space}+/u).filter(Boolean);
  if (fields.length !== COLUMNS.length) {
    return `has ${counted(fields.length, "field")}, and needs 5: ${listed(
      COLUMNS.map(({ name }) => name),
      "and",
    )}`;
  }
  for (const [index, column] of COLUMNS.entries()) {
    for (const range of fields[index]?.split(",") ?? []) {
      const problem = range && rangeProblem(range, column);
      if (problem) return `has ${quoted(range)} as its ${column.name}, which ${problem}`;
    }
  }
  return undefined;
};

function rangeProblem(range: string, column: Column): string | undefined {
  const [span = "", step, extra] = range.split("/");
  if (extra !== undefined) return "may have only one `/`";
  if (step !== undefined && !numberOf(step)) return "needs a step of 1 or more after the `/`";
  const ends = span.split("-");
  // Whatever follows a star and a dash is ignored.
  if (ends[0] === "*" || ends[0] === "?") return undefined;
  if (ends.length > 2) return "may have only one `-`";
  const values = ends.map((end) => valueOf(end, column));
  if (!values.every((value) => value >= column.least && value <= column.most)) {
    const words = column.words ? `, or from ${column.words[0]} to ${column.words.at(-1)}` : "";
    const sunday = column.most === 6 && values.includes(7) ? ": Sunday is 0" : "";
    return `must be from ${column.least} to ${column.most}${words}${sunday}`;
  }
  const [first = 0, last = first] = values;
  return first > last ? "runs backwards: write it as two ranges with a comma between them" : undefined;
}

function valueOf(text: string, column: Column): number {
  const index = column.words?.indexOf(text.toLowerCase()) ?? -1;
  return index < 0 ? numberOf(text) : column.least + index;
}

/** NaN unless Go reads it as an integer that is not negative. */
function numberOf(text: string): number {
  return /^\+?\d+$/.test(text) && Number(text) < INT64_LIMIT ? Number(text) : Number.NaN;
}
