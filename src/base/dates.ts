export function isDate(text: string): boolean {
  const [, year = 0, month = 0, day = 0] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text)?.map(Number) ?? [];
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = [31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
  return day >= 1 && day <= days;
}

/** A built-in kind's time, which Go's own parser reads. */
export function isGoTime(text: string): boolean {
  const clock = /^T(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d(?:[.,]\d+)?(?:Z|[+-](?:[01]\d|2[0-4]):(?:[0-5]\d|60))$/;
  return isDate(text.slice(0, 10)) && clock.test(text.slice(10));
}

/** The format `date-time` is looser: any character may lead the fraction, the offset has no range, and what follows a second `T` is not read. */
export function isDateTime(text: string): boolean {
  const [date = "", clock = ""] = text.split(/t/i, 2);
  return isDate(date) && /^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:[^\n]\d+)?(?:z|[+-]\d\d:\d\d)$/iu.test(clock);
}
