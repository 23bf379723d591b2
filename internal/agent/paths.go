package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Absolute resolves a tool's path argument; "" gives none.
func Absolute(dir, path string) []string {
	switch {
	case path == "":
		return nil
	case filepath.IsAbs(path):
		return []string{filepath.Clean(path)}
	default:
		return []string{filepath.Join(dir, path)}
	}
}

// resolved makes absolute the paths of a transcript that names no folder.
func resolved(dir string, paths []string) (whole []string) {
	for _, path := range paths {
		whole = append(whole, Absolute(dir, path)...)
	}
	return whole
}

// PatchPaths lists the files that a patch in Codex's format names.
func PatchPaths(patch, dir string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		if !strings.HasPrefix(line, "*** ") {
			continue
		}
		switch verb, path, _ := strings.Cut(line[len("*** "):], ": "); verb {
		case "Add File", "Update File", "Delete File", "Move to":
			paths = append(paths, Absolute(dir, strings.TrimSpace(path))...)
		}
	}
	return paths
}

// InHome returns a path in the user's home, or "" without one.
func InHome(env Env, name string) string {
	for _, variable := range []string{"HOME", "USERPROFILE"} {
		if home := env(variable); home != "" {
			return filepath.Join(home, name)
		}
	}
	return ""
}

// SettingsFiles lists a client's settings for the user and then for the project.
func SettingsFiles(userDir, projectDir, folder, name string) []string {
	var paths []string
	if userDir != "" {
		paths = append(paths, filepath.Join(userDir, name))
	}
	if projectDir != "" {
		paths = append(paths, filepath.Join(projectDir, folder, name))
	}
	return paths
}

// FilesIn matches a pattern below root, whose own name is taken literally.
func FilesIn(root, pattern string) []string {
	if root == "" {
		return nil
	}
	paths, _ := fs.Glob(os.DirFS(root), pattern)
	for i, path := range paths {
		paths[i] = filepath.Join(root, path)
	}
	return paths
}
