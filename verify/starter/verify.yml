# Checks the claims, and fails if one says less or is less sure than at the base commit.
name: verify
on: [push, pull_request]
permissions:
  contents: read
jobs:
  claims:
    runs-on: ubuntu-latest
    env:
      # What pip installs verify from, such as git+URL@COMMIT.
      SOURCE: ${{ vars.VERIFY_SOURCE || '@SOURCE@' }}
      BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install verify
        run: python -m pip install "${SOURCE:?set the repository variable VERIFY_SOURCE}"
      - name: Check the claims
        run: |
          status=0
          verify report . --out "$RUNNER_TEMP/new" || status=$?
          if [ -f "$RUNNER_TEMP/new/report.md" ]; then
            cat "$RUNNER_TEMP/new/report.md" >>"$GITHUB_STEP_SUMMARY"
          fi
          exit "$status"
      - name: Compare with the base commit
        run: |
          if ! git cat-file -e "$BASE^{commit}" 2>/dev/null; then
            echo "There is no base commit to compare with."
            exit 0
          fi
          git worktree add --detach "$RUNNER_TEMP/base" "$BASE"
          (cd "$RUNNER_TEMP/base" && verify report . --out "$RUNNER_TEMP/old") || true
          if [ ! -f "$RUNNER_TEMP/old/report.json" ]; then
            echo "The base commit has no claims that can be read."
            exit 0
          fi
          # A commit that means to weaken a statement says so in a trailer, "Accept: ID".
          mapfile -t accepted < <(git log --format='%(trailers:key=Accept,valueonly)' "$BASE..HEAD" |
            sed -n 's/^./--accept=&/p')
          verify diff "$RUNNER_TEMP/old/report.json" "$RUNNER_TEMP/new/report.json" "${accepted[@]}"
