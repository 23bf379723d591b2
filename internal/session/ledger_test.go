package session

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
	"time"

	"coco/internal/agent"
)

// scriptedDisk is a World whose files and clock a test moves by hand.
type scriptedDisk struct {
	nowhere
	record  *Record
	clock   time.Time
	content map[string]string
	states  map[string]FileState
}

func newScriptedDisk() *scriptedDisk {
	return &scriptedDisk{record: new(Record), clock: nowhere{}.Now(), content: map[string]string{}, states: map[string]FileState{}}
}

func (d *scriptedDisk) Disk() Disk                         { return d }
func (d *scriptedDisk) Stat(name string) FileState         { return d.states[name] }
func (d *scriptedDisk) Verdict(string) (bool, bool)        { return false, false }
func (d *scriptedDisk) Changed(named []string) []string    { return named }
func (d *scriptedDisk) Clock() time.Time                   { return d.clock }
func (*scriptedDisk) GitMark() string                      { return "" }
func (*scriptedDisk) GitMovedFiles(string) bool            { return false }
func (*scriptedDisk) LastCommit() Commit                   { return Commit{} }
func (*scriptedDisk) EditedByAnother(*Record, string) bool { return false }
func (d *scriptedDisk) Sum(name string, _ FileState) uint32 {
	return crc32.ChecksumIEEE([]byte(d.content[name]))
}

// put writes a file, and then lets so much time pass.
func (d *scriptedDisk) put(name, content string, then time.Duration) {
	d.content[name] = content
	d.states[name] = FileState{Stamp: uint32(d.clock.UnixMilli())*2 + 1, Size: int64(len(content)), Modified: d.clock, Changed: d.clock}
	d.clock = d.clock.Add(then)
}

// send stores the Record and reads it back around the event, as a hook does.
func (d *scriptedDisk) send(t *testing.T, event agent.Event) []Change {
	changes := d.record.Apply(event, d).Changes
	body, err := d.record.encode()
	if err == nil {
		d.record, err = decode(body)
	}
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func ended(call agent.Call) agent.Event {
	call.Outcome = agent.Succeeded
	return agent.Event{Kind: agent.AfterTool, Calls: []agent.Call{call}}
}

func (d *scriptedDisk) read(t *testing.T, content string, names ...string) {
	for _, name := range names {
		d.put(name, content, time.Minute)
		d.send(t, ended(agent.Call{Kind: agent.Read, Paths: []string{name}}))
	}
}

func numbered(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("%d.go", i))
	}
	return names
}

func TestWhoChangedAFileAMinuteAgo(t *testing.T) {
	command := func(line string, took time.Duration) agent.Event {
		return ended(agent.Call{Kind: agent.Shell, Command: line, Duration: took})
	}
	changedAt := nowhere{}.Now().Add(time.Minute)
	for name, test := range map[string]struct {
		event agent.Event
		want  Author
	}{
		"a command that ran that long":       {command("make fmt", 2*time.Minute), ByAgent},
		"a command of no known length":       {command("make fmt", 0), ByAgent},
		"a command that began later":         {command("make fmt", time.Second), ByPerson},
		"a command that only looks":          {command("git status", time.Hour), ByPerson},
		"a test, which writes no source":     {command("go test ./...", time.Hour), ByPerson},
		"an interrupt":                       {agent.Event{Kind: agent.Interrupt}, ByAgent},
		"an interrupt from before the write": {agent.Event{Kind: agent.Interrupt, Time: changedAt.Add(-30 * time.Second)}, ByPerson},
		"the end of a background task":       {agent.Event{Kind: agent.Prompt, Machine: true}, ByUnknown},
	} {
		d := newScriptedDisk()
		d.read(t, "before", "a.go")
		d.put("a.go", "after", time.Minute)
		if got := d.send(t, test.event); !slices.Equal(got, []Change{{Name: "a.go", By: test.want}}) {
			t.Errorf("%s: got %v, want %s", name, got, test.want)
		}
	}
}

