package session

import "testing"

func TestTheTaskAmongTheOpeningPrompts(t *testing.T) {
	const question, request = "What does src/a.py do?", "Build a billing service with refunds."
	for _, test := range []struct {
		prompts []string
		task    int
	}{
		{[]string{question}, 0},
		{[]string{"hi", question, "where’s the router?", "Explain the cache", request, "Use Postgres for the ledger"}, 4},
		{[]string{question, "ok, now add CSV export to orders"}, 1},
		{[]string{question, "Can you add CSV export?"}, 1},
		{[]string{"/init", "git pull", "what does a.py do", "Can you explain how it starts?", request}, 4},
		{[]string{"Why does login fail?", "go with option 2"}, 0},
		{[]string{"Why does login fail?", "yes please go ahead and implement the fix"}, 0},
		{[]string{"Why does login fail?", "implement the fix for guests"}, 0},
		{[]string{"Why does login fail?", "add some logging there too"}, 0},
		{[]string{"Why does login fail?", "fix it", request}, 0},
		{[]string{"Why does login fail?", "Please fix that and add a test"}, 0},
		{[]string{"Why is the export slow?", "Don’t touch the schema while you look"}, 0},
		{[]string{"Why is the export slow?", "Do not touch the schema"}, 0},
		{[]string{"Why does login fail? Can you fix it?", request}, 0},
		{[]string{"Can you add CSV export?", request}, 0},
		{[]string{"How about a CSV export?", request}, 0},
		{[]string{"Explain the cache. Then make it faster", request}, 0},
		{[]string{"When the user clicks Save, write the file", request}, 0},
		{[]string{request, question, "Add CSV export to orders"}, 0},
	} {
		state := new(Record)
		state.Recall(test.prompts)
		if got := state.Prompts().Task(); got != test.prompts[test.task] {
			t.Errorf("the task of %q is %q", test.prompts, got)
		}
	}
}
