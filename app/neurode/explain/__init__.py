"""Worked arithmetic as data: small expression trees, and their renderings."""
