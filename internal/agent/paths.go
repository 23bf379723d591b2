package agent

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"coco/internal/shell"
)

// Absolute resolves a tool's path argument; "" gives none. In a folder on Windows, /c/a is Git Bash's C:/a.
func Absolute(dir, path string) []string {
	if hasDrive(dir) && strings.HasPrefix(path, "/") {
		path = shell.NativePath(path, "windows")
	}
	switch {
	case path == "":
		return nil
	case filepath.IsAbs(path) || hasDrive(path):
		return []string{cleanPath(path)}
	case os.IsPathSeparator(path[0]): // on Windows, that is the top of the folder's drive
		return []string{cleanPath(filepath.VolumeName(dir) + path)}
	case dir == "":
		return []string{path}
	default:
		return []string{cleanPath(dir + "/" + path)}
	}
}

// OwnFolder resolves the folder that a shell tool was given; "" gives none.
func OwnFolder(dir, folder string) string {
	if folder == "" {
		return ""
	}
	return Absolute(dir, strings.Clone(folder))[0]
}

// cleanPath writes a path from Windows as C:/a/b on any other system.
func cleanPath(path string) string {
	if hasDrive(path) {
		path = strings.ToUpper(path[:1]) + strings.ReplaceAll(path[1:], `\`, "/")
	}
	return filepath.Clean(path)
}

func hasDrive(path string) bool {
	return len(path) > 2 && path[1] == ':' && (path[2] == '\\' || path[2] == '/') && unicode.IsLetter(rune(path[0]))
}

// URLPath reads a folder that is a file URL or its path, in which a drive follows a slash.
func URLPath(location string) string {
	if parsed, err := url.Parse(location); err == nil && parsed.Scheme == "file" {
		location = parsed.Path
	}
	drive := strings.TrimPrefix(location, "/")
	if hasDrive(drive) {
		return cleanPath(drive)
	}
	return location
}

// resolved makes absolute the paths of a transcript that names no folder.
func resolved(dir string, paths []string) (whole []string) {
	for _, path := range paths {
		whole = append(whole, Absolute(dir, strings.Clone(path))...)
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
		verb, path, _ := strings.Cut(line[len("*** "):], ": ")
		switch verb {
		case "Add File", "Update File", "Delete File", "Move to":
			paths = append(paths, Absolute(dir, strings.TrimSpace(path))...)
		}
	}
	return paths
}

// InHome returns a path in the user's home, or "" without one.
func InHome(env Env, name string) string {
	variables := []string{"HOME", "USERPROFILE"}
	if runtime.GOOS == "windows" { // the clients pass over the HOME that Git Bash sets
		slices.Reverse(variables)
	}
	for _, variable := range variables {
		home := env(variable)
		if home != "" {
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

// FilesIn matches patterns below root, whose own name is taken literally.
func FilesIn(root string, patterns ...string) (paths []string) {
	if root == "" {
		return nil
	}
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(root), pattern)
		for _, name := range names {
			paths = append(paths, filepath.Join(root, name))
		}
	}
	return paths
}
