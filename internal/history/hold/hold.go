// Package hold keeps the files that a call names from just before it until it is over.
//
// Take makes a clone of each where the disk has them. Otherwise it copies, or for
// much that is only to be unlinked, makes hard links. Settle then finds which of
// them the call changed, hands those to a store, and lets go of the rest.
//
// A hold is a folder, with a numbered file for each that it keeps, and a list.
package hold

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"coco/internal/disk"
	"coco/internal/snapshot"
)

const (
	listFile = "list"
	// unfinishedFile lists the targets, as entries, until the list is whole. A hook that is killed leaves it.
	unfinishedFile = "unfinished"
)

// Manner is how a path is held, which follows from what the call may do to it.
type Manner int

// The manners, each overruling those before it.
const (
	// Glanced is for a path that is merely passed to an unknown program. It gets a little, and only copies.
	Glanced Manner = iota
	// Linked is for one that is only unlinked or renamed.
	Linked
	// Copied is for one that may be written in place, which a link would not outlast.
	Copied
)

// Target is a file, or a folder with all in it.
type Target struct {
	Path   string // absolute, with no symlink above it
	Manner Manner
	// FollowsLinks takes in what the symlinks below it lead to.
	FollowsLinks bool
	// To is where the call moves it, if that is a place which nothing else watches.
	To string
}

// The reasons for not holding something, beside those of packages snapshot and survey.
const (
	NoTime     snapshot.LeftOut = "could not be reached in the time before the command"
	PastGlance snapshot.LeftOut = "was past the limit for a temporary folder, a cache, or a path that is merely passed to a program"
	Rewritten  snapshot.LeftOut = "was written in place before it was removed"
)

// entry is a path as it was before the call.
type entry struct {
	Path     snapshot.Path `json:"p"`
	Mode     fs.FileMode   `json:"m"`
	Size     int64         `json:"s,omitempty"`
	Modified int64         `json:"t,omitempty"`
	Inode    uint64        `json:"i,omitempty"`
	// Number names the file that keeps its bytes. IsLink is set if that is a hard link.
	Number int  `json:"n,omitempty"`
	IsLink bool `json:"l,omitempty"`
	// LeftOut is why it is not kept, or for a folder, why what is in it is not listed.
	LeftOut snapshot.LeftOut `json:"x,omitempty"`
	To      snapshot.Path    `json:"to,omitempty"`
	Glanced bool             `json:"g,omitempty"`
	// IsPartial marks a folder's second entry, which says that a glance did not list all in it.
	IsPartial bool `json:"partial,omitempty"`
}

func entryOf(path string, info fs.FileInfo) entry {
	return entry{Path: snapshot.Path(path), Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime().UnixNano(), Inode: disk.FactsOf(info).Inode}
}

// hasContentOf reports whether a file has not been written since. Its time of change cannot say, as a link moves that.
func (e entry) hasContentOf(info fs.FileInfo) bool {
	return e.Size == info.Size() && e.Modified == info.ModTime().UnixNano()
}

// IsLarge reports whether a hold has more than about a thousand files.
func IsLarge(dir string) bool {
	const largeListBytes = 100 << 10
	list, err := os.Stat(filepath.Join(dir, listFile))
	return err == nil && list.Size() > largeListBytes
}

// shelfFiles is how many kept files share a folder. A disk searches a large folder anew for each name that is added.
const shelfFiles = 64

func keptFile(dir string, number int) string {
	if shelf := number / shelfFiles; shelf > 0 {
		dir = filepath.Join(dir, "shelf"+strconv.Itoa(shelf))
	}
	return filepath.Join(dir, strconv.Itoa(number))
}

// eachEntry reads one of a hold's lists. One that a kill cut short is good as far as it goes.
func eachEntry(dir, list string, visit func(entry) error) error {
	file, err := os.Open(filepath.Join(dir, list))
	if err != nil {
		return err
	}
	defer file.Close()
	for lines := json.NewDecoder(bufio.NewReader(file)); ; {
		var next entry
		err := lines.Decode(&next)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		}
		if err == nil {
			err = visit(next)
		}
		if err != nil {
			return err
		}
	}
}
