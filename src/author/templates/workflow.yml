name: judge

on: [push, pull_request]

permissions:
  contents: read

env:
  # The git repository that the judge is installed from. A repository variable of this name also serves.
  JUDGE_GIT_URL: ${{ vars.JUDGE_GIT_URL || '@URL@' }}

jobs:
  judge:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5

      - name: Find the judge's latest commit
        id: source
        run: |
          if [ -z "$JUDGE_GIT_URL" ]; then
            echo "::error::There is no git URL to install the judge from. Set JUDGE_GIT_URL in .github/workflows/judge.yml, or as a repository variable."
            exit 1
          fi
          head=$(git ls-remote "$JUDGE_GIT_URL" HEAD)
          echo "commit=${head%%[[:space:]]*}" >> "$GITHUB_OUTPUT"

      # Restoring and saving are separate steps, because `actions/cache` alone saves only when the job passes.
      - uses: actions/cache/restore@v5
        id: installed
        with:
          path: ~/.cargo/bin/judge
          key: judge-${{ runner.os }}-${{ steps.source.outputs.commit }}

      - name: Install the judge
        if: steps.installed.outputs.cache-hit != 'true'
        env:
          COMMIT: ${{ steps.source.outputs.commit }}
        run: cargo install --locked --git "$JUDGE_GIT_URL" --rev "$COMMIT" judge

      - uses: actions/cache/save@v5
        if: steps.installed.outputs.cache-hit != 'true'
        with:
          path: ~/.cargo/bin/judge
          key: ${{ steps.installed.outputs.cache-primary-key }}

      - uses: actions/cache/restore@v5
        id: builds
        with:
          path: .judge
          key: builds-${{ runner.os }}-${{ steps.source.outputs.commit }}-${{ github.sha }}
          restore-keys: builds-${{ runner.os }}-${{ steps.source.outputs.commit }}-

      - run: judge run --time-scale 2 --html report.html

      - run: judge check

      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.builds.outcome == 'success' && steps.builds.outputs.cache-hit != 'true' }}
        with:
          path: .judge
          key: ${{ steps.builds.outputs.cache-primary-key }}

      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: judge-report
          path: report.html
          if-no-files-found: ignore
