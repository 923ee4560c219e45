# Checks each merge request, and each push to the default branch. It needs no cloud credentials.
# Set the CI/CD variable SCAFFOLD_GIT_URL to the git URL that you install scaffold from.
@JOB@:
  image: rust:1
  rules: &rules
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    # The commit or tag of scaffold to run. Change it in the commit that regenerates with a new one.
    SCAFFOLD_REV: "@REVISION@"
    GIT_DEPTH: "0"
  cache:
    key: scaffold-$SCAFFOLD_REV
    paths: [.scaffold]
    when: always
  before_script:
    - |
      if [ ! -x .scaffold/bin/scaffold ]; then
        cargo install --locked --root .scaffold --rev "$SCAFFOLD_REV" \
          --git "${SCAFFOLD_GIT_URL:?set this CI/CD variable}" scaffold
      fi
    - export PATH="$CI_PROJECT_DIR/.scaffold/bin:$PATH"
  script:
    - set -o pipefail
    - @CHANGE_FOLDER@
    - scaffold generate --check
    - |
      BASE=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}}
      # The first push has only zeros before it.
      case $BASE in
        *[!0]*) scaffold diff "$BASE" --format markdown | tee "$CI_PROJECT_DIR/scaffold-forecast.md" ;;
        *) BASE= ;;
      esac
    - |
      scaffold stacks | while read -r stack; do
        # A module of yours, outside the generated folders, may be in any stack.
        if [ -n "$BASE" ] && git diff --quiet "$BASE" -- "$stack" &&
          git diff --quiet "$BASE" -- ':/*.tf' ":!${stack%/*}"; then
          continue
        fi
        echo "$stack"
      done >"$CI_PROJECT_DIR/scaffold-stacks.txt"
  artifacts:
    # The merge request links to it.
    expose_as: forecast
    paths: [scaffold-forecast.md, scaffold-stacks.txt]
    when: always

@JOB@-validate:
  image:
    name: @ENGINE_IMAGE@:@ENGINE_VERSION@
    entrypoint: [""]
  rules: *rules
  needs: [@JOB@]
  before_script: []
  script:
    - @CHANGE_FOLDER@
    - |
      while read -r stack; do
        @ENGINE@ -chdir="$stack" init -backend=false -input=false
        @ENGINE@ -chdir="$stack" validate
      done <"$CI_PROJECT_DIR/scaffold-stacks.txt"

# Only a plan shows what was changed outside Terraform. In the job that has credentials, put
# `scaffold review` between the plan and the apply, in the stack's folder:
#
#   @ENGINE@ init -input=false
#   @ENGINE@ plan -input=false -out=tfplan
#   @ENGINE@ show -json tfplan | scaffold review -
#   @ENGINE@ apply tfplan
