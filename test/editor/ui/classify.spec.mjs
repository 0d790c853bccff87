import { expect, test } from "./editor.mjs";

const LABELS = ["alarm", "music", "restaurant", "translation", "weather"];
const SLOW = { timeout: 120_000 };

test("Classify Dataset ranks the labels for each row, and names the model and the device", async ({ editor }) => {
  const { webview } = editor;
  await editor.open("requests.csv");
  await editor.command("Labelwright: Classify Dataset");
  await expect(webview.getByRole("status")).toContainText("12 rows classified", SLOW);
  await expect(webview.locator(".setting-model")).toHaveText("google/flan-t5-small");
  await expect(webview.locator(".setting-device")).toHaveText(/cpu|cuda|webgpu|dml/);

  const row = webview.locator(".row", { hasText: "Play some quiet piano music" });
  await expect(row.locator(".chosen .label")).toHaveText("music");
  expect((await row.locator(".label").allTextContents()).sort()).toEqual(LABELS);
  const scores = (await row.locator(".score").allTextContents()).map((text) => parseFloat(text.replace(">", "")) || 0);
  expect(scores.reduce((sum, score) => sum + score)).toBeCloseTo(100, 0);
  await editor.screenshots("classification");
});

test("Classify Intent takes typed text, more of it, and a selection", async ({ editor }) => {
  const { webview } = editor;
  await editor.open("intents.lwprompt");
  await editor.command("Labelwright: Classify Intent");
  await editor.answer("The text to classify", "What is the weather like in Oslo?");
  await expect(webview.locator(".chosen .label")).toHaveText(["weather"], SLOW);
  await webview.getByLabel("Another query").fill("Play <b>jazz</b> music");
  await webview.getByRole("button", { name: "Classify", exact: true }).click();
  await expect(webview.locator(".chosen .label")).toHaveText(["music", "weather"]);
  await expect(webview.locator(".query").first()).toHaveText("Play <b>jazz</b> music");

  editor.write("bare/labelwright.json", "{}");
  editor.write("bare/note.md", "I want a refund for this order");
  await editor.text("kind").click();
  await editor.open("bare/note.md");
  await editor.page.keyboard.press("ControlOrMeta+A");
  await editor.command("Labelwright: Classify Intent");
  await expect(editor.page.locator(".quick-input-title")).toContainText("The labels to choose from");
  await editor.choose("greeting, refund");
  await expect(webview.locator(".query")).toHaveText(["I want a refund for this order"]);
  await expect(webview.locator(".chosen .label")).toHaveText(["refund"]);
});

test("a long run shows its progress, and can be cancelled", async ({ editor }) => {
  const { webview } = editor;
  editor.write(
    "long.jsonl",
    Array.from({ length: 50_000 }, (_, n) => `{"text": "Wake me in ${n} minutes"}\n`).join(""),
  );
  await editor.open("long.jsonl");
  await editor.command("Labelwright: Classify Dataset");
  await expect(webview.getByRole("status")).toContainText(/^[1-9][\d,]* of 50,000 rows/, SLOW);
  await expect(webview.getByRole("progressbar")).toBeVisible();
  await webview.getByRole("button", { name: "Cancel" }).click();
  await expect(webview.getByRole("status")).toContainText(/Cancelled after [\d,]+ of 50,000 rows/);
  await expect(webview.locator(".row").first()).toContainText("Wake me in 0 minutes");
});

test("a label list that leaves no room for the query is refused, until there is room", async ({ editor }) => {
  const { webview } = editor;
  editor.write(
    "crowded.lwprompt",
    editor.read("intents.lwprompt").replace("input_max_length: 64", "input_max_length: 24"),
  );
  await editor.open("crowded.lwprompt");
  await editor.lens("Classify").click();
  await expect(webview.getByRole("alert")).toContainText("the model would never see the query", SLOW);
  await expect(webview.locator(".row")).toHaveCount(0);
  await editor.screenshot("no-room");
  await webview.getByRole("button", { name: "Raise the input length" }).click();
  await editor.answer("Tokens in the model's input", "128");
  await expect(webview.getByRole("status")).toContainText("12 rows classified", SLOW);
});
