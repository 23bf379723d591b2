package git

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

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

// PatchFile is one file on one side of a Patch.
type PatchFile struct {
	Path    string
	Mode    Mode
	Content []byte
}

// Patch returns the unified diff between two sets of files, which no repository need hold.
func Patch(scratch string, before, after []PatchFile) (string, error) {
	repo := inScratch(scratch)
	if _, err := repo.Run("init", "--quiet", "--bare", "--template="); err != nil {
		return "", err
	}
	var stream []io.Reader
	for side, files := range [...][]PatchFile{before, after} {
		stream = append(stream, strings.NewReader(fmt.Sprintf("commit refs/sides/%d\ncommitter coco <coco@localhost> 0 +0000\ndata 0\n", side)))
		for _, file := range files {
			header := fmt.Sprintf("M %s inline %s\ndata %d\n", file.Mode, quoteForImport(file.Path), len(file.Content))
			stream = append(stream, strings.NewReader(header), bytes.NewReader(file.Content), strings.NewReader("\n"))
		}
	}
	if err := repo.withConfig("core.compression=0", "core.ignoreCase=false").stream(io.MultiReader(stream...), io.Discard, "fast-import", "--quiet"); err != nil {
		return "", err
	}
	var patch strings.Builder
	err := repo.withConfig("core.quotePath=false").stream(nil, &patch, "diff-tree", "--patch", "--find-renames", "refs/sides/0", "refs/sides/1")
	return patch.String(), err
}
