package watch

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// observed spells observations by letter: quick, slow, reasoned, modified,
// an untimed edit, an untimed acceptance and a declaration.
func observed(letters string) (seen []Observation) {
	for _, letter := range letters {
		seen = append(seen, map[rune]Observation{
			'q': {Seconds: new(4)},
			's': {Seconds: new(5)},
			'r': {Seconds: new(1), Reasoning: true},
			'm': {Seconds: new(1), Modified: true},
			'e': {Modified: true},
			'u': {},
			'd': {Type: typeDeclaration, Reasoning: true},
		}[letter])
	}
	return seen
}

func TestZones(t *testing.T) {
	for _, test := range []struct {
		letters           string
		facts             tally
		zone              int
		delegation, depth Level
	}{
		{"qqqq", tally{}, 0, "", ""},
		{"", tally{Kept: 50}, 0, "", ""},
		{"ddddd", tally{}, 0, "", ""},
		{"qqqqq", tally{}, 1, high, low},
		{"qqqqqqqqqm", tally{}, 1, high, low},
		{"qqqqqqqqm", tally{}, 2, moderate, low},
		{"qqqqqqmm", tally{}, 2, moderate, low},
		{"qqqqqqmm", tally{Parallel: true}, 1, high, low},
		{"qqqqqmm", tally{Parallel: true}, 2, moderate, low},
		{"qqqsss", tally{}, 2, high, adequate},
		{"uuuuu", tally{}, 2, high, adequate},
		{"rrrqq", tally{}, 2, high, high},
		{"mmmss", tally{}, 2, moderate, high},
		{"mmmms", tally{}, 3, low, high},
		{"eeeeq", tally{}, 3, low, high},
		{"eeeee", tally{Kept: 20}, 2, moderate, high},
	} {
		got := summarize(observed(test.letters), test.facts)
		if got.Zone != test.zone || got.Delegation != test.delegation || got.Depth != test.depth {
			t.Errorf("%s %+v: zone %d, %q, %q; want %d, %q, %q", test.letters, test.facts,
				got.Zone, got.Delegation, got.Depth, test.zone, test.delegation, test.depth)
		}
		words := strings.ToLower(strings.Join(got.Lines(), " "))
		if strings.Contains(words, "should") || strings.Contains(words, "consider") {
			t.Errorf("%s: the profile advises: %s", test.letters, words)
		}
	}
}

func TestNotableIsBlockingQuickAndPassed(t *testing.T) {
	seen := append(observed("qqqqqqqqqq"),
		Observation{Seconds: new(4), Blocking: true, Report: "r.md", Finding: "SE-001,SE-002"},
		Observation{Seconds: new(5), Blocking: true, Finding: "SE-003"},
		Observation{Seconds: new(1), Blocking: true, Finding: "SE-004", Modified: true},
		Observation{Blocking: true, Finding: "SE-005"},
		Observation{Seconds: new(1), Finding: "SE-006"},
	)
	want := []Notable{{"r.md", "SE-001", 4}, {"r.md", "SE-002", 4}}
	got := summarize(seen, tally{}).Notable
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnyObservationIsOneLineThatReadsBack(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		seen := Observation{
			Time: time.Unix(rapid.Int64Range(0, 4e9).Draw(t, "time"), 0).UTC(),
			Type: rapid.StringMatching(`[\w.:-]{1,64}`).Draw(t, "type"), Modified: rapid.Bool().Draw(t, "modified"),
			Seconds: rapid.Ptr(rapid.IntRange(0, 1e6), true).Draw(t, "seconds"),
			Report:  rapid.String().Draw(t, "report"), Finding: rapid.String().Draw(t, "finding"),
		}
		back, damaged := parseLog(format([]Observation{seen}))
		if damaged != 0 || len(back) != 1 || back[0].line() != seen.line() || back[0].Report != seen.Report || back[0].Finding != seen.Finding {
			t.Fatalf("%q read back as %+v", seen.line(), back)
		}
	})
}

func TestReadReply(t *testing.T) {
	for typed, want := range map[string]Reply{
		"Continue.":               {assents: true, Words: 1},
		"looks good, go ahead":    {assents: true, Words: 4},
		"keep going":              {assents: true, Words: 2},
		"No, keep it open":        {Declines: true, Words: 4},
		"yes, the key is rotated": {assents: true, Reasoned: true, Words: 5},
		"why two tables?":         {Reasoned: true, Words: 3},
	} {
		got := ReadReply(typed)
		if got != want {
			t.Errorf("%q: got %+v, want %+v", typed, got, want)
		}
	}
}
