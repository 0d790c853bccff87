// Running an audit or an order on a sheet as it stands, saved or not.

import type { Sheet } from "../../core/workbench/sheet";
import type { SheetTexts } from "../../core/workbench/texts";
import type { ClassifyJob } from "../../protocol/inference";
import { usualChoices } from "../classify/classifier";

const LABELS_RANKED = 5;

export const namesIn = ({ labels }: Sheet): string[] => labels.entries.map(({ name }) => name);

export const descriptionsIn = ({ labels }: Sheet): Record<string, string> =>
  Object.fromEntries(labels.entries.map(({ name, description = "" }) => [name, description]));

/** Always with the encoders: a server that suggests labels for the rows in sight is not sent the whole table. */
export function jobOn(file: string, sheet: Sheet, { texts, labels }: SheetTexts): ClassifyJob {
  return {
    ...usualChoices(),
    engine: "embed",
    file,
    queries: texts,
    queryLabels: labels,
    overrides: { labels: namesIn(sheet), text_column: sheet.settings.textColumn },
    // None but those of the table that the settings name.
    examples: [],
    descriptions: descriptionsIn(sheet),
    top: LABELS_RANKED,
  };
}
