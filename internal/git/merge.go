package git

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"coco/internal/workspace"
)

// inScratch runs git in a temporary folder, away from any repository's settings and hooks.
func inScratch(dir string) Repo {
	gitDir := filepath.Join(dir, "git")
	return Open(&workspace.Workspace{Root: dir, GitDir: gitDir, CommonDir: gitDir}).Unwatched().withEnv("GIT_DIR=" + gitDir)
}

// Merge applies to ours what changed from base to theirs. It fails to be clean on
// a conflict, and for binary files. scratch is a folder for temporary files.
func Merge(scratch string, ours, base, theirs []byte) (merged []byte, clean bool, err error) {
	for name, content := range map[string][]byte{"ours": ours, "base": base, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(scratch, name), content, 0o600); err != nil {
			return nil, false, err
		}
	}
	var output bytes.Buffer
	err = inScratch(scratch).stream(nil, &output, "merge-file", "--stdout", "--quiet", "ours", "base", "theirs")
	if _, refused := errors.AsType[*Error](err); refused {
		return nil, false, nil
	}
	return output.Bytes(), err == nil, err
}
