package git

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"coco/internal/workspace"
)

// OpenFolder opens a git folder that has no work tree, to read its objects.
func OpenFolder(gitDir string) Repo {
	return Open(&workspace.Workspace{Root: gitDir, GitDir: gitDir, CommonDir: gitDir}).Unwatched().withEnv("GIT_DIR="+gitDir, "GIT_WORK_TREE="+gitDir)
}

// Borrowing also finds the objects of other git folders. Nothing that it writes may rely on them.
func (r Repo) Borrowing(gitDirs ...string) Repo {
	var quoted []string
	for _, gitDir := range gitDirs {
		if objects := filepath.Join(gitDir, "objects"); workspace.Exists(objects) {
			quoted = append(quoted, strconv.Quote(objects))
		}
	}
	return r.withEnv("GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strings.Join(quoted, string(os.PathListSeparator)))
}

// Having returns those of some objects that the repository has.
func (r Repo) Having(ids []string) (had []string, err error) {
	sizes, err := r.Sizes(ids)
	for i, size := range sizes {
		if size >= 0 {
			had = append(had, ids[i])
		}
	}
	return had, err
}

// PackInto writes all that some commits need and others do not into a git folder, as one pack.
// It returns what the names of that pack's files begin with.
func (r Repo) PackInto(gitDir string, wanted, had []string) (prefix string, err error) {
	folder := filepath.Join(gitDir, "objects", "pack")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	revisions := strings.Join(wanted, "\n") + "\n"
	for _, id := range had {
		revisions += "^" + id + "\n"
	}
	// git drafts a pack among the objects and then renames it, which fails from one disk to another.
	writer := r.withEnv("GIT_OBJECT_DIRECTORY=" + filepath.Dir(folder)).alsoBorrowing(r.ws.CommonDir)
	name, err := writer.Feed(revisions, "pack-objects", "--quiet", "--revs", filepath.Join(folder, "pack"))
	return "pack-" + name, err
}

func (r Repo) alsoBorrowing(gitDir string) Repo {
	const variable = "GIT_ALTERNATE_OBJECT_DIRECTORIES="
	folders := strconv.Quote(filepath.Join(gitDir, "objects"))
	for _, setting := range r.env {
		if earlier, found := strings.CutPrefix(setting, variable); found && earlier != "" {
			folders += string(os.PathListSeparator) + earlier
		}
	}
	return r.withEnv(variable + folders)
}

func maxCount(limit int) string { return "--max-count=" + strconv.Itoa(limit) }
