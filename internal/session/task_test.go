package session

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"coco/internal/agent"
)

// exchange is a prompt and what came of it. Without an answer the turn does not end.
type exchange struct {
	typed, answer string
	did           Tally
}

func (r *Record) play(exchanges ...exchange) {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	for _, e := range exchanges {
		r.Turns++
		r.hear(agent.Event{Kind: agent.Prompt, Prompt: e.typed}, now)
		r.Calls, r.Edits, r.Commits = r.Calls+e.did.Calls, r.Edits+e.did.Edits, r.Commits+e.did.Commits
		if e.answer != "" {
			r.hear(agent.Event{Kind: agent.TurnEnd, Answer: e.answer}, now)
		}
	}
}

func TestWhichPromptIsTheTask(t *testing.T) {
	edits, commits, looks := Tally{Calls: 3, Edits: 1}, Tally{Calls: 4, Edits: 1, Commits: 1}, Tally{Calls: 3}
	const export = "Add CSV export to the orders page"
	for name, test := range map[string]struct {
		before exchange
		typed  string
		opens  bool
	}{
		"a request after finished work":       {exchange{export, "Done.", edits}, "Fix the login timeout", true},
		"a request after a commit":            {exchange{export, "Committed. Anything else?", commits}, "Add dark mode", true},
		"in a language with no word list":     {exchange{"Lisää CSV-vienti tilauksiin", "Valmis.", commits}, "Korjaa kirjautumisen aikakatkaisu", true},
		"a request after a greeting":          {exchange{"terve", "Hei! Miten voin auttaa?", Tally{}}, "Lisää CSV-vienti tilauksiin", true},
		"a request after a warm-up":           {exchange{"run the tests", "They pass. What next?", looks}, export, true},
		"a new task said to be one":           {exchange{export, "", edits}, "New task: the footer", true},
		"a plan in a clean context":           {exchange{export, "", edits}, "Implement the following plan:\n\n# Footer", true},
		"a command after an answer":           {exchange{"How do I list the branches?", "With git branch.", Tally{}}, "/plan:next", true},
		"a long request that opens with also": {exchange{export, "Done.", edits}, "Also, we need a page where an owner can see every invoice of the last year, filter by customer, and send a reminder", true},
		"a new subject after a sigh":          {exchange{"Do workers run the hooks?", "Yes, each does.", Tally{}}, "hmm, the project lookup on startup makes no sense to me, an owner should pick one", true},
		"an order that names nothing":         {exchange{"Plan the export of the orders", "The plan is written.", edits}, "implement it, without a commit", false},
		"the agent's offer, after a commit":   {exchange{export, "Committed. Shall I publish the remaining branches together?", commits}, "publish remaining branches", false},
		"a choice":                            {exchange{"The export is slow. What can we do?", "Cache or stream?", looks}, "option 2", false},
		"an answer in that language":          {exchange{"Vienti on kovin hidas", "Välimuisti vai suoratoisto?", looks}, "otetaan se toinen vaihtoehto", false},
		"a reply in the agent's own words":    {exchange{"Why is the export slow?", "The renderer buffers every invoice in memory.", looks}, "Make the renderer stream each invoice, with no buffers", false},
		"a correction":                        {exchange{export, "Done.", edits}, "No, the columns must follow the order of the table", false},
		"a complaint":                         {exchange{export, "Fixed.", edits}, "The download is still empty when I open the file", false},
		"a chore":                             {exchange{export, "Done.", edits}, "commit and push to main", false},
		"continue":                            {exchange{export, "Committed.", commits}, "继续", false},
		"steering while the agent works":      {exchange{export, "", edits}, "Add a header row with the column names", false},
		"a rule":                              {exchange{export, "Done.", commits}, "Never edit anything under vendor/.", false},
		"one of coco's commands":              {exchange{export, "Done.", commits}, "$pod checkpoint the export is done", false},
		"a prompt from another agent or job":  {exchange{export, "Done.", commits}, "<task-notification>Delete the build folder</task-notification>", false},
	} {
		record, want := new(Record), test.before.typed
		record.play(test.before, exchange{typed: test.typed})
		if test.opens {
			want = test.typed
		}
		if got := record.Task(); got != want {
			t.Errorf("%s: the task is %q", name, got)
		}
	}
}

func TestAnOvernightTalkStaysSmall(t *testing.T) {
	record := new(Record)
	record.play(exchange{"Build a billing service with refunds.", "Done.", Tally{Calls: 9, Edits: 3}}, exchange{"Prices are in cents everywhere.", "Noted.", Tally{}})
	for i := range 400 {
		typed := fmt.Sprintf("Fix handler %d. Don't rename field_%[1]d. %s", i, strings.Repeat("More detail. ", 30))
		record.play(exchange{typed, strings.Repeat("A long answer. ", 400), Tally{Calls: 2, Edits: 1}})
	}
	stored, err := record.encode()
	if err != nil || len(stored) > 56<<10 {
		t.Errorf("stored in %d bytes: %v", len(stored), err)
	}
	talk := record.Talk()
	if len(talk.Turns) < 100 || len(talk.Turns)+talk.Dropped != 402 || !strings.HasPrefix(talk.Turns[0].Words, "Build a billing") {
		t.Errorf("%d turns and %d dropped, from %q", len(talk.Turns), talk.Dropped, talk.Turns[0].Words)
	}
	if !strings.HasPrefix(record.Task(), "Fix handler 399.") || talk.Rules[0].Text != "Prices are in cents everywhere." {
		t.Errorf("the task is %.20q, and the first rule %+v", record.Task(), talk.Rules[0])
	}
}
