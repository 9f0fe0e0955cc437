"""Writes the page's API types from the server's schema, so that the two cannot drift apart."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from neurode.web.app import create_app
from scripts.page_tools import npm

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        schema = Path(folder, "openapi.json")
        schema.write_text(json.dumps(create_app().openapi()), encoding="utf-8")
        options = ("--output", "static/api/schema.d.ts", "--default-non-nullable=false")
        npm("exec", "--no", "--", "openapi-typescript", str(schema), *options)
