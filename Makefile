# Entry points; CMake does the building. INPUT is what `make demo` analyses.
INPUT ?= examples/feedback.csv
PYTHON ?= /usr/bin/python3
FUZZ_SECONDS ?= 20
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

# The wheel is built from the same objects as the program, so they are compiled once.
export CMAKE_CXX_COMPILER_LAUNCHER := ccache
export CCACHE_BASEDIR := $(CURDIR)
export CXX := $(if $(filter default,$(origin CXX)),c++,$(CXX))
export PYTHON

.PHONY: build demo wheel test test-bench test-sanitize test-fuzz test-llm test-wheel lint format clean

build:
	@scripts/install-packages build
	@cmake --preset release --log-level=WARNING >/dev/null
	@cmake --build build -j $(JOBS) --target conspect_cli

# The name goes through the environment, so that the shell never reads it as code.
demo: export DEMO_INPUT := $(patsubst ~/%,$(HOME)/%,$(value INPUT))
demo: build
	@build/conspect run -- "$$DEMO_INPUT"

wheel:
	@scripts/install-packages build wheel
	@scripts/make-venv build/wheel-tools scripts/wheel-requirements.txt
	@PATH="$(CURDIR)/build/wheel-tools/bin:$$PATH" CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) python scripts/make_wheel.py

test: wheel
	@scripts/install-packages test
	@cmake --preset release --log-level=WARNING -DCONSPECT_TESTS=ON >/dev/null
	@cmake --build build -j $(JOBS)
	build/conspect models download all-MiniLM-L6-v2 paraphrase-multilingual-MiniLM-L12-v2
	@scripts/make-venv build/test-tools tests/requirements.txt --system-site-packages
	@build/test-tools/bin/pip install --quiet --disable-pip-version-check --no-deps --force-reinstall dist/conspect-*.whl
	build/conspect_tests --gtest_brief=1
	build/test-tools/bin/python -m pytest

test-bench: build wheel
	@scripts/install-packages test
	@cmake --preset release --log-level=WARNING -DCONSPECT_TESTS=ON >/dev/null
	@scripts/make-venv build/bench-tools bench/requirements.txt
	@build/bench-tools/bin/pip install --quiet --disable-pip-version-check --no-deps --force-reinstall dist/conspect-*.whl
	CONSPECT_BENCH_PYTHON=build/bench-tools/bin/python $(PYTHON) -m pytest tests/manual/test_benchmarks.py

test-sanitize:
	@scripts/install-packages build test
	@cmake --preset sanitize --log-level=WARNING >/dev/null
	@cmake --build build-sanitize -j $(JOBS)
	build-sanitize/conspect models download all-MiniLM-L6-v2 paraphrase-multilingual-MiniLM-L12-v2
	build-sanitize/conspect_tests --gtest_brief=1
	CONSPECT_PROGRAM=build-sanitize/conspect CONSPECT_TEST_SECONDS=3000 \
	  $(PYTHON) -m pytest -m "not unsanitized" tests/cli tests/llm tests/graph tests/neural

test-fuzz:
	@scripts/install-packages build fuzz
	@cmake --preset fuzz --log-level=WARNING >/dev/null
	@cmake --build build-fuzz -j $(JOBS) --target fuzzers
	@set -e; for name in $(notdir $(wildcard tests/fuzz/seeds/*)); do \
	  mkdir -p build-fuzz/found/$$name; \
	  build-fuzz/$${name}_fuzzer -verbosity=0 -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=build-fuzz/ \
	    build-fuzz/found/$$name tests/fuzz/seeds/$$name; \
	done

test-llm: build
	@scripts/install-packages test test-llm
	scripts/test-llm

test-wheel: wheel
	@scripts/install-packages test-wheel
	scripts/test-wheel

lint:
	@scripts/lint

format:
	@scripts/lint --fix

clean:
	rm -rf build build-* dist
