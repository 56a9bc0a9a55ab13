// A reporter for node:test: a line a test, then "N passed, N failed".
export default async function* report(events) {
  const count = { passed: 0, failed: 0, skipped: 0 };
  for await (const { type, data } of events) {
    if (type === "test:stdout" || type === "test:stderr") {
      yield data.message;
    } else if (type === "test:fail" && data.details.error.failureType !== "subtestsFailed") {
      count.failed += 1;
      const { error } = data.details;
      yield `FAIL  ${data.name}\n${error.cause?.stack ?? error.message}\n`;
    } else if (type === "test:pass" && data.skip) {
      if (data.skip === "test name does not match pattern") continue;
      count.skipped += 1;
      yield `skip  ${data.name}: ${data.skip}\n`;
    } else if (type === "test:pass" && data.details.type !== "suite") {
      count.passed += 1;
      yield `ok    ${data.name} (${(data.details.duration_ms / 1000).toFixed(1)} s)\n`;
    }
  }
  yield `${count.passed} passed, ${count.failed} failed${count.skipped ? `, ${count.skipped} skipped` : ""}\n`;
}
