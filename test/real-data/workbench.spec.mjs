import { readFileSync } from "node:fs";
import { test } from "../editor/ui/editor.mjs";
import { labelMergeReloadAndSave } from "../editor/ui/workbench.mjs";
import { shared } from "./shared.mjs";

test("BANKING77 is labelled by keyboard, merged, reloaded and saved, byte for byte", ({ editor }) =>
  labelMergeReloadAndSave(editor, "train.csv", readFileSync(shared("data/intent/banking77/train.csv"), "utf8")));
