PYTHON ?= python3

.PHONY: demo test lint

demo: .venv/app-installed
	.venv/bin/python app.py

test: .venv/tests-installed
	.venv/bin/python -m pytest

lint: .venv/tests-installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/app-installed: requirements.txt pyproject.toml | .venv/bin/python
	.venv/bin/python -m pip install -e .
	touch $@

.venv/tests-installed: requirements.txt pyproject.toml | .venv/bin/python
	.venv/bin/python -m pip install -e ".[test]"
	touch $@
