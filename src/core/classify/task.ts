import type { Cells } from "../tables/row";
import type { ModelInput } from "../tokens/model-input";

export interface Label {
  readonly name: string;
  /** What the model would generate for it, the end token included. */
  readonly ids: readonly number[];
}

/** All that a generating model needs to pick one label for each row. */
export interface ClassificationTask {
  /** As the template names it. */
  readonly model: string;
  readonly labels: readonly Label[];
  /** Missing where the prompt names its own fields. */
  readonly textColumn: string | undefined;
  /** The labels that the row has already, which its answer can be compared with. */
  labelsOf(cells: Cells): string[];
  /** A row whose first field is a typed query, and whose others are empty. */
  rowOf(query: string): Cells;
  /** The row's query, to show beside its answer. */
  queryOf(cells: Cells): string;
  /** What the model gets. May raise a `Refusal`. */
  readonly input: (cells: Cells) => Promise<ModelInput>;
}
