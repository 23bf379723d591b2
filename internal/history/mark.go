package history

import (
	"errors"
	"slices"

	"coco/internal/agent"
	"coco/internal/history/survey"
	"coco/internal/session"
)

// A check's mark says which steps came before it read the files:
//
//	the person saves | look | waits for permission, the person saves | runs, the person saves | look
//	                                                                 ^ the mark
//
// Where the command edits files and then checks them, the mark is at its end.

// markNow is the point that a place's history has come to.
func (h *History) markNow() session.Mark {
	last, hasLooked := peek(h.dir)
	if !hasLooked || !h.settings.Enabled {
		return session.Mark{}
	}
	return session.Mark{Step: last.idOf(last.Last), Order: max(h.archive.Clock().UnixNano(), last.Order)}
}

// markStart notes where the history stands as a check is announced.
func (at stop) markStart() {
	if at.call.shell.Check == "" {
		return
	}
	if at.call.Mark = at.markNow(); !at.isFresh {
		at.call.Mark.Doubt = "coco could not look at the files just before it"
	}
}

// moveMark takes in the steps that were over before the call really began.
func (c *call) moveMark(steps []*Step) {
	isLater := func(change survey.Change) bool { return change.Time.IsZero() || !change.Time.Before(c.ran) }
	for _, step := range steps {
		wasNoted := step.Order < c.ran.UnixNano()
		wasSaved := !slices.ContainsFunc(step.Files, isLater)
		if c.Mark.Step == "" || c.ran.IsZero() || (!wasNoted && !wasSaved) {
			return
		}
		if step.ID != "" {
			c.Mark.Step, c.Mark.Order = step.ID, max(c.Mark.Order, step.Order)
		}
	}
}

// noteSighting tells the session where a check that has just ended read the files.
func (v *visit) noteSighting(tool agent.Call, c *call) {
	if c.shell.Check == "" || c.Background || v.event.SubAgent {
		return
	}
	mark := c.Mark
	if c.shell.EditsBeforeCheck || mark.Step == "" {
		mark = v.home.markNow()
		if c.Ended {
			mark.Doubt = "coco could not look at the files just after it"
		} else if c.shell.EditsAfterCheck && mark.Step != c.Mark.Step {
			mark.Doubt = "its command went on to change files"
		}
	}
	v.Sightings = append(v.Sightings, session.Sighting{Call: tool.ID, Check: c.shell.Check, Mark: mark})
}

// ErrBeyondHistory means that a mark is older than the steps that are kept, or from a time when none were taken.
var ErrBeyondHistory = errors.New("the history does not have the files of that time")

func (h *History) goesBackTo(mark session.Mark) bool {
	tag, number, isID := splitID(mark.Step)
	return isID && tag == h.state.Tag && number+1 >= max(h.state.First, h.state.Unbroken)
}

// Since lists the steps that came after a mark, newest first, in the project's home and the repositories inside it.
func (p *Project) Since(mark session.Mark) (steps []Listed, err error) {
	if !p.Home.goesBackTo(mark) {
		return nil, ErrBeyondHistory
	}
	_, number, _ := splitID(mark.Step)
	for _, place := range p.Places() {
		if place != p.Home && !p.Home.ws.Holds(place.ws.Root) {
			continue
		}
		for step, err := range place.listed(0) {
			if err != nil {
				return nil, err
			}
			if step.Order <= mark.Order || (place == p.Home && step.number() <= number) {
				break
			}
			steps = append(steps, step)
		}
	}
	slices.SortFunc(steps, newestFirst)
	return steps, nil
}

// RewindToMark is the moment of a mark, given the steps that Since lists for it.
func (p *Project) RewindToMark(mark session.Mark, steps []Listed) (*Rewind, error) {
	// The disk's clock lags, so a save just after the mark may be dated just before it.
	moment := Moment{ID: p.Home.LastID(), anchor: &Step{Order: mark.Order, Began: mark.Order - int64(clockTick)}}
	for _, step := range steps {
		if step.Place == p.Home {
			moment = moment.at(step.ID, true)
		}
	}
	r, err := p.rewind(moment, map[*History]Moment{p.Home: moment})
	if err == nil {
		r.doubt = mark.Doubt
	}
	return r, err
}
