/** The page that a story, a diff or runs are exported as. Its data is in the file. */

import "./index.css";

import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import type { PageData } from "../../api/bindings";
import { Page } from "./Page";

const [root, json] = [document.getElementById("root"), document.getElementById("data")?.textContent];
if (root && json) {
  const data = JSON.parse(json) as PageData;
  document.title = data.title;
  createRoot(root).render(
    <StrictMode>
      <Page data={data} />
    </StrictMode>,
  );
}
