package hooks

import (
	"encoding/json"
	"maps"
	"time"

	"coco/internal/workspace"
)

const (
	ledgerFile    = "git-notices.json"
	ledgerVersion = 1
	quietFor      = 24 * time.Hour
)

// ledger holds what the git hooks have said in the last day, by condition.
type ledger struct {
	Version int                  `json:"version"`
	Said    map[string]time.Time `json:"said"`
	now     time.Time
}

// readLedger never fails: without the record, a notice is only said once more.
func readLedger(folder *workspace.Folder, now time.Time) *ledger {
	told := &ledger{now: now}
	data, err := folder.ReadFile(ledgerFile)
	if err != nil || json.Unmarshal(data, told) != nil || told.Version != ledgerVersion || told.Said == nil {
		told.Version, told.Said = ledgerVersion, map[string]time.Time{}
	}
	maps.DeleteFunc(told.Said, func(_ string, when time.Time) bool { return now.Sub(when).Abs() >= quietFor })
	return told
}

func (l *ledger) has(condition string) bool {
	_, said := l.Said[condition]
	return said
}

// once reports whether a condition has gone unsaid for a day, and marks it said.
func (l *ledger) once(condition string) bool {
	if l.has(condition) {
		return false
	}
	l.Said[condition] = l.now
	return true
}

func (l *ledger) save(folder *workspace.Folder) error {
	data, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return folder.WriteFile(ledgerFile, data)
}
