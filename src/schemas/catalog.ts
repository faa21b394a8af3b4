import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { causeOf, UsageError } from "../base/errors.ts";
import { MIB, withDownloads } from "../system/http.ts";
import { isUrl, withoutCredentials } from "../system/url.ts";
import { descriptionsOfSchema } from "./descriptions.ts";
import { jsonSchemaFile } from "./kind-file.ts";
import { nameOfKey } from "./kind-key.ts";
import { readSaved } from "./read.ts";
import { catalogTemplate, fillTemplate } from "./template.ts";

export const PUBLIC_CATALOG = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main";
const LARGEST_SCHEMA = 16 * MIB;

/** Gives the JSON Schema at a URL or path as a kind's file, with its descriptions, or nothing when there is none. */
export type CatalogClient = (location: string) => Promise<{ text: string; descriptions?: string } | undefined>;

export function withCatalogClient<T>(use: (client: CatalogClient) => Promise<T>): Promise<T> {
  return withDownloads(
    (download) =>
      use(async (location) => {
        const bytes = isUrl(location) ? (await download(location))?.body : undefined;
        try {
          const text = !isUrl(location) && existsSync(location) ? readSaved(location) : bytes?.toString();
          const file = text === undefined ? undefined : jsonSchemaFile(text);
          if (text === undefined || file === undefined) return undefined;
          return { text: file, descriptions: descriptionsOfSchema(JSON.parse(text.replace(/^\uFEFF/, ""))) };
        } catch (error) {
          const cause = error instanceof SyntaxError ? "it is not JSON, or is cut off" : causeOf(error);
          throw new UsageError(`cannot read ${withoutCredentials(location)}: ${cause}`);
        }
      }),
    { bytes: LARGEST_SCHEMA },
  );
}

/** Where a catalog keeps a kind. A catalog that is a relative path starts at the lock. */
export function locationIn(catalog: string, key: string, projectRoot: string): string {
  const location = fillTemplate(catalogTemplate(catalog), nameOfKey(key));
  return isUrl(catalog) ? location : resolve(projectRoot, location);
}
