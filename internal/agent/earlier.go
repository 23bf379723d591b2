package agent

import (
	"io"
	"slices"
)

// EarlierPrompts returns what the person typed near the start of a transcript
// and did not take back, oldest first. A transcript that cannot be read has none.
func EarlierPrompts(adapter Adapter, path string) (prompts []string) {
	const budget = 16 << 20
	file, _, err := openTranscript(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var typed []Event
	_, _ = Replay([]Adapter{adapter}, io.LimitReader(file, budget), func(_ Adapter, event Event) {
		switch {
		case event.Kind == Prompt && !event.Machine:
			typed = append(typed, event)
		case event.Kind == Withdrawn:
			typed = slices.DeleteFunc(typed, func(prompt Event) bool { return prompt.PromptID == event.PromptID })
		}
	})
	for _, event := range typed {
		prompts = append(prompts, event.Prompt)
	}
	return prompts
}

// RecentCalls returns the calls that ended in the last budget bytes of a
// transcript, oldest first. One whose request lies further back has no tool.
func RecentCalls(adapter Adapter, path string, budget int64) (calls []Call, err error) {
	file, size, err := openTranscript(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var rows []Row
	err = eachLineBackward(file, 0, size, nil, func(line string, start int64) bool {
		rows = append(rows, readRow(adapter, line))
		return size-start < budget
	})
	joined, ended := newJoiner(new(Memo)), rowSet{}
	for _, row := range slices.Backward(rows) {
		for _, part := range row.Parts {
			if part.Role == Detail && part.Outcome == Refused {
				part.Role = Result // the result's own row may come only with the next turn
			}
			if call, ends := joined.take(part, &row); ends && !row.SubAgent && ended.add(call.ID) {
				calls = append(calls, call)
			}
		}
	}
	return calls, err
}
