package install

import (
	"path/filepath"
	"strings"
)

// lfsReads is how much of a hook Git LFS compares with its own.
const lfsReads = 1024

func isLFSHook(content string) bool {
	lines := strings.Split(strings.TrimSpace(content), "\n")
	return len(lines) == 3 && strings.HasPrefix(lines[1], "command -v git-lfs") && strings.HasPrefix(lines[2], "git lfs ")
}

// besideLFS puts coco's line past the part that Git LFS reads. Otherwise `git
// lfs install` would no longer know its hook, and fail.
func besideLFS(content, line string) string {
	content = strings.TrimSpace(content) + "\n"
	padding := strings.Repeat(" ", max(lfsReads-len(content), 0))
	return content + padding + "\n" + block("status=$? # the blank line above lets Git LFS recognise its hook", line, `(exit "$status")`)
}

// missingLFSHook returns the hook that Git LFS would have at a path, if it is in
// use and coco's alone, or none, is there. LFS writes pre-push first, and stops
// at a hook that it does not know; its hooks differ only by name.
func missingLFSHook(d *draft, path string) string {
	if filepath.Base(path) != "post-checkout" || isWrapper(d.read(path)) || !isEmptyScript(withoutBlocks(d.text(path))) {
		return ""
	}
	prePush := d.text(filepath.Join(filepath.Dir(path), "pre-push"))
	if isLFSHook(prePush) {
		return strings.ReplaceAll(prePush, "pre-push", "post-checkout")
	}
	return ""
}
