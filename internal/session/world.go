package session

import "time"

// World is what the Record may ask of the place where its session runs.
type World interface {
	Now() time.Time
	// Root is the top of the work tree, or the session's folder where there is none.
	Root() string
	// Name turns an absolute path into a name below Root, if it has one.
	Name(path string) (name string, inside bool)
	// Disk is nil for a transcript, whose files are no longer as they were.
	Disk() Disk
}

// Disk is the files below a World's root, as they are now.
type Disk interface {
	Stat(name string) FileState
	// Sum stands for a file's content. It is 0 for a missing or unreadable one.
	Sum(name string, state FileState) uint32
	// Changed names the files that changed since the work tree was last looked at,
	// given those that the commands since then plainly write.
	Changed(named []string) []string
	// Verdict is the history's word on whether a change that this event finds is the agent's.
	Verdict(name string) (isAgents, isKnown bool)
	// Clock is the real time of the event, by which files' times go.
	Clock() time.Time
	// GitMark stands for where HEAD has been so far.
	GitMark() string
	// GitMovedFiles reports whether git may have rewritten files since a mark.
	GitMovedFiles(mark string) bool
	// LastCommit is the commit at HEAD; its ID is "" if git cannot tell.
	LastCommit() Commit
	// EditedByAnother reports whether a session other than this one has edited a file meanwhile.
	EditedByAnother(record *Record, name string) bool
}

// FileState is a file as the disk has it. The zero FileState is a missing file.
type FileState struct {
	Stamp    uint32 // of its size and times
	Size     int64
	Modified time.Time
	// Changed is the inode's time, which mv and cp -p cannot carry over from elsewhere.
	Changed time.Time
}

// Exists reports whether there is such a file.
func (s FileState) Exists() bool { return s.Stamp != 0 }
