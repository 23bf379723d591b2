package workspace

import "strings"

// FolderName is coco's folder at the top of a work tree.
const FolderName = ".cocoplus"

// Names inside coco's folder.
const (
	ConfigFile     = "config.toml"
	IgnoreFile     = ".gitignore"
	HookLog        = "hook-log.jsonl"
	CheckpointNote = "lifecycle/checkpoint.md"
	NoteIgnoreFile = "lifecycle/.gitignore"
	WatchLog       = "lifecycle/cocowatch-session.md"
	MeterFile      = "meter/current-session.json"
	RunDir         = "run"
	// OldDisplacedDir is where earlier releases left the files that a forced restore moved aside.
	OldDisplacedDir = "run/displaced"
	// UninstalledMarker makes hooks stand down although run/ was kept for its checkpoints.
	UninstalledMarker = "run/uninstalled"
)

// The lines that enclose what coco adds to a file it shares with the user.
const (
	BlockStart = "# >>> coco"
	BlockEnd   = "# <<< coco"
)

// IsPrivate reports whether a work-tree path is one of coco's that must never
// be committed or copied into a snapshot.
func IsPrivate(path string) bool {
	name, inFolder := strings.CutPrefix(path, FolderName+"/")
	return inFolder && (strings.HasPrefix(name, RunDir+"/") || strings.HasPrefix(name, HookLog) || name == WatchLog)
}

// IsBookkeeping reports whether a work-tree path records a session rather than
// being its work.
func IsBookkeeping(path string) bool {
	for _, folder := range [...]string{FolderName + "/", ".agent/", ".hatch3r/handoffs/", ".agents/handoffs/"} {
		if strings.HasPrefix(path, folder) {
			return true
		}
	}
	return false
}
