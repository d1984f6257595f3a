# Each target first installs what is missing: see scripts/set-up.sh.
BIN := .venv/bin

.PHONY: demo test lint

demo:
	@sh scripts/set-up.sh
	$(BIN)/octport migrate octave_scripts/ex1 -o build/ex1-py
	cd build/ex1-py && "$(CURDIR)/$(BIN)/python" ex1.py

test:
	@sh scripts/set-up.sh --browser
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist worksteal

lint:
	@sh scripts/set-up.sh
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --num-workers auto
	$(BIN)/lint-imports
