package history

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"time"

	"coco/internal/history/survey"
	"coco/internal/secret"
)

// Project is a place together with the others that its sessions have changed, as one run of steps.
type Project struct {
	// Home is the place that the user is in. Paths are named from its top.
	Home   *History
	others []*History
	// visitors has, for each of the others that is not inside Home, the sessions that came to it from there.
	visitors map[*History][]string
	// secrets is nil until a diff is made.
	secrets *secret.Known
}

// Project brings a history and those that it has reached up to the present. It returns ErrNone before the first look.
func (h *History) Project() (*Project, error) {
	group := digest(h.archive.Clock().UnixNano())
	if err := h.refresh(group); err != nil {
		return nil, err
	}
	p := &Project{Home: h, visitors: map[*History][]string{}}
	byRoot := map[string]*History{}
	for _, r := range h.reaches() {
		other, isKnown := byRoot[r.root]
		if !isKnown {
			other, _ = h.findBeside(r.root) // a damaged one says so in its own folder
			if other != nil && (other.dir == h.dir || other.refreshIfPending(group) != nil) {
				other = nil
			}
			if byRoot[r.root] = other; other != nil {
				p.others = append(p.others, other)
			}
		}
		if other != nil && (!h.ws.Holds(r.root) || other.state.Repository == h.state.Repository) {
			p.visitors[other] = append(p.visitors[other], r.session)
		}
	}
	return p, nil
}

// ProjectOf opens the project that has a step, wherever that is.
func (a *Archive) ProjectOf(id string) (*Project, error) {
	holder, err := a.Holder(id)
	if err != nil {
		return nil, err
	}
	if holder.IsSuperseded() {
		return holder.AsStored(), nil
	}
	home := holder
	if step, err := holder.step(id); err == nil && step.Host != "" {
		if host, err := a.findAt(string(step.Host)); err == nil {
			home = host
		}
	}
	p, err := home.Project()
	if err == nil {
		p.Include(holder)
	}
	return p, err
}

// refreshIfPending spares a look at each of many places elsewhere. What the person has changed there can wait.
func (h *History) refreshIfPending(group string) error {
	isInside := h.host != nil && h.host.ws.Holds(h.ws.Root) && len(h.host.tree.Repositories()) < maxPlaces
	if (isInside && !h.isKnownToBeGone()) || len(namesAfter(h.folder, pendingDir, "")) > 0 {
		return h.refresh(group)
	}
	var hasLooked bool
	if h.state, hasLooked = peek(h.dir); !hasLooked {
		return ErrNone
	}
	return nil
}

// AsStored is a history alone, as its last look left it.
func (h *History) AsStored() *Project { return &Project{Home: h} }

// Places lists them all, Home first.
func (p *Project) Places() []*History { return append([]*History{p.Home}, p.others...) }

// Include takes in another place's steps, whoever made them.
func (p *Project) Include(other *History) *History {
	for _, place := range p.Places() {
		if place.dir == other.dir {
			delete(p.visitors, place)
			return place
		}
	}
	p.others = append(p.others, other)
	return other
}

// Holder is the place that has a step, or nil.
func (p *Project) Holder(id string) *History {
	for _, place := range p.Places() {
		if place.Has(id) {
			return place
		}
	}
	return nil
}

// Listed is a step as it stands now.
type Listed struct {
	*Step
	Place *History
	// UndoneBy is the step that reversed it, if that still stands.
	UndoneBy string
	// UndoneHunks are those that were reversed on their own, as ID:N.
	UndoneHunks []string
}

// Is reports whether two are the same step.
func (l Listed) Is(other Listed) bool { return l.ID == other.ID }

// newestFirst sorts steps of any places. Those that an earlier coco took have no Order.
func newestFirst(a, b Listed) int {
	return cmp.Or(cmp.Compare(b.Order, a.Order), cmp.Compare(b.number(), a.number()))
}

// stillShows reports whether some file that matters is just as a step left it.
func (h *History) stillShows(step *Step) bool {
	return h.tree != nil && slices.ContainsFunc(step.Files, func(change survey.Change) bool {
		name := string(change.Path)
		return !change.Incidental && change.After.LeftOut == "" && h.isWatched(name) && h.tree.At(name).Same(change.After)
	})
}

