import { relative, resolve, sep } from "node:path";

function forward(path: string): string {
  return sep === "/" ? path : path.replaceAll(sep, "/");
}

/** With no empty step, and none that starts with a dot, a path needs no tidying. */
const PLAIN_STEPS = /^(?![./]|$)(?![^]*\/(?:[./]|$))/;
const PLAIN_FOLDER = /^\/(?![./]|$)(?![^]*\/(?:[./]|$))/;

/** The one spelling of a path inside kubevet: absolute, with forward slashes. */
export function absolute(base: string, path: string): string {
  if (sep === "/" && PLAIN_STEPS.test(path) && PLAIN_FOLDER.test(base)) return `${base}/${path}`;
  return forward(resolve(base, path));
}

let lastFolder = "";

/** The folder of a file at the top is `/`, or `C:/`. Neighbours get the very same string, which a Map hashes once. */
export function folderOf(path: string): string {
  const slash = path.lastIndexOf("/");
  const folder = path.slice(0, slash === path.indexOf("/") ? slash + 1 : slash);
  if (folder !== lastFolder) lastFolder = folder;
  return lastFolder;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function inFolder(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

export function isWithin(folder: string, path: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder.endsWith("/"))
  );
}

export function relativeTo(folder: string, path: string): string {
  const prefix = inFolder(folder, "");
  return path.startsWith(prefix) ? path.slice(prefix.length) : forward(relative(folder, path)) || ".";
}

/** Finds the nearest of a folder and its ancestors that passes a test, and asks about each folder only once. */
export function upwardSearch(test: (folder: string) => boolean): (folder: string) => string | undefined {
  const known = new Map<string, string | undefined>();
  return function search(folder): string | undefined {
    if (known.has(folder)) return known.get(folder);
    const parent = folderOf(folder);
    const found = test(folder) ? folder : parent === folder ? undefined : search(parent);
    known.set(folder, found);
    return found;
  };
}