func TestABranchSwitchIsFoundAtTheNextEvent(t *testing.T) {
	d, names := newScriptedDisk(), numbered(200)
	d.read(t, "main", names...)
	d.put(names[0], "other", time.Minute)
	d.put(names[100], "other", time.Minute)
	d.record.Ledger().Suspect([]string{names[0], names[100], names[1], "unread.go"})
	d.send(t, ended(agent.Call{Kind: agent.Shell, Command: "ls"}))
	if stale := d.record.Ledger().Stale(); len(stale) != 2 {
		t.Errorf("got %v, want the two files that differ", stale)
	}
}

func TestEditsPastTheHashingBudgetStayTheAgents(t *testing.T) {
	d, names := newScriptedDisk(), numbered(30)
	d.read(t, strings.Repeat("a", 1<<20), names...)
	for _, name := range names {
		d.put(name, strings.Repeat("b", 1<<20), time.Second)
	}
	d.send(t, ended(agent.Call{Kind: agent.Shell, Command: "make generate"}))
	d.send(t, agent.Event{Kind: agent.Prompt, Prompt: "Go on"})
	if ledger := d.record.Ledger(); len(ledger.Stale()) > 0 || len(ledger.Edited()) != len(names) {
		t.Errorf("stale %v, edited %v", ledger.Stale(), ledger.Edited())
	}
}

func TestAChangeThatKeepsSizeAndTimesIsSeen(t *testing.T) {
	d := newScriptedDisk()
	d.put("a.go", "one", time.Millisecond)
	d.send(t, ended(agent.Call{Kind: agent.Read, Paths: []string{"a.go"}}))
	d.content["a.go"] = "two"
	if got := d.send(t, ended(agent.Call{})); len(got) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestTheTableKeepsAnyNameAndDropsTheOldest(t *testing.T) {
	var table, again fileTable
	for i := range 2 * maxFiles {
		table.use(-1, File{Name: fmt.Sprintf("%0200d", i)})
	}
	names := []string{"tab\there", "line\nbreak", `"quoted"`, "bad\xffbyte", "{brace}.go"}
	for _, name := range names {
		table.use(-1, File{name, 1<<32 - 1, 7, 300, true, -1 << 41})
	}
	line := table.line()
	again.parse(line)
	for _, name := range names {
		if at := again.find(name); at < 0 || again.get(at) != (File{name, 1<<32 - 1, 7, 300, true, -1 << 41}) {
			t.Errorf("%q did not come back", name)
		}
	}
	if len(line) > maxTableBytes || slices.Contains(line, '\n') || again.find(fmt.Sprintf("%0200d", 0)) >= 0 {
		t.Errorf("the table takes %d bytes, or kept its oldest file", len(line))
	}
}

// The lines are as the release with format 1 stored them.
func TestFormat1CallsAndFilesOpenWhole(t *testing.T) {
	record, err := decode([]byte(`{"id":"old","turns":3,"calls":2,"edits":1}
hatch.trail 1	2	0	0	2	1	0	0	0	0	0	1	b452953b	b452953b	a4bafb2a	1	1	go test	FAIL TestQuoting	1	2a	1	0	a.go	0	0	0
hatch.files 1	010000020000000b0000002aa.go	060000010000000d00000007"tab\there"
work {"closed":["Quote fields"],"edited":["a.go"]}
`))
	if err != nil {
		t.Fatal(err)
	}
	ledger := record.Ledger()
	got := fmt.Sprint(record.RecentCalls(), record.Delegations(), ledger.Versions(), ledger.Written(), ledger.Stale(), ledger.Edited(), record.Work().Closed)
	want := fmt.Sprint([]Call{{Key: 0xb452953b, Target: 0xb452953b, Result: 0xa4bafb2a, Failed: true, Label: "go test", Line: "FAIL TestQuoting", Reply: 1, Turn: 3, Revision: 1}},
		Delegations{2, 1}, []Version{{"a.go", 42, 1}}, []File{{Name: "a.go", Stamp: 11, Sum: 42, ReadTurn: 2, Written: true}},
		[]StaleFile{{Name: "tab\there", By: ByUnknown, Told: true}}, []string{"a.go"}, []string{"Quote fields"})
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
