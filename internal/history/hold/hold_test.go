package hold

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"coco/internal/disk"
	"coco/internal/disktest"
	"coco/internal/git"
	"coco/internal/history/store"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// trial is a folder of files that a call names, and the hold on it.
type trial struct {
	Options
	t         *testing.T
	work, dir string
	blobs     *store.Store
}

// newTrial makes files that hold their own names.
func newTrial(t *testing.T, names ...string) *trial {
	home := disktest.Home(t)
	r := &trial{t: t, work: filepath.Join(home, "work"), dir: filepath.Join(home, "held"), blobs: store.Open(home)}
	never := func(string) bool { return false }
	r.Options = Options{Skips: never, Includes: never, Excludes: func(string, bool) bool { return false }, Room: 1 << 20, MaxFileBytes: 1 << 20}
	for _, name := range names {
		disktest.Write(t, r.path(name), name)
	}
	return r
}

func numbered(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("%03d", i))
	}
	return names
}

func (r *trial) path(name string) string { return filepath.Join(r.work, name) }

func (r *trial) take(ctx context.Context, target Target) {
	r.t.Helper()
	target.Path = r.work
	_, err := Take(ctx, r.dir, []Target{target}, r.Options)
	disktest.Check(r.t, err)
}

// settle gives for each changed file its bytes before the call, or why they are not held.
func (r *trial) settle() (map[string]string, Outcome) {
	r.t.Helper()
	outcome, err := Settle(r.t.Context(), r.dir, r.blobs, git.Conventions{}, true)
	disktest.Check(r.t, err)
	before := map[string]string{}
	for _, change := range outcome.Files {
		name, _ := filepath.Rel(r.work, string(change.Path))
		data, _ := r.blobs.Read(change.Before.ID)
		before[filepath.ToSlash(name)] = string(data) + string(change.Before.LeftOut)
	}
	return before, outcome
}

func (r *trial) removeAndSettle() map[string]string {
	r.t.Helper()
	disktest.Check(r.t, os.RemoveAll(r.work))
	before, _ := r.settle()
	return before
}

func TestOnlyWhatChangedIsStored(t *testing.T) {
	r := newTrial(t, "kept", "written", "in/removed")
	r.take(t.Context(), Target{Manner: Copied})
	disktest.Write(t, r.path("written"), "something else")
	disktest.Check(t, os.RemoveAll(r.path("in")))
	before, outcome := r.settle()
	if fmt.Sprint(before) != "map[in/removed:in/removed written:written]" || len(outcome.Folders) != 1 || len(outcome.Unlisted) > 0 {
		t.Errorf("the hold gave %v, the folders %v, and as unlisted %v", before, outcome.Folders, outcome.Unlisted)
	}
}

func TestLinksHoldWhatIsRemovedAndLetGoOfTheRest(t *testing.T) {
	r := newTrial(t, "removed", "survives")
	r.Room = 0
	r.take(t.Context(), Target{Manner: Linked})
	disktest.Check(t, os.Remove(r.path("removed")))
	before, _ := r.settle()
	info, err := os.Lstat(r.path("survives"))
	disktest.Check(t, err)
	if fmt.Sprint(before) != "map[removed:removed]" || disk.FactsOf(info).Links > 1 {
		t.Errorf("the hold gave %v, and left %d links", before, disk.FactsOf(info).Links)
	}
}

func TestKeysAndDocumentsComeFirst(t *testing.T) {
	r := newTrial(t, "Downloads/a", "code/a", "Documents/a", ".ssh/a")
	var order []string
	r.Excludes = func(path string, isFolder bool) bool {
		if !isFolder {
			order = append(order, filepath.Base(filepath.Dir(path)))
		}
		return false
	}
	r.take(t.Context(), Target{Manner: Linked})
	if want := []string{".ssh", "Documents", "code", "Downloads"}; !slices.Equal(order, want) {
		t.Errorf("the order was %q, want %q", order, want)
	}
}

