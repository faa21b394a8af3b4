import { compilePack } from "../../src/packs/compile.ts";
import entries from "./*.yaml";

const compiled = compilePack(entries);

/** What the packs know of the objects that operators make. They report nothing, and so are no rules. */
export const packCollectors = compiled.filter((part) => "collect" in part);

export default compiled.filter((part) => "check" in part);
