# Shows reviewers what a pull request changes in .ops/, and checks the generated files.
# "ops init" writes it with the install commands of the repository's package manager.
name: Review operations

on:
  pull_request:
  merge_group: # A required check must also report in a merge queue.

permissions: {}

concurrency:
  group: ops-review-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  review:
    name: Review operations
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write # For the comment. A fork gets only the step summary.
    defaults:
      run:
        working-directory: . # The folder that holds .ops/
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # ops diff needs the merge base.
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install
        id: install
        run: |
          if [ -f package-lock.json ]; then npm ci; else npm install; fi
      - name: Check the generated files
        run: .ops/ops gen --check
      # Add "--fail-on widened" to fail the job when an agent can do more.
      - name: Report the changes
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: .ops/ops diff --comment
