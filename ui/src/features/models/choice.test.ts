import { expect, test } from "vitest";
import { movedTo, withoutSecrets } from "./choice";

test("a remembered address holds no key", () => {
  expect(withoutSecrets("https://a.example/v1?api-key=secret&api-version=2024-10-21")).toBe(
    "https://a.example/v1?api-version=2024-10-21",
  );
  expect(withoutSecrets("https://me:secret@example.com/v1?key=secret#secret")).toBe("https://example.com/v1");
  expect(withoutSecrets("sk-pasted-in-the-wrong-box")).toBe("");
});

test("a typed key stays with its server", () => {
  const at = (base_url: string | null, provider: string | null = null) => ({ provider, base_url });
  const keyAfter = (from: ReturnType<typeof at>, to: ReturnType<typeof at>) =>
    movedTo({ ...from, model: "m", api_key: "secret" }, to).api_key;
  expect(keyAfter(at("https://example.com/v"), at("https://example.com/v1"))).toBe("secret");
  expect(keyAfter(at("https://example.com/v1"), at("https://example.org/v1"))).toBeNull();
  expect(keyAfter(at(null, "openai"), at(null, "mistral"))).toBeNull();
  expect(keyAfter(at(null, "openai"), at("https://example.com", "openai"))).toBeNull();
  expect(keyAfter(at(null, "openai"), at(null))).toBeNull();
});
