package config

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"coco/internal/workspace"
)

// Hooks configures where a user-level install acts.
type Hooks struct {
	Exclude []string // folders or globs, absolute or from ~
}

// ExcludedBy names the setting that keeps a user-level install out of a work tree, or is "".
func ExcludedBy(ws *workspace.Workspace) string {
	own := Load(nil)
	if ws.Installed() || !own.Excludes(ws.Root, ws.MainRoot) {
		return ""
	}
	return own.Source("hooks.exclude")
}

// Excludes reports whether any of the folders is, or lies in, an excluded one.
func (s *Settings) Excludes(dirs ...string) bool {
	if len(s.Hooks.Exclude) == 0 {
		return false
	}
	excludes := s.Hooks.Excluder()
	return slices.ContainsFunc(dirs, func(dir string) bool { return dir != "" && slices.ContainsFunc(spellings(dir), excludes) })
}

// Excluder returns a quick form of Excludes, for many paths that have no symlinks above them.
func (h Hooks) Excluder() func(path string) bool {
	var patterns []string
	for _, pattern := range h.Exclude {
		if rest, fromHome := strings.CutPrefix(pattern, "~"); fromHome {
			home, _ := os.UserHomeDir()
			pattern = home + rest
		}
		patterns = append(patterns, spellings(pattern)...)
	}
	return func(path string) bool {
		path = filepath.ToSlash(path)
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			isBelow := strings.HasPrefix(path+"/", strings.TrimSuffix(pattern, "/")+"/")
			return isBelow || doublestar.MatchUnvalidated(pattern+"/**", path)
		})
	}
}

// spellings gives a path both as written and with its symlinks followed.
func spellings(path string) []string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return []string{filepath.ToSlash(path), filepath.ToSlash(resolved)}
	}
	return []string{filepath.ToSlash(path)}
}

// folders is written as a TOML array, or in a variable as PATH is.
type folders []string

func (f *folders) set(raw string) error {
	var list []string
	if json.Unmarshal([]byte(raw), &list) != nil {
		list = filepath.SplitList(raw)
	}
	for _, folder := range list {
		if !filepath.IsAbs(folder) && folder != "~" && !strings.HasPrefix(filepath.ToSlash(folder), "~/") {
			return errors.New(`write whole paths, as ["~/clients", "/srv/*/private"]`)
		}
	}
	*f = list
	return nil
}

func (f *folders) json() string {
	encoded, err := json.Marshal(*f)
	if len(*f) == 0 || err != nil {
		return "null"
	}
	return string(encoded)
}
