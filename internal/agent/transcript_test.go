package agent_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/agent/claude"
	"coco/internal/agent/rawjson"
	"coco/internal/agent/registry"
)

func TestCatchUpReadsWhatIsNew(t *testing.T) {
	one, two, three := usageRow(1, 0), usageRow(2, 0), usageRow(3, 0)
	const (
		subAgent  = `{"type":"assistant","isSidechain":true,"message":{"usage":{"input_tokens":9}}}` + "\n"
		synthetic = `{"type":"assistant","message":{"model":"<synthetic>","usage":{"input_tokens":9}}}` + "\n"
		quoted    = `{"type":"user","toolUseResult":{"type":"assistant","subtype":"compact_boundary","usage":{"input_tokens":9}}}` + "\n"
	)
	for _, test := range []struct {
		name, before, after, want string
		replaced                  bool
	}{
		{"first look", "", one + boundaryRow + two + three, "3", false},
		{"first look, just compacted", "", one + boundaryRow, "|", false},
		{"nothing new", one, one, "", false},
		{"grown", one, one + two + boundaryRow + three, "2 | 3", false},
		{"half written", one, one + two + three[:40], "2", false},
		{"finished since", one + two[:40], one + two, "2", false},
		{"no final line break", one, one + strings.TrimSpace(two), "2", false},
		{"line break since", strings.TrimSpace(one), one + two, "2", false},
		{"torn in the middle", one, one + two[:40] + "\n" + three, "3", false},
		{"cut short", one + two, one, "1", true},
		{"emptied", one, "", "", true},
		{"replaced by as many bytes", one, two, "2", true},
		{"replaced by more", one, two + three, "3", true},
		{"rows that are no reading", one, one + two + subAgent + synthetic + quoted + usageRow(0, 0) + usageRow(-5, 0) + "\x00\xff\n\n", "2", false},
		{"rows across chunks", one, one + usageRow(2, agent.ChunkSize-1) + usageRow(3, agent.ChunkSize) + usageRow(4, 3*agent.ChunkSize+1), "2 3 4", false},
	} {
		session := follow(t, "claude", test.before)
		if test.before == "" {
			session.position = agent.Position{}
		}
		write(t, session.path, test.after)
		events := session.take(agent.Event{})
		same(t, test.name, readings(events), test.want)
		same(t, test.name+" is replaced", len(events) > 0 && events[0].Rewound, test.replaced)
	}
}

func TestCatchUpWithoutAFile(t *testing.T) {
	position := agent.Position{Transcript: filepath.Join(t.TempDir(), "none"), Cursor: agent.Cursor{Offset: 7, Check: 1}}
	must(agent.CatchUp(claude.Adapter{}, &position, agent.Event{}))
	same(t, "the cursor of a missing file", position.Cursor, agent.Cursor{Offset: 7, Check: 1})
	events, err := agent.CatchUp(claude.Adapter{}, &position, agent.Event{Kind: agent.TurnEnd, Transcript: t.TempDir()})
	if len(events) != 1 || err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a folder gave %+v, %v", events, err)
	}
}

// countingAdapter counts the lines that it is shown.
type countingAdapter struct {
	claude.Adapter
	lines *int
}

func (c countingAdapter) Read(line rawjson.Fields) agent.Row {
	*c.lines++
	return c.Adapter.Read(line)
}

func TestCatchUpDoesNotReadThePast(t *testing.T) {
	const size = 1 << 10
	session := follow(t, "claude", usageRow(1, 0)).grow(strings.Repeat(usageRow(2, size), 3*agent.CatchUpBudget/size))
	for most, from := range map[int]agent.Position{1: {}, agent.CatchUpBudget/size + 2: session.position} {
		lines := 0
		same(t, "the reading", readings(must(agent.CatchUp(countingAdapter{lines: &lines}, &from, agent.Event{Transcript: session.path}))), "2")
		if lines > most {
			t.Errorf("read %d lines, want at most %d", lines, most)
		}
	}
}

func TestLongestLine(t *testing.T) {
	if testing.Short() {
		t.Skip("writes 128 MiB")
	}
	for size, want := range map[int]struct {
		tail, stream string
		skipped      int
	}{agent.MaxLine: {"2", "1 2", 0}, agent.MaxLine + 1: {"1", "1", 1}} {
		content := usageRow(1, 0) + usageRow(2, size)
		path := scratchFile(t, content)
		for _, end := range []int{len(content), len(content) - 1} { // with and without its line break
			if err := os.Truncate(path, int64(end)); err != nil {
				t.Fatal(err)
			}
			same(t, "the tail", readings(must(agent.CatchUp(claude.Adapter{}, new(agent.Position), agent.Event{Transcript: path}))), want.tail)
			events, streamed := replay(t, content[:end])
			same(t, "the stream", readings(events), want.stream)
			same(t, "lines skipped", streamed.Skipped, want.skipped)
		}
	}
}

