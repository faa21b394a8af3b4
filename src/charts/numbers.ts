/** How a template prints a number from a values file. Each is a float64, which gets an exponent from a million on. */
export function printedNumber(value: number | bigint): string {
  const number = Number(value);
  const [digits = "", power = "0"] = number.toExponential().split("e");
  const exponent = Number(power);
  if (exponent >= -4 && exponent < 6) return String(number);
  return `${digits}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}
