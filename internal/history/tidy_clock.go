package history

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"coco/internal/workspace"
)

const (
	// clockFile, in the state folder, is what tidying knows of the clock.
	clockFile    = "history-clock.json"
	clockVersion = 1
	day          = 24 * time.Hour
	// A longer gap between two uses may be a clock that is wrong, and is believed once it has held for a day.
	longestGap = 7 * day
)

// clockRecord lets tidying distrust a clock that has jumped.
type clockRecord struct {
	Version int       `json:"version"`
	Seen    time.Time `json:"seen"`
	// Jumped is the time just after the last jump, and Before that just before it.
	Jumped time.Time `json:"jumped,omitzero"`
	Before time.Time `json:"before,omitzero"`
}

// readClock takes in the present time, and that of the last look, which may be zero.
func readClock(now, lastLook time.Time) clockRecord {
	dir, err := workspace.StateDir()
	if err != nil {
		return clockRecord{Seen: now}
	}
	path := filepath.Join(dir, clockFile)
	var record clockRecord
	data, _ := os.ReadFile(path) // at first there is none
	isStored := json.Unmarshal(data, &record) == nil && record.Version == clockVersion
	if isStored && now.Sub(record.Seen).Abs() < time.Hour {
		return record
	}
	if !isStored {
		record = clockRecord{Version: clockVersion, Seen: cmp.Or(lastLook, now)}
	}
	if lastLook.After(record.Seen) {
		record.see(lastLook)
	}
	record.see(now)
	data, _ = json.Marshal(record)
	_ = workspace.ReplaceFile(path, data, 0o600) // the same jump is found again
	return record
}

func (c *clockRecord) see(now time.Time) {
	if gap := now.Sub(c.Seen); gap > longestGap || gap < -time.Hour {
		c.Jumped, c.Before = now, c.Seen
	}
	c.Seen = now
}

// trusted is the latest time that can be believed.
func (c clockRecord) trusted(now time.Time) time.Time {
	if now.Sub(c.Jumped) < day && c.Before.Before(now) {
		return c.Before
	}
	return now
}
