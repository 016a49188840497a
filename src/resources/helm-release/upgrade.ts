import { tellsUpgrades } from "../../helm/templates/code.ts";
import { once } from "../../memo.ts";
import { canonical } from "../../value/canonical.ts";
import type { Value } from "../../value/value.ts";
import type { Failure } from "../model.ts";
import { planOf } from "../stages/update.ts";
import type { Assumptions, Installed, Installer } from "./install.ts";
import { refusedUpgrade } from "./refused-upgrade.ts";
import { carryOf, reuseFailures } from "./reused-values.ts";
import { doubted, doubtOfUnplanned, isUpdatedAnyway, undeployedChart } from "./unplanned.ts";

/** What it changes that the base has deployed the release. */
export class Upgrade {
  readonly #installer: Installer;
  /** Found with the first values, as it is about the change and no experiment bears on it. */
  #notDeployed: Promise<Failure[]> | undefined;
  readonly #isMade = once(async (): Promise<boolean> => {
    const { target, base, chart } = this.#installer;
    const { action } = await planOf({ target, base, chart: async () => chart });
    return action === "update" || isUpdatedAnyway(this.#installer);
  });
  readonly #doubt = once(async () => doubtOfUnplanned(this.#installer, await this.#isMade()));

  constructor(installer: Installer) {
    this.#installer = installer;
  }

  async assumptions(values: Value): Promise<Pick<Assumptions, "isUpgrade" | "carry">> {
    const installer = this.#installer;
    if (!(await this.#isMade())) return {};
    return { isUpgrade: tellsUpgrades(installer.chart) || undefined, carry: await carryOf(installer, values) };
  }

  /** `installed` is what these values give under the assumptions above. */
  async failures(values: Value, installed: Installed): Promise<Failure[]> {
    const installer = this.#installer;
    const [{ carry }, doubt] = [await installer.assumptions(values), await this.#doubt()];
    const sent = carry?.(values) ?? values;
    const reused = async (mayBeSilent: boolean): Promise<readonly Failure[]> => {
      if (!carry || canonical(sent) === canonical(values)) return installed.failures;
      return reuseFailures(
        installer,
        values,
        installed,
        await installer.install(values, { carry: undefined }),
        mayBeSilent,
      );
    };
    this.#notDeployed ??= carry
      ? reused(true).then((all) => all.filter(({ stage, isSilent }) => isSilent && stage === "update"))
      : undeployedChart(installer, installed, doubt);
    const own = installed.failures.length > 0 ? await reused(false) : [];
    const refused = (await this.#isMade()) ? await refusedUpgrade(installer, sent, installed) : [];
    return [...(doubt ? doubted(own, doubt) : own), ...refused, ...(await this.#notDeployed)];
  }
}
