package history

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"coco/internal/disk"
	"coco/internal/disktest"
)

func wantLapse(t *testing.T, lapses []Lapse, cause string) {
	t.Helper()
	if !slices.ContainsFunc(lapses, func(lapse Lapse) bool { return strings.Contains(lapse.Fact, cause) }) {
		t.Errorf("the lapses are %q, want one that says %q", lapses, cause)
	}
}

func TestMissedDeadlineBeforeACall(t *testing.T) {
	d := newDesk(t)
	d.run("./generate", func() { d.write("good.txt", lines("good")) })
	d.write("unseen.txt", lines("unseen"))
	outcome, end := d.begin(missed, "s1", "./wipe")
	wantLapse(t, outcome.Lapses, "could not look")
	wantLapse(t, d.open().Lapses(), "could not look")
	d.remove("unseen.txt")
	d.remove("notes.txt")
	d.hook(inTime, end)
	d.wantTold("notes.txt", "no copy of what was saved just before it")

	for range 2 { // it is not undone, so a second undo stops there again
		if undone := d.undo(Selection{}); undone.IsWhole() || undone.Anchor.Summary != "./wipe" {
			t.Errorf("undo took %q, and whole is %v", undone.Anchor.Summary, undone.IsWhole())
		}
	}
	d.wantFile("notes.txt", lines("note"))
	d.wantFile("good.txt", lines("good"))

	d.run("./generate", func() {})
	if lapses := d.open().Lapses(); len(lapses) > 0 {
		t.Errorf("after a look in time the lapses are %q", lapses)
	}
}

func TestMissedDeadlineAfterACall(t *testing.T) {
	d := newDesk(t)
	_, end := d.begin(inTime, "s1", "./wipe")
	d.remove("notes.txt")
	if outcome := d.hook(missed, end); !slices.Equal(outcome.Unfinished, []string{d.root}) {
		t.Fatalf("the hook left %q unfinished", outcome.Unfinished)
	}
	disktest.Check(t, d.archive().CatchUp(d.root))
	d.wantTold("`./wipe` discarded", "brings it back")
	if !d.undo(Selection{}).IsWhole() {
		t.Error("the undo is not whole")
	}
	d.wantFile("notes.txt", lines("note"))
}

func TestMissedDeadlineBeforeAHold(t *testing.T) {
	d := newDesk(t)
	d.write("../letters/one.txt", lines("letter"))
	_, end := d.begin(missed, "s1", "rm -r ../letters")
	d.remove("../letters")
	d.hook(inTime, end)
	if undone := d.undo(Selection{}); undone.IsWhole() {
		t.Errorf("the undo claims to be whole: %+v", undone.Rewritten)
	}
}

// A hook that is killed while it holds leaves the call's note, and a list that lacks its end.
func TestHookKilledWhileHolding(t *testing.T) {
	d := newDesk(t)
	d.write("../letters/a.txt", lines("first"))
	d.write("../letters/b.txt", lines("second"))
	_, end := d.begin(inTime, "s1", "rm -r ../letters")
	hold := d.open().folder.Path(heldDir + "/" + keyOf("s1", end.Calls[0]))
	list, err := os.ReadFile(filepath.Join(hold, "list"))
	disktest.Check(t, err)
	entries := slices.Collect(strings.Lines(string(list)))
	disktest.Write(t, filepath.Join(hold, "list"), entries[0]+entries[1]+entries[2][:20])
	disktest.Write(t, filepath.Join(hold, "unfinished"), entries[0])
	d.remove("../letters")
	d.hook(inTime, end)

	d.wantTold("a.txt", "no time to hold all of")
	if d.undo(Selection{}).IsWhole() {
		t.Error("the undo claims to be whole")
	}
	d.wantFile("../letters/a.txt", lines("first"))
}

func TestALookDuringACallTakesWhatOnlyItsHoldHas(t *testing.T) {
	d := newDesk(t)
	long := strings.Repeat(lines("entry"), 200) // a look does not store such a log
	d.write("run.log", long)
	d.prompt()
	_, end := d.begin(inTime, "s1", "rm run.log")
	d.remove("run.log")
	disktest.Check(t, d.archive().CatchUp(d.root))
	d.hook(inTime, end)
	d.undo(Selection{})
	d.wantFile("run.log", long)
}

func TestALargeHoldIsDeletedOutsideTheHook(t *testing.T) {
	d := newDesk(t)
	for number := range 1200 {
		d.write(fmt.Sprintf("../letters/%d.txt", number), "dear")
	}
	_, end := d.begin(inTime, "s1", "rm -r ../letters")
	d.remove("../letters/7.txt")
	outcome := d.hook(inTime, end)
	if h := d.open(); len(h.openCalls()) > 0 || !h.hasSpentHolds() || len(outcome.Unfinished) == 0 {
		t.Fatalf("the hook has not left its hold to a catch-up: %+v", outcome)
	}
	disktest.Check(t, d.archive().CatchUp(d.root))
	if d.open().hasSpentHolds() {
		t.Error("the catch-up has left the hold")
	}
	if undone := d.undo(Selection{}); !undone.IsWhole() {
		t.Errorf("the undo is not whole: %+v", undone.Rewritten)
	}
	d.wantFile("../letters/7.txt", "dear")
}

