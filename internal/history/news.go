package history

import (
	"fmt"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/text"
)

const namesInNews = 20

func (h *History) tell(sessionID string, message session.Message) error {
	return h.sessions().Update(sessionID, func(record *session.Record) { record.Post(message) })
}

func describePaths(paths []snapshot.Path) string { return text.Paths(Strings(paths), 10) }

// Describe is the step's summary, fit to be shown.
func (a Author) Describe(limit int) string {
	return text.Clip(text.Line(secret.Mask(a.Summary)), limit)
}

func (h *History) discardNews(step *Step) session.Message {
	discard := step.Discard
	fact := "coco: `" + step.Describe(80) + "` " + strings.Join(describeDiscard(step), " and ")
	if h.host != nil {
		fact += " in " + text.Path(h.ws.Root)
	}
	fact += "."
	if step.DeletedRepository {
		fact += " The history has no copy of its commits."
	}
	back, copied := "it back", "a copy"
	if len(discard.NotHeld) > 0 {
		fact += " The history has no copy of " + describePaths(discard.NotHeld) + "."
	}
	if step.DeletedRepository || len(discard.NotHeld) > 0 {
		back, copied = "back the rest", "the rest"
	}
	item := session.Message{Kind: "discarded", User: fact, Model: fact}
	if discard.Undo != "" {
		item.User += " `coco undo " + discard.Undo + "` brings " + back + "."
		item.Model += " coco has " + copied + ", and has told the user."
	}
	if len(discard.Commits) > 0 && slices.Contains(step.Unbranched, discard.Commits[0].ID) {
		item.User += " `git branch NAME " + git.Short(discard.Commits[0].ID) + "` brings the branch back."
	}
	item.Model += " Whether to restore anything is the user's decision."
	return item
}

func describeDiscard(step *Step) (facts []string) {
	discard := step.Discard
	if step.DeletedRepository {
		facts = append(facts, "deleted the git repository")
	}
	if files := slices.Concat(discard.Files, discard.NotHeld); len(files) > 0 {
		what := "uncommitted work"
		if len(discard.Commits) > 0 {
			what = "work"
		}
		facts = append(facts, fmt.Sprintf("discarded %s in %s (%s)", what, text.Count(len(files), "file"), describePaths(files)))
	}
	if len(discard.Commits) > 0 {
		facts = append(facts, "left "+describeCommits(discard.Commits))
	}
	return facts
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
	return text.Count(len(commits), "commit") + " unreachable (" + strings.Join(shown, "; ") + ")"
}

// tellOfRewrite lets the live sessions know that the user has changed files under them.
func (h *History) tellOfRewrite(by Who, paths []string) {
	if h.abandoned || len(paths) == 0 {
		return
	}
	what := "An undo"
	if by == ByRestore {
		what = "A restore"
	}
	item := session.Message{Model: fmt.Sprintf("coco: %s changed %s (%s). What was read there before is out of date.",
		what, text.Count(len(paths), "file"), text.Paths(paths, namesInNews))}
	item.Outdated = paths[:min(len(paths), namesInNews)]
	records, _ := h.sessions().List(h.now)
	for i, record := range records {
		if record.IsLive(h.now) || i == 0 { // the latest may be resumed
			_ = h.tell(record.ID, item) // the files are right whether or not the agent hears
		}
	}
}
