package history

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"coco/internal/config"
	"coco/internal/text"
	"coco/internal/workspace"
)

const (
	// forgottenFile lists the names that `coco history --forget` keeps out, one quoted name a line.
	forgottenFile = "forgotten"
	// optOutFile exists while the project's own settings have switched the history off.
	optOutFile = "opted-out"
)

// rules say which of a place's files the user wants held, beyond what coco would decide.
type rules struct {
	include, exclude config.Patterns
	forgotten        []string
	// isFolderExcluded is hooks.exclude, or nil if that names nothing in the place.
	isFolderExcluded func(name string) bool
	// sum changes when they do.
	sum string
}

func (h *History) currentRules() *rules {
	if h.rules == nil {
		forgotten, _ := h.folder.ReadFile(forgottenFile) // mostly there is none
		h.rules = h.rulesWith(forgotten)
	}
	return h.rules
}

func (h *History) rulesWith(forgotten []byte) *rules {
	r := &rules{include: h.settings.Include, exclude: h.settings.Exclude}
	for line := range strings.Lines(string(forgotten)) {
		if name, err := strconv.Unquote(strings.TrimSpace(line)); err == nil && !r.include.Match(name) {
			r.forgotten = append(r.forgotten, name)
		}
	}
	folders := h.archive.settingsOf(h.ws).Hooks
	if excludes := folders.Excluder(); len(folders.Exclude) > 0 && !excludes(h.ws.Root) { // an install there overrules it
		r.isFolderExcluded = func(name string) bool { return excludes(h.ws.Abs(name)) }
	}
	r.sum = digest(r.include, r.exclude, r.forgotten, folders.Exclude, h.settings.MaxFiles, h.settings.MaxFileBytes)
	return r
}

// excludes takes a name, which for a folder ends in a slash.
func (r *rules) excludes(name string) bool {
	if r.exclude.Match(strings.TrimPrefix(name, "/")) {
		return true
	}
	for _, forgotten := range r.forgotten {
		if isBelowName(forgotten, name) {
			return true
		}
	}
	return r.isFolderExcluded != nil && strings.HasSuffix(name, "/") && !IsOutside(name) && r.isFolderExcluded(name)
}

func (r *rules) includes(name string) bool {
	return r.include.Match(name) || r.include.LeadsThrough(name)
}

// forbids reports whether any setting keeps a real path from being held for this place.
func (h *History) forbids(path string, isFolder bool) bool {
	name := string(h.names.of(path))
	if isFolder {
		name += "/"
	}
	switch {
	case h.currentRules().excludes(name):
		return true
	case text.PathWithin(h.names.root(), path):
		return !isFolder && h.currentRules().excludes(name+"/") // it may lie in a folder that is excluded
	case h.archive.isExcluded()(path):
		return true
	case isFolder && workspace.Exists(filepath.Join(path, workspace.FolderName, workspace.ConfigFile)):
		return !h.archive.settingsOf(workspace.At(path)).History.Enabled
	default:
		return false
	}
}

// isStillOptedOut keeps the history off when it is an agent's call that took the opt-out
// away, as `git stash` does. It ends when the person changes the settings.
func (h *History) isStillOptedOut() bool {
	noted, err := h.folder.ReadFile(optOutFile)
	if err != nil {
		return false
	}
	content, _ := os.ReadFile(filepath.Join(h.ws.SettingsRoot(), workspace.FolderName, workspace.ConfigFile)) // it may be gone
	present := digest(content)
	isSwitchedOn := h.archive.settingsOf(h.ws).Source(config.HistoryEnabled) != "default"
	switch {
	case !isSwitchedOn && string(noted) == present:
		return true
	case !isSwitchedOn && len(h.openCalls()) > 0:
		_ = h.folder.WriteFile(optOutFile, []byte(present)) // without it, the next look decides anew
		return true
	default:
		_ = h.folder.Remove(optOutFile)
		return false
	}
}

// noteOptOut is for a look that has found the history switched off by the project's own file.
func (h *History) noteOptOut() {
	if noted, err := h.folder.ReadFile(optOutFile); err != nil || len(noted) > 0 {
		_ = h.folder.WriteFile(optOutFile, nil) // the next look tries again
	}
}

func digest(parts ...any) string {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, parts...)
	return fmt.Sprintf("%016x", hash.Sum64())
}
