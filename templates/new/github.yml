# Checks each pull request, and each push to the default branch. It needs no cloud credentials.
# Set the repository variable SCAFFOLD_GIT_URL to the git URL that you install scaffold from.
name: scaffold

on: [push, pull_request]

permissions:
  contents: read

env:
  SCAFFOLD_GIT_URL: ${{ vars.SCAFFOLD_GIT_URL }}
  # The commit or tag of scaffold to run. Change it in the commit that regenerates with a new one.
  SCAFFOLD_REV: "@REVISION@"

defaults:
  run:
    shell: bash
    working-directory: @FOLDER@

jobs:
  check:
    if: github.event_name == 'pull_request' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/cache@v4
        with:
          path: ~/.scaffold
          key: scaffold-${{ runner.os }}-${{ runner.arch }}-${{ env.SCAFFOLD_REV }}

      - name: Install scaffold
        run: |
          if [ ! -x "$HOME/.scaffold/bin/scaffold" ]; then
            rustup update stable
            cargo install --locked --root "$HOME/.scaffold" --rev "$SCAFFOLD_REV" \
              --git "${SCAFFOLD_GIT_URL:?set this repository variable}" scaffold
          fi
          echo "$HOME/.scaffold/bin" >>"$GITHUB_PATH"

      - name: Check that the generated code is up to date
        run: scaffold generate --check

      - name: Find the commit to compare with
        env:
          BEFORE: ${{ github.event.before }}
        run: |
          if [ -n "$GITHUB_BASE_REF" ]; then
            BEFORE=$(git merge-base HEAD "origin/$GITHUB_BASE_REF")
          fi
          # The first push has only zeros before it.
          case $BEFORE in *[!0]*) echo "BASE=$BEFORE" >>"$GITHUB_ENV" ;; esac

      - name: Forecast, and fail on a loss that nobody approved
        if: env.BASE != ''
        run: scaffold diff "$BASE" --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

      - uses: @SETUP_ACTION@
        with:
          @ENGINE@_version: "@ENGINE_VERSION@"
          @ENGINE@_wrapper: false

      - name: Validate the stacks that changed
        run: |
          scaffold stacks | while read -r stack; do
            # A module of yours, outside the generated folders, may be in any stack.
            if [ -n "${BASE:-}" ] && git diff --quiet "$BASE" -- "$stack" &&
              git diff --quiet "$BASE" -- ':/*.tf' ":!${stack%/*}"; then
              continue
            fi
            @ENGINE@ -chdir="$stack" init -backend=false -input=false
            @ENGINE@ -chdir="$stack" validate
          done

# Only a plan shows what was changed outside Terraform. In the job that has credentials, put
# `scaffold review` between the plan and the apply, in the stack's folder:
#
#   @ENGINE@ init -input=false
#   @ENGINE@ plan -input=false -out=tfplan
#   @ENGINE@ show -json tfplan | scaffold review -
#   @ENGINE@ apply tfplan
