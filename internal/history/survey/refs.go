package survey

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"coco/internal/git"
)

// refsStamp stands for all of a repository's refs. git changes one by a rename, which shows in its folder.
// It is 0 if a change in the same tick of the disk's clock could have gone unnoticed.
func (s *survey) refsStamp() uint64 {
	common := s.repo.Workspace().CommonDir
	paths := []string{filepath.Join(common, "packed-refs"), filepath.Join(common, "reftable"), filepath.Join(common, "logs", "refs", "stash")}
	_ = fs.WalkDir(os.DirFS(common), "refs", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			paths = append(paths, filepath.Join(common, name))
		}
		return nil
	})
	return s.stampOfAll(paths...)
}

func (s *survey) stampOfAll(paths ...string) uint64 {
	var sum uint64
	for _, path := range paths {
		one := stampAt(path).asOf(s.began)
		if one.unsettled {
			return 0
		}
		sum = mix(sum, one.sum)
	}
	return sum | 1
}

// readRefs finds which branches and tags have come, moved or gone.
func (s *survey) readRefs() error {
	marks, ws := &s.Tree.Marks, s.repo.Workspace()
	marks.RefsStamp = s.refsStamp()
	marks.GitStamp = s.stampOfAll(ws.GitDir, ws.CommonDir, filepath.Join(ws.CommonDir, "objects", "pack"))
	mayHaveMoved := marks.RefsStamp == 0 || marks.RefsStamp != s.last.RefsStamp
	s.GitStirred = mayHaveMoved || marks.GitStamp == 0 || marks.GitStamp != s.last.GitStamp
	if !mayHaveMoved {
		return nil
	}
	now, err := s.repo.Tips()
	if err != nil {
		return err
	}
	var lines []byte
	for _, name := range slices.Sorted(maps.Keys(now)) {
		lines = append(lines, now[name]+" "+name+"\n"...)
	}
	if marks.Refs, err = s.Blobs.PutBytes(marks.Conventions, lines); err != nil || marks.Refs == s.last.Refs {
		return err
	}
	if earlier, isHeld := s.Blobs.Read(s.last.Refs); isHeld {
		s.Refs = refChanges(string(earlier), now)
	}
	return nil
}

func refChanges(lines string, now map[string]string) (changes []RefChange) {
	earlier := map[string]string{}
	git.AddTips(earlier, lines)
	names := slices.AppendSeq(slices.Collect(maps.Keys(earlier)), maps.Keys(now))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if earlier[name] != now[name] {
			changes = append(changes, RefChange{name, earlier[name], now[name]})
		}
	}
	return changes
}
