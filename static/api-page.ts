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
