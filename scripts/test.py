"""Installs what the tests need, Chromium included, and runs them all. Options go on to pytest."""

import sys

import environment

if __name__ == "__main__":
    environment.install("dev")
    environment.run("-m", "scripts.chromium")
    environment.run("-m", "scripts.page_tools", "ci")
    environment.run("-m", "scripts.page_tools", "test")
    environment.run("-m", "pytest", *sys.argv[1:])
