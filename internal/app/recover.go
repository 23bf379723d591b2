package app

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"coco/internal/app/screen"
	"coco/recovery"
)

const applyCommand = "coco recover --apply"

// openToSave opens the subject of a saving command, and adds to its options what only the subject knows.
func openToSave(req Request, options *recovery.Options) (*subject, error) {
	s, err := open(req, needs{folder: inRepository, rescue: true})
	if err != nil {
		return nil, err
	}
	options.Include, err = included(s, options.Include)
	options.Utilization = s.gauge().Utilization()
	return s, err
}

// included turns --include paths, given from the present folder, into work-tree names.
func included(s *subject, paths []string) (recovery.Include, error) {
	var include recovery.Include
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		name, inside := s.ws.Rel(absolute)
		if err != nil || !inside {
			return nil, Usagef("--include %s is outside this repository; name a file in it", path)
		}
		if _, err := os.Lstat(absolute); err != nil && !strings.ContainsAny(path, "*?[{") && !s.site().WasCommitted(name) {
			return nil, fmt.Errorf("--include %s: there is no such file; check the name", path)
		}
		include = append(include, name)
	}
	return include, s.site().CheckInclude(include)
}

// Recover advises whether to commit or checkpoint now, and with apply does it.
func Recover(req Request, options recovery.Options, apply bool) error {
	s, err := openToSave(req, &options)
	if err != nil {
		return err
	}
	if apply {
		return applyAdvice(s, req, options)
	}
	site := s.site()
	assessment, err := site.Assess()
	if err != nil {
		return err
	}
	preview, err := site.Preview(assessment, options)
	if err != nil {
		return err
	}
	if req.JSON {
		return req.Out.JSON(struct {
			Session *string `json:"session"`
			*assessmentJSON
			Paths        []string           `json:"paths"`
			DeletedPaths []string           `json:"deleted_paths"`
			Skipped      []recovery.Skipped `json:"skipped"`
			Interrupted  *string            `json:"interrupted"`
			Theirs       []recovery.Skipped `json:"other_sessions_files"`
		}{
			s.sessionID(), newAssessmentJSON(assessment), orEmpty(preview.Paths), orEmpty(preview.Deleted), orEmpty(preview.Skipped),
			orNull(site.Interrupted()), orEmpty(preview.Theirs),
		})
	}
	req.Out.Field("Session", "%s", s.sessionLine())
	printInterrupted(req.Out, site)
	printRecommendation(req.Out, assessment)
	printPreview(s, assessment, preview)
	printTheirs(req.Out, "In the snapshot, but never in a commit of this session's:", preview.Theirs, "commits")
	return nil
}

func applyAdvice(s *subject, req Request, options recovery.Options) error {
	assessment, saved, err := s.site().Apply(options)
	switch {
	case assessment == nil || (err != nil && saved.Checkpoint == nil && saved.Commit == nil):
		return err
	case req.JSON:
		report := newAssessmentJSON(assessment)
		if !assessment.IsWiped() {
			report.Next = "coco resume"
		}
		return cmp.Or(req.Out.JSON(struct {
			Session *string `json:"session"`
			*assessmentJSON
			Applied savedJSON `json:"applied"`
		}{s.sessionID(), report, newSavedJSON(saved)}), err)
	}
	req.Out.Field("Session", "%s", s.sessionLine())
	req.Out.Field("Action", "%s", screen.Bold(assessment.Action.Title()))
	printSaved(s, saved)
	printAllLosses(s, assessment)
	if err == nil && s.session != nil && !assessment.IsWiped() {
		req.Out.Say("\nNext: carry on, or /clear for a fresh context; the agent is handed the task\neither way. In a new session or another agent, run %s.", screen.Inline("coco resume"))
	}
	return err
}