// patience is a deadline for a hook that can only wait.
type patience struct{ ctx context.Context }

func (patience) Extend()                    {}
func (p patience) Context() context.Context { return p.ctx }

func TestBusyLock(t *testing.T) {
	d := newDesk(t)
	unlock, err := d.open().lock()
	disktest.Check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	outcome, end := d.begin(patience{ctx}, "s1", "./wipe")
	unlock()
	wantLapse(t, outcome.Lapses, "another coco process")

	d.remove("notes.txt")
	d.hook(inTime, end)
	d.wantTold("notes.txt", "another coco process")
	d.undo(Selection{})
	d.wantFile("notes.txt", lines("note"))
}

func TestLooksAreSparedForAMinuteAfterThreeMisses(t *testing.T) {
	d := newDesk(t)
	for range maxLate {
		_, end := d.begin(missed, "s1", "./script")
		d.hook(inTime, end)
	}
	late := d.open().folder.Path(lateFile)
	disktest.Check(t, os.Chtimes(late, time.Time{}, time.Now().Add(time.Hour)))
	outcome, _ := d.begin(inTime, "s1", "./script")
	wantLapse(t, outcome.Lapses, "could not look")

	d.ahead = time.Hour + retryAfter
	if outcome, _ = d.begin(inTime, "s1", "./script"); len(outcome.Lapses) > 0 {
		t.Errorf("a minute later the lapses are %q", outcome.Lapses)
	}
}

func TestAnotherAgentsCallCountsAsRunningForAMinute(t *testing.T) {
	for ago, isUnsure := range map[time.Duration]bool{-time.Hour: true, runningFor: false} {
		d := newDesk(t)
		d.ahead = -ago
		d.begin(inTime, "s2", "./theirs")
		d.ahead = 0
		d.run("./mine", func() { d.write("new.txt", lines("new")) })
		if undone := d.undo(Selection{Session: "s1"}); (len(undone.Unsure) > 0) != isUnsure {
			t.Errorf("after %v undo left %q as unsure", ago, undone.Unsure)
		}
	}
}

func TestTidyingWaitsOutAJumpOfTheClock(t *testing.T) {
	d := newDesk(t)
	d.run("./generate", func() { d.write("one.txt", lines("one")) })
	first := d.project().Home.LastID()
	isKeptAfter := func(gap time.Duration) bool {
		d.now = d.now.Add(gap)
		d.prompt()
		d.run("./generate", func() { d.write("later.txt", d.now.String()) })
		disktest.Check(t, d.archive().CatchUp(d.root))
		_, err := d.project().Step(first)
		return err == nil
	}
	if !isKeptAfter(400 * day) {
		t.Fatal("the step went as soon as the clock had jumped")
	}
	if isKeptAfter(2 * day) {
		t.Error("the step stays, although the clock has held for two days")
	}
}

func TestRestoreKeepsWhatANarrowLookPassedOver(t *testing.T) {
	d := newDesk(t)
	if !disk.HasChangeTime {
		t.Skip("this system does not say when a file was changed")
	}
	d.write("drafts/mine.txt", lines("mine"))
	d.run("echo new >new.txt", func() { d.write("new.txt", "new\n") })
	steps, err := d.project().Steps(Selection{Paths: Names{"new.txt"}}, 1)
	disktest.Check(t, err)
	id := steps[0].ID
	rewind, err := d.project().RewindTo(id, true, nil)
	disktest.Check(t, err)
	_, err = rewind.Restore("coco restore "+id, nil, false)
	disktest.Check(t, err)
	d.wantFile("new.txt", "")
	d.wantFile("drafts/mine.txt", lines("mine"))
}

func TestUndoInAReadOnlyFolder(t *testing.T) {
	d := newDesk(t)
	d.write("fixed/a.txt", lines("first"))
	disktest.Check(t, os.Chmod(d.path("fixed"), 0o555))
	t.Cleanup(func() { _ = os.Chmod(d.path("fixed"), 0o755) })
	d.prompt()
	d.run("echo x >fixed/a.txt", func() { d.write("fixed/a.txt", "x\n") })
	was, err := os.Stat(d.path("fixed/a.txt"))
	disktest.Check(t, err)
	d.undo(Selection{})
	d.wantFile("fixed/a.txt", lines("first"))
	if now, _ := os.Stat(d.path("fixed/a.txt")); !os.SameFile(was, now) {
		t.Error("the file was replaced, which only root may do there")
	}
}
