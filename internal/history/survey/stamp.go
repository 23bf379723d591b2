package survey

import (
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"coco/internal/disk"
	"coco/internal/snapshot"
)

// stamp stands for a file's inode, size, mode and times. No program can set the
// time of change, so `cp -p` and `touch` do not hide a write. It is zero for nothing.
type stamp struct {
	sum     uint64
	inode   uint64
	changed int64
	size    int64
	mode    fs.FileMode
	// unsettled is set if the file must be read again although the sum is the same.
	unsettled bool
}

func newStamp(inode uint64, size, modified, changed int64, mode fs.FileMode) stamp {
	var sum uint64
	for _, part := range [...]uint64{inode, uint64(size), uint64(modified), uint64(changed), uint64(mode)} {
		sum = mix(sum, part)
	}
	return stamp{sum: sum | 1, inode: inode, changed: changed, size: size, mode: mode}
}

func mix(sum, part uint64) uint64 {
	sum = (sum ^ part) * 0x9e3779b97f4a7c15
	return sum ^ sum>>32
}

// time is when the file last changed. It is zero where copies and moves would carry that along.
func (s stamp) time() time.Time {
	if s.sum == 0 || !disk.HasChangeTime {
		return time.Time{}
	}
	return time.Unix(0, s.changed)
}

// asOf marks a stamp that a write after some moment might leave as it is,
// because both fall in one tick of the file system's clock.
func (s stamp) asOf(moment time.Time) stamp {
	tick := 20 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	age := time.Duration(moment.UnixNano() - s.changed)
	s.unsettled = age <= tick && age > -time.Hour // further ahead, the clock was set back
	return s
}

// stands reports whether a recorded stamp proves that nothing was written since.
func (s stamp) stands(now stamp) bool { return s.sum == now.sum && !s.unsettled }

// findings are what the disk says of a folder from the last look.
type findings struct {
	probed bool
	// relist is set if names may have come or gone.
	relist bool
	// stirred is set if any stamp is another.
	stirred bool
	// moved has the present stamps of the files whose recorded ones do not stand.
	moved map[string]stamp
}

// probe compares every stamp of the last look with the disk. It is most of the
// cost of a look, and so uses several threads.
func (s *survey) probe() {
	var folders []*folder
	var prefixes []string
	only := slices.Concat(s.Only, s.Also)
	s.last.top.each("", func(prefix string, f *folder) bool {
		if len(s.Only) == 0 || slices.ContainsFunc(only, func(path string) bool { return strings.HasPrefix(path, prefix) }) {
			folders, prefixes = append(folders, f), append(prefixes, prefix)
		}
		return true
	})
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(folders) && s.repo.Err() == nil; i = int(next.Add(1)) - 1 {
			folders[i].probe(s.abs(prefixes[i]), s.Retry)
		}
	}
	var helpers sync.WaitGroup
	for range threadsFor(len(folders)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	s.Stirred = slices.ContainsFunc(folders, func(f *folder) bool { return f.found.stirred })
}

var cores = sync.OnceValue(func() int { return runtime.GOMAXPROCS(0) })

// threadsFor is how many threads probe some folders. It leaves the scheduler one more slot than that:
// with none idle, it keeps taking the slot of a thread that is in a system call, and waking another.
func threadsFor(folders int) int {
	threads := min(cores(), 8, folders/8)
	if threads >= runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(threads + 1)
	}
	return threads
}

func (f *folder) probe(abs string, retry bool) {
	f.found = findings{}
	if f.isShut() {
		return
	}
	dir, err := openDir(abs)
	if err != nil {
		f.found.relist, f.found.stirred = true, f.closed != snapshot.Unreadable
		return
	}
	defer dir.close()
	own := dir.own()
	f.found.probed, f.found.relist, f.found.stirred = true, !f.stamp.stands(own), f.stamp.sum != own.sum
	for rows := (reader{f.rows}); rows.rest != ""; {
		name, recorded, details := rows.row()
		now := dir.stamp(name)
		if !recorded.stands(now) || (retry && isUnknown(details)) {
			f.found.note(name, now)
			f.found.stirred = f.found.stirred || recorded.sum != now.sum
		}
	}
}

func (f *findings) note(name string, now stamp) {
	if f.moved == nil {
		f.moved = map[string]stamp{}
	}
	f.moved[name] = now
	f.relist = f.relist || now.sum == 0
}

func (s *survey) abs(path string) string { return joined(s.root, path) }

func joined(root, path string) string { return filepath.Join(root, filepath.FromSlash(path)) }

// stampAt is the stamp of any file.
func stampAt(abs string) stamp {
	dir, err := openDir(filepath.Dir(abs))
	if err != nil {
		return stamp{}
	}
	defer dir.close()
	return dir.stamp(filepath.Base(abs))
}
