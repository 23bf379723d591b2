package config

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// HistoryEnabled is the key that switches the history.
const HistoryEnabled = "history.enabled"

// History configures the automatic history.
type History struct {
	Enabled bool
	// Include takes in what would be left out as rebuildable or crowded. Exclude overrules it.
	Include, Exclude Patterns
	Days             int
	// MaxBytes bounds the histories of all projects together.
	MaxBytes     int64
	MaxFileBytes int64
	// MaxFiles bounds the files of a folder that git does not track.
	MaxFiles int
	// LargeTree is the count of files past which not every call gets a look.
	LargeTree int

	// NarrowedByProject lists the keys by which the project's own file takes cover away.
	NarrowedByProject []string
}

// underUsersLimits loads a project's settings, which may have come with a clone.
// They cannot have more stored than the user's own file allows.
func (s *Settings) underUsersLimits(load func()) {
	own, sources := s.History, map[string]origin{}
	for _, key := range [...]string{HistoryEnabled, "history.days", "history.max_size"} {
		sources[key] = s.sources[key]
	}
	load()
	keepOwn := func(key string, isExceeded bool) bool {
		if isExceeded && sources[key] != nil {
			s.sources[key] = sources[key]
			return true
		}
		return false
	}
	merged := &s.History
	if keepOwn(HistoryEnabled, merged.Enabled && !own.Enabled) {
		merged.Enabled = false
	}
	if keepOwn("history.days", merged.Days > own.Days) {
		merged.Days = own.Days
	}
	if keepOwn("history.max_size", merged.MaxBytes > own.MaxBytes) {
		merged.MaxBytes = own.MaxBytes
	}
	merged.NarrowedByProject = merged.narrowerThan(own)
	for _, pattern := range own.Exclude {
		if !slices.Contains(merged.Exclude, pattern) {
			merged.Exclude = append(merged.Exclude, pattern)
		}
	}
}

func (h History) narrowerThan(other History) (keys []string) {
	for _, row := range [...]struct {
		key        string
		isNarrower bool
	}{
		{HistoryEnabled, other.Enabled && !h.Enabled},
		{"history.exclude", len(h.Exclude) > 0 && !slices.Equal(h.Exclude, other.Exclude)},
		{"history.days", h.Days < other.Days},
		{"history.max_size", h.MaxBytes < other.MaxBytes},
		{"history.max_file_size", h.MaxFileBytes < other.MaxFileBytes},
		{"history.max_files", h.MaxFiles < other.MaxFiles},
		{"history.large_tree", h.LargeTree < other.LargeTree},
	} {
		if row.isNarrower {
			keys = append(keys, row.key)
		}
	}
	return keys
}

// Patterns are names in a project, as in .gitignore: one with no slash before its end
// matches at any depth, and a folder stands for all in it.
type Patterns []string

// Match takes a slash-separated name, which for a folder may end in a slash.
func (p Patterns) Match(name string) bool {
	name = strings.TrimSuffix(name, "/")
	return slices.ContainsFunc(p, func(pattern string) bool {
		pattern = strings.TrimSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

// LeadsThrough reports whether a pattern spells out a folder on its way to something below it.
func (p Patterns) LeadsThrough(folder string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		return folder != "" && strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(pattern, "./"), "/"), folder)
	})
}

func (p *Patterns) set(raw string) error {
	var list []string
	if json.Unmarshal([]byte(raw), &list) != nil {
		list = filepath.SplitList(raw)
	}
	for _, pattern := range list {
		if strings.Trim(pattern, "/") == "" || strings.HasPrefix(pattern, "~") || !doublestar.ValidatePattern(pattern) {
			return errors.New(`write names in the project, as ["data/raw", "*.iso"]; hooks.exclude takes folders elsewhere`)
		}
	}
	*p = list
	return nil
}

func (p *Patterns) json() string { return (*folders)(p).json() }
