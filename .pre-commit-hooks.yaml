# For teams that list their hooks in .pre-commit-config.yaml. They use the coco
# on PATH, and pass where there is none.
- id: coco-pre-commit
  name: coco
  description: Checks the staged change against the session rules, and never fails.
  # No stage is named, as pre-commit 3.0 and 4 spell this one differently.
  entry: >-
    sh -c 'if [ -z "$PRE_COMMIT_CHECKOUT_TYPE$PRE_COMMIT_REMOTE_NAME" ] && command -v coco >/dev/null;
    then coco hook git pre-commit; fi; exit 0'
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
- id: coco-post-checkout
  name: coco
  description: Tells live sessions which files a branch switch changed.
  entry: >-
    sh -c 'if command -v coco >/dev/null; then coco hook git post-checkout
    "$PRE_COMMIT_FROM_REF" "$PRE_COMMIT_TO_REF" "$PRE_COMMIT_CHECKOUT_TYPE"; fi; exit 0'
  language: system
  stages: [post-checkout]
  pass_filenames: false
  always_run: true
  verbose: true
