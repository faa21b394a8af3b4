import { UsageError } from "../../base/errors.ts";
import type { Report } from "../../model/report.ts";
import type { Session } from "../session.ts";

/** The report on some paths, with what kustomize and Helm make of them when that is asked for. */
export async function withRendering(session: Session, paths: readonly string[], report: Report): Promise<Report> {
  const { options, profile } = session;
  const config = profile.config?.values;
  const isLiteral = options.literal ?? config?.literal;
  if (options.render && isLiteral) throw new UsageError("--render and --literal cannot be used together");
  if ((options.render ?? config?.render) && !isLiteral)
    return (await import("./render.ts")).render(session, paths, report);
  if (options.values?.length) throw new UsageError("--values is for Helm, and needs --render");
  if (options.renderRemote) throw new UsageError("--render-remote needs --render");
  return report;
}

/** A whole check, as the command makes it. */
export async function checkAndRender(session: Session, paths: readonly string[]): Promise<Report> {
  return withRendering(session, paths, await session.check(paths));
}
