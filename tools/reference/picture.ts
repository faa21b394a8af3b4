import { pretty } from "../../src/output/pretty.ts";
import { Session } from "../../src/run/session.ts";

const EXAMPLE = "examples/shop.yaml";
const ESCAPE = "\u001b[";
const COLOURS: Readonly<Record<number, string>> = {
  31: "#ff7b72",
  32: "#7ee787",
  33: "#e3b341",
  34: "#79c0ff",
  36: "#56d4dd",
};
const CELL = { width: 8.5, height: 18 };
const MARGIN = 16;

/** The picture in docs/findings.md: what a terminal shows for the example, as SVG. */
export function pictureOf(root: string): string {
  const report = new Session({ cwd: root, cache: false, config: false }).checkNow([EXAMPLE]);
  const linesIn = (colour: boolean): string[] =>
    `$ kubevet ${EXAMPLE}\n${pretty(report, { colour })}`.trimEnd().split("\n");
  const plain = linesIn(false);
  const width = Math.ceil(Math.max(...plain.map(({ length }) => length)) * CELL.width) + 2 * MARGIN;
  const height = plain.length * CELL.height + 2 * MARGIN;
  const rows = linesIn(true).map(
    (line, index) =>
      `<text x="${MARGIN}" y="${MARGIN + (index + 0.75) * CELL.height}" xml:space="preserve">${spansOf(line)}</text>`,
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>kubevet's findings for ${EXAMPLE}</title>`,
    '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>',
    `<g font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="14" fill="#e6edf3">`,
    ...rows,
    "</g>\n</svg>\n",
  ].join("\n");
}

/** Each escape opens bold or a colour, or closes the last one opened. */
function spansOf(line: string): string {
  const [first = "", ...rest] = line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").split(ESCAPE);
  const styled = rest.map((part) => {
    const code = Number.parseInt(part, 10);
    const style = code === 1 ? 'font-weight="bold"' : COLOURS[code] && `fill="${COLOURS[code]}"`;
    return `${style ? `<tspan ${style}>` : "</tspan>"}${part.slice(part.indexOf("m") + 1)}`;
  });
  return first + styled.join("");
}
