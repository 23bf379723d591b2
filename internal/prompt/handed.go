package prompt

import (
	"strings"

	"coco/internal/text"
)

// The parts of a brief by which its reader finds the person's words in it.
const (
	TaskTitle   = "Task"
	RulesTitle  = "Standing rules from the user, oldest first; their later words override"
	StatedLabel = "As stated with the checkpoint: "
	NotesLabel  = "By the session notes: "
	NoRequest   = "Unknown: coco saw no request"
)

// Handed is what a brief passes on of the person's own words.
type Handed struct {
	Request string
	Rules   []string
}

func readHanded(brief string) (handed Handed) {
	var request []string
	for _, line := range sectionOf(brief, TaskTitle) {
		if strings.HasPrefix(line, "- ") { // the exchange that followed, in which the agent speaks too
			break
		}
		request = append(request, strings.TrimPrefix(line, "> "))
	}
	words := strings.Join(request, "\n")
	if !text.HasAnyPrefix(words, NoRequest, strings.TrimSpace(NotesLabel)) {
		handed.Request = strings.TrimSpace(strings.TrimPrefix(words, strings.TrimSpace(StatedLabel)))
	}
	for _, line := range sectionOf(brief, RulesTitle) {
		if rule, isEntry := strings.CutPrefix(line, "- "); isEntry {
			handed.Rules = append(handed.Rules, rule)
		}
	}
	return handed
}

// sectionOf returns the lines under a heading, up to the blank one that ends them.
func sectionOf(brief, title string) []string {
	_, rest, found := strings.Cut(brief, "\n## "+title+"\n")
	if !found {
		return nil
	}
	body, _, _ := strings.Cut(rest, "\n\n")
	return strings.Split(body, "\n")
}
