package watch

import (
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/notes"
	"coco/internal/userfile"
)

// checkpointInFlow works out from CocoPlus's flow.json which checkpoint the
// person is answering, for a client that does not pass on the agent's answer.
func (o *observer) checkpointInFlow(p *pipeline) question {
	content, _, err := userfile.Read(o.Workspace.Path("flow.json"))
	if err != nil {
		return question{}
	}
	var last gjson.Result
	stages, complete := gjson.Get(content, "stages").Array(), 0
	for _, stage := range stages {
		if !strings.HasPrefix(word(stage, "status"), "complete") {
			continue
		}
		if complete++; stage.Get("completed_at").Str >= last.Get("completed_at").Str {
			last = stage
		}
	}
	before := p.Stages
	p.Stages = complete
	ended, err := notes.ParseDate(last.Get("completed_at").Str)
	if complete <= before || err != nil || ended.Unix() < o.Session.Started.Unix() {
		return question{}
	}
	switch kind := word(last, "checkpoint_type"); {
	case last.Get("hitl").Bool(), kind == "mandatory":
		return question{Type: typeMandatory}
	case kind == "full", kind == "" && complete == 1:
		return question{Type: typeFull}
	case complete < len(stages):
		return question{Type: typeSlim}
	}
	return question{}
}

func word(stage gjson.Result, key string) string {
	return strings.ToLower(strings.TrimSpace(stage.Get(key).Str))
}
