import { mockServer } from "../../support/mock-server.mjs";
import { expect, test } from "./editor.mjs";

const LABELS = ["alarm", "music", "restaurant", "translation", "weather"];
const SLOW = { timeout: 120_000 };

test("Classify Dataset ranks the labels for each row, and names the model and the device", async ({ editor }) => {
  const { webview } = editor;
  await editor.open("requests.csv");
  await editor.command("Labelwright: Classify Dataset");
  await expect(webview.getByRole("status")).toContainText("12 rows classified", SLOW);
  await expect(webview.locator(".setting-model")).toHaveText("all-mpnet-base-v2 + e5-small-v2");
  await expect(webview.locator(".setting-device")).toHaveText(/cpu|cuda|webgpu|dml|coreml/);

  const row = webview.locator(".row", { hasText: "Play some quiet piano music" });
  await expect(row.locator(".chosen .label")).toHaveText("music");
  expect((await row.locator(".label").allTextContents()).sort()).toEqual(LABELS);
  const scores = (await row.locator(".score").allTextContents()).map((text) => parseFloat(text.replace(">", "")) || 0);
  expect(scores.reduce((sum, score) => sum + score)).toBeCloseTo(100, 0);
  await editor.screenshots("classification");

  await webview.getByRole("button", { name: "Save a copy of the table" }).click();
  await editor.acceptFileName("requests.predicted.csv");
  await expect(editor.page.locator(".notification-list-item-message")).toContainText("Wrote 12 rows");
  expect(editor.read("requests.predicted.csv")).toMatch(
    /,predicted_label,predicted_score\n[^]*piano.*,music,music,[\d.]+\n/,
  );
  await editor.command("Notifications: Clear All Notifications");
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
  // The engine that answers its first rows soonest.
  editor.write(
    "labelwright.json",
    editor.read("labelwright.json").replace('"files": {', '"files": { "long.jsonl": { "engine": "generate" },'),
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
    editor.read("intents.lwprompt").replace("input_max_length: 64", "input_max_length: 16"),
  );
  await editor.open("crowded.lwprompt");
  await editor.lens("Classify").click();
  await expect(webview.getByRole("alert")).toContainText("the model would never see the query", SLOW);
  await expect(webview.locator(".row")).toHaveCount(0);
  await editor.screenshots("no-room");
  await webview.getByRole("button", { name: "Raise the input length" }).click();
  await editor.answer("Tokens in the model's input", "128");
  await expect(webview.getByRole("status")).toContainText("12 rows classified", SLOW);
});

test("Evaluate shows the figures, and a cell of the confusion matrix leads to its row in the workbench", async ({
  editor,
}) => {
  const { webview, page } = editor;
  editor.write("checked.csv", editor.read("requests.csv").replace("sunrise,alarm", "sunrise,music"));
  await editor.open("checked.csv");
  await editor.command("Labelwright: Evaluate Classifier");
  await editor.choose("The labels' names alone");
  await expect(webview.getByRole("status")).toContainText("12 rows classified", SLOW);
  await expect(webview.locator(".tiles li").first()).toHaveText("90.0% accuracy");
  await expect(webview.locator(".by-label tbody tr").first()).toHaveText("alarm150.0%100.0%66.7%");
  await editor.screenshots("evaluation");
  await webview.getByRole("button", { name: "Labelled music, predicted alarm: 1 row" }).click();
  await expect(webview.locator(".query")).toHaveText(["Wake me up before sunrise"]);

  await webview.getByRole("button", { name: "Rows", exact: true }).click();
  await webview.locator(".setting-threshold").click();
  await editor.answer("less likely than this", "100");
  await expect(webview.locator(".chosen .label")).toHaveText(Array(12).fill("(none of these)"));
  await webview.getByRole("button", { name: "8", exact: true }).click();
  await expect(page.locator("iframe.webview.ready")).toHaveCount(2);
  const workbench = page.frameLocator("iframe.webview.ready").last().frameLocator("#active-frame");
  await expect(workbench.locator("tr.current")).toContainText("Wake me up before sunrise");
});

test("a server is used once it is chosen, with the key from the secret storage", async ({ editor }) => {
  const { webview } = editor;
  const server = await mockServer("vllm", { key: "s3cret" });
  try {
    await editor.open("requests.csv");
    await editor.command("Labelwright: Set Server Key");
    await editor.answer("The address of a vLLM", server.url);
    await editor.answer("The key for", "s3cret");
    await editor.command("Labelwright: Classify Dataset");
    await expect(webview.getByRole("status")).toContainText("12 rows classified", SLOW);
    expect(server.requests).toEqual([]);
    await webview.locator(".setting-model").click();
    await editor.choose("", "A server");
    await editor.answer("The address of a vLLM", server.url);
    await editor.answer("The server's model", "");
    await expect(webview.locator(".setting-device")).toHaveText(server.url);
    await expect(webview.getByRole("status")).toContainText("12 rows classified");
    expect(server.asked()).toHaveLength(12);
  } finally {
    server.close();
  }
});

test("Check Devices and Caches says what is in use", async ({ editor }) => {
  await editor.command("Labelwright: Check Devices and Caches");
  await expect(editor.page.locator(".view-lines")).toContainText(/In\suse:\s\w+\./, SLOW);
  await editor.screenshots("doctor");
});