func TestWhatIsNotHeldIsNamed(t *testing.T) {
	r := newTrial(t, "a", "b is long", "c", "d", "e/f")
	ctx, timeIsUp := context.WithCancel(t.Context())
	defer timeIsUp()
	r.MaxFileBytes = 3
	r.Excludes = func(path string, _ bool) bool {
		if path == r.path("c") {
			timeIsUp()
		}
		return path == r.path("c")
	}
	r.take(ctx, Target{Manner: Linked})
	want := map[string]snapshot.LeftOut{"a": "a", "b is long": survey.TooLarge, "c": survey.Excluded, "d": NoTime, "e": NoTime}
	if got := r.removeAndSettle(); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the hold gave %v, want %v", got, want)
	}
}

func TestGlanceShowsThatItMissedSome(t *testing.T) {
	r := newTrial(t, numbered(maxGlancedFiles+1)...)
	r.take(t.Context(), Target{Manner: Glanced})
	if got := r.removeAndSettle(); got["000"] != "000" || got[fmt.Sprint(maxGlancedFiles)] != string(PastGlance) {
		t.Errorf("the glance gave %v", got)
	}
}

func TestGlanceTellsOfChangesToWhatItDidNotCopy(t *testing.T) {
	r := newTrial(t, append(numbered(maxGlancedFiles+1), "later/gone", "later/kept")...)
	r.take(t.Context(), Target{Manner: Glanced})
	last := fmt.Sprint(maxGlancedFiles)
	disktest.Write(t, r.path(last), "")
	disktest.Check(t, os.Remove(r.path("later/gone")))
	want := map[string]snapshot.LeftOut{last: PastGlance, "later/gone": PastGlance}
	if got, outcome := r.settle(); fmt.Sprint(got) != fmt.Sprint(want) || len(outcome.Unlisted) > 0 {
		t.Errorf("the glance gave %v, and as unlisted %v", got, outcome.Unlisted)
	}
}

func TestGlanceNamesAFolderThatItDidNotListWhole(t *testing.T) {
	r := newTrial(t, numbered(maxGlancedNames+1)...)
	r.take(t.Context(), Target{Manner: Glanced})
	if got, outcome := r.settle(); len(got)+len(outcome.Unlisted) > 0 {
		t.Errorf("with nothing changed, the glance gave %v, and as unlisted %v", got, outcome.Unlisted)
	}
	disktest.Write(t, r.path("000"), "")
	if _, outcome := r.settle(); !slices.Equal(outcome.Unlisted, []snapshot.Path{snapshot.Path(r.work)}) {
		t.Errorf("unlisted are %q, want the target", outcome.Unlisted)
	}
}

func TestMoveIsNoLoss(t *testing.T) {
	r := newTrial(t, "a")
	to := r.work + "-moved"
	r.take(t.Context(), Target{Manner: Linked, To: to})
	if info, _ := os.Lstat(r.work); disk.FactsOf(info).Inode == 0 {
		t.Skip("this system does not say what a file is")
	}
	disktest.Check(t, os.Rename(r.work, to))
	if before, outcome := r.settle(); len(before) > 0 || len(outcome.Moves) != 1 || len(Gone(r.dir, 3)) > 0 {
		t.Errorf("the hold gave %v, and the moves %v", before, outcome.Moves)
	}
}

func TestHoldThatIsCutOffSaysSo(t *testing.T) {
	r := newTrial(t, "a", "b")
	r.Excludes = func(path string, _ bool) bool {
		if strings.HasSuffix(path, "b") {
			disktest.Check(t, os.CopyFS(r.dir+"-killed", os.DirFS(r.dir)))
		}
		return false
	}
	r.take(t.Context(), Target{Manner: Linked})
	r.dir += "-killed"
	disktest.Check(t, os.RemoveAll(r.work))
	if _, outcome := r.settle(); !slices.Equal(outcome.Unlisted, []snapshot.Path{snapshot.Path(r.work)}) {
		t.Errorf("unlisted are %q, want the target", outcome.Unlisted)
	}
}
