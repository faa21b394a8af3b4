import { compilePack } from "../../src/packs/compile.ts";
import entries from "./*.yaml";

export default compilePack(entries);
