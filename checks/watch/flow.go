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
		if stage.Get("status").Str != "completed" {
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
	switch kind := strings.ToUpper(last.Get("checkpoint_type").Str); {
	case last.Get("hitl").Bool(), kind == "MANDATORY":
		return question{Type: typeMandatory}
	case kind == "FULL", kind == "" && complete == 1:
		return question{Type: typeFull}
	case complete < len(stages):
		return question{Type: typeSlim}
	}
	return question{}
}
