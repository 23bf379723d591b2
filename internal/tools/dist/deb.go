package main

import (
	"fmt"
	"regexp"
	"strings"
)

const debControl = `Package: coco
Version: %s
Architecture: %s
Maintainer: The coco project
Installed-Size: %d
Depends: git
Section: devel
Priority: optional
Description: keeps long AI coding sessions from failing silently
 Measures how full an agent's context is, warns before the client compacts it,
 saves the work on request and hands the task to the next session.
`

// deb builds a Debian package, which is an ar archive of three files.
func deb(version, arch string, binary []byte, common contents) ([]byte, error) {
	files := []member{
		{"./usr/bin/coco", 0o755, binary},
		{"./usr/share/bash-completion/completions/coco", 0o644, common.bash},
		{"./usr/share/zsh/vendor-completions/_coco", 0o644, common.zsh},
		{"./usr/share/fish/vendor_completions.d/coco.fish", 0o644, common.fish},
	}
	for _, document := range common.documents {
		files = append(files, member{"./usr/share/doc/coco/" + document.name, document.mode, document.data})
	}
	size := 0
	for _, file := range files {
		size += len(file.data)
	}
	control, err := tarGz([]member{{"./control", 0o644, fmt.Appendf(nil, debControl, debVersion(version), arch, size/1024+1)}})
	if err != nil {
		return nil, err
	}
	data, err := tarGz(files)
	packed := []byte("!<arch>\n")
	for _, m := range []member{{"debian-binary", 0o644, []byte("2.0\n")}, {"control.tar.gz", 0o644, control}, {"data.tar.gz", 0o644, data}} {
		packed = fmt.Appendf(packed, "%-16s%-12d%-6d%-6d%-8o%-10d`\n", m.name, packedAt().Unix(), 0, 0, m.mode, len(m.data))
		if packed = append(packed, m.data...); len(m.data)%2 == 1 {
			packed = append(packed, '\n')
		}
	}
	return packed, err
}

// debVersion makes `git describe` sort as Debian expects: a bare commit before
// every release, a release candidate before its release, later commits after it.
func debVersion(version string) string {
	if !regexp.MustCompile(`^\d+\.\d`).MatchString(version) {
		version = "0~" + version
	}
	version = regexp.MustCompile(`-(alpha|beta|rc)`).ReplaceAllString(version, "~$1")
	return strings.ReplaceAll(version, "-", "+")
}
