import { afterEach, expect, test, vi } from "vitest";
import { clearProgress, showProgress } from "../../src/system/progress.ts";

afterEach(() => vi.restoreAllMocks());

test("the line of progress shows a URL's control characters as text", () => {
  const write = vi.fn();
  vi.spyOn(process, "stderr", "get").mockReturnValue({ isTTY: true, write } as unknown as typeof process.stderr);
  showProgress("fetching https://charts.example/\u001B[2J");
  clearProgress();
  expect(write).toHaveBeenCalledWith("\rfetching https://charts.example/\\u001b[2J\u001B[K");
});
