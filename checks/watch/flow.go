package watch

import "coco/internal/cocoplus"

// checkpointInFlow works out from CocoPlus's flow.json which checkpoint the
// person is answering, for a client that does not pass on the agent's answer.
func (o *observer) checkpointInFlow(p *pipeline) question {
	stage, err := cocoplus.LastStage(o.Workspace.Root)
	if err != nil {
		return question{}
	}
	before := p.Stages
	p.Stages = stage.Complete
	if stage.Complete <= before || stage.Ended.IsZero() || stage.Ended.Unix() < o.Session.Started.Unix() {
		return question{}
	}
	return question{Type: map[string]string{cocoplus.Mandatory: typeMandatory, cocoplus.Full: typeFull, cocoplus.Slim: typeSlim}[stage.Pause]}
}
