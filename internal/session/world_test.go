package session

import "time"

// nowhere is a World with no disk, in which every path is its own name.
type nowhere struct{}

func (nowhere) Now() time.Time                  { return time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC) }
func (nowhere) Root() string                    { return "" }
func (nowhere) Name(path string) (string, bool) { return path, true }
func (nowhere) Disk() Disk                      { return nil }
