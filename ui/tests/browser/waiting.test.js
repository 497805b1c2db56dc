import assert from "node:assert/strict";
import { test } from "node:test";
import { Page } from "../support/page.js";

const page = () => new Page({ evaluate: async () => "an empty screen" });

test("only a wait that runs out is reported as one", async () => {
  await assert.rejects(
    page().until("a heron", () => false, 0),
    { message: "Waited in vain for a heron. The page shows an empty screen" },
  );
  const fault = new TypeError("no heron is defined");
  await assert.rejects(
    page().until("a heron", () => Promise.reject(fault)),
    (error) => error === fault,
  );
});
