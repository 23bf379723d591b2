package agent

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
)

// withQuestions completes the answers of a result that names each question only by
// its id or header, or not at all where there is one. A call that asked nothing has none.
func (c Call) withQuestions(answers []Answer) []Answer {
	if len(answers) == 0 || c.Kind != Question {
		return nil
	}
	input := gjson.Parse(c.Input)
	asked := append(input.Get("questions").Array(), input)
	for i, answer := range answers {
		at := slices.IndexFunc(asked, func(item gjson.Result) bool {
			return cmp.Or(item.Get("id").Str, item.Get("header").Str) == answer.Question
		})
		if at >= 0 {
			answers[i].Question = cmp.Or(asked[at].Get("question").Str, asked[at].Get("message").Str, answer.Question)
		}
	}
	return answers
}
