import { quoted } from "../../base/text.ts";
import { spend } from "../budget.ts";
import { fail } from "../failure.ts";
import type { Counted } from "../values.ts";
import type { Definition } from "./overload.ts";
import { HOUR, MILLISECOND, MINUTE, SECOND, secondsOf } from "./time-text.ts";

const DAY_IN_MILLISECONDS = 86_400_000;
const ZONE_LOOKUP_COST = 1000;

export function timeFunctions(): Definition[] {
  const part = (name: string, read: (clock: Date) => number): Definition[] => [
    [`timestamp.${name}(): int`, (time: Counted) => BigInt(read(clockOf(time)))],
    [`timestamp.${name}(string): int`, (time: Counted, zone: string) => BigInt(read(clockOf(time, zone)))],
  ];
  const total = (name: string, unit: bigint): Definition => [
    `duration.${name}(): int`,
    ({ data }: Counted) => data / unit,
  ];
  return [
    ...part("getFullYear", (clock) => clock.getUTCFullYear()),
    ...part("getMonth", (clock) => clock.getUTCMonth()),
    ...part("getDate", (clock) => clock.getUTCDate()),
    ...part("getDayOfMonth", (clock) => clock.getUTCDate() - 1),
    ...part("getDayOfWeek", (clock) => clock.getUTCDay()),
    ...part("getDayOfYear", (clock) => (clock.getTime() - new Date(clock).setUTCMonth(0, 1)) / DAY_IN_MILLISECONDS),
    ...part("getHours", (clock) => clock.getUTCHours()),
    ...part("getMinutes", (clock) => clock.getUTCMinutes()),
    ...part("getSeconds", (clock) => clock.getUTCSeconds()),
    ...part("getMilliseconds", (clock) => clock.getUTCMilliseconds()),
    total("getHours", HOUR),
    total("getMinutes", MINUTE),
    total("getSeconds", SECOND),
    total("getMilliseconds", MILLISECOND),
  ];
}

/** A date whose UTC fields show what a clock in the zone does. */
function clockOf({ data }: Counted, zone = "UTC"): Date {
  const seconds = secondsOf(data);
  const time = Number(seconds) * 1000 + Number((data - seconds * SECOND) / MILLISECOND);
  if (zone === "UTC" || zone === "") return new Date(time);
  const offset = zone.includes(":") ? zone : offsetIn(zone, time);
  const [, sign, hours, minutes, rest = 0] = /^([+-]?)(\d+):(\d+)(?::(\d+))?$/.exec(offset) ?? unknownZone(zone);
  const shift = (Number(hours) * 3600 + Number(minutes) * 60 + Number(rest)) * (sign === "-" ? -1000 : 1000);
  const clock = new Date(time + shift);
  return Number.isNaN(clock.getTime()) ? unknownZone(zone) : clock;
}

function offsetIn(timeZone: string, time: number): string {
  spend(ZONE_LOOKUP_COST);
  // To Go a zone is a file's name, so case counts.
  if (/(?:^|\/)[a-z]/.test(timeZone)) unknownZone(timeZone);
  try {
    const text = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(time);
    return text.split("GMT")[1] || "0:00";
  } catch {
    return unknownZone(timeZone);
  }
}

function unknownZone(zone: string): never {
  return fail(`${quoted(zone)} is no time zone`);
}
