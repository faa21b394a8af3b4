const DATE = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)?)?$/;

/** What kustomize writes for a plain scalar that it takes for a date or a time. Nothing for any other. */
export function timestampOf(text: string): string | undefined {
  const parts = text[4] === "-" ? DATE.exec(text) : null;
  if (!parts) return undefined;
  const [, year, month, day, mark = " ", hour, minute, second, fraction = "", zone] = parts;
  if (mark.startsWith(" ") !== (zone === undefined)) return undefined;
  const two = (digits = "0"): string => digits.padStart(2, "0");
  const local = `${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:${two(second)}`;
  const time = new Date(`${local}Z`);
  if (Number.isNaN(time.getTime()) || !time.toISOString().startsWith(local)) return undefined;
  const nanoseconds = `.${fraction.slice(0, 9)}`.replace(/\.?0*$/, "");
  return `${local}${nanoseconds}${zone && !zone.endsWith("00:00") ? zone : "Z"}`;
}
