import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { makeChange, makeFolder, makeRepository, writeFiles } from "../support/run.ts";
import { TOASTER } from "../support/samples.ts";
import { SHOP } from "../support/shop.ts";
import { PATIENCE_MS, startVsCode, userOf } from "../support/vscode.ts";

const SLOW = 5 * PATIENCE_MS;
const soon = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: PATIENCE_MS, interval: 200 });

let shop: string;
let vscode: Awaited<ReturnType<typeof startVsCode>>;
let user: ReturnType<typeof userOf>;
const shown = (selector: string, hasText?: string | RegExp) => vscode.page.locator(selector, { hasText });
const errors = () => shown(".editor-instance .squiggly-error").count();

beforeAll(async () => {
  shop = makeChange(SHOP, {});
  const strict = makeRepository({
    "toaster.yaml": TOASTER,
    ".vscode/settings.json": '{ "kubevet.requireSchemas": true }',
  });
  const home = makeFolder();
  writeFiles(home, { "both.code-workspace": JSON.stringify({ folders: [{ path: shop }, { path: strict }] }) });
  vscode = await startVsCode({ "kubevet.fixOnSave": true });
  user = userOf(vscode.page);
  await vscode.open("workspace", join(home, "both.code-workspace"), join(shop, "base/deployment.yaml"));
  await shown(".statusbar-item", "kubevet: 1 of 1 checked").waitFor();
}, SLOW);

afterAll(() => vscode?.stop());

test("a finding appears while typing, and its fix is applied", { timeout: SLOW }, async () => {
  const { keyboard } = vscode.page;
  await user.goTo(6, 99);
  expect(await errors()).toBe(0);
  await keyboard.press("Enter");
  await keyboard.insertText("pasued: true");
  await soon(errors).toBe(1);
  await user.goTo(7, 5);
  await user.until(shown(".action-widget .monaco-list-row.focused", "Rename to"), () => keyboard.press("Control+."));
  await keyboard.press("Enter");
  await soon(user.text).toContain("paused: true");
  await soon(errors).toBe(0);
});

test("a key and its value are completed, and a field is explained", { timeout: SLOW }, async () => {
  const { keyboard } = vscode.page;
  await user.goTo(7, 99);
  await keyboard.press("Enter");
  for (const [typed, label] of [
    ["strat", "strategy"],
    ["ty", "type"],
    ["Rec", "Recreate"],
  ] as const) {
    await keyboard.type(typed);
    await user.accept(label);
  }
  await soon(user.text).toContain("  strategy:");
  await soon(user.text).toContain("    type: Recreate");
  await user.goTo(10, 5);
  await user.until(shown(".monaco-hover", /selector.*cannot change/s), () => user.run("Show or Focus Hover"));
  await keyboard.press("Escape");
});

test("the safe fixes are applied on save", { timeout: SLOW }, async () => {
  await user.goTo(6, 99);
  await vscode.page.keyboard.press("Enter");
  await vscode.page.keyboard.insertText("minReadySecnods: 3");
  await soon(errors).toBe(1);
  const saved = async () => {
    await vscode.page.keyboard.press("Control+s");
    return readFileSync(join(shop, "base/deployment.yaml"), "utf8");
  };
  await soon(saved).toContain("minReadySeconds: 3");
});

test("a name leads to its object in another file, whose built form is masked", { timeout: SLOW }, async () => {
  const line = readFileSync(join(shop, "base/deployment.yaml"), "utf8")
    .split("\n")
    .findIndex((it) => it.includes("name: login"));
  await user.goTo(line + 1, 27);
  await user.until(shown(".tab.active", "secret.yaml"), () => vscode.page.keyboard.press("F12"));
  await user.run("kubevet: Show the Built Object");
  await soon(() => user.text(1)).toMatch(/name: test-login.*password: \(hidden\)/s);
});

test("another folder has its own settings", { timeout: SLOW }, async () => {
  await user.openFile("toaster.yaml");
  await shown(".statusbar-item", "kubevet: 0 of 1 checked").waitFor();
  await soon(errors).toBe(1);
});

test("a workspace is checked as a stranger's, until it is trusted", { timeout: SLOW }, async () => {
  const status = () => shown(".statusbar-item", "kubevet: ").getAttribute("aria-label");
  await soon(status).toContain("--untrusted");
  await shown(".statusbar-item", "Restricted Mode").click();
  await shown(".workspace-trust-editor .monaco-button", /^Trust/)
    .first()
    .click();
  await shown(".statusbar-item", "Restricted Mode").waitFor({ state: "hidden" });
  await vscode.page.keyboard.press("Escape");
  await user.openFile("base/service.yaml");
  await soon(status).not.toContain("--untrusted");
});
