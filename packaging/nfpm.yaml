# Read by packaging/build, which sets the variables.
name: trustwatch
version: ${VERSION}
arch: ${ARCH}
section: devel
priority: optional
maintainer: trustwatch maintainers
description: |
  Guard for the files that coding agents leave for other programs to run
  trustwatch quarantines a new git hook, editor task or agent setting before
  its host runs it. Each user turns it on with `trustwatch service install DIR`.
rpm:
  buildhost: localhost
scripts:
  postinstall: packaging/postinstall
  preremove: packaging/preremove
contents:
  - {src: "${PREFIX}/bin/*", dst: /usr/bin/, expand: true}
  - {src: "${PREFIX}/share/man/man1/*", dst: /usr/share/man/man1/, expand: true}
  - {src: "${PREFIX}/share/doc/trustwatch", dst: /usr/share/doc/trustwatch, type: tree, expand: true}
  - {src: "${PREFIX}/share/bash-completion/completions/trustwatch", dst: /usr/share/bash-completion/completions/, expand: true}
  - {src: "${PREFIX}/share/fish/vendor_completions.d/trustwatch.fish", dst: /usr/share/fish/vendor_completions.d/, expand: true}
  - {src: "${PREFIX}/share/zsh/site-functions/_trustwatch", dst: /usr/share/zsh/vendor-completions/, packager: deb, expand: true}
  - {src: "${PREFIX}/share/zsh/site-functions/_trustwatch", dst: /usr/share/zsh/site-functions/, packager: rpm, expand: true}
  - {src: deploy/systemd/trustwatchd.service, dst: /usr/lib/systemd/user/}
  - {src: deploy/systemd/trustwatch-tray.service, dst: /usr/lib/systemd/user/}
  - {src: deploy/systemd/trustwatch-gate.service, dst: /usr/lib/systemd/system/}
