package recall

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// search offers the texts as the agent's words, and returns the passages.
func search(query string, texts ...string) (passages []string) {
	list := newShortlist(termsOf(strings.Fields(query)))
	for _, words := range texts {
		list.offer(message{source: new(source), who: Agent, text: words})
	}
	for _, match := range list.matches(UsualLimit) {
		passages = append(passages, match.Text)
	}
	return passages
}

func TestWhatAWordFinds(t *testing.T) {
	for _, test := range []struct {
		query, text string
		want        bool
	}{
		{"migrations", "It migrated.", true},
		{"gauge", "func readTideGauge()", true},
		{"port", "MAX_PORT=1", true},
		{"port", "the report", false},
		{"741", "port 7412", false},
		{"api", "apiary", false},
		{"src/tide.go", "in tide.go", true},
		{"what is the berth", "what is the time", false},
		{"über", "ÜBER", true},
		{"서버", "서버를 다시", true},
		{"ฐานข้อมูล", "เชื่อมต่อฐานข้อมูลไม่ได้", true},
	} {
		if got := len(search(test.query, test.text)) > 0; got != test.want {
			t.Errorf("%q in %q: got %v", test.query, test.text, got)
		}
	}
}

func TestARareWordOutlastsManyCommonOnes(t *testing.T) {
	texts := []string{"The dredger is booked."}
	for i := range 3 * mostCandidates {
		texts = append(texts, fmt.Sprint("The harbour has panel ", i))
	}
	if got := search("harbour dredger", texts...); len(got) == 0 || got[0] != texts[0] {
		t.Errorf("got %q", got)
	}
}

func TestTheUsersWordsAreNotLostAmongTheAgentsRepeats(t *testing.T) {
	list := newShortlist(termsOf([]string{"hide", "berth", "picker", "cloud"}))
	for i := range 20 {
		list.offer(message{source: new(source), who: Agent, text: fmt.Sprint("I will hide the berth picker in the cloud, step ", i)})
	}
	for range 500 {
		list.offer(message{source: new(source), who: Agent, text: "Something else."})
	}
	list.offer(message{source: new(source), who: User, text: "Show no berth picker in the cloud, as we assign them."})
	if got := list.matches(UsualLimit); !slices.ContainsFunc(got, func(m Match) bool { return m.Who == User }) {
		t.Errorf("got %+v", got)
	}
}

func TestAPassageOfALongMessageIsShortAndHoldsTheWords(t *testing.T) {
	for _, filler := range []string{"some other words ", "別の言葉"} {
		for count := (pieceBytes - 1000) / len(filler); count*len(filler) < pieceBytes+1000; count++ {
			got := search("dredger", strings.Repeat(filler, count)+" the dredger costs 900 "+strings.Repeat(filler, 500))
			if len(got) != 1 || !strings.Contains(got[0], "dredger costs 900") {
				t.Fatalf("after %d fillers: got %q", count, got)
			}
			if len(got[0]) > passageBytes+100 || !utf8.ValidString(got[0]) {
				t.Fatalf("after %d fillers: badly cut: %q", count, got[0])
			}
		}
	}
}

func TestNoCutLaysBareASecret(t *testing.T) {
	for _, credential := range []string{
		"password=" + strings.Repeat("madeup", 3),
		"Authorization: Bearer 1" + strings.Repeat("madeup", 150),
		"-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("madeup\n", 100) + "-----END PRIVATE KEY-----",
	} {
		for before := pieceBytes - 1500; before < pieceBytes+500; before += 37 {
			got := search("dredger", strings.Repeat("x ", before/2)+"dredger "+credential+" dredger"+strings.Repeat(" y", 500))
			if len(got) == 0 || strings.Contains(strings.Join(got, ""), "madeup") {
				t.Fatalf("%.20s after %d bytes: got %q", credential, before, got)
			}
		}
	}
}

func FuzzSearch(f *testing.F) {
	f.Add("tide/gauge İ 単位", "İtideGauge\xff単位")
	f.Add("\u0301 -", strings.Repeat("-\u0301", 4000))
	f.Fuzz(func(t *testing.T, query, words string) {
		for _, passage := range search(query, words) {
			if !utf8.ValidString(passage) || len(passage) > passageBytes+100 {
				t.Errorf("got %q", passage)
			}
		}
	})
}
