# The Debian package. .ci/pack runs nfpm in a folder that holds an archive's files.
name: coco
arch: ${ARCH}
version: ${DEB_VERSION}
version_schema: none
maintainer: The coco project
section: devel
priority: optional
depends: [git]
description: |
  keeps long AI coding sessions from failing silently
  Measures how full an agent's context is, warns before the client compacts it,
  keeps the work safe and hands the task to the next session.
contents:
  - {src: coco, dst: /usr/bin/coco}
  - {src: completions/coco.bash, dst: /usr/share/bash-completion/completions/coco}
  - {src: completions/_coco, dst: /usr/share/zsh/vendor-completions/_coco}
  - {src: completions/coco.fish, dst: /usr/share/fish/vendor_completions.d/coco.fish}
  - {src: "{README.md,CHANGELOG.md,LICENSE*}", dst: /usr/share/doc/coco/}
  - {src: docs, dst: /usr/share/doc/coco/docs}
