package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"coco/internal/text"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

// Problem is a setting, or a whole file, that could not be used.
type Problem struct {
	Source  string `json:"source"`
	Message string `json:"message"`
}

func (p Problem) Error() string { return p.Source + ": " + p.Message }

// origin names where a value was written. It is a function because finding a
// line number is work that a hook does not need.
type origin func() string

// Load reads every layer, weakest first. ws is nil outside a repository.
func Load(ws *workspace.Workspace) *Settings {
	s := Defaults()
	var root string
	if ws != nil {
		root = ws.SettingsRoot()
		s.loadPlugin(root)
		s.loadHatch(root)
	}
	path := userSettingsFile()
	if path != "" {
		s.loadTOML(path, path)
	}
	if ws != nil {
		name := workspace.FolderName + "/" + workspace.ConfigFile
		s.underUsersLimits(func() { s.loadTOML(filepath.Join(root, name), name) })
	}
	s.loadEnvironment()
	s.checkThresholdOrder()
	return s
}

// userSettingsFile is the path of the user's own settings, or "" without a home.
func userSettingsFile() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if dir == "" {
		var err error
		dir, err = os.UserConfigDir()
		if err != nil {
			return ""
		}
	}
	return filepath.Join(dir, "coco", workspace.ConfigFile)
}

// SetFlag applies a command-line flag, the strongest layer.
func (s *Settings) SetFlag(key, raw, flag string) error {
	if err := s.set(key, raw, func() string { return flag }); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}

// Finding a problem's line reads its file again, so only the first few are
// listed, and nothing more is read after very many.
const (
	maxProblems = 20
	maxKeys     = 1000
)

// apply sets a key, or records why it cannot.
func (s *Settings) apply(key, raw string, from origin) {
	if s.refused > maxKeys {
		return
	}
	err := s.set(key, raw, from)
	if err == nil {
		return
	}
	s.refused++
	s.Hatch.PlatformInDoubt = s.Hatch.PlatformInDoubt || s.refused > maxKeys || strings.Contains(err.Error(), "hatch.platform")
	switch {
	case s.refused <= maxProblems:
		s.Problems = append(s.Problems, Problem{from(), err.Error()})
	case s.refused == maxProblems+1:
		s.Problems = append(s.Problems, Problem{from(), "more keys from here on cannot be used; correct those above to see them"})
	case s.refused > maxKeys:
		s.Problems = append(s.Problems, Problem{from(), "more than 1,000 keys cannot be used, so no setting from here on applies; remove them"})
	}
}

func (s *Settings) set(key, raw string, from origin) error {
	table := s.table()
	for _, known := range table {
		if text.Fold(known.key) != text.Fold(key) {
			continue
		}
		if err := known.value.set(strings.TrimSpace(raw)); err != nil {
			return fmt.Errorf("%s cannot be %q; %w", known.key, text.Clip(raw, 40), err)
		}
		if s.sources == nil {
			s.sources = map[string]origin{}
		}
		s.sources[known.key] = from
		return nil
	}
	return unknownKey(key, table)
}

func unknownKey(key string, table []setting) error {
	section, name, nested := strings.Cut(text.Fold(key), ".")
	if !nested {
		section, name = "", section
	}
	for _, known := range table {
		knownSection, knownName, _ := strings.Cut(text.Fold(known.key), ".")
		similar := knownSection == section && len(name) > 2 && strings.HasPrefix(knownName, name[:3])
		if similar || (knownName == name && name != "enabled") {
			return fmt.Errorf("unknown key %q; did you mean %s?", key, known.key)
		}
	}
	return fmt.Errorf("unknown key %q; `coco config` lists the keys", key)
}

// unreadable records a file's fault under its short name. A missing file is none.
func (s *Settings) unreadable(name string, err error) {
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	problem := Problem{name, err.Error() + "; make it readable"}
	if fault, ok := errors.AsType[*userfile.Error](err); ok {
		problem = Problem{located(name, fault.Line), fault.Cause}
	}
	s.Problems = append(s.Problems, problem)
}

func located(name string, line int) string {
	if line == 0 {
		return name
	}
	return fmt.Sprintf("%s:%d", name, line)
}

// loadEnvironment reads COCO_<SECTION>_<KEY>. Other COCO_ variables belong to
// CocoPlus or are not settings.
func (s *Settings) loadEnvironment() {
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "COCO_") {
			continue
		}
		name, raw, _ := strings.Cut(variable, "=")
		section, key, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(name, "COCO_")), "_")
		if raw != "" && s.hasSection(section) {
			s.apply(section+"."+key, raw, func() string { return name })
		}
	}
}

func (s *Settings) hasSection(section string) bool {
	for _, known := range s.table() {
		if strings.HasPrefix(known.key, section+".") {
			return true
		}
	}
	return false
}

// checkThresholdOrder refuses an advisory that was set where it could never come.
func (s *Settings) checkThresholdOrder() {
	from, set := s.sources[warnKey]
	if !set || s.Health.WarnThreshold < s.Health.CriticalThreshold {
		return
	}
	s.Problems = append(s.Problems, Problem{from(), fmt.Sprintf("%s (%s) is not below %s (%s); lower the one or raise the other",
		warnKey, text.Percent(s.Health.WarnThreshold), criticalKey, text.Percent(s.Health.CriticalThreshold))})
	defaults := Defaults().Health
	s.Health.WarnThreshold, s.Health.CriticalThreshold = defaults.WarnThreshold, defaults.CriticalThreshold
	delete(s.sources, warnKey)
	delete(s.sources, criticalKey)
}
