# Entry points; CMake does the building. INPUT is what `make demo` analyses.
INPUT ?= examples/feedback.csv
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: build demo test test-llm lint format clean

build:
	@scripts/install-packages build
	@cmake --preset release --log-level=WARNING >/dev/null
	@cmake --build build -j $(JOBS) --target conspect_cli

# The name goes through the environment, so that the shell never reads it as code.
demo: export DEMO_INPUT := $(patsubst ~/%,$(HOME)/%,$(value INPUT))
demo: build
	@build/conspect run -- "$$DEMO_INPUT"

test:
	@scripts/install-packages build test
	@cmake --preset release --log-level=WARNING -DCONSPECT_TESTS=ON >/dev/null
	@cmake --build build -j $(JOBS)
	build/conspect models download all-MiniLM-L6-v2 paraphrase-multilingual-MiniLM-L12-v2
	@[ -d build/test-tools/axe_selenium_python ] || $(PYTHON) -m pip install --quiet --disable-pip-version-check \
		--no-deps --target build/test-tools -r tests/requirements.txt
	build/conspect_tests --gtest_brief=1
	$(PYTHON) -m pytest

test-llm: build
	@scripts/install-packages test test-llm
	PYTHON=$(PYTHON) scripts/test-llm

lint:
	@scripts/lint

format:
	@scripts/lint --fix

clean:
	rm -rf build build-*
