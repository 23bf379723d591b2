package session

import (
	"slices"

	"coco/internal/prompt"
)

// PromptsV1 is how format version 1 kept the person's words, in a session and in a checkpoint.
type PromptsV1 struct {
	List []struct {
		Text  string `json:"text"`
		Task  bool   `json:"task"`  // the first prompt set the task unmarked
		Taken bool   `json:"taken"` // from an earlier session
	} `json:"list"`
	Dropped int  `json:"dropped"`
	Resumed bool `json:"resumed"`
}

const promptsV1Section Section[PromptsV1] = "prompts"

// Talk keeps every prompt, and the task as version 1 had it.
func (p PromptsV1) Talk() Talk {
	talk := Talk{Dropped: p.Dropped, Resumed: p.Resumed}
	own := 0
	for at, old := range p.List {
		typed := prompt.Read(old.Text)
		turn := Turn{Words: old.Text, Ending: Unseen}
		if old.Task || at == 0 {
			turn.Role = Opens
		}
		if !old.Taken {
			own++
			turn.Number = own
		}
		talk.Turns = append(talk.Turns, turn)
		talk.addRulesOf(typed, turn.Number)
	}
	return talk
}

func (r *Record) migratePrompts(talk *Talk) {
	old := r.section(string(promptsV1Section))
	if old == nil {
		return
	}
	*talk = promptsV1Section.Of(r).Talk()
	talk.Counted = r.tally()
	r.sections = slices.DeleteFunc(r.sections, func(part *section) bool { return part == old })
}
