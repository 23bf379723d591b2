package app

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/engine"
	"coco/internal/git"
	"coco/internal/program"
	"coco/internal/report"
	"coco/internal/review"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Review writes a session's page to the file out, or with none to a temporary file, which it opens.
func Review(req Request, out string) error {
	var transcript review.Transcript
	var named report.NamedMoves
	s, err := openRun(req, "review", func(step *engine.Step) {
		transcript.Observe(step)
		named.Observe(step)
	})
	if err != nil {
		return err
	}
	if !s.isReplay() {
		s.observeTranscript(transcript.Observe)
	}
	withholdPrivate(s, &transcript)
	history := findSessionSteps(s)
	steps, err := history.forReview()
	if err != nil {
		s.out.Warn(fmt.Errorf("the page lacks some diffs: %w", err))
	}
	page := newPage(s, report.Of(s.session, append(history.moves(), named.Of(s.session)...)))
	page.Turns = review.Compose(s.session, &transcript, steps)
	html, err := page.HTML()
	if err != nil {
		return err
	}
	file, err := writePage(out, html)
	if err != nil {
		return err
	}
	return announcePage(req, s, file, out == "")
}

func newPage(s *subject, digest report.Report) review.Page {
	const titleChars = 120
	record := s.session
	request := record.Task()
	// The first request of a run names it better than the last.
	if turns := record.Talk().Own(); slices.ContainsFunc(turns, session.Turn.BeganWork) {
		request = turns[slices.IndexFunc(turns, session.Turn.BeganWork)].Words
	}
	page := review.Page{
		Title: text.ClipWords(session.Headline(request, 2*titleChars), titleChars), Session: session.ShortID(record.ID), Agent: text.Line(agentTitle(record.Agent)),
		Standing: string(record.Standing(s.now)), Started: record.Started, Ended: record.LastActive,
		Window: s.gauge().Window.Size, Undo: s.runThere("coco undo"), Facts: digest.Facts(), Checks: digest.Checks,
	}
	if record.Root != "" {
		page.Project = text.Path(path.Base(filepath.ToSlash(record.Root)))
	}
	return page
}

// observeTranscript replays a recorded session's transcript, if it is still there.
func (s *subject) observeTranscript(observe func(*engine.Step)) {
	file, err := os.Open(s.session.Transcript)
	if err != nil {
		return
	}
	defer file.Close()
	if _, _, err := engine.Replay(file, []engine.Rule{engine.Observer(observe)}, s.settings, s.ws.Root); err != nil {
		s.out.Warn(fmt.Errorf("the page lacks part of what %s holds: %w", s.session.Transcript, err))
	}
}

// withholdPrivate keeps the transcript from showing what `coco diff` would not: ignored files, and the machine's settings.
func withholdPrivate(s *subject, transcript *review.Transcript) {
	transcript.Withhold(slices.DeleteFunc(transcript.Files(), func(name string) bool {
		holdsSettings := strings.Contains(name, "/.") || strings.HasPrefix(name, "/etc/")
		return !session.IsOutside(name) || !holdsSettings
	}))
	tree, err := workspace.Find(s.session.Root)
	if err != nil || !workspace.Exists(s.session.Root) {
		return
	}
	names := slices.DeleteFunc(transcript.Files(), session.IsOutside)
	below, _ := tree.Rel(s.session.Root) // a transcript's names start from its own folder
	paths := make([]string, len(names))
	for at, name := range names {
		paths[at] = path.Join(below, name)
	}
	ignored, err := git.Open(tree).Ignored(paths)
	if err != nil {
		s.out.Warn(fmt.Errorf("cannot tell which files are ignored, so the transcript's edits are withheld: %w", err))
		ignored = paths
	}
	transcript.Withhold(slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(ignored, path.Join(below, name)) }))
}

// writePage returns the page's absolute path. It replaces no file but an earlier page.
func writePage(out string, html []byte) (string, error) {
	if out == "" {
		draft, err := os.CreateTemp("", "coco-review-*.html")
		if err != nil {
			return "", fmt.Errorf("cannot write the page: %w; name a file with --out", err)
		}
		out = draft.Name()
		_ = draft.Close()
	}
	file, err := filepath.Abs(out)
	if err != nil {
		return "", err
	}
	if !isReplaceable(file) {
		return "", fmt.Errorf("%s exists and is not a review page; give --out another name", out)
	}
	if err := os.Chmod(file, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot write %s: %w", out, errors.Unwrap(err))
	}
	return file, workspace.ReplaceFile(file, html, 0o600)
}

func isReplaceable(file string) bool {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return err != nil // writing says what else is wrong
	}
	existing, err := os.Open(file)
	if err != nil {
		return false
	}
	defer existing.Close()
	opening, err := io.ReadAll(io.LimitReader(existing, 1024))
	return err == nil && (len(opening) == 0 || bytes.Contains(opening, []byte(review.Signature)))
}

func announcePage(req Request, s *subject, file string, opens bool) error {
	if _, inside := s.ws.Rel(file); inside && s.ws.GitDir != "" {
		req.Out.Warn(errors.New("the page holds your prompts and is inside the repository; take care not to commit it"))
	}
	var failure error
	if opens {
		failure = program.Open(file)
	}
	if req.JSON {
		return req.Out.JSON(struct {
			Session *string `json:"session"`
			Page    string  `json:"page"`
			Opened  bool    `json:"opened"`
		}{orNull(s.session.ID), file, opens && failure == nil})
	}
	req.Out.Say("Wrote the review of session %s to %s", cmp.Or(session.ShortID(s.session.ID), "in that transcript"), text.Path(file))
	if failure != nil {
		req.Out.Say("coco found no way to start a browser here. Open that file in one.")
	}
	return nil
}
