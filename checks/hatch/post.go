package hatch

import (
	"errors"
	"fmt"

	"coco/internal/forge"
)

func (p *Progress) forgeIssue() forge.Issue {
	return p.board.Issue(p.subject.Settings.Platform, p.issue)
}

// Post plans the comment. With partial the issue also goes back to Ready.
func (p *Progress) Post(partial bool) (*forge.Post, error) {
	post, err := p.forgeIssue().Post(p.subject.Workspace.Root, p.comment(partial), partial)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s/hatch.json: %w; correct it there", p.board.Folder, err)
	case p.boardFault != nil:
		post.Refusal = fmt.Errorf("nothing was sent, as %s/hatch.json cannot be read and may name another platform or repository", p.board.Folder)
	case p.subject.Settings.PlatformInDoubt:
		post.Refusal = errors.New("nothing was sent, as the platform setting cannot be used")
	}
	return post, nil
}

// Gate assesses the session, and says in one word what an unattended run does next.
func (s Subject) Gate(answers Answers) (string, Assessment) {
	assessment := s.Assess(answers)
	if !s.Settings.Enabled {
		return Green.Gate(), assessment
	}
	return assessment.Level.Gate(), assessment
}