func (h *History) listed(oldest int) iter.Seq2[Listed, error] {
	return func(yield func(Listed, error) bool) {
		undoneBy, undoneHunks := map[string]string{}, map[string][]string{}
		wroteNothing := map[string]bool{}
		for step, err := range h.newestFirst(oldest) {
			one := Listed{Step: step, Place: h}
			if err == nil {
				one.UndoneBy, one.UndoneHunks = undoneBy[step.ID], undoneHunks[step.ID]
			}
			if wroteNothing[one.UndoneBy] && h.stillShows(step) {
				one.UndoneBy = "" // the change was only away at the time, as in a stash
			}
			// An undo that has itself been undone, even in part, vouches for nothing.
			if err == nil && one.UndoneBy == "" && len(one.UndoneHunks) == 0 {
				for _, id := range step.Undoes {
					undoneBy[id], wroteNothing[step.ID] = step.ID, len(step.Files) == 0
				}
				for _, hunk := range step.UndoesHunks {
					undoneHunks[StepIn(hunk)] = append(undoneHunks[StepIn(hunk)], hunk)
				}
			}
			if !yield(one, err) {
				return
			}
		}
	}
}

// All visits the steps of every place, newest first. It goes on past a damaged one, which it gives as an error.
func (p *Project) All() iter.Seq2[Listed, error] {
	if len(p.others) == 0 {
		return p.Home.listed(0)
	}
	return func(yield func(Listed, error) bool) {
		var queues []*queue
		for _, place := range p.Places() {
			next, stop := iter.Pull2(place.listed(0))
			defer stop()
			if q := (&queue{next: next}); q.advance() {
				queues = append(queues, q)
			}
		}
		for len(queues) > 0 {
			newest := slices.MaxFunc(queues, func(a, b *queue) int { return cmp.Compare(a.order, b.order) })
			if (newest.err != nil || p.belongs(newest.head)) && !yield(newest.head, newest.err) {
				return
			}
			if !newest.advance() {
				queues = without(queues, []*queue{newest})
			}
		}
	}
}

// queue is what is left of one place's steps.
type queue struct {
	next  func() (Listed, error, bool)
	head  Listed
	err   error
	order int64
}

func (q *queue) advance() (hasMore bool) {
	if q.head, q.err, hasMore = q.next(); hasMore && q.err == nil {
		q.order = q.head.Order
	}
	return hasMore
}

// belongs is false for what happened in another project with no part in this one.
func (p *Project) belongs(step Listed) bool {
	sessions, isApart := p.visitors[step.Place]
	if !isApart {
		return true
	}
	return step.By == ByUndo || (step.By == ByAgent && slices.Contains(sessions, step.Session))
}

// Steps lists the selected steps that count, newest first, up to a limit if that
// is not 0. It goes on past a damaged one, and returns its error too.
func (p *Project) Steps(wanted Selection, limit int) (steps []Listed, damage error) {
	for one, err := range p.All() {
		switch {
		case err != nil:
			damage = err
		case wanted.Only && one.Session != wanted.Session:
		case p.touches(wanted, one):
			steps = append(steps, one)
		}
		if limit > 0 && len(steps) == limit {
			break
		}
	}
	return steps, damage
}

// Step returns the step with an id.
func (p *Project) Step(id string) (Listed, error) {
	place := p.Holder(id)
	if place == nil {
		return Listed{}, UnknownStepError{id}
	}
	step, err := place.step(id)
	if err != nil {
		return Listed{}, err
	}
	for one, err := range place.listed(step.number()) {
		if err == nil && one.ID == id {
			return one, nil
		}
	}
	return Listed{}, errors.Join(UnknownStepError{id}, err)
}

// groupOf returns the steps that one call or command made, in all places, newest first.
func (p *Project) groupOf(anchor Listed) (steps []Listed) {
	// The parts of a call are found within moments of each other, unless it runs for long beside another.
	const reach = time.Hour
	if anchor.Group == "" {
		return []Listed{anchor}
	}
	all := &Project{Home: p.Home, others: p.others}
	for one, err := range all.All() {
		switch {
		case err != nil:
		case one.Order < anchor.Order-int64(reach):
			return steps
		case one.Group != anchor.Group || one.By != anchor.By || one.Call != anchor.Call:
		case one.Planned && one.ID != anchor.ID:
		case one.ID == anchor.ID, one.Place != anchor.Place, one.By != ByPerson:
			steps = append(steps, one)
		}
	}
	return steps
}
