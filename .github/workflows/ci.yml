name: ci
on: [push, pull_request]
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: bash .ci/run
      - if: always()
        run: test ! -f reports/check.md || cat reports/check.md >> "$GITHUB_STEP_SUMMARY"
