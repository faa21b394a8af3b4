import { print } from "./terminal.ts";

/** Lends a way to ask yes or no on the terminal. Enter is yes, and the end of the input is no. */
export async function withQuestions(
  use: (ask: (question: string) => Promise<boolean>) => Promise<void>,
): Promise<void> {
  const { createInterface } = require("node:readline") as typeof import("node:readline");
  // The terminal keeps editing the line itself, so Ctrl-C also stops a step that is under way.
  const input = createInterface({ input: process.stdin, terminal: false });
  const lines = input[Symbol.asyncIterator]();
  const ask = async (question: string): Promise<boolean> => {
    print(`\n${question} [Y/n] `);
    const line = await lines.next();
    if (line.done) print("\n");
    const answer = line.done ? "no" : line.value.trim();
    return /^(?:y|yes|)$/i.test(answer) || (!/^no?$/i.test(answer) && ask(question));
  };
  try {
    await use(ask);
  } finally {
    input.close();
  }
}
