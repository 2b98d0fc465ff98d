name: judge
on: [push, pull_request]
permissions: { contents: read }
jobs:
  judge:
    # A pull request from this repository has been judged already, when it was pushed.
    if: github.event_name == 'push' || github.event.pull_request.head.repo.full_name != github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      @ACTION@
        with:
          folder: @FOLDER@
          args: |
            run --time-scale 2 --html report.html
            check
      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: judge-report
          path: @REPORT@