func TestReplayTellsBadFilesApart(t *testing.T) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	must(io.WriteString(writer, "{}\n"+usageRow(1, 0)+usageRow(2, 3<<20)+usageRow(3, 0)[:40]))
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	events, _ := replay(t, zipped.String())
	same(t, "gzipped, with a torn end", readings(events), "1 2")
	if _, err := registry.Replay(bytes.NewReader(zipped.Bytes()[:zipped.Len()/2]), func(agent.Adapter, agent.Event) {}); err == nil {
		t.Error("half a gzip file gave no error")
	}
	row, known := usageRow(1, 0), claude.Adapter{}
	for content, want := range map[string]agent.Streamed{
		"": {Empty: true}, "\ufeff\r\n\n": {Empty: true}, "{}\n": {Unknown: 1},
		"# Notes\n": {Foreign: true, Damaged: 1}, "{\n}\n": {Foreign: true, Damaged: 2},
		row[:30]:                         {Cut: true},
		row + row[:30]:                   {Adapter: known, Cut: true},
		row[:30] + "\n" + row:            {Adapter: known, Damaged: 1},
		row + `{"type":"next-year"}`:     {Adapter: known, Unknown: 1},
		`{"isSidechain":true,` + row[1:]: {Adapter: known, SubAgent: true},
	} {
		_, streamed := replay(t, content)
		same(t, content, streamed, want)
	}
}

func TestReplayKeepsTheOrderOfALongFile(t *testing.T) {
	var content strings.Builder
	const requests = 20_000
	for tokens := 1; tokens <= requests; tokens++ {
		padding := tokens % 700
		if tokens%5000 == 0 {
			padding = 2 * agent.AheadBytes
		}
		content.WriteString(usageRow(tokens, padding))
	}
	events, _ := replay(t, content.String())
	same(t, "readings after the start", len(events[1:]), requests)
	for i, row := range events[1:] {
		if row.Usage.Tokens != i+1 {
			t.Fatalf("row %d has %d tokens", i+1, row.Usage.Tokens)
		}
	}
}

func TestRunesCountsCharacters(t *testing.T) {
	sample := []rune("plain text, größer, 日本語のテキスト and 🙂🙂🙂 at the end")
	for from := range sample {
		for to := from; to <= len(sample); to++ {
			same(t, string(sample[from:to]), rawjson.Runes(string(sample[from:to])), to-from)
		}
	}
}

// Codex writes a count with no input and a wild total on both sides of a compaction.
func TestCodexCountsWithoutInputAreNoReading(t *testing.T) {
	row := func(info string) string {
		return `{"type":"event_msg","payload":{"type":"token_count","info":` + info + "}}\n"
	}
	empty := row(`{"last_token_usage":{"input_tokens":0,"total_tokens":940499},"model_context_window":258400}`)
	full := row(`{"total_token_usage":{"input_tokens":22000000},"last_token_usage":{"input_tokens":100000,"cached_input_tokens":90000}}`)
	events, _ := replay(t, row("null")+full+empty+`{"type":"compacted"}`+"\n"+`{"type":"event_msg","payload":{"type":"context_compacted"}}`+"\n"+empty)
	same(t, "the readings", readings(events), "100000 |")
}

func TestRecentCalls(t *testing.T) {
	for name, want := range map[string]string{
		"codex/transcript":   "read succeeded ./a.txt `cat a.txt`; edit succeeded ./b.txt; edit succeeded ./a.txt",
		"codex/script":       "read succeeded ./a.txt `cat a.txt`; shell failed `echo oops >&2; exit 3`",
		"codex/declined":     "shell succeeded `touch one`; shell refused `touch two` by-person",
		"gemini/declined":    "shell succeeded `touch one`; shell refused `touch two` by-person; edit succeeded c.txt",
		"copilot/declined":   "shell succeeded `touch one`; shell refused `touch two` by-person",
		"copilot/transcript": "shell failed `env > env.shell; echo oops; exit 3`; read succeeded ./README.md; edit failed ./README.md; delegate succeeded; edit succeeded ./b.txt",
	} {
		adapter := must(registry.Named(filepath.Dir(name)))
		same(t, name, sketch(must(agent.RecentCalls(adapter, "testdata/"+name+".jsonl", 1<<20))...), want)
	}
}
