package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/text"
)

const (
	namesInNews, namesInNotice = 20, 10
	// Someone who deletes this much may want the room.
	notableBytes = 10 << 20
)

func (h *History) tell(sessionID string, message session.Message) error {
	return h.sessions().Update(sessionID, func(record *session.Record) { record.Post(message) })
}

func (h *History) tellOfDiscards(steps []*Step) (err error) {
	for _, step := range steps {
		if step.Discard != nil {
			err = errors.Join(err, h.tell(step.Session, h.discardNews(step)))
		}
	}
	return err
}

func (h *History) discardNews(step *Step) session.Message {
	discard := step.Discard
	fact := "coco: `" + step.Describe(80) + "` "
	if discard.Unsure {
		fact += "or something that ran beside it "
	}
	fact += strings.Join(describeDiscard(step), " and ") + h.inPlace()
	gaps := h.describeGaps(step)
	fact = strings.Join(append([]string{fact + "."}, gaps...), " ")
	news := session.Message{Kind: "discarded", Step: step.ID, User: fact, Model: fact}
	back, copied := "it back", "a copy"
	if len(gaps) > 0 {
		back, copied = "back the rest", "the rest"
	}
	if discard.Undo != "" {
		news.User += " `" + step.WayBack() + "` " + describeWayBack(step, back) + "."
		news.Model += " coco has " + copied + ", and has told the user."
	}
	if discard.Bytes >= notableBytes {
		news.User += " coco holds " + text.Bytes(discard.Bytes) + " for this, and `coco history --forget " + step.ID + "` lets that go."
	}
	for _, push := range discard.Pushes {
		news.User += " `" + push.Mend() + "` puts " + text.Line(push.Branch()) + " back."
	}
	news.Model += " Whether to restore anything is the user's decision."
	return news
}

func describeWayBack(step *Step, back string) string {
	const forCommits = "prints the git command that brings the commits back"
	switch {
	case !step.strandsCommits():
		return "brings " + back
	case len(step.Discard.Files) == 0:
		return forCommits
	default:
		return "puts files back, and " + forCommits
	}
}

// WayBack is the command that reverses what a step discarded.
func (s *Step) WayBack() string {
	if s.Discard != nil && s.Discard.Unsure {
		return "coco undo " + s.ID + " --unsure"
	}
	return "coco undo " + s.ID
}

// describeGaps says what of a discard will not come back.
func (h *History) describeGaps(step *Step) (gaps []string) {
	if step.DeletedRepository && !h.canGiveRepositoryBack(step) {
		gaps = append(gaps, "The history has no copy of its commits.")
	}
	if len(step.Discard.NotHeld) > 0 {
		gaps = append(gaps, "The history has no copy of "+DescribeNames(Strings(step.Discard.NotHeld), namesInNotice)+".")
	}
	if len(step.Unlisted) > 0 {
		gaps = append(gaps, "There was no time to hold all of "+DescribeNames(Strings(step.Unlisted), namesInNotice)+", so the history has no copy of some of it.")
	}
	if step.Unseen != "" {
		gaps = append(gaps, "The history has no copy of what was saved just before it, as "+step.Unseen+".")
	}
	return gaps
}

func describeDiscard(step *Step) (facts []string) {
	discard := step.Discard
	if step.DeletedRepository {
		facts = append(facts, "deleted the git repository")
	}
	if files := slices.Concat(discard.Files, discard.NotHeld); len(files) > 0 {
		what := "uncommitted work"
		if len(discard.Commits) > 0 || step.From.Commit == "" || IsOutside(string(files[0])) {
			what = "work"
		}
		facts = append(facts, fmt.Sprintf("discarded %s in %s (%s)", what, text.Count(len(files), "file"), DescribeNames(step.inShort(files), namesInNotice)))
	}
	if len(discard.Commits) > 0 {
		facts = append(facts, "left "+text.Count(len(discard.Commits), "commit")+" unreachable ("+describeCommits(discard.Commits)+")")
	}
	for _, push := range discard.Pushes {
		facts = append(facts, "took "+text.Count(len(push.Commits), "commit")+" off "+text.Line(push.Branch())+" ("+describeCommits(push.Commits)+")")
	}
	if len(facts) == 0 {
		return []string{"may have discarded work"}
	}
	return facts
}

// inShort names a deleted folder in place of its files, if there are too many to list.
func (s *Step) inShort(files []snapshot.Path) (names []string) {
	if len(files) <= namesInNotice {
		return Strings(files)
	}
	deleted, seen := map[string]bool{}, map[string]bool{}
	for _, folder := range s.Folders {
		deleted[string(folder.Path)] = folder.After == 0
	}
	for _, file := range files {
		name, above := string(file), snapshot.Parents(string(file))
		if at := slices.IndexFunc(above, func(folder string) bool { return deleted[folder] }); at >= 0 {
			name = above[at] + "/"
		}
		if !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}

func describeCommits(commits []Commit) string {
	const maxShown = 3
	var shown []string
	for _, commit := range commits[:min(len(commits), maxShown)] {
		shown = append(shown, git.Short(commit.ID)+" "+text.Clip(text.Line(secret.Mask(commit.Subject)), 60))
	}
	if len(commits) > maxShown {
		shown = append(shown, text.Number(len(commits)-maxShown)+" more")
	}
	return strings.Join(shown, "; ")
}

// tellOfRewrite lets the live sessions know that the user has changed files under them.
// They need not hear any more of a loss that has been undone.
func (h *History) tellOfRewrite(own *Step, names []string) {
	for _, id := range own.Undoes {
		h.withdrawNewsOf(id)
	}
	if len(names) == 0 {
		return
	}
	what := "An undo"
	if own.By == ByRestore {
		what = "A restore"
	}
	sessions := session.NewStore(h.ws)
	records, _ := sessions.List(h.now)
	for i, record := range records {
		if !record.IsLive(h.now) && i > 0 { // the latest may be resumed
			continue
		}
		own := namer{ws: plain(record.Root)}
		shown := make([]string, min(len(names), namesInNews))
		for i := range shown {
			shown[i] = string(own.of(h.names.path(snapshot.Path(names[i]))))
		}
		listed := text.Paths(append(slices.Clone(shown), names[len(shown):]...), namesInNews)
		news := session.Message{Outdated: shown, Model: fmt.Sprintf("coco: %s changed %s (%s). What was read there before is out of date.", what, text.Count(len(names), "file"), listed)}
		// The files are right whether or not the agent hears.
		_ = sessions.Update(record.ID, func(record *session.Record) {
			record.NoteRewrite()
			record.Post(news)
		})
	}
}

func (h *History) withdrawNewsOf(id string) {
	if step, err := h.step(id); err == nil && step.Discard != nil {
		// A notice that stays is only late.
		_ = h.sessions().Update(step.Session, func(record *session.Record) { record.WithdrawNewsOf(id) })
	}
}
