const { readdirSync } = require("node:fs");
const { join } = require("node:path");
const Mocha = require("mocha");

exports.run = async () => {
  const mocha = new Mocha({ timeout: 90_000, failZero: true, color: false, reporter: class {} });
  for (const name of readdirSync(__dirname).filter((name) => name.endsWith(".test.cjs")))
    mocha.addFile(join(__dirname, name));
  const counts = { passed: 0, failed: 0 };
  const failures = await new Promise((resolve) => {
    mocha
      .run(resolve)
      .on("pass", (test) => console.log(`ok ${++counts.passed} ${test.fullTitle()}`))
      .on("fail", (test, error) => console.log(`FAILED ${++counts.failed} ${test.fullTitle()}\n${error.stack}`));
  });
  console.log(`${counts.passed} passed, ${counts.failed} failed`);
  if (failures > 0) throw new Error(`${failures} extension-host tests failed.`);
};
