import SwaggerUI from "swagger-ui-dist/swagger-ui-es-bundle.js";
import "swagger-ui-dist/swagger-ui.css";
import "./styles/api-page.css";

SwaggerUI({
  dom_id: "#api",
  url: "openapi.json",
  tryItOutEnabled: true,
  validatorUrl: null,
  defaultModelRendering: "model",
  // Highlighting a long trace freezes the tab.
  syntaxHighlight: false,
});

/** What Swagger UI leaves out for screen readers and keyboards. */
const REPAIRS: Record<string, Record<string, string>> = {
  ".information-container": { role: "banner" },
  "h3.opblock-tag, .models h4": { role: "heading", "aria-level": "2" },
  ".opblock :is(h4, h5)": { role: "heading", "aria-level": "3" },
  ".body-param__text": { "aria-label": "Request body" },
  ".examples-select-element": { "aria-label": "Example" },
  "pre.microlight": { tabindex: "0" },
};

new MutationObserver(() => {
  for (const [selector, attributes] of Object.entries(REPAIRS)) {
    for (const element of document.querySelectorAll(selector)) {
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    }
  }
}).observe(document.body, { childList: true, subtree: true });
